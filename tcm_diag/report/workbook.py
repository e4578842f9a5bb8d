"""tables.xlsx: the report's tables as they read, then each result table in full."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from rich.cells import cell_len
from xlsxwriter import Workbook

from tcm_diag.messages import Message
from tcm_diag.report.blocks import NumberedTable
from tcm_diag.report.document import Document
from tcm_diag.report.files import open_workbook, write_cell
from tcm_diag.report.table import Printed
from tcm_diag.report.wording import SIMULATED, Wording

# Larger tables are for programs, which read the CSV files, and would take seconds to write here.
_MOST_CELLS = 30_000
_MOST_ROWS_WITH_IDS = 100_000
_WIDEST, _WIDEST_READABLE = 45, 20
_NARROWEST_PAGE, _WIDEST_UPRIGHT = 80, 115  # characters
_A4 = 9
_LINE = 15  # points
_THICK, _THIN = 2, 1


def write_workbook(document: Document, path: Path) -> None:
    words, result = document.words, document.words.result
    kept = [name for name, table in result.tables.items() if _belongs(table)]
    remarks = [SIMULATED] if result.simulated else []
    if left := [f"{name}.csv" for name in result.tables if name not in kept]:
        remarks.append(Message("Too long for this workbook, and saved beside it: {files}.", files=left))
    with open_workbook(path) as workbook:
        _write_readable(workbook, document.tables, list(map(words.say, remarks)), words)
        for name in kept:
            _write_full(workbook, name, result.for_export(name), words)


def _belongs(table: pd.DataFrame) -> bool:
    # Only a workbook can keep Excel from turning an identifier into a number.
    return table.size <= _MOST_CELLS or ("id" in table and len(table) <= _MOST_ROWS_WITH_IDS)


def _write_readable(
    workbook: Workbook, tables: Sequence[NumberedTable], remarks: list[str], words: Wording
) -> None:
    """Three-line tables, one under another, each with its title and note."""
    sheet = workbook.add_worksheet(words.say(Message("Report tables")))
    sheet.hide_gridlines(2)
    styles = {
        (rule, numeric): workbook.add_format(
            {"align": "right" if numeric else "left", "valign": "top", "text_wrap": True, **lines}
        )
        for rule, lines in (
            ("head", {"top": _THICK, "bottom": _THIN, "bold": True}),
            ("body", {}),
            ("last", {"bottom": _THICK}),
        )
        for numeric in (False, True)
    }
    widths = _widths([block.table for block in tables])
    for column, width in enumerate(widths):
        sheet.set_column(column, column, width)
    plain, bold = (
        workbook.add_format({"text_wrap": True, "valign": "top", "bold": on}) for on in (False, True)
    )

    def across(row: int, text: str, style: Any) -> None:
        """Text over all the columns. Excel never fits a row's height to merged cells."""
        sheet.merge_range(row, 0, row, len(widths) - 1, "", style)
        sheet.write_string(row, 0, text, style)
        sheet.set_row(row, _LINE * (1 + int(1.1 * cell_len(text) / sum(widths))))

    row = 0
    for remark in remarks:
        across(row, remark, plain)
        row += 2
    for block in tables:
        across(row, f"{block.label}{block.caption}", bold)
        for rule, cells in _ruled(block.table):
            row += 1
            if rule == "group":
                across(row, cells[0], bold)
                continue
            for column, cell in enumerate(cells):
                write_cell(sheet, row, column, cell, styles[rule, block.table.numeric[column]])
        for note in block.table.notes:
            row += 1
            across(row, note, plain)
        row += 2
    sheet.set_paper(_A4)
    sheet.set_margins(left=0.4, right=0.4)
    sheet.fit_to_pages(1, 0)
    if sum(widths) > _WIDEST_UPRIGHT:
        sheet.set_landscape()
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})


def _widths(tables: Sequence[Printed]) -> list[int]:
    """Each column's width over all the tables. Headings and long names wrap, so that a page holds them."""
    widths = {0: 0, 1: 0}
    for table in tables:
        for column, heading in enumerate(table.headings):
            cells = (cell_len(row[column]) for _, rows in table.groups for row in rows)
            widths[column] = max(widths.get(column, 0), min(cell_len(heading), 12), *cells)
    fitted = [min(width, _WIDEST_READABLE) + 1 for width in widths.values()]
    return [width + max(0, _NARROWEST_PAGE - sum(fitted)) // len(fitted) for width in fitted]


def _ruled(table: Printed) -> list[tuple[str, list[str]]]:
    lines = [("head", table.headings)]
    for heading, rows in table.groups:
        lines += [("group", [heading])] * bool(heading) + [("body", row) for row in rows]
    return [*lines[:-1], ("last", lines[-1][1])]


def _write_full(workbook: Workbook, name: str, table: pd.DataFrame, words: Wording) -> None:
    """Numbers stay numbers, unrounded, under the same three lines."""
    sheet = workbook.add_worksheet(name)
    sheet.hide_gridlines(2)
    sheet.freeze_panes(1, 0)
    for position, (column, series) in enumerate(table.items()):
        look: dict[str, Any] = {"align": "right" if series.dtype.kind in "fiu" else "left"}
        if series.dtype.kind == "f" and (series.dropna() % 1 != 0).any():
            look["num_format"] = "[=0]0;[>=0.001]0.000;General" if (series >= 0).all() else "0.000"
        heading, values = words.heading(str(column)), series.tolist()
        if series.dtype.kind not in "fiu":
            codes = {value: words.code(str(column), value) for value in series.dropna().unique().tolist()}
            values = [codes.get(value, value) for value in values]
            width = max(map(cell_len, map(str, codes.values())), default=0)
        else:
            width = 8
        sheet.set_column(position, position, min(max(width, cell_len(heading)), _WIDEST) + 3)
        head = workbook.add_format({"align": look["align"], "top": _THICK, "bottom": _THIN, "bold": True})
        body, last = workbook.add_format(look), workbook.add_format({**look, "bottom": _THICK})
        sheet.write_string(0, position, heading, head)
        for row, value in enumerate(values, 1):
            write_cell(sheet, row, position, value, last if row == len(values) else body)
