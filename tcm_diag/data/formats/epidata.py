"""EpiData 3.1: a .rec file, with the value labels and missing codes of the .chk file beside it.

A header line describes each field. Records follow as fixed-width bytes, wrapped in lines that end in `!`.
A record's last line ends in `?` if it is deleted, and in `^` if a second entry verified it.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from tcm_diag.arrays import Array
from tcm_diag.data.formats.epidata_checks import beside, read_checks, with_included
from tcm_diag.data.formats.fields import field_reader
from tcm_diag.data.table import Column, Table, check_size, damaged
from tcm_diag.messages import Message
from tcm_diag.problems import InputError

# An entry mark and the name; the question's column, line and colour; the field's column, line, type, width
# and colour; the question.
_FIELD = re.compile(rb".(\S+)(?: +-?\d+){5} +(-?\d+) +(\d+) +-?\d+(?: (.*))?")
_QUESTION_START, _QUESTION_ROOM = 45, 80
_NUMERIC_KINDS = (0, 6)  # whole numbers and decimals; so is 100 plus the number of decimal places


@dataclass(frozen=True)
class _Field:
    name: str
    width: int
    title: str
    is_numeric: bool


def read(path: Path, encoding: str | None) -> Table:
    with path.open("rb") as file:
        start = re.match(rb"(?:\xef\xbb\xbf)? *(\d{1,6}) ", first := file.readline(1000))
        if start is None:
            raise _garbled(path, 1)
        if b"~kq:" in first.lower():
            raise InputError("{file} has a password. Save a copy without one.", file=path.name)
        count = int(start[1])
        check_size(0, count, path.name)
        header = [file.readline(2000).rstrip(b"\r\n") for _ in range(count)]
        widths = [field.width for field in _fields(header, ascii, path)]
        check_size(
            (path.stat().st_size - file.tell()) // (sum(widths) * 81 // 78 + 3), len(widths), path.name
        )
        records, deleted = _records(
            file.read().rstrip(b"\x1a\r\n ").splitlines(), sum(widths), count + 2, path
        )

    cells = [
        _cut(records[~deleted], end - width, end)
        for width, end in zip(widths, np.cumsum(widths), strict=True)
    ]
    checks = beside(path, f"{path.stem}.chk")
    texts = [
        *((line[_QUESTION_START:].strip(), _QUESTION_ROOM) for line in header),
        *((line, len(line) + 1) for _, line in (with_included(checks, None) if checks else ())),
        *((cell, width) for width, (_, distinct) in zip(widths, cells, strict=True) for cell in distinct),
    ]
    as_text = field_reader(texts, encoding, path.name)
    rules = list(with_included(checks, as_text)) if checks else []
    fields = _fields(header, as_text, path)
    labels, missing = read_checks(
        [as_text(line) for _, line in rules], {field.name.lower(): field.is_numeric for field in fields}
    )
    columns = [
        Column(
            field.name,
            np.array([as_text(cell) for cell in distinct], object),
            codes,
            title=field.title,
            value_labels=labels[field.name.lower()],
            missing=tuple(missing[field.name.lower()]),
        )
        for field, (codes, distinct) in zip(fields, cells, strict=True)
    ]
    left_out = {Message("Deleted in EpiData"): int(deleted.sum())} if deleted.any() else {}
    sidecars = tuple(dict.fromkeys(file for file, _ in rules))
    return Table(columns, np.flatnonzero(~deleted) + 1, path.name, left_out=left_out, files=sidecars)


def _garbled(path: Path, line: int) -> InputError:
    return damaged(path.name, Message("line {line} is not as EpiData writes it", line=line))


def _fields(header: list[bytes], as_text: Callable[[bytes], str], path: Path) -> list[_Field]:
    fields = []
    for number, line in enumerate(header, 2):
        if not (match := _FIELD.fullmatch(line)):
            raise _garbled(path, number)
        name, kind, width, question = (
            as_text(match[1]),
            int(match[2]),
            int(match[3]),
            as_text(match[4] or b""),
        )
        if width:  # a heading has none
            title = re.sub(rf"(?ia)^{re.escape(name)}\b", "", question.replace("{", "").replace("}", ""))
            fields.append(_Field(name, width, title.strip(" :："), kind in _NUMERIC_KINDS or kind >= 100))
    if not fields:
        raise _garbled(path, 1)
    return fields


def _records(lines: list[bytes], width: int, first_line: int, path: Path) -> tuple[Array, Array]:
    """The records as a matrix of bytes, and which of them are deleted."""
    records, deleted, record = [], [], b""
    for number, line in enumerate(map(bytes.rstrip, lines), first_line):
        record, mark = record + line[:-1], line[-1:]
        if len(record) == width and mark in (b"!", b"?", b"^"):
            records.append(record)
            deleted.append(mark == b"?")
            record = b""
        elif len(line) != 79 or len(record) > width or mark != b"!":
            raise _garbled(path, number)
    if record:
        raise _garbled(path, first_line + len(lines))
    return np.frombuffer(b"".join(records), np.uint8).reshape(-1, width), np.array(deleted, bool)


def _cut(records: Array, start: int, end: int) -> tuple[Array, list[bytes]]:
    cells = np.ascontiguousarray(records[:, start:end]).view(f"S{end - start}").ravel()
    codes, distinct = pd.factorize(cells.astype(object))
    return codes, [cell.rstrip() for cell in distinct]
