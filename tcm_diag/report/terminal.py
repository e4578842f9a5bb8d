"""A result on the console: tables on standard output, notes on standard error."""

import json
import os
import stat
import sys
from typing import Any, TextIO

import numpy as np
import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.report.files import csv_text
from tcm_diag.report.layout import Layout
from tcm_diag.report.wording import SIMULATED, Wording

_HYPHENS = str.maketrans("\N{MINUS SIGN}\N{EN DASH}", "--")  # GBK, for one, has no minus sign


def show(words: Wording, layout: Layout, format: str = "table") -> None:
    """Print a result as `table`, `json` or `csv`."""
    result = words.result
    banner = [SIMULATED] if result.simulated else []
    if format == "table":
        from tcm_diag.report.text import as_text, console_width

        _say(as_text(words, layout, console_width()), sys.stdout)
        asides = result.notes
    elif format == "json":
        notes = [words.say(note) for note in (*result.findings, *banner, *result.notes)]
        is_utf8 = (sys.stdout.encoding or "").lower() == "utf-8"
        _say(_json(words, notes, escaped=not is_utf8), sys.stdout)
        asides = [*banner, *result.notes]
    else:
        _send(csv_text(result.for_export(next(iter(result.tables)))))
        asides = [*banner, *result.findings, *result.notes]
    for note in asides:
        _say(words.say(note), sys.stderr)


def _say(text: str, stream: TextIO) -> None:
    """A line, with an escape for any character that the console lacks."""
    encoding = stream.encoding or "utf-8"
    if not encoding.lower().startswith("utf"):
        text = text.translate(_HYPHENS)
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


def _send(text: str) -> None:
    """Data goes out as UTF-8 whatever the locale, so that no name is lost."""
    if hasattr(sys.stdout, "buffer"):
        sys.stdout.buffer.write(text.encode("utf-8-sig" if _may_go_to_excel() else "utf-8"))
    else:
        sys.stdout.write(text)
    sys.stdout.flush()


def _may_go_to_excel() -> bool:
    """Whether the output starts a file, which Excel takes for GBK unless it has a byte-order mark."""
    try:
        status = os.fstat(sys.stdout.fileno())
    except OSError:
        return False
    # PowerShell's `>` is a pipe.
    is_windows_pipe = sys.platform == "win32" and stat.S_ISFIFO(status.st_mode)
    return is_windows_pipe or (stat.S_ISREG(status.st_mode) and not status.st_size)


def _json(words: Wording, notes: list[str], escaped: bool) -> str:
    """Built a column at a time: a dict a row is three times slower, and pandas rounds small p values."""
    result, encode = words.result, json.JSONEncoder(ensure_ascii=escaped).encode

    def cells(column: pd.Series) -> list[str]:
        if pd.api.types.infer_dtype(column).startswith("mixed"):  # factorize would take True for 1
            return [encode(_plain(value)) for value in column.tolist()]
        if column.name == "reason":  # sentences follow the language, as notes do
            column = column.map(lambda cell: words.say(cell) if isinstance(cell, Message) else cell)
        codes, distinct = pd.factorize(column)
        if column.dtype.kind == "f":
            texts = np.array([*map(repr, distinct.tolist()), "null"], object)
            texts[:-1][np.isinf(np.asarray(distinct, float))] = "null"
        else:
            texts = np.array([*(encode(_plain(value)) for value in distinct.tolist()), "null"], object)
        return texts[codes].tolist()

    def rows(table: pd.DataFrame) -> str:
        template = "{" + ", ".join(encode(str(name)).replace("%", "%%") + ": %s" for name in table) + "}"
        return ",\n".join(
            map(template.__mod__, zip(*(cells(part) for _, part in table.items()), strict=True))
        )

    printed = {name: table for name, table in result.tables.items() if name != "out_of_fold"}  # for --out
    tables = ",\n".join(f"{encode(name)}: [\n{rows(table)}]" for name, table in printed.items())
    return f'{{"run": {encode(_plain(result.run))},\n"notes": {encode(notes)},\n"tables": {{\n{tables}}}}}'


def _plain(value: Any) -> Any:
    """A value in JSON's own types."""
    if isinstance(value, str):
        return value
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): _plain(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(part) for part in value]
    if pd.isna(value) or value in (np.inf, -np.inf):
        return None
    return value if isinstance(value, int | float) else str(value)
