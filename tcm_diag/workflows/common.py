"""The steps that open and close every analysis."""

import os
import platform
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from tcm_diag import __version__
from tcm_diag.data.read import read_study
from tcm_diag.data.scales.scale import load_scale
from tcm_diag.data.simulate import simulate
from tcm_diag.data.simulate_outcome import simulate_outcome
from tcm_diag.data.study import Study
from tcm_diag.data.words import YES_NO, is_number, key
from tcm_diag.lazy import call_lazily
from tcm_diag.messages import LANGUAGES, Message
from tcm_diag.metrics.sample import count_patients
from tcm_diag.problems import InputError
from tcm_diag.report.analysis import BUILT_IN, Outcome
from tcm_diag.report.layout import Layout
from tcm_diag.result import Result
from tcm_diag.workflows.command import Call, Command
from tcm_diag.workflows.plain_names import PLAIN_NAMES

Data: TypeAlias = Study | pd.DataFrame | str | os.PathLike[str] | None

_LIBRARIES = ("numpy", "scipy", "pandas", "numba", "scikit-learn")


def open_study(data: Data, reading: dict[str, Any], one_outcome: bool = False) -> Study:
    """The study in canonical order, or a simulated one. `reading` holds the options of `read_study`."""
    if data is None:
        cohort = simulate_outcome() if wants_outcome_cohort(reading, one_outcome) else simulate()
        cohort.attrs["source"], data = BUILT_IN, cohort
    if not isinstance(data, Study):
        data = read_study(data, **reading)
    elif reading:
        raise InputError("A Study is already read. Give {options} to read_study.", options=list(reading))
    return data.in_canonical_order()


def wants_outcome_cohort(reading: dict[str, Any], one_outcome: bool) -> bool:
    """Whether the simulated cohort with one outcome serves, or else the gastritis one."""
    if "outcome" in reading:
        return load_scale("gastritis").find(reading["outcome"]) is None
    return one_outcome and "labels" not in reading


def possible_folds(call: Call, study: Study) -> int:
    """The folds that were asked for or, by default, no more than there are patients or groups."""
    return call.given.get("folds", max(2, min(call["folds"], study.n_units)))


def case_counts(study: Study) -> list[int]:
    """For each label, the patients who have it at any visit."""
    return [count_patients(y, study.patients) for y in study.Y.T]


def outcome_counts(study: Study) -> tuple[int, int]:
    """Of the first label, the patients who have it and those known not to have it."""
    y = study.Y[:, 0]
    return count_patients(y, study.patients), count_patients(~y & ~study.censored, study.patients)


def cooccurrence(study: Study) -> pd.DataFrame:
    """How many patients have each pair of labels; a label with itself is its cases."""
    cases = study.Y.astype(float)
    counts = cases.T @ cases
    if study.patients is not None:  # a patient counts once, if both were present at any one visit
        counts = np.array(
            [pd.DataFrame(study.Y[y]).groupby(study.patients[y]).any().sum() for y in study.Y.T]
        )
    pairs = pd.MultiIndex.from_product([study.labels, study.labels], names=["label", "other"])
    return pairs.to_frame(index=False).assign(patients=counts.ravel().astype(int))


def make_result(
    call: Call,
    study: Study,
    settings: dict[str, Any],
    tables: dict[str, pd.DataFrame],
    findings: Iterable[Message] = (),
    methods: Iterable[Message] = (),
    notes: Iterable[Message] = (),
) -> Result:
    """`settings` comes from `call.recorded`."""
    run = {
        "command": call.command.name,
        "settings": settings,
        "data": study.source,
        "simulated": study.simulated,
        "patients": study.n_patients,
        "rows": len(study),
        "items": len(study.items),
        "labels": len(study.labels),
        "data_hash": study.fingerprint(),
        "versions": dict(_versions()),
    }
    return Result(
        tables,
        run,
        list(findings),
        list(methods),
        list(dict.fromkeys([*study.notes, *notes])),
        study.left_out,
        study.titles,
        call.words(settings),
        inputs=(*call.inputs, *study.files),
        answers={
            (item.name, level, lang): title
            for item in study.items
            if item.translations or "".join(item.levels).isalpha()
            for lang in LANGUAGES
            for level, title in zip(item.levels, item.answers_in(lang), strict=False)
            if title != level
        },
        outcome=_outcome(study),
        plain_names=PLAIN_NAMES,
        **presentation(call.command),
    )


def _outcome(study: Study) -> Outcome:
    if len(study.labels) != 1:
        return Outcome()
    answers = study.label_levels.get(study.labels[0], ())
    telling = len(answers) == 2 and not any(is_number(word) or word in YES_NO for word in map(key, answers))
    return Outcome(study.labels[0], answers if telling else (), study.time_column, study.horizon)


def presentation(command: Command) -> dict[str, Any]:
    """The fields of a Result that the command's `views.py` and `figures.py` give."""
    views, figures = import_module(f"{command.folder}.views"), f"{command.folder}.figures"
    layout = Layout(command.title, views.views)
    if find_spec(figures):  # imported only for drawing, since matplotlib takes a while
        layout = replace(layout, figures=partial(call_lazily, f"{figures}:figures"))
    return {
        "layout": layout,
        "headings": getattr(views, "HEADINGS", {}),
        "codes": getattr(views, "CODES", {}),
    }


@cache
def _versions() -> dict[str, str]:
    own = {"tcm-diag": __version__, "python": platform.python_version()}
    return own | {library: version(library) for library in _LIBRARIES}
