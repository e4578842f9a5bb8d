"""EpiData 3.1: a .rec file, with the value labels and missing codes of the .chk file beside it.

A header line describes each field. Records follow as fixed-width bytes, wrapped in lines that end in `!`.
A record's last line ends in `?` if it is deleted, and in `^` if a second entry verified it.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from tcm_diag.arrays import Array
from tcm_diag.data.formats.text import decode
from tcm_diag.data.table import Column, Table, check_size, damaged
from tcm_diag.data.words import key
from tcm_diag.messages import Message
from tcm_diag.problems import InputError

# An entry mark and the name; the question's column, line and colour; the field's column, line, type, width
# and colour; the question.
_FIELD = re.compile(r".(\S+)(?: +-?\d+){6} +(\d+) +-?\d+(?: (.*))?")
_WORDS = re.compile(r'"([^"]*)"|(\S+)')


@dataclass(frozen=True)
class _Field:
    name: str
    width: int
    title: str


def read(path: Path, encoding: str | None) -> Table:
    with path.open("rb") as file:
        start = re.match(rb"(?:\xef\xbb\xbf)? *(\d{1,6}) ", first := file.readline(1000))
        if start is None:
            raise _garbled(path, 1)
        if b"~kq:" in first.lower():
            raise InputError("{file} has a password. Export it from EpiData without one.", file=path.name)
        count = int(start[1])
        check_size(0, count, path.name)
        header = [file.readline(2000).rstrip(b"\r\n") for _ in range(count)]
        widths = [field.width for field in _fields(header, "latin-1", path)]
        check_size(
            (path.stat().st_size - file.tell()) // (sum(widths) * 81 // 78 + 3), len(widths), path.name
        )
        records, deleted = _records(
            file.read().rstrip(b"\x1a\r\n ").splitlines(), sum(widths), count + 2, path
        )

    rules = next((p.read_bytes() for s in (".chk", ".CHK") if (p := path.with_suffix(s)).is_file()), b"")
    cells = [
        _cut(records[~deleted], end - width, end)
        for width, end in zip(widths, np.cumsum(widths), strict=True)
    ]
    texts = [*(line[45:] for line in header), rules, *(cell for _, distinct in cells for cell in distinct)]
    encoding = encoding or decode(b"\n".join(t for t in texts if not t.isascii()), None, path.name)[1]
    fields = _fields(header, encoding, path)
    labels, missing = _checks(decode(rules, encoding, path.name)[0], {field.name.lower() for field in fields})
    columns = [
        Column(
            field.name,
            # EpiData cuts text at the field's width, even within a character.
            np.array([cell.decode(encoding, "ignore").strip() for cell in distinct], object),
            codes,
            title=field.title,
            value_labels=labels[field.name.lower()],
            missing=(*missing[field.name.lower()], *missing[""]),
        )
        for field, (codes, distinct) in zip(fields, cells, strict=True)
    ]
    left_out = {Message("Deleted in EpiData"): int(deleted.sum())} if deleted.any() else {}
    return Table(columns, np.flatnonzero(~deleted) + 1, path.name, left_out=left_out)


def _garbled(path: Path, line: int) -> InputError:
    return damaged(path.name, Message("line {line} is not as EpiData writes it", line=line))


def _fields(header: list[bytes], encoding: str, path: Path) -> list[_Field]:
    fields = []
    for number, line in enumerate(header, 2):
        if not (
            match := _FIELD.fullmatch(
                decode(line, encoding, path.name)[0].replace("\x85", "_").replace("\xa0", "_")
            )
        ):
            raise _garbled(path, number)
        name, width, question = match[1], int(match[2]), (match[3] or "").strip()
        if width:  # a heading has none
            title = re.sub(rf"(?i)^{re.escape(name)}\b", "", question.replace("{", "").replace("}", ""))
            fields.append(_Field(name, width, title.strip(" :：")))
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
    return codes, list(distinct)


def _checks(text: str, fields: set[str]) -> tuple[dict[str, dict[str, str]], dict[str, list[str]]]:
    """Each field's value labels and missing codes. The field "" has the codes that hold for all."""
    labels: dict[str, dict[str, str]] = defaultdict(dict)
    missing: dict[str, list[str]] = defaultdict(list)
    shared: dict[str, dict[str, str]] = defaultdict(dict)
    field, filling = "", None
    for line in text.splitlines():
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
            case ["missingvalue", "all", *codes]:
                missing[""] += map(key, codes)
            case ["missingvalue", *codes]:
                named = [name for word in codes for name in word.split(",") if name in fields]
                for name in named or [field]:
                    missing[name] += [key(code) for code in codes if not set(code.split(",")) & fields]
            case [name] if name in fields:
                field = name
    return labels, missing
