"""The folder that `--out` names."""

from pathlib import Path

from tcm_diag.messages import InputError
from tcm_diag.report.files import SCRATCH_PREFIX, Place, check_writable, writing_to


def check_free(folder: Place, force: bool = False) -> None:
    """Refuse a folder that could not take a report. Cheap, so call it before the work starts."""
    folder = Path(folder)
    with writing_to(folder):
        if folder.exists() and not folder.is_dir():
            raise InputError("{path} is a file. Give --out the name of a folder.", path=str(folder))
        if not force and any(not path.name.startswith(SCRATCH_PREFIX) for path in folder.glob("*")):
            raise InputError(
                "The folder {path} already holds files. Choose another, or add --force to replace earlier results.",
                path=str(folder),
            )
        check_writable(folder)
