"""Writing one file safely: whole or not at all, and with users' text left as text."""

import errno
import io
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd

from tcm_diag.problems import InputError
from tcm_diag.report.scratch import put_right, scratch_folder

if TYPE_CHECKING:
    from xlsxwriter import Workbook
    from xlsxwriter.worksheet import Worksheet

Place: TypeAlias = str | os.PathLike[str]

SHEET_ROWS, SHEET_COLUMNS = 1_048_576, 16_384  # Excel's limits

# What a spreadsheet would calculate. A signed number, or a grade such as "++", is harmless.
_FORMULA = re.compile(r"(?![+-]+\Z|[+-]\d*\.?\d+\Z)\s*[=+\-@]")


def require_suffix(path: Place, *suffixes: str) -> None:
    if Path(path).suffix.lower() not in suffixes:
        raise InputError(
            "{path} has the wrong ending. Give --out one of: {suffixes}", suffixes=suffixes, path=str(path)
        )


def check_replaceable(path: Place, force: bool, inputs: Iterable[Place] = ()) -> None:
    """Refuse a file that could not be written. Cheap, so call it before the work starts."""
    path = Path(path)
    with writing_to(path):
        put_right(path.parent)
        if path.is_dir():
            raise InputError("{path} is a folder. Give --out the name of a file.", path=str(path))
        protect(inputs, [path])
        if path.exists() and not force:
            raise InputError("{path} already exists. Choose another name, or add --force.", path=str(path))
        check_writable(path.parent, path.name)


def protect(inputs: Iterable[Place], targets: Iterable[Path]) -> None:
    """Refuse to replace or move a file that was read, whatever link or spelling leads to it."""
    # os.path's functions take a name that no file could have for one that does not exist.
    read = [file for file in inputs if os.path.isfile(file)]  # noqa: PTH113
    for target in targets:
        # Writing first makes any folder that is lacking, so `new/../data.csv` is the data.
        place = target.resolve()
        if place.is_file() and any(map(place.samefile, read)):
            raise InputError(
                "{path} is one of this command's inputs, and is never replaced. Write the results elsewhere.",
                path=str(target),
            )


def check_writable(folder: Path, file: str = "") -> None:
    """Raise unless the folder, and a file of that name in it, could be made."""
    whole = Path(os.path.abspath(folder))  # noqa: PTH100 (`resolve` would follow links)
    nearest = next((place for place in (whole, *whole.parents) if place.exists()), None)
    if nearest is None:
        raise InputError(
            "There is no drive {drive}, so nothing can be saved in {path}. Connect it, or choose another "
            "--out.",
            drive=whole.drive,
            path=str(folder),
        )
    put_right(nearest)
    with scratch_folder(nearest) as scratch:  # the names are tried, since Windows forbids many
        (trial := scratch / whole.relative_to(nearest)).mkdir(parents=True, exist_ok=True)
        if file:
            (trial / file).touch()


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Turns the system's refusal into a message."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise InputError(
                "Cannot write {path}: the disk is full. Free some space, or choose another --out.",
                path=str(path),
            ) from error
        if error.errno in (errno.EINVAL, errno.ENAMETOOLONG):
            raise InputError(
                "Cannot write {path}: the system does not allow that name. Give --out a shorter one, "
                'without any of < > : " | ? *',
                path=str(path),
            ) from error
        raise InputError(
            "Cannot write {path} ({reason}). Close it if another program has it open, or choose "
            "another --out.",
            path=str(path),
            reason=error.strerror or str(error),
        ) from error


@contextmanager
def replacing(path: Place, force: bool = False, inputs: Iterable[Place] = ()) -> Iterator[Path]:
    """Yields a scratch file of the same name, which becomes `path` only if the block finishes."""
    path = Path(path)
    check_replaceable(path, force, inputs)
    with writing_to(path), scratch_folder(path.parent) as scratch:
        (draft := scratch / "new" / path.name).parent.mkdir()
        yield draft
        draft.replace(path)


def csv_text(table: pd.DataFrame) -> str:
    """CSV in which text that a spreadsheet would take for a formula starts with an apostrophe."""
    table = table.rename(columns=_inert)
    for position, (_, column) in enumerate(table.items()):
        if not pd.api.types.is_numeric_dtype(column):
            changes = {text: safe for text in column.dropna().unique() if (safe := _inert(text)) is not text}
            if changes:
                table.isetitem(position, [changes.get(text, text) for text in column.tolist()])
    return table.to_csv(index=False, lineterminator="\n")


def _inert(text: Any) -> Any:
    return f"'{text}" if isinstance(text, str) and _FORMULA.match(text) else text


def write_csv(table: pd.DataFrame, path: Place) -> None:
    """UTF-8 with a byte-order mark, without which Chinese Excel assumes GBK."""
    Path(path).write_bytes(csv_text(table).encode("utf-8-sig"))


@contextmanager
def open_workbook(path: Place) -> Iterator["Workbook"]:
    """A workbook in which text never becomes a formula, a link or a number."""
    from xlsxwriter import Workbook

    content = io.BytesIO()  # XlsxWriter would hide a full disk in an error of its own
    workbook = Workbook(content, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False})
    yield workbook
    workbook.close()
    Path(path).write_bytes(content.getbuffer())


def write_cell(sheet: "Worksheet", row: int, column: int, value: Any, style: Any = None) -> None:
    """One cell, by its type. XlsxWriter's own `write` takes "{=...}" for a formula whatever its options."""
    if isinstance(value, str) and value:
        sheet.write_string(row, column, value, style)
    elif isinstance(value, float) and abs(value) == float("inf"):
        sheet.write_string(row, column, str(value), style)
    else:
        sheet.write(row, column, None if pd.isna(value) else value, style)


def write_xlsx(table: pd.DataFrame, path: Place, sheet: str = "data") -> None:
    """A plain sheet: one header row, then the rows."""
    if len(table) >= SHEET_ROWS or table.shape[1] > SHEET_COLUMNS:
        raise InputError("The table is too large for an Excel sheet. Write a .csv file instead.")
    with open_workbook(path) as workbook:
        page, bold = workbook.add_worksheet(sheet), workbook.add_format({"bold": True})
        page.freeze_panes(1, 0)
        for position, (name, column) in enumerate(table.items()):
            page.write_string(0, position, str(name), bold)
            for row, value in enumerate(column.tolist(), 1):
                write_cell(page, row, position, value)
