"""A note on the options that were given to models which do not read them."""

from collections.abc import Iterable, Sequence

from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.models.catalogue import CLASSIFIERS, settings_of
from tcm_diag.options import NO_SCREEN, SETTINGS
from tcm_diag.workflows.command import Call

SCREENING = ("candidates", "keep")
_ALWAYS_READ = ("seed", "jobs")


def idle_notes(call: Call, models: Sequence[str], also_read: Iterable[str] = ()) -> list[Message]:
    """`also_read` names the options that a screen or a calibrator reads."""
    read = {*settings_of(models), *also_read, *_ALWAYS_READ}
    flags = [
        option.flag
        for option in (*SETTINGS.values(), NO_SCREEN)
        if option.name not in read and call.given.get(option.name, option.default) != option.default
    ]
    if not flags:
        return []
    note = Message(
        "These options changed nothing, since {models} made no use of them here: {flags}.",
        models=list(models),
        flags=flags,
        idle=True,
    )
    return [note]


def read_in_calibrating(
    call: Call, study: Study, models: Sequence[str], calibrators: Sequence[str]
) -> list[str]:
    """The options that the calibrators and the classifiers' screen read."""
    read = ["degrees", "l1_bounds"] if "rpr" in calibrators else []
    if set(models) & set(CLASSIFIERS):
        read += [NO_SCREEN.name] if call["no_screen"] else [*SCREENING, *["ties"] * (study.time is not None)]
    return read
