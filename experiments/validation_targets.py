"""Measure, on simulated patients, whether the validation's intervals and verdicts hold at their stated rates.

`r` checks the figures against pROC and survival, and `cutoffs` needs TCM_DIAG_DATA.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from harness import print_table, public_data
from scipy.special import expit

import tcm_diag
from tcm_diag import Study
from tcm_diag.selection.censoring import with_censoring_weights
from tcm_diag.workflows.performance.predictions import Predictions
from tcm_diag.workflows.performance.tables import labels_table

FIGURES = ["auc", "sensitivity", "specificity", "ppv", "npv", "kappa"]
Rows = Iterator[dict[str, object]]

R_FIGURES = """
suppressMessages({library(pROC); library(survival)})
d <- read.csv(commandArgs(TRUE)[1])
line <- glm(y ~ qlogis(p), binomial, d)
harrell <- concordance(Surv(time, y) ~ p, d, reverse = TRUE)
cat(format(digits = 15, c(
  ci.auc(roc(d$y, d$p, direction = "<", quiet = TRUE))[1:2],
  prop.test(sum(d$y & d$p >= 0.3), sum(d$y), correct = FALSE)$conf.int[1],
  coef(line)[2], confint.default(line)[2, 1], coef(glm(y ~ offset(qlogis(p)), binomial, d)),
  harrell$concordance, harrell$concordance - qnorm(0.975) * sqrt(harrell$var))))
"""


def followed(size: int, seed: int, visits: int = 1, censored: bool = False) -> tuple[Study, np.ndarray]:
    """Patients followed for a year, with their true risks. A patient's visits share risk and outcome."""
    random = np.random.default_rng(seed)
    hazard = np.exp(random.normal(-1.3, 0.9, size))
    event, leaving = random.exponential(1 / hazard), random.exponential(1.5 if censored else 1e9, size)
    time, risks = np.minimum(np.minimum(event, leaving), 1), 1 - np.exp(-hazard[:, None])
    study = replace(Study.from_arrays(risks, event <= time), time=time, horizon=1.0)
    rows = np.arange(size).repeat(visits)
    study = replace(study.take(rows), patients=rows if visits > 1 else None)
    return with_censoring_weights(study), risks[rows]


def judged(study: Study, risks: np.ndarray) -> pd.Series:
    return labels_table([Predictions.of_new_patients(study, risks, np.array([0.3]))]).iloc[0]


def covered(found: pd.DataFrame, truth: pd.DataFrame | pd.Series, names: list[str]) -> dict[str, float]:
    """The share of the intervals that hold the truth, of those that could be given."""
    within = {n: (found[f"{n}_low"] <= truth[n]) & (truth[n] <= found[f"{n}_high"]) for n in names}
    return {name: float(within[name][found[f"{name}_low"].notna()].mean()) for name in names}


def r(_: int) -> Rows:
    study, risks = followed(400, 0)
    names = ["auc_low", "auc", "sensitivity_low", "slope", "slope_low", "intercept", "c_index", "c_index_low"]
    with tempfile.TemporaryDirectory() as folder:
        file, script = Path(folder, "patients.csv"), Path(folder, "figures.R")
        pd.DataFrame({"y": study.Y[:, 0] * 1, "p": risks[:, 0], "time": study.time}).to_csv(file)
        script.write_text(R_FIGURES, "utf-8")
        printed = subprocess.run(["Rscript", script, file], capture_output=True, text=True, check=True).stdout
    ours = judged(study, risks)
    for name, theirs in zip(names, map(float, printed.split()), strict=True):
        yield {"figure": name, "R": theirs, "difference": f"{ours[name] - theirs:.0e}"}


def new_patients(replicates: int) -> Rows:
    """Coverage of `predict`'s intervals, and how often true risks fail the test of calibration."""
    truth = judged(*followed(300_000, 10**6)).copy()
    truth[["slope", "intercept"]] = 1, 0
    cases = {"100": (100,), "400": (400,), "400, 40% censored": (400, 1, True), "150, 3 visits": (150, 3)}
    for name, (size, *rest) in cases.items():
        found = pd.DataFrame(judged(*followed(size, seed, *rest)) for seed in range(10 * replicates))
        rates = covered(found, truth, [*FIGURES, "slope", "intercept"])
        yield {"patients": name, **rates, "rejected": (found["hl_p"].dropna() < 0.05).mean()}


def questionnaire(size: int, seed: int, effect: float, labels: int = 3) -> Study:
    """20 yes/no items, of which five bear on each syndrome; the syndromes range from common to rare."""
    random = np.random.default_rng(seed)
    X = random.integers(2, size=(size, 20))
    signal = np.column_stack([X[:, 5 * at : 5 * at + 5].sum(axis=1) - 2.5 for at in range(labels)])
    return Study.from_arrays(
        X, random.random(signal.shape) < expit(effect * signal - [0.5, 1.3, 2.2][:labels])
    )


def cross_validated(replicates: int) -> Rows:
    """How often `compare`'s intervals hold the figures that `fit`'s model then has on 20,000 new patients."""
    for model in ("logistic", "real"):
        for effect in (0.0, 0.4, 0.9):
            new, found, truths = questionnaire(20_000, 10**6, effect), [], []
            for seed in range(replicates):
                study, same = questionnaire(300, seed, effect), {"method": "ig", "k": 5, "jobs": 1}
                found.append(tcm_diag.compare(study, models=model, **same).labels)
                fitted = tcm_diag.fit(study, model=model, **same).model
                tested = Predictions.of_new_patients(new, fitted.predict_proba(new.X), fitted.cutoffs)
                truths.append(labels_table([tested], calibration=False))
            rates = covered(*(pd.concat(part, ignore_index=True) for part in (found, truths)), FIGURES)
            yield {"model": model, "log odds an item": effect, **rates}


def one_label(replicates: int) -> Rows:
    """How often one syndrome's REAL is said to beat prevalence."""
    for size, effect in ((100, 0.0), (300, 0.0), (200, 0.9), (100, 1.7), (200, 1.5)):
        results = [
            tcm_diag.compare(study, models="real,prevalence", method="ig", k=5, jobs=1)
            for study in (questionnaire(size, seed, effect, 1) for seed in range(3 * replicates))
        ]
        first = pd.DataFrame(result.differences.iloc[0] for result in results)
        area = np.mean([result.summary["auc"][0] for result in results])
        beats = ((first["model"] == "real") & ~first["within_noise"]).mean()
        yield {"patients": size, "log odds an item": effect, "AUC": area, "beats prevalence": beats}


def shuffles(replicates: int) -> Rows:
    """The share of syndromes of pure noise that get a mark in `select`, which states 1 in 21."""
    for method in ("rf", "ig"):
        marked = []
        for seed in range(replicates):
            random = np.random.default_rng(seed)
            study = Study.from_arrays(random.integers(2, size=(150, 20)), random.random((150, 10)) < 0.3)
            ranking = tcm_diag.select(study, method=method, seed=seed, jobs=1).ranking
            marked += ranking.groupby("label")["beats_shuffled"].any().tolist()
        yield {"method": method, "syndromes": len(marked), "marked": np.mean(marked), "stated": 1 / 21}


def cutoffs(_: int) -> Rows:
    for name, data in {"CHD_49": public_data() / "chd49/CHD_49.arff", "simulated": None}.items():
        for rule in (0.5, "youden", "prevalence"):
            result = tcm_diag.compare(data, models="logistic,real", cutoff=rule, jobs=1)
            for model, labels in result.labels.groupby("model"):
                by_row = result.out_of_fold.query(f"model == '{model}'").groupby("row")["diagnosed"].any()
                yield {
                    "data": name,
                    "cut-off": rule,
                    "model": model,
                    "mean kappa": labels["kappa"].mean(),
                    "least sensitivity": labels["sensitivity"].min(),
                    "no diagnosis": 1 - by_row.mean(),
                }


def main() -> None:
    parts = {part.__name__: part for part in (r, new_patients, cross_validated, one_label, shuffles, cutoffs)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(parts)}; by default, all")
    parser.add_argument("--replicates", type=int, default=100)
    arguments = parser.parse_args()
    for name in arguments.parts or parts:
        print_table(parts[name](arguments.replicates))


if __name__ == "__main__":
    main()
