"""The command that repeats a run, rebuilt from the settings that it recorded."""

import re
import shlex
import subprocess
import sys
from typing import Any

from tcm_diag.report.result import BUILT_IN

_REPEATED = ("na", "split", "positive")  # given once for each value; other lists are joined by commas
_PLAIN = re.compile(r"[\w.:=,/+-]+")


def data_file(run: dict[str, Any]) -> str:
    """The name of the file that the patients came from, if they came from one."""
    return "" if run["data"] in ("DataFrame", BUILT_IN) else run["data"]


def command_words(run: dict[str, Any]) -> list[str]:
    settings = dict(run["settings"])
    if run["command"] == "scale":
        return ["tcm-diag", "scale", settings["scale"]]
    data = data_file(run) or (None if run["data"] == BUILT_IN else "DATA")  # a DataFrame must first be saved
    files = [settings.pop("model_file", None), data, settings.pop("second", None)]
    words = ["tcm-diag", run["command"], *map(str, filter(None, files))]
    for name, value in settings.items():
        flag = f"--{name.replace('_', '-')}"
        if value is True:
            words.append(flag)
        elif value is not None and value is not False:
            words += [word for text in _values(name, value) for word in (flag, text)]
    return [*words, "--out", "model.tcm"] if run["command"] == "fit" else words


def _values(name: str, value: Any) -> list[str]:
    if isinstance(value, dict):
        return [f"{column}={_joined(part)}" if column else _joined(part) for column, part in value.items()]
    if isinstance(value, list | tuple) and (name in _REPEATED or not value):
        return [_joined(part) for part in value]
    return [_joined(value)]


def _joined(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def command_line(run: dict[str, Any]) -> str:
    """Quoted for this system's shell."""
    if sys.platform == "win32":
        return subprocess.list2cmdline(command_words(run))
    return " ".join(word if _PLAIN.fullmatch(word) else shlex.quote(word) for word in command_words(run))
