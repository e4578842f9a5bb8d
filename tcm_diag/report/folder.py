"""The folder that `--out` names."""

import hashlib
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

from tcm_diag.messages import Message
from tcm_diag.problems import InputError
from tcm_diag.report.files import Place, check_writable, protect, writing_to
from tcm_diag.report.scratch import is_scratch, move_all, put_right, scratch_folder

# A line a file that we wrote: its hash and its name. It is how our files are told from the user's.
_RECORD = ".tcm-diag.sha256"


def check_free(folder: Place, force: bool = False, inputs: Sequence[Place] = ()) -> None:
    """Refuse a folder that could not take a report. Cheap, so call it before the work starts."""
    folder = Path(folder)
    with writing_to(folder):
        if folder.exists() and not folder.is_dir():
            raise InputError("{path} is a file. Give --out the name of a folder.", path=str(folder))
        put_right(folder)
        if not force and not all(map(is_scratch, folder.glob("*"))):
            raise InputError(
                "The folder {path} already holds files. Choose another, or add --force to replace "
                "earlier results.",
                path=str(folder),
            )
        protect(inputs, _ours(folder))
        check_writable(folder)


def fill(
    folder: Place, force: bool, write: Callable[[Path], list[Message]], inputs: Sequence[Place] = ()
) -> list[Message]:
    """Have `write` fill a scratch folder, then put its files in place of our earlier ones, all or none."""
    folder = Path(folder)
    check_free(folder, force, inputs)
    with writing_to(folder), scratch_folder(folder) as scratch:
        new, old = scratch / "new", scratch / "old"
        new.mkdir()
        old.mkdir()
        notes = write(new)
        (new / _RECORD).write_text("".join(f"{_entry(path)}\n" for path in sorted(new.iterdir())), "utf-8")
        protect(inputs, [folder / path.name for path in new.iterdir()])
        ours = _ours(folder)
        moves = [(path, old / path.name) for path in ours]
        for path in sorted(new.iterdir()):
            place = folder / path.name
            if place.exists() and place not in ours:
                spare = _spare_name(place)
                moves.append((place, spare))
                notes.append(
                    Message(
                        "{name} was not as tcm-diag had left it, so it has been kept as {spare}.",
                        name=place.name,
                        spare=spare.name,
                    )
                )
            moves.append((path, place))
        move_all(scratch, moves)
    return notes


def _entry(path: Path) -> str:
    with path.open("rb") as file:
        return f"{hashlib.file_digest(file, 'sha256').hexdigest()}  {path.name}"


def _ours(folder: Path) -> list[Path]:
    """The files that an earlier run wrote and that nobody has changed since."""
    record = folder / _RECORD
    if not record.is_file():
        return []
    entries = {line.partition("  ")[2]: line for line in record.read_text("utf-8", "replace").splitlines()}
    listed = [path for path in folder.iterdir() if path.name in entries and path.is_file()]
    return [record, *(path for path in listed if _entry(path) == entries[path.name])]


def _spare_name(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}.kept-{number}") for number in count(1))
    return next(name for name in names if not name.exists())
