"""Excel workbooks: xlsx and xls."""

import math
import re
import struct
import warnings
import zipfile
import zlib
from pathlib import Path
from typing import IO

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tcm_diag.arrays import Array
from tcm_diag.data.formats.layout import HEAD, find_header, tidy
from tcm_diag.data.table import Column, Table, cell_text, check_size, damaged
from tcm_diag.data.words import normal
from tcm_diag.messages import Message
from tcm_diag.problems import InputError

MAX_UNPACKED = 1 << 30
_MAX_EMPTY_CELLS = 10_000_000  # calamine holds the whole rectangle around a sheet's cells
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]+)(\d+)["'][^>]*(?<!/)>""")
# The Dimensions record: a sheet's first row, row count, first column and column count.
_XLS_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00(..\0\0..[\0\1]\0.\0.[\0\1])\0\0", re.DOTALL)
_NOT_DATA = re.compile(
    r"说明|說明|备注|编码|赋值|字典|选项|notes?$|readme|code ?book|dictionary|instructions|choices"
)


def read_workbook(path: Path, sheet: str | int | None) -> Table:
    try:
        if zipfile.is_zipfile(path):
            _measure(path)
        else:
            _measure_xls(path)
        with path.open("rb") as file, warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            chosen, notes = _choose(CalamineWorkbook.from_filelike(file), sheet, path.name)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise damaged(path.name, error) from None
    if chosen is None or chosen.start is None:
        return Table([], np.arange(0), path.name)
    rows = chosen.to_python()
    place, names = find_header([[cell_text(cell) for cell in row] for row in rows[:HEAD]], path.name)
    body = np.array(rows[place + 1 :], object).reshape(-1, len(rows[0]))
    _fill_merged(body, chosen, chosen.start[0] + place + 1, chosen.start[1])
    columns = [Column.of(name, body[:, number]) for number, name in enumerate(names)]
    return tidy(Table(columns, np.arange(len(body)) + chosen.start[0] + place + 2, path.name, notes=notes))


def _fill_merged(body: Array, sheet: CalamineSheet, first_row: int, first_column: int) -> None:
    """A cell merged over several visits or patients, such as an identifier, holds for each of them."""
    spans = [
        (top - first_row, bottom - first_row + 1, left - first_column)
        for (top, left), (bottom, _) in sheet.merged_cell_ranges or ()
        if first_row <= top < min(bottom, first_row + len(body)) and 0 <= left - first_column < body.shape[1]
    ]
    if spans:
        has_cells = (body != "").any(axis=1)  # one patient spread over two rows stays one
        for top, end, column in spans:
            body[top:end, column][has_cells[top:end]] = body[top, column]


def _choose(
    book: CalamineWorkbook, wanted: str | int | None, source: str
) -> tuple[CalamineSheet | None, tuple[Message, ...]]:
    if wanted is not None:
        numbered = {str(number): name for number, name in enumerate(book.sheet_names, 1)}
        name = (numbered | {normal(name): name for name in book.sheet_names}).get(normal(str(wanted)))
        if name is None:
            raise InputError(
                "{file} has no sheet {sheet}. Its sheets are {sheets}.",
                file=source,
                sheet=wanted,
                sheets=book.sheet_names,
            )
        return book.get_sheet_by_name(name), ()
    sheets = [
        book.get_sheet_by_name(each.name)
        for each in book.sheets_metadata
        if each.visible == SheetVisibleEnum.Visible and each.typ == SheetTypeEnum.WorkSheet
    ]
    filled = [sheet for sheet in sheets if sheet.start is not None]
    tables = [
        s for s in filled if s.height > 1 and s.width > 1 and not _NOT_DATA.search(normal(s.name))
    ] or filled
    if len(tables) > 1:
        raise InputError(
            "{file} has several sheets of data: {sheets}. Choose one, as in --sheet {first}",
            file=source,
            sheets=[sheet.name for sheet in tables],
            first=tables[0].name,
        )
    if len(filled) > 1:
        return tables[0], (Message("Only the sheet {sheet} was read.", sheet=tables[0].name),)
    return next(iter(tables), None), ()


def _measure(path: Path) -> None:
    """Refuses a small file that would unpack to a huge table, before anything holds that table."""
    with zipfile.ZipFile(path) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise damaged(path.name, Message("it is not an Excel workbook"))
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
            raise InputError("{file} is too large: it unpacks to over 1 GB. Save it as CSV.", file=path.name)
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                with archive.open(name) as part:
                    _measure_sheet(part, path.name)


def _measure_sheet(part: IO[bytes], source: str) -> None:
    height = width = filled = row_tags = 0
    tail = b""
    while block := part.read(1 << 22):
        block, tail = tail + block, block[-200:]  # a tag may straddle two blocks
        cells = _FILLED_CELL.findall(block)
        filled += len(cells)
        row_tags += block.count(b"</row>", 0, len(block) - len(tail))
        if cells:
            letters, rows = map(set, zip(*cells, strict=True))
            height = max(height, *map(int, rows))
            width = max(width, *map(_column_number, letters))
        else:  # cells need not say where they stand
            width = max(width, *(row.count(b"</c>") for row in block.split(b"</row>")))
        check_size(max(height, row_tags), width, source)
    if height * width > max(_MAX_EMPTY_CELLS, 100 * filled):
        raise _stray_cells(source, height, width)


def _measure_xls(path: Path) -> None:
    """An xls sheet is never past the limits, but calamine fills every sheet's rectangle on opening."""
    content = path.read_bytes()
    sizes = [struct.unpack("<4xI2xH", record) for record in _XLS_DIMENSIONS.findall(content)]
    if sum(height * width for height, width in sizes) > max(_MAX_EMPTY_CELLS, len(content)):
        raise _stray_cells(path.name, *max(sizes, key=math.prod))


def _stray_cells(source: str, height: int, width: int) -> InputError:
    return InputError(
        "{file} has stray cells as far as row {row} and column {column}. Delete them.",
        file=source,
        row=height,
        column=width,
    )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
