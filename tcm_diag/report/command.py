"""A command as a shell takes it."""

import re
import shlex
import subprocess
import sys
from collections.abc import Sequence

_PLAIN = re.compile(r"[\w.:=,/+-]+")


def command_line(words: Sequence[str]) -> str:
    """Quoted for this system's shell."""
    if sys.platform == "win32":
        return subprocess.list2cmdline(words)
    return " ".join(word if _PLAIN.fullmatch(word) else shlex.quote(word) for word in words)
