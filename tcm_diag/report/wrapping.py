"""Line breaks for text that mixes Chinese, which may break anywhere, with words, which should not."""

import re
from collections.abc import Callable

_CHINESE = "\u2e80-\u9fff\uf900-\ufaff"
_CLOSING = "，。、；：）？！”"  # never at the start of a line
_PIECE = re.compile(rf"[（“]?(?:[{_CHINESE}]|[^ {_CHINESE}（“{_CLOSING}]+)[{_CLOSING}]* *|.")


def pieces(text: str) -> list[str]:
    """The parts between which a line may break."""
    return _PIECE.findall(text)


def wrap(text: str, width: float, measure: Callable[[str], float]) -> list[str]:
    """Lines no wider than `width`. Nothing is lost: a word that is wider still goes on over lines."""
    if measure(text) <= width:
        return [text]
    lines = [""]
    for piece in pieces(text):
        for part in [piece] if measure(piece.rstrip()) <= width else piece:
            if lines[-1] and measure((lines[-1] + part).rstrip()) > width:
                lines.append("")
            lines[-1] += part
    return [line.rstrip() for line in lines]
