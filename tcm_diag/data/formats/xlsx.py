"""The survey of an xlsx workbook. It refuses a small file that would unpack to a huge table."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from xml.etree import ElementTree

from tcm_diag.data.formats.survey import MAX_EMPTY_CELLS, Survey, stray_cells
from tcm_diag.data.table import MAX_COLUMNS, check_size, damaged
from tcm_diag.messages import Message
from tcm_diag.problems import InputError

MAX_UNPACKED = 1 << 30
_BLOCK = 1 << 22
_ADDRESS = rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]+)(\d+)["']"""
_FILLED_CELL = re.compile(_ADDRESS + rb"[^>]*(?<!/)>")
_ANY_FORMULA = re.compile(rb"f(?<=[<:]f)[\s/>]")  # starting with the rare letter is far quicker
# The whole start tag, the column, the row, and the value that was stored after the formula.
_FORMULA = re.compile(
    rb"(" + _ADDRESS + rb"[^>]*>)\s*<(?:\w+:)?f\b[^>]*?(?:/>|>[^<]*<[^>]*>)\s*(?:<(?:\w+:)?v\b[^>]*>([^<]*))?"
)
_HIDDEN = re.compile(rb"""<(?:\w+:)?(row|col)\s(?=[^>]*\bhidden=["'](?:1|true))([^>]*)""")
_NUMBERS = re.compile(rb"""\b(r|min|max)=["'](\d+)""")
_HOLDS_TEXT = re.compile(rb"""\bt=["'](str|inlineStr)["']""")


def survey(path: Path) -> list[Survey]:
    """Each sheet's survey, in order."""
    with zipfile.ZipFile(path) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise damaged(path.name, Message("it is not an Excel workbook"))
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
            raise InputError("{file} is too large: it unpacks to over 1 GB. Save it as CSV.", file=path.name)
        workbook = archive.read("xl/workbook.xml")
        awaits_excel = re.search(rb"""fullCalcOnLoad=["'](1|true)""", workbook) is not None
        surveys = {}
        for name in archive.namelist():
            if name.lower().startswith("xl/worksheets/") and name.endswith(".xml"):
                with archive.open(name) as part:
                    surveys[_last_part(name)] = _survey_sheet(part, awaits_excel, path.name)
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): _last_part(link.get("Target", "")) for link in links}
    ids = [
        next((value for name, value in sheet.items() if name.endswith("}id")), None)
        for sheet in ElementTree.fromstring(workbook).iterfind(".//{*}sheets/{*}sheet")
    ]
    return [surveys.get(targets.get(each, ""), Survey()) for each in ids]


def _last_part(name: str) -> str:
    return name.lower().rpartition("worksheets/")[2]


def _blocks(part: IO[bytes]) -> Iterator[bytes]:
    """The sheet in pieces that end with a row, so that none cuts a cell."""
    rest = b""
    while block := part.read(_BLOCK):
        block = rest + block
        end = block.rfind(b"row>") + 4
        end = end if end >= 4 else len(block)
        yield block[:end]
        rest = block[end:]
    yield rest


def _survey_sheet(part: IO[bytes], awaits_excel: bool, source: str) -> Survey:
    found, zeros, has_values = Survey(), set(), False
    height = width = filled = row_tags = 0
    for block in _blocks(part):
        cells = _FILLED_CELL.findall(_row_ends(block))
        filled += max(block.count(b"</c>"), len(cells))
        row_tags += block.count(b"</row>")
        if cells:
            letters, rows = map(set, zip(*cells, strict=True))
            height = max(height, *map(int, rows))
            width = max(width, *map(_column_number, letters))
        else:  # cells need not say where they stand
            width = max(width, *(row.count(b"</c>") for row in block.split(b"</row>")))
        check_size(max(height, row_tags), width, source)
        if b"hidden=" in block:
            _add_hidden(block, found)
        for tag, column, row, value in _FORMULA.findall(block) if _ANY_FORMULA.search(block) else ():
            if value == b"0" and awaits_excel:
                zeros.add((int(row), _column_number(column)))
            elif not value and not _HOLDS_TEXT.search(tag):
                found.uncalculated.add((int(row), _column_number(column)))
            else:
                has_values = True
    if height * width > max(MAX_EMPTY_CELLS, 100 * filled):
        raise stray_cells(source, height, width)
    if not has_values:  # some programs store 0 for every formula, and leave the work to Excel
        found.uncalculated |= zeros
    return found


def _row_ends(block: bytes) -> bytes:
    """Each row from its last filled cell on, which is all that its width needs."""
    rows = block.split(b"</row>")
    return b"".join(row[max(row.rfind(b"<c ", 0, max(row.rfind(b"</c>"), 0)), 0) :] for row in rows)


def _add_hidden(block: bytes, found: Survey) -> None:
    for tag, attributes in _HIDDEN.findall(block):
        numbers = {name: int(number) for name, number in _NUMBERS.findall(attributes)}
        if tag == b"row":
            found.hidden_rows.add(numbers.get(b"r", 0))
        else:
            last = min(numbers.get(b"max", 0), MAX_COLUMNS)
            found.hidden_columns.update(range(numbers.get(b"min", 1), last + 1))


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
