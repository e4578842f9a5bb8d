"""A command as a shell takes it."""

import re
import shlex
import sys
from collections.abc import Sequence

_PLAIN = re.compile(r"[\w.:=,/+-]+")


def command_line(words: Sequence[str]) -> str:
    """Quoted for this system's shell."""
    quote = _for_cmd if sys.platform == "win32" else shlex.quote
    return " ".join(word if _PLAIN.fullmatch(word) else quote(word) for word in words)


def _for_cmd(word: str) -> str:
    """Quotes keep `<`, `>`, `&`, `|` and `^` from cmd, but not a `%NAME%`, which becomes `%"NAME"%`.

    A quotation mark is doubled, since to cmd `\\"` would end the quotes. Backslashes count only before one.
    """
    parts = word.split("%") if word.count("%") > 1 else [word]
    doubled = (re.sub(r'(\\+)(?="|\Z)', r"\1\1", part).replace('"', '""') for part in parts)
    return "%".join(f'"{part}"' for part in doubled)
