"""Small analyses of simulated patients, run while the user is still choosing, so that theirs starts warm."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from tcm_diag.models.catalogue import MODELS
from tcm_diag.problems import InputError
from tcm_diag.workflows.catalogue import COMMANDS

_SMALL = {"trees": 2, "folds": 2, "repeats": 1, "resamples": 2, "k": 3, "jobs": 1}


def rehearsals(folder: Path, lang: str) -> Iterator[str]:
    """Yields after each short step, when a real job may go first. The commonest needs come first."""
    from tcm_diag.data.read import read_study
    from tcm_diag.data.simulate import simulate, simulate_outcome

    syndromes = read_study(simulate(80))
    outcome, followed = read_study(simulate_outcome(150)), read_study(simulate_outcome(150), horizon=3)
    yield "reading"
    steps: list[tuple[str, dict[str, Any]]] = [
        ("select", {"data": syndromes, "method": "ig"}),
        ("select", {"data": syndromes}),
        ("evaluate", {"data": syndromes}),
        ("screen", {"data": outcome}),
        ("screen", {"data": followed}),
        ("crossval", {"data": followed}),
        *(("compare", {"data": syndromes, "models": model}) for model in MODELS),
        ("calibrate", {"data": followed}),
    ]
    for number, (name, given) in enumerate(steps):
        command = COMMANDS[name]
        small: dict[str, Any] = {
            option: value for option, value in _SMALL.items() if option in command.keywords
        }
        with suppress(InputError):  # a model that does not suit these patients
            result = command(**small, **given)
            yield name
            if not number:  # the libraries that draw and write take seconds to load
                result.save(folder, lang=lang, force=True)
                yield "writing"
