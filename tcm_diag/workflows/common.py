"""The steps that open and close every analysis."""

import os
import platform
from collections.abc import Iterable
from dataclasses import replace
from importlib.metadata import version
from inspect import signature
from typing import Any, TypeAlias

import pandas as pd

from tcm_diag import __version__
from tcm_diag.data.read import read_study
from tcm_diag.data.scale import load_scale
from tcm_diag.data.simulate import simulate
from tcm_diag.data.simulate_outcome import simulate_outcome
from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.problems import InputError
from tcm_diag.report.result import BUILT_IN, NESTED, Result

Data: TypeAlias = Study | pd.DataFrame | str | os.PathLike[str] | None

_LIBRARIES = ("numpy", "scipy", "pandas", "numba", "scikit-learn")
_VERSIONS: dict[str, str] = {}


def open_study(data: Data, reading: dict[str, Any], one_outcome: bool = False) -> Study:
    """The study in canonical order, or a simulated one. `reading` holds the options of `read_study`."""
    signature(read_study).bind(data, **reading)  # a misspelt argument is a TypeError, whatever the data
    reading = {name: value for name, value in reading.items() if value is not None}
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


def without_censored(study: Study) -> Study:
    """The patients whose outcome is known, with the others counted as left out."""
    if not (count := int(study.censored.sum())):
        return study
    return replace(
        study.take(~study.censored),
        left_out={**study.left_out, Message("Follow-up ended before the horizon"): count},
        notes=(
            *study.notes,
            Message("Patients left out because follow-up ended before the horizon: {count}.", count=count),
        ),
    )


def cooccurrence(study: Study) -> pd.DataFrame:
    """How many patients have each pair of labels; a label with itself is its cases."""
    cases = study.Y.astype(float)
    pairs = pd.MultiIndex.from_product([study.labels, study.labels], names=["label", "other"])
    return pairs.to_frame(index=False).assign(patients=(cases.T @ cases).ravel().astype(int))


def protocols_apart(tables: dict[str, pd.DataFrame], key: str) -> dict[str, pd.DataFrame]:
    """Moves the nested twins of the paper's rows to tables of their own, so that each `key` stands once."""
    apart = dict(tables)
    for name in filter(tables.__contains__, NESTED):
        table, is_paper = tables[name], tables[name]["protocol"] == "paper"
        if is_paper.any():
            apart[name] = table[is_paper | ~table[key].isin(table[key][is_paper])].reset_index(drop=True)
            apart[NESTED[name]] = table[~is_paper].reset_index(drop=True)
    return apart


def make_result(
    command: str,
    study: Study,
    settings: dict[str, Any],
    tables: dict[str, pd.DataFrame],
    findings: Iterable[Message] = (),
    methods: Iterable[Message] = (),
    notes: Iterable[Message] = (),
) -> Result:
    """`settings` holds the call's arguments, reading options included, as they were really used."""
    if not _VERSIONS:
        _VERSIONS.update({"tcm-diag": __version__, "python": platform.python_version()})
        _VERSIONS.update({library: version(library) for library in _LIBRARIES})
    run = {
        "command": command,
        "settings": settings,
        "data": study.source,
        "simulated": study.simulated,
        "patients": len(study),
        "items": len(study.items),
        "labels": len(study.labels),
        "data_hash": study.fingerprint(),
        "versions": dict(_VERSIONS),
    }
    every_note = list(dict.fromkeys([*study.notes, *notes]))
    return Result(tables, run, list(findings), list(methods), every_note, study.left_out, study.titles)
