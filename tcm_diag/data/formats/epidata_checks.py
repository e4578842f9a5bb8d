"""The value labels and missing codes in an EpiData check file, and in the files that it includes."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PureWindowsPath

from tcm_diag.data.words import is_number, key
from tcm_diag.problems import InputError

_WORDS = re.compile(r'"([^"]*)"?|(\S+)')
_INCLUDE = re.compile(r'(?i)\s*include\s+"?([^"]+?)"?\s*')
_DEEPEST = 8


def beside(path: Path, name: str) -> Path | None:
    """The file of that name in the same folder. Windows, where EpiData runs, ignores letter case."""
    files = (file for file in path.parent.iterdir() if file.name.lower() == name.lower())
    return next(filter(Path.is_file, files), None)


def read_lines(path: Path) -> list[bytes]:
    return path.read_bytes().removeprefix(b"\xef\xbb\xbf").rstrip(b"\x1a").splitlines()


def with_included(
    path: Path, as_text: Callable[[bytes], str] | None, within: tuple[Path, ...] = ()
) -> Iterator[tuple[Path, bytes]]:
    """Each line and its file, with an INCLUDE replaced by the lines of the file that it names.

    Until the encoding is known there is no `as_text`, and only files with ASCII names can be found.
    """
    yield path, b""
    for line in read_lines(path):
        command = _INCLUDE.fullmatch(as_text(line) if as_text else line.decode("latin-1"))
        if not command or not (as_text or line.isascii()):
            yield path, line
            continue
        # A folder in the name is one on the computer where the data were entered.
        name = PureWindowsPath(command[1]).name
        included = beside(path, name) or beside(path, f"{name}.chk")
        if included is None:
            raise InputError(
                "{file} includes {name}, which may hold labels and missing codes. Put that file beside it.",
                file=path.name,
                name=name,
            )
        if included not in (*within, path) and len(within) < _DEEPEST:
            yield from with_included(included, as_text, (*within, path))


def read_checks(
    lines: Sequence[str], fields: dict[str, bool]
) -> tuple[dict[str, dict[str, str]], dict[str, list[str]]]:
    """Each field's value labels and missing codes, given whether each field, in order, holds numbers."""
    labels: dict[str, dict[str, str]] = defaultdict(dict)
    missing: dict[str, list[str]] = defaultdict(list)
    shared: dict[str, dict[str, str]] = defaultdict(dict)
    field, filling = "", None
    for line in lines:
        words = [quoted or plain for quoted, plain in _WORDS.findall(line)]
        match [word.lower() for word in words]:
            case ["end"]:
                filling = None
            case [first, *_] if first.startswith("*"):
                pass
            case [_, *_] if filling is not None:
                filling[key(words[0])] = " ".join(words[1:]) or words[0]
            case ["label", name]:
                filling = shared[name]
            case ["comment", "legal"] | ["comment", "legal", "show"]:
                filling = labels[field]
            case ["comment", "legal", "use", name, *_]:
                labels[field] = labels[name] if name in fields and name not in shared else shared[name]
            case ["missingvalue", *rest]:
                parts = " ".join(rest).replace(",", " ").split()
                codes = [key(part) for part in parts if is_number(part)]
                named = [part for part in parts if not is_number(part)]
                for name in _fields_named(named, fields) if named else [field]:
                    missing[name] += codes
            case [name] if name in fields:
                field = name
    return labels, missing


def _fields_named(parts: list[str], fields: dict[str, bool]) -> list[str]:
    """The fields of `a1-a3, b` or `all`. EpiData gives such codes to the numeric ones alone."""
    if parts == ["all"]:
        return [name for name, is_numeric in fields.items() if is_numeric]
    names, chosen = list(fields), []
    for part in re.sub(" ?- ?", "-", " ".join(parts)).split():
        first, _, last = part.partition("-")
        if first in fields and (last or first) in fields:
            chosen += names[names.index(first) : names.index(last or first) + 1]
    return [name for name in chosen if fields[name]]
