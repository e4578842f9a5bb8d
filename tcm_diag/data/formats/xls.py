"""The survey of an xls workbook, from its BIFF8 records."""

import math
import struct
from collections.abc import Iterator
from pathlib import Path

import olefile

from tcm_diag.data.formats.survey import MAX_EMPTY_CELLS, Survey, stray_cells
from tcm_diag.data.table import damaged
from tcm_diag.messages import Message
from tcm_diag.problems import InputError

_SHEET, _PASSWORD, _CALCULATED_BY, _END = 0x85, 0x2F, 0x1C1, 0x0A
_DIMENSIONS, _ROW, _COLUMNS, _FORMULA = 0x200, 0x208, 0x7D, 0x06
_WANTED = {_SHEET, _PASSWORD, _CALCULATED_BY, _DIMENSIONS, _ROW, _COLUMNS, _FORMULA}
_PLACEHOLDERS = (bytes(8), b"\x03\0\0\0\0\0\xff\xff")  # 0 and empty text, as a formula's value


def survey(path: Path) -> list[Survey]:
    """Each sheet's survey, in order. It refuses stray cells: calamine fills every sheet on opening."""
    stream = _stream(path)
    book = list(_records(stream, 0))
    kinds = {kind for kind, _ in book}
    if _PASSWORD in kinds:
        raise InputError("{file} has a password. Save a copy without one.", file=path.name)
    starts = [int.from_bytes(body[:4], "little") for kind, body in book if kind == _SHEET]
    sheets = [list(_records(stream, start)) for start in starts]
    sizes = [
        struct.unpack("<4xI2xH2x", body)
        for records in sheets
        for kind, body in records
        if kind == _DIMENSIONS and len(body) == 14
    ]
    if sum(map(math.prod, sizes)) > max(MAX_EMPTY_CELLS, len(stream)):
        raise stray_cells(path.name, *max(sizes, key=math.prod))
    return [_survey_sheet(records, _CALCULATED_BY in kinds) for records in sheets]


def _stream(path: Path) -> bytes:
    try:
        with path.open("rb") as file, olefile.OleFileIO(file) as container:
            is_locked = container.exists("EncryptedPackage")  # an xlsx with a password
            name = next(filter(container.exists, ("Workbook", "Book")), None)
            stream = container.openstream(name).read() if name else None
    except (olefile.olefile.OleFileError, ValueError, IndexError, OverflowError) as error:
        raise damaged(path.name, error) from None
    if is_locked:
        raise InputError("{file} has a password. Save a copy without one.", file=path.name)
    if stream is None:
        raise damaged(path.name, Message("it is not an Excel workbook"))
    return stream


def _records(stream: bytes, place: int) -> Iterator[tuple[int, bytes]]:
    """The wanted records of the part that starts at `place`."""
    unpack, last = struct.Struct("<HH").unpack_from, len(stream) - 4
    while place <= last:
        kind, size = unpack(stream, place)
        if kind in _WANTED:
            yield kind, stream[place + 4 : place + 4 + size]
        elif kind == _END:
            return
        place += 4 + size


def _survey_sheet(records: list[tuple[int, bytes]], was_calculated: bool) -> Survey:
    found, formulas = Survey(), {}
    for kind, body in records:
        if kind == _ROW:
            row, flags = struct.unpack_from("<H10xB", body)
            found.hidden_rows.update([row + 1] if flags & 0x20 else [])
        elif kind == _COLUMNS:
            first, last, flags = struct.unpack_from("<HH4xB", body)
            found.hidden_columns.update(range(first + 1, last + 2) if flags & 1 else [])
        elif kind == _FORMULA:
            row, column, value = struct.unpack_from("<HH2x8s", body)
            formulas[row + 1, column + 1] = value
    if not was_calculated and any(set(formulas.values()) == {value} for value in _PLACEHOLDERS):
        found.uncalculated = set(formulas)
    return found
