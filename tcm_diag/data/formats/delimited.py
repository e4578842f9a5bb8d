"""CSV and TSV."""

import codecs
import csv
import io
import re
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from tcm_diag.data.formats.layout import HEAD, find_header, tidy
from tcm_diag.data.formats.text import decode
from tcm_diag.data.table import Column, Table, check_size, damaged, few
from tcm_diag.messages import Message
from tcm_diag.problems import InputError

_BLOCK = 1 << 20
_SEPARATORS = ",\t;|， "
_ODD_LINE_END = re.compile(r"\r(?!\n)")
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,8})(\.\d+(e[-+]?\d+)?)?|", re.ASCII)
_COMMA_DECIMAL = re.compile(r"[-+]?(\d+|\d{1,3}([. ]\d{3})+),\d+")
_CODE_LIST = re.compile(r"\d+(,\d+){2,}")
_COMMA_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+")


def read(path: Path, encoding: str | None) -> Table:
    lines = _measure(path)
    content = path.read_bytes()
    has_end_mark = content.endswith(b"\x1a") and b"\0" not in content[:200]  # DOS's, not half a character
    text, encoding = decode(content.rstrip(b"\x1a") if has_end_mark else content, encoding, path.name)
    # pandas reads a file on several cores if it can take it as it stands.
    is_utf8 = codecs.lookup(encoding).name in ("ascii", "utf-8", "utf-8-sig")
    as_it_stands = is_utf8 and not has_end_mark and not _ODD_LINE_END.search(text, 0, _BLOCK)
    del content
    if not as_it_stands:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text or text[:200].lstrip().startswith(("{", "[{")):
        raise damaged(path.name, Message("it is not a table of text"))
    try:
        return _parse(text, lines, path.name, path if as_it_stands else None)
    except (csv.Error, pd.errors.ParserError) as error:
        if line := re.search(r"fields in line (\d+)", str(error)):
            raise _too_many_cells(path.name, int(line[1])) from None
        raise damaged(path.name, error) from None


def _measure(path: Path) -> int:
    """The number of lines. It refuses a file past the limits without holding it in memory."""
    with path.open("rb") as file:
        block = file.read(4 * _BLOCK)
        end = b"\n" if b"\n" in block else b"\r"
        first = block.split(end, HEAD)[:HEAD]
        marks = max(line.count(mark) for line in first for mark in (b",", b"\t", b";", b"|"))
        width = marks + 1 if marks else max(len(line.split()) for line in first)
        check_size(1, width, path.name)
        if len(first[0]) == 4 * _BLOCK:
            raise damaged(path.name, Message("it is not a table of text"))
        lines = 0
        while block:
            lines += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord(end)))
            check_size(lines, width, path.name)
            block = file.read(_BLOCK)
    return lines


def _parse(text: str, lines: int, source: str, path: Path | None) -> Table:
    separator = _separator(text)
    if not separator.isascii():  # pandas parses quickly only between single bytes
        text, separator, path = text.replace(separator, ","), ",", None
    sample = _rows(_first_lines(text), separator, 2 * HEAD)
    width = max(map(len, sample), default=0)
    padded = [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in sample]
    check_size(lines, width, source)
    place, names = find_header(padded[:HEAD], source)
    if not any(map(any, padded[place + 1 :])):
        return Table([], np.arange(0), source)

    body = partial(_body, path or text.encode(), separator, place + 1, width)
    # pandas parses numbers fastest, but would turn the identifier 007 into 7.
    first_cells = enumerate(zip(*padded[place + 1 :], strict=True))
    frame = body([number for number, cells in first_cells if not _holds_plain_numbers(cells)])
    if not isinstance(frame.index, pd.RangeIndex):  # what pandas makes of surplus cells in the first row
        raise _too_many_cells(source, place + 2)
    columns = [Column.of(names[number], cells) for number, cells in frame.items()]
    late = [number for number, column in enumerate(columns) if _may_identify(column)]
    if (
        late
        and len(frame) > len(sample) - place - 1
        and re.search(rf'[\n"{separator}] ?(0\d|\d{{16}})', text)
    ):
        for number, cells in body(late)[late].items():
            columns[number] = Column.of(names[number], cells)
    table = Table(columns, np.arange(len(frame)) + place + 2, source)
    header_width = len(sample[place])
    for column in columns[header_width:]:
        if not column.name and not column.blank.all():
            raise _too_many_cells(source, table.rows[column.blank[column.codes].argmin()])
    table = tidy(table)
    _refuse_swallowed_rows(table, separator)
    notes = _short_rows(table, text, separator)
    columns = list(table.columns) if separator == "," else _with_decimal_points(table)
    return replace(table, columns=columns, notes=table.notes + notes)


def _body(
    content: Path | bytes, separator: str, skipped: int, width: int, as_text: list[int]
) -> pd.DataFrame:
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        return pd.read_csv(
            content if isinstance(content, Path) else io.BytesIO(content),
            compression=None,
            sep=separator,
            names=range(width),
            skiprows=skipped,
            dtype=dict.fromkeys(as_text, object),
            keep_default_na=False,
            na_values=[""],
            skip_blank_lines=False,
            skipinitialspace=True,
        )


def _first_lines(text: str) -> str:
    """Enough for a sample of rows, even if their cells run over many lines."""
    end = 0
    for _ in range(20 * HEAD):
        end = text.find("\n", end) + 1 or len(text)
    return text[: min(end, 4 * _BLOCK)]


def _rows(text: str, separator: str, most: int | None) -> list[list[str]]:
    return list(islice(csv.reader(io.StringIO(text, None), delimiter=separator, skipinitialspace=True), most))


def _separator(text: str) -> str:
    """The mark that cuts the most lines into one and the same number of cells."""
    if declared := re.match(r'"?sep=(.)"?\r?\n', text):
        return declared[1]

    def regularity(separator: str) -> tuple[float, int]:
        widths = [len(row) for row in _rows(text[: _BLOCK // 8], separator, HEAD) if len(row) > 1]
        usual = max(set(widths), key=lambda width: (widths.count(width), width), default=0)
        return widths.count(usual) / (2 if separator == " " else 1), usual

    return max((mark for mark in _SEPARATORS if mark in text[:_BLOCK]), key=regularity, default=",")


def _holds_plain_numbers(cells: Sequence[str]) -> bool:
    distinct = set(cells)
    may_identify = len(distinct) > len(cells) / 2 and not any("." in cell for cell in distinct)
    return not may_identify and distinct != {""} and all(map(_PLAIN_NUMBER.fullmatch, distinct))


def _may_identify(column: Column) -> bool:
    """Whether it was read as numbers, and has enough whole ones to number the patients."""
    if column.distinct.dtype == object or len(column.distinct) <= max(8, len(column.codes) / 12):
        return False
    return not (column.distinct[~column.blank] != np.floor(column.distinct[~column.blank])).any()


def _too_many_cells(source: str, row: int) -> InputError:
    return InputError(
        "Row {row} of {file} has more cells than the header. Put quotes around a cell that holds the "
        "separator, or name the extra column.",
        row=row,
        file=source,
    )


def _refuse_swallowed_rows(table: Table, separator: str) -> None:
    """Two stray quotation marks make one cell of all the patients between them."""
    for column in table.columns:
        if column.distinct.dtype == object and "\n" in "".join(column.texts):
            for place, text in enumerate(column.texts):
                if "\n" in text and text.count(separator) >= max(len(table.columns) - 1, 3):
                    raise InputError(
                        "A quotation mark in row {row} of {file} is not closed in its cell. Remove it.",
                        row=table.rows[(column.codes == place).argmax()],
                        file=table.source,
                    )


def _short_rows(table: Table, text: str, separator: str) -> tuple[Message, ...]:
    """A row that lost a cell looks like one that ends in blanks, so the user is told."""
    width = len(table.columns)
    if (
        not width
        or not table.columns[-1].blank.any()
        or text.count(separator) == (width - 1) * (len(table) + 1)
    ):
        return ()
    lengths = np.array([len(row) for row in csv.reader(io.StringIO(text, None), delimiter=separator)])
    short = table.rows[lengths[table.rows - 1] < width].tolist()
    note = Message(
        "Rows with fewer cells than the header, read as ending in blanks: {rows}.", rows=few(short)
    )
    return (note,) if short else ()


def _with_decimal_points(table: Table) -> list[Column]:
    """Reads 1,5 as 1.5. It stops where 1,500 or 1.500 could be either a fraction or thousands."""
    texts = {c: c.texts for c in table.columns if c.distinct.dtype == object and "," in "".join(c.texts)}
    texts = {c: cells for c, cells in texts.items() if not any(map(_CODE_LIST.fullmatch, cells))}
    numbers = {cell: c for c, cells in texts.items() for cell in cells if _COMMA_DECIMAL.fullmatch(cell)}
    if not numbers:
        return list(table.columns)
    pointed = [c for c in table.columns if c.distinct.dtype != object and (c.distinct % 1 > 0).any()]
    may_be_thousands = all(map(_COMMA_THOUSANDS.fullmatch, numbers))
    if may_be_thousands and pointed:
        return list(table.columns)
    if may_be_thousands or pointed:
        value, column = next(iter(numbers.items()))
        raise InputError(
            "It is not clear whether {file} marks decimals with a point or a comma: column {column} holds "
            "{value}. Save its numbers with one decimal mark and without thousands separators.",
            file=table.source,
            column=column.name,
            value=value,
        )
    points = {cell: cell.replace(".", "").replace(",", ".") for cell in numbers}
    return [
        replace(c, distinct=np.array([points.get(cell, cell) for cell in texts[c]], object))
        if c in texts
        else c
        for c in table.columns
    ]
