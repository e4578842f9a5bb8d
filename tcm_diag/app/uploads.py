"""Files that the browser sends, saved under names that are safe on any system."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from werkzeug.datastructures import FileStorage

from tcm_diag.messages import Message
from tcm_diag.problems import InputError

MOST_BYTES = 1 << 30  # no table within the reader's limits needs more
TOO_LARGE = Message("The file is over 1 GB. Keep fewer rows or columns.")

_COMPANIONS = (".chk", ".xml", ".qes", ".not")  # what EpiData and Mulan keep beside a data file
_UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*]')
_LONGEST_STEM = 70  # characters: a name has 255 bytes at most, and a Chinese character takes three


def save(files: Sequence[FileStorage], within: Path) -> Path:
    """Put one file and its companions in a new folder, and return the file."""
    named = {_safe_name(file.filename): file for file in files if file.filename}
    main = [name for name in named if Path(name).suffix.lower() not in _COMPANIONS]
    if len(main) > 1:
        raise InputError("Choose one file at a time, not {files}.", files=main[:5])
    if not named:
        raise InputError("Choose a file first.")
    if not main:
        raise InputError(
            "{file} only describes a data file. Choose both together, such as the .rec and its .chk.",
            file=next(iter(named)),
        )
    try:
        folder = new_folder(within)
        for name, file in named.items():
            file.save(folder / name)
    except OSError as error:
        raise InputError(
            "The file could not be taken in ({reason}). Free some disk space and try again.",
            reason=error.strerror,
        ) from None
    return folder / main[0]


def new_folder(within: Path) -> Path:
    """Each file has its own, so that one of the same name never replaces what an earlier run read."""
    return Path(tempfile.mkdtemp(dir=within))


def _safe_name(given: str) -> str:
    """Keeps Chinese, which Werkzeug's `secure_filename` drops, since reports show the name."""
    name = PureWindowsPath(_UNSAFE.sub("_", re.split(r"[/\\]", given)[-1]).strip(". ") or "data")
    return f"{'_' * name.is_reserved()}{name.stem[:_LONGEST_STEM]}{name.suffix[:12]}"
