"""Risks under censoring against a simulated truth, against Kaplan-Meier, and against R's riskRegression."""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from follow_up import FLAGS, HORIZON, followed
from harness import print_table, public_data

from tcm_diag import crossval, fit, read_study
from tcm_diag.metrics.survival import kaplan_meier
from tcm_diag.models.catalogue import MODELS

Row = dict[str, object]
CENSORING = {"0%": (0.0, 0.0), "35%": (0.26, 0.0), "58%": (0.54, 0.0), "38%, by x": (0.28, 0.6)}
# The SVM's own score is no probability, so it is tested through the calibrators.
RECIPES = [(model, None) for model in MODELS if model != "svm"]
RECIPES += [("svm", calibrator) for calibrator in ("platt", "isotonic", "rpr")]


def errors(patients: int, studies: int, trees: int, models: list[str]) -> Iterator[Row]:
    """Predicted less true risk in fresh patients, averaged over studies: overall, and the worst third."""
    fresh, truth = followed(10_000, seed=10**6, leaving=0)
    fresh, third = fresh.drop(columns=["years", "dead"]), pd.qcut(truth, 3, labels=False)
    for model, calibrator in (recipe for recipe in RECIPES if recipe[0] in models):
        row: Row = {"model": model if calibrator is None else f"{model} + {calibrator}"}
        for name, censoring in CENSORING.items():
            tables = (followed(patients, seed, *censoring)[0] for seed in range(studies))
            fits = (fit(t, model=model, calibrator=calibrator, trees=trees, jobs=1, **FLAGS) for t in tables)
            error = np.mean([one.model.predict_proba(fresh)[:, 0] for one in fits], axis=0) - truth
            worst = max(pd.Series(error).groupby(third).mean(), key=abs)
            row |= {name: f"{error.mean():+.3f}", f"{name}, worst third": f"{worst:+.3f}"}
        yield row


def lymphoma(trees: int) -> Iterator[Row]:
    file = public_data() / "clinical/dlbcl_complete.csv"
    study = read_study(file, outcome="died", time="years", horizon=8)
    yield {"model": "Kaplan-Meier", "mean risk at 8 years": 1 - kaplan_meier(study.time, study.Y[:, 0]).at(8)}
    for model, calibrator in RECIPES:
        fitted = fit(study, model=model, calibrator=calibrator, trees=trees, jobs=1).model
        name = model if calibrator is None else f"{model} + {calibrator}"
        yield {"model": name, "mean risk at 8 years": fitted.predict_proba(study.X).mean()}


def against_r(patients: int) -> Iterator[Row]:
    """The same held-out risks, judged by `crossval` and by R."""
    table, _ = followed(patients, seed=0, leaving=0.54)
    result = crossval(table, repeats=1, jobs=1, **FLAGS)
    table["risk"] = result.out_of_fold.sort_values("row")["probability"].to_numpy()
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(file := Path(folder) / "risks.csv", index=False)
        command = ["Rscript", str(Path(__file__).with_suffix(".R")), str(file), str(HORIZON)]
        theirs = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    pooled, labels = result.pooled.iloc[0], result.labels.iloc[0]
    ours = {
        "AUC": pooled["auc"],
        "Brier score": labels["brier"],
        "Harrell's C": pooled["c_index"],
        "Calibration slope": labels["slope"],
        "Calibration intercept": labels["intercept"],
    }
    for (figure, value), reference in zip(ours.items(), theirs, strict=True):
        yield {"figure": figure, "tcm-diag": f"{value:.6f}", "R": f"{float(reference):.6f}"}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patients", type=int, default=5000)
    parser.add_argument("--studies", type=int, default=5)
    parser.add_argument("--trees", type=int, default=50)
    parser.add_argument("--models", default=",".join(MODELS), help="those tested against the truth")
    parser.add_argument("--parts", default="truth,lymphoma,r")
    given = parser.parse_args()
    if "truth" in (parts := given.parts.split(",")):
        print("\nSimulated: predicted less true risk, by the share of patients censored before the horizon.")
        print_table(errors(given.patients, given.studies, given.trees, given.models.split(",")))
    if "lymphoma" in parts:
        print_table(lymphoma(given.trees))
    if "r" in parts:
        print("\nSimulated, 58% censored.")
        print_table(against_r(given.patients))
