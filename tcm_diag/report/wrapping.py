"""Line breaks for text that mixes Chinese, which may break anywhere, with words, which should not."""

import re
from collections.abc import Callable

_CHINESE = "\u2e80-\u9fff\uf900-\ufaff"
_CLOSING = "，。、；：）？！”"  # never at the start of a line
_SHORT_ASIDE = r"[（(][^（()）]{1,6}[)）]"
_SHORT_NAME = rf"(?<![{_CHINESE}])[{_CHINESE}]{{1,7}}(?![{_CHINESE}])"
_WORD = rf"[（“]?(?:{_SHORT_NAME}|[{_CHINESE}]|[^ {_CHINESE}（“{_CLOSING}]+)"
_PIECE = re.compile(rf"(?:{_SHORT_ASIDE}|{_WORD})[{_CLOSING},)]* *|.")


def one_line(text: str) -> str:
    """Without the line breaks and control characters that a spreadsheet's cell may hold."""
    return text if text.isprintable() else re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text)


def pieces(text: str) -> list[str]:
    """The parts between which a line may break."""
    return _PIECE.findall(text)


def hyphenated(word: str) -> list[str]:
    """The word's parts, each with the hyphen that follows it."""
    return re.split("(?<=[a-z]-)(?=.)", word)


def wrap(text: str, width: float, measure: Callable[[str], float], indent: str = "") -> list[str]:
    """Lines no wider than `width`. Nothing is lost: a word that is wider still goes on over lines."""
    if measure(text) <= width:
        return [text]
    lines = [""]
    for piece in pieces(text):
        parts = [piece] if measure(piece.rstrip()) <= width else hyphenated(piece)
        for part in (bit for one in parts for bit in ([one] if measure(one.rstrip()) <= width else one)):
            if lines[-1] and measure((lines[-1] + part).rstrip()) > width:
                lines.append(indent if measure(indent + part.rstrip()) <= width else "")
            lines[-1] += part
    return [line.rstrip() for line in lines]
