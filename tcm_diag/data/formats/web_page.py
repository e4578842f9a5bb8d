"""A web page's table. Hospital systems export these as .xls."""

from dataclasses import replace
from html.parser import HTMLParser
from itertools import pairwise
from pathlib import Path

from tcm_diag.data.formats.grid import Corner, below_header
from tcm_diag.data.formats.layout import tidy
from tcm_diag.data.formats.text import decode
from tcm_diag.data.table import MAX_COLUMNS, Table, check_size
from tcm_diag.messages import Message
from tcm_diag.problems import InputError

MAX_BYTES = 200 << 20


def read(path: Path, encoding: str | None) -> Table:
    page = _Page(path.name)
    if path.stat().st_size <= MAX_BYTES:
        text, _ = decode(path.read_bytes(), encoding, path.name)
        if text.lstrip().startswith("<"):  # a one-file web page starts as a mail does
            page.feed(text)
            page.close()
    rows = [[" ".join(cell.split()) for cell in row] + [""] * (page.width - len(row)) for row in page.rows]
    if page.has_frames or not any(map(any, rows)):
        raise InputError(
            "{file} is a web page or XML, with no table that can be read. Open it in Excel or WPS, and save "
            "it as an Excel workbook (.xlsx).",
            file=path.name,
        )
    others = _other_tables(page)
    for numbers in others:
        rows[numbers.start : numbers.stop] = [[""] * page.width] * len(numbers)
    table = tidy(below_header(rows, (0, 0), page.merged, path.name))
    if not any(len(numbers) > 2 for numbers in others):
        return table
    note = Message("The page has several tables. Only the largest was read, with any of the same width.")
    return replace(table, notes=(*table.notes, note))


def _other_tables(page: "_Page") -> list[range]:
    """The rows of titles, legends and signatures. A table as wide as the largest is taken to continue it."""
    tables = [range(*ends) for ends in pairwise(sorted({0, *page.table_edges, len(page.rows)}))]
    widths = {numbers: max(len(page.rows[number]) for number in numbers) for numbers in tables}
    largest = max(tables, key=lambda numbers: len(numbers) * widths[numbers])
    return [numbers for numbers in tables if widths[numbers] != widths[largest]]


class _Page(HTMLParser):
    """Collects the cells. End tags may be left out, so a cell also ends where the next one starts."""

    def __init__(self, source: str) -> None:
        super().__init__()
        self.source = source
        self.rows: list[list[str]] = []
        self.merged: list[tuple[Corner, Corner]] = []
        self.width = 0
        self.table_edges: list[int] = []  # the rows before which a table ends
        self.has_frames = False  # Excel's own web pages keep each sheet in another file
        self._covered_to: dict[int, int] = {}  # for a column, the last row that a cell above reaches
        self._cell: int | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.has_frames |= tag == "frameset"
        if tag == "tr":
            self.rows.append([])
            self._cell = None
        elif tag in ("td", "th") and self.rows:
            self._start_cell(dict(attrs))
        elif tag in ("br", "p", "div"):
            self.handle_data(" ")
        elif tag in ("script", "style"):
            self._cell = None

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "tr", "table"):
            self._cell = None
        if tag == "table":
            self._covered_to = {}
            self.table_edges.append(len(self.rows))

    def handle_data(self, data: str) -> None:
        if self._cell is not None:
            self.rows[-1][self._cell] += data

    def _start_cell(self, attributes: dict[str, str | None]) -> None:
        row, top = self.rows[-1], len(self.rows) - 1
        while self._covered_to.get(len(row), -1) >= top:
            row.append("")
        height, width = _span(attributes.get("rowspan")), _span(attributes.get("colspan"))
        self._cell = left = len(row)
        row += [""] * width
        if height > 1:
            self.merged.append(((top, left), (top + height - 1, left + width - 1)))
            self._covered_to |= dict.fromkeys(range(left, left + width), top + height - 1)
        self.width = max(self.width, len(row))
        check_size(len(self.rows), self.width, self.source)


def _span(text: str | None) -> int:
    return min(max(int(text[:9]), 1), MAX_COLUMNS) if text and text.isdecimal() else 1
