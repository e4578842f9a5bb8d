"""Which language to speak when the user has not said."""

import ctypes
import os
import sys

_VARIABLES = ("LC_ALL", "LC_MESSAGES", "LANG")  # in POSIX's order of precedence
_WINDOWS_PRIMARY_LANGUAGE, _WINDOWS_CHINESE = 0x3FF, 0x04


def default_language() -> str:
    """`zh` where the user's locale is Chinese, else `en`."""
    name = next(filter(None, map(os.environ.get, _VARIABLES)), "")
    if not name and sys.platform == "win32":
        display = ctypes.windll.kernel32.GetUserDefaultUILanguage()
        return "zh" if display & _WINDOWS_PRIMARY_LANGUAGE == _WINDOWS_CHINESE else "en"
    return "zh" if name.lower().startswith("zh") else "en"
