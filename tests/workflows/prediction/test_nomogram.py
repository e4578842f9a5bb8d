"""The nomogram's points are those of R's rms."""

import json
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit

from tcm_diag import fit, read_study
from tcm_diag.kernels.regression.logistic import solve_logistic
from tcm_diag.models.regression.linear import Linear
from tcm_diag.selection.design import Design
from tcm_diag.workflows.prediction.fit.nomogram import nomogram_tables, pretty

R_SCRIPT = """
suppressMessages(library(rms))
d <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE)
options(datadist = datadist(d))
n <- nomogram(lrm(y ~ age + platelets + smoker + job, d),
              fun = plogis, fun.at = c(.1, .5, .9), funlabel = "risk")
cat(jsonlite::toJSON(digits = 8, list(
  age = n$age$points, platelets = n$platelets$points, smoker = n$smoker$points, job = n$job$points,
  totals = n$risk$x)))
"""
# What that script printed under rms 6.5.0.
FROM_RMS = {
    "age": [
        0,
        5.185,
        10.37,
        15.556,
        20.741,
        25.926,
        31.111,
        36.297,
        41.482,
        46.667,
        51.852,
        57.037,
        62.223,
        67.408,
    ],
    "platelets": [100, 87.5, 75, 62.5, 50, 37.5, 25, 12.5, 0],
    "smoker": [0, 16.833],
    "job": [4.673, 23.459, 0],
    "totals": [32.001, 92.684, 153.368],
}


@pytest.fixture(scope="module")
def patients():
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "age": random.integers(23, 82, 500),
            "platelets": random.normal(220, 55, 500).round(1),
            "smoker": random.integers(2, size=500),
            "job": random.choice(["clerk", "farmer", "nurse"], 500),
        }
    )
    logits = 0.05 * table["age"] - 0.008 * table["platelets"] + 0.9 * table["smoker"] - 1.2
    logits += table["job"].map({"clerk": 0, "farmer": 0.7, "nurse": -0.6})
    return table.assign(y=(logits + random.logistic(size=500) > 0).astype(int))


def our_points(patients):
    study = read_study(patients, outcome="y")
    design = Design.of(study)
    coefficients = solve_logistic(design.matrix(study.X, intercept=True), study.Y[:, 0]).coefficients
    tables = nomogram_tables({"y": Linear(design, coefficients[0], coefficients[1:])}, study)
    points = {item: rows["points"].tolist() for item, rows in tables["nomogram"].groupby("item")}
    return points | {"totals": tables["totals"].set_index("probability")["total"][[0.1, 0.5, 0.9]].tolist()}


def test_points_are_the_stored_ones_of_rms(patients):
    assert our_points(patients) == {name: pytest.approx(own, abs=0.01) for name, own in FROM_RMS.items()}


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R with rms")
def test_rms_still_gives_them(patients, tmp_path):
    patients.to_csv(tmp_path / "d.csv", index=False)
    (tmp_path / "n.R").write_text(R_SCRIPT, "utf-8")
    finished = subprocess.run(["Rscript", tmp_path / "n.R", tmp_path / "d.csv"], capture_output=True)
    if b"there is no package" in finished.stderr:
        pytest.skip("needs R with rms")
    assert json.loads(finished.stdout) == {
        name: pytest.approx(own, abs=0.01) for name, own in FROM_RMS.items()
    }


@pytest.mark.parametrize(
    ("low", "high", "first", "last", "count"),  # R's pretty(c(low, high), 10)
    [
        (23, 81, 20, 85, 14),
        (0, 100, 0, 100, 11),
        (0.013, 0.37, 0, 0.4, 9),
        (-4.2, 9.9, -6, 10, 9),
        (1500, 98000, 0, 100000.0, 11),
        (36.1, 39.4, 36, 39.5, 8),
        (0, 14, 0, 14, 15),
        (0, 28.5, 0, 30, 7),
    ],
)
def test_marks_are_those_of_pretty(low, high, first, last, count):
    assert pretty(low, high) == pytest.approx(np.linspace(first, last, count))


@pytest.mark.parametrize("options", [{}, {"model": "logistic"}, {"time": "years", "horizon": 2}], ids=str)
def test_reading_the_nomogram_gives_the_models_risk(patients, options):
    if "time" in options:
        patients = patients.assign(
            years=np.random.default_rng(1).uniform(0.1, 4 - 2 * patients["y"]).round(2)
        )
    result = fit(patients, outcome="y", **options)
    total = np.zeros(len(patients))
    for item, marks in result.nomogram.groupby("item"):
        if item == "job":
            total += patients[item].map(marks.set_index("level")["points"])
        else:
            total += np.interp(patients[item], marks["value"], marks["points"])
    link = (lambda risk: np.log(-np.log1p(-risk))) if "time" in options else logit
    ruler = np.polyfit(result.totals["total"], link(result.totals["probability"]), 1)
    assert np.polyval(ruler, total) == pytest.approx(link(result.model.predict_proba(patients)[:, 0]))
    assert result.nomogram["points"].max() == pytest.approx(100)
    assert result.plot(lang="en").axes[0].texts[0].get_text() == "Points"
