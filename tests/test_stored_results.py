"""Every command and model gives the stored results on small simulated studies.

A change that means to alter a result runs this file with TCM_DIAG_UPDATE_RESULTS=1, and shows the difference.
"""

import json
import os
from pathlib import Path

import numpy as np
import pytest

import tcm_diag
from tcm_diag.data.simulate_outcome import simulate_outcome
from tcm_diag.models.catalogue import MODELS

RESULTS = Path(__file__).parent / "stored" / "results"
WHOLE_ROWS = 40  # a longer column is stored as its start and its mean


def syndromes(patients=150, seed=0):
    cohort = tcm_diag.simulate(patients, seed=seed)
    return cohort[
        [
            *cohort.columns[:3],
            "苔黄",
            "苔腻",
            "苔白",
            "灼痛",
            "乏力",
            "嗳气",
            "脾胃湿热",
            "脾胃气虚",
            "肝气郁滞",
        ]
    ]


def outcome(gaps=False):
    cohort = simulate_outcome(220)
    if gaps:
        cohort.loc[::9, "albumin"] = np.nan
    return cohort


def fitted(name):
    if name == "cox":
        return tcm_diag.predict(tcm_diag.fit(outcome(), model=name, horizon=5).model, simulate_outcome(40, 1))
    return tcm_diag.predict(tcm_diag.fit(syndromes(), model=name, k=4, trees=20).model, syndromes(12, seed=1))


def manuscript():
    """Its own tables; the others are those of the commands that it joins."""
    paper = tcm_diag.manuscript(outcome().iloc[:, [1, 3, 4, -1]], test=0.3, folds=3)
    return tcm_diag.Result({name: paper[name] for name in ("flow", "sets_characteristics")}, paper.run)


SMALL = {"trees": 20, "folds": 3}
CASES = {
    "select": lambda: tcm_diag.select(syndromes(), method="rf,ig", k=3, trees=20, resamples=4),
    "evaluate": lambda: tcm_diag.evaluate(syndromes(), k=[2, 5], tune=True, **SMALL),
    "evaluate-paper": lambda: tcm_diag.evaluate(syndromes(), k=[2, 5], protocol="paper", **SMALL),
    "compare": lambda: tcm_diag.compare(syndromes(), k=4, **SMALL),
    "fit": lambda: tcm_diag.fit(syndromes(), k=4),
    "fit-validated": lambda: tcm_diag.fit(syndromes(), questions=4, validate=True, folds=3),
    "fit-outcome": lambda: tcm_diag.fit(outcome(gaps=True), outcome="outcome"),
    "fit-calibrated": lambda: tcm_diag.fit(outcome(), outcome="outcome", model="svm", calibrator="rpr"),
    "explain": lambda: tcm_diag.predict(
        tcm_diag.fit(syndromes(), model="real", k=4, trees=20).model, syndromes(3, seed=1), explain=True
    ),
    "describe": lambda: tcm_diag.describe(syndromes(60).drop(columns=["苔腻", "苔白", "乏力", "嗳气"])),
    "describe-outcome": lambda: tcm_diag.describe(outcome(gaps=True), horizon=3),
    "manuscript": manuscript,
    "check": lambda: tcm_diag.check(syndromes()),
    "scale": lambda: tcm_diag.show_scale(),
    "screen": lambda: tcm_diag.screen(outcome(gaps=True)),
    "screen-cox": lambda: tcm_diag.screen(outcome(), horizon=5),
    "crossval": lambda: tcm_diag.crossval(
        outcome(), folds="3,loo,holdout,bootstrap", repeats=2, bootstraps=5
    ),
    "crossval-paper": lambda: tcm_diag.crossval(
        outcome(), model="forest", protocol="paper", repeats=1, **SMALL
    ),
    "calibrate": lambda: tcm_diag.calibrate(outcome(), horizon=5, repeats=2, trees=20),
    **{f"model-{name}": lambda name=name: fitted(name) for name in MODELS},
}


def summarised(column):
    values = json.loads(column.to_json(orient="values", double_precision=6))
    if len(values) <= WHOLE_ROWS:
        return values
    mean = [round(float(column.mean()), 6)] if column.dtype.kind in "fiub" and column.notna().any() else []
    return [len(values), *values[:5], *mean]


def recorded(result):
    tables = {
        f"{name}.{heading}": summarised(column)
        for name, table in result.tables.items()
        for heading, column in table.items()
        if heading != "seconds"
    }
    return tables | {part: list(map(str, getattr(result, part))) for part in ("findings", "methods", "notes")}


@pytest.mark.parametrize("case", CASES)
def test_the_result_is_the_stored_one(case):
    found, file = recorded(CASES[case]()), RESULTS / f"{case}.json"
    if os.environ.get("TCM_DIAG_UPDATE_RESULTS"):
        lines = (f"{json.dumps(key)}: {json.dumps(part, ensure_ascii=False)}" for key, part in found.items())
        file.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
    stored = json.loads(file.read_text("utf-8"))
    assert list(found) == list(stored)
    for key, values in stored.items():
        # Processors round sums differently, and an iterative fit carries that into the fourth place.
        near = [pytest.approx(part, rel=1e-3, abs=1e-3) if type(part) is float else part for part in values]
        assert found[key] == near, key
