"""Excel workbooks: xlsx and xls."""

import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from tcm_diag.data.formats import xls, xlsx
from tcm_diag.data.formats.grid import below_header
from tcm_diag.data.formats.layout import tidy
from tcm_diag.data.formats.survey import Survey
from tcm_diag.data.table import Table, damaged, few
from tcm_diag.data.words import normal
from tcm_diag.messages import Message
from tcm_diag.problems import InputError, Problem, Remedy

_FAULTS = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    ParseError,
    EOFError,
    KeyError,
    RuntimeError,
    UnicodeError,
)
_NOT_DATA = re.compile(
    r"说明|說明|备注|编码|赋值|字典|选项|notes?$|readme|code ?book|dictionary|instructions|choices"
)


def read(path: Path, sheet: str | int | None) -> Table:
    with _opened(path) as (book, surveys):
        chosen, notes = _choose(book, sheet, path.name)
    if chosen is None or chosen.start is None:
        return Table([], np.arange(0), path.name)
    rows: list[list[Any]] = chosen.to_python(preserve_errors=True)
    for number, row in enumerate(rows):
        if CellError in map(type, row):  # #N/A is a missing answer, where a blank may mean no
            rows[number] = [cell.value if isinstance(cell, CellError) else cell for cell in row]
    whole = below_header(rows, chosen.start, chosen.merged_cell_ranges, path.name)
    names = {number: c.name for number, c in enumerate(whole.columns, chosen.start[1] + 1) if c.name}
    table, survey = tidy(whole), surveys.get(chosen.name, Survey())
    _refuse_uncalculated(survey, names, table)
    return replace(table, notes=(*notes, *table.notes, *_hidden_notes(survey, names, table)))


def filled_sheets(path: Path) -> list[str]:
    """The names of the visible sheets that hold anything."""
    with _opened(path) as (book, _):
        return [sheet.name for sheet in _filled(book)]


@contextmanager
def _opened(path: Path) -> Iterator[tuple[CalamineWorkbook, dict[str, Survey]]]:
    try:
        with path.open("rb") as file:
            # Only the first bytes tell: Excel keeps a zip archive, the theme, inside every xls.
            surveys = xlsx.survey(path) if file.read(2) == b"PK" else xls.survey(path)
            file.seek(0)
            book = CalamineWorkbook.from_filelike(file)
        yield book, dict(zip(book.sheet_names, surveys, strict=False))
    except _FAULTS as error:
        raise damaged(path.name, error) from None


def _filled(book: CalamineWorkbook) -> list[CalamineSheet]:
    sheets = [
        book.get_sheet_by_name(each.name, load_merged_cells=True)
        for each in book.sheets_metadata
        if each.visible == SheetVisibleEnum.Visible and each.typ == SheetTypeEnum.WorkSheet
    ]
    return [sheet for sheet in sheets if sheet.start is not None]


def _choose(
    book: CalamineWorkbook, wanted: str | int | None, source: str
) -> tuple[CalamineSheet | None, tuple[Message, ...]]:
    if wanted is not None:
        numbered = {str(number): name for number, name in enumerate(book.sheet_names, 1)}
        name = (numbered | {normal(name): name for name in book.sheet_names}).get(normal(str(wanted)))
        if name is None:
            sentence = Message(
                "{file} has no sheet {sheet}. Its sheets are {sheets}.",
                file=source,
                sheet=wanted,
                sheets=book.sheet_names,
            )
            raise _which_sheet(sentence, book.sheet_names)
        return book.get_sheet_by_name(name, load_merged_cells=True), ()
    filled = _filled(book)
    tables = [
        s for s in filled if s.height > 1 and s.width > 1 and not _NOT_DATA.search(normal(s.name))
    ] or filled
    if len(tables) > 1:
        names = [sheet.name for sheet in tables]
        sentence = Message(
            "{file} has several sheets of data: {sheets}. Choose one, as in --sheet {first}",
            file=source,
            sheets=names,
            first=f'"{names[0]}"' if " " in names[0] else names[0],
        )
        raise _which_sheet(sentence, names)
    if len(filled) > 1:
        return tables[0], (Message("Only the sheet {sheet} was read.", sheet=tables[0].name),)
    return next(iter(tables), None), ()


def _which_sheet(sentence: Message, names: list[str]) -> InputError:
    remedies = tuple(Remedy(Message("Read the sheet {sheet}", sheet=name), {"sheet": name}) for name in names)
    question = Message("Which sheet holds the patients?")
    return InputError.of(
        [Problem("which_sheet", sentence, stops=True, remedies=remedies, option="sheet", question=question)]
    )


def _refuse_uncalculated(survey: Survey, names: dict[int, str], table: Table) -> None:
    """Read as blanks or zeros, such formulas would be wrong answers. Those of a row of totals do no harm."""
    patients = set(table.rows.tolist()) if survey.uncalculated else set()
    cells = [(row, c) for row, c in survey.uncalculated if c in names and (row in patients or not patients)]
    if cells:
        columns = [names[number] for number in sorted({column for _, column in cells})]
        sentence = Message(
            "In {file}, {columns} holds formulas with no values, from row {row}. Open the file in Excel or "
            "WPS and save it, which calculates them.",
            file=table.source,
            columns=few(columns),
            row=min(cells)[0],
        )
        rows = tuple(sorted({row for row, _ in cells}))
        raise InputError.of([Problem("uncalculated", sentence, columns[0], rows=rows, stops=True)])


def _hidden_notes(survey: Survey, names: dict[int, str], table: Table) -> Iterator[Message]:
    """A filter hides patients whom the user may believe to be left out."""
    if rows := table.rows[np.isin(table.rows, list(survey.hidden_rows))].tolist():
        yield Message(
            "Rows that the sheet hides or filters out were read like the others ({count:,} in all): {rows}. "
            "To leave them out, delete them.",
            count=len(rows),
            rows=few(rows),
        )
    if columns := [name for number, name in names.items() if number in survey.hidden_columns]:
        yield Message(
            "Columns that the sheet hides were read like the others: {columns}.", columns=few(columns)
        )
