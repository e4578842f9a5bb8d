"""ARFF, dense or sparse. Labels are named by Mulan's XML file beside it, or else by MEKA's `-C`."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import arff
import numpy as np

from tcm_diag.data.formats.text import decode
from tcm_diag.data.table import Column, Table, check_size, damaged
from tcm_diag.data.words import key
from tcm_diag.messages import Message
from tcm_diag.problems import InputError

_DATE_TYPE = re.compile(r"""(?im)^(\s*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+)date\b.*""")
_KEYWORD_TAB = re.compile(r"(?im)^\s*(@\w+)\t")


def read(path: Path, encoding: str | None) -> Table:
    with path.open(encoding="latin-1") as file:  # before the file is held in memory
        _measure(file, path.name)
    text, _ = decode(path.read_bytes(), encoding, path.name)
    # liac-arff knows no dates, which are set aside anyway, and no tab after a keyword.
    lines = _KEYWORD_TAB.sub(r"\1 ", _DATE_TYPE.sub(r"\1string", text)).splitlines()
    _measure(lines, path.name)  # UTF-16 shows its size only now
    unread = iter(lines)
    try:
        content = arff.load(unread, encode_nominal=True, return_type=arff.DENSE_GEN)
        attributes = content["attributes"]
        kind = object if any(type_ == "STRING" for _, type_ in attributes) else float
        cells = np.array([np.array(row, kind) for row in content["data"]]).reshape(-1, len(attributes))
    except (arff.ArffException, ValueError, IndexError, OverflowError):
        line = len(lines) - sum(1 for _ in unread)
        raise damaged(path.name, Message("line {line} is not valid ARFF", line=line)) from None
    columns = [_column(name, type_, cells[:, place]) for place, (name, type_) in enumerate(attributes)]
    labels = _labels(path, content["relation"], [column.name for column in columns])
    numbers = [number for number, line in enumerate(lines, 1) if line.strip()[:1] not in ("", "%")]
    return Table(columns, np.array(numbers[len(numbers) - len(cells) :]), path.name, labels, as_is=True)


def _measure(lines: Iterable[str], source: str) -> None:
    rows = columns = 0
    for line in lines:
        start = line.lstrip()[:10].lower()
        columns += start == "@attribute"
        rows += start[:1] not in ("", "%", "@", "\0")
        check_size(rows, columns, source)


def _column(name: str, type_: str | list[str], cells: Any) -> Column:
    if isinstance(type_, str):
        return Column.of(name, cells)
    places = Column.of(name, cells.astype(float))
    texts = ["" if np.isnan(place) else type_[int(place)] or "" for place in places.distinct]
    return Column(name, np.array(texts, object), places.codes, value_labels={key(v): v for v in type_ if v})


def _labels(path: Path, relation: str, names: list[str]) -> tuple[str, ...]:
    # Mulan's own splits, such as yeast-train.arff, share yeast.xml.
    stems = (path.stem, re.sub(r"[-_](train|test)$", "", path.stem))
    xml = next((file for stem in stems if (file := path.with_name(f"{stem}.xml")).is_file()), None)
    if xml is None:
        count = int(option[1]) if (option := re.search(r"-[Cc] +(-?\d+)", relation)) else 0
        return tuple(names[:count] if count >= 0 else names[count:])
    try:
        listed = {node.get("name") for node in ElementTree.parse(xml).iterfind(".//{*}label")}
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise damaged(xml.name, error) from None
    if absent := sorted(map(str, listed - set(names))):
        raise InputError(
            "{xml} names labels that {file} lacks: {labels}. Correct or remove it.",
            xml=xml.name,
            file=path.name,
            labels=absent,
        )
    return tuple(name for name in names if name in listed)
