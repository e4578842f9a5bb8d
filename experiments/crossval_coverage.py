"""How often `crossval`'s 95% intervals hold the true figures of the model that `fit` saves. All simulated."""

import argparse
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from follow_up import HORIZON, followed
from harness import print_table
from scipy.special import expit

from tcm_diag import Study, crossval, read_study
from tcm_diag.metrics import auc
from tcm_diag.metrics.concordance import harrell_c
from tcm_diag.metrics.diagnosis import diagnostic_rates
from tcm_diag.models.cutoffs import fit_with_cutoffs
from tcm_diag.models.outcome import default_model, outcome_learner
from tcm_diag.options import Settings

FIGURES = ["auc", "sensitivity", "specificity", "accuracy", "c_index"]
FRESH = 20_000
Draw = Callable[[int, int], Study]  # from a number of patients and a seed


def answers(items: int, effects: list[float], intercept: float, patients: int, seed: int) -> Study:
    random = np.random.default_rng(seed)
    table = pd.DataFrame((random.random((patients, items)) < 0.35).astype(int)).add_prefix("q")
    risks = expit(intercept + table.to_numpy()[:, : len(effects)] @ effects)
    return read_study(table.assign(y=(random.random(patients) < risks).astype(int)), outcome="y")


def measurements(patients: int, seed: int, visits: int = 1) -> Study:
    """With several visits, each is a noisy look at a patient whose outcome is fixed."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(patients, 8))
    y = random.random(patients) < expit(X[:, :3] @ [1.2, 0.9, 0.6] - 1)
    X = X.repeat(visits, axis=0) + (visits > 1) * random.normal(0, 0.3, (patients * visits, 8))
    table = pd.DataFrame(X.round(3)).add_prefix("x")
    return read_study(
        table.assign(y=y.repeat(visits) * 1, id=np.arange(patients).repeat(visits)), outcome="y"
    )


def censored(patients: int, seed: int) -> Study:
    table, _ = followed(patients, seed, leaving=0 if patients == FRESH else 0.26)
    return read_study(table, outcome="dead", time="years", horizon=HORIZON)


WEAK = np.linspace(0.4, 0.9, 5).tolist()
SCENARIOS: dict[str, tuple[int, Draw]] = {
    "387 patients, 20 yes/no items": (387, partial(answers, 20, WEAK, -1.8)),
    "200 patients, 40 yes/no items": (200, partial(answers, 40, WEAK, -1.6)),
    "200 patients, pure noise": (200, partial(answers, 20, [0.0], -0.6)),
    "1,200 patients, 10% with the outcome": (1200, partial(answers, 10, [1.5, 0.8, 0.8, 0.5, 0.5], -3.8)),
    "400 patients, 8 measurements": (400, measurements),
    "120 patients, 4 visits each": (120, partial(measurements, visits=4)),
    "400 patients, 35% censored": (400, censored),
}


def true_figures(study: Study, model: str | None, fresh: Study) -> dict[str, float]:
    predictor, (cutoff,) = fit_with_cutoffs(
        outcome_learner(model or default_model(study)), study.in_canonical_order(), Settings(), "youden"
    )
    y, risks = fresh.Y[:, 0], predictor.predict(fresh.X)[:, 0]
    figures = diagnostic_rates(y, risks >= cutoff) | {"auc": auc(y, risks)}
    return figures | ({} if fresh.time is None else {"c_index": harrell_c(fresh.time, y, risks).value})


def coverage(given: argparse.Namespace) -> Iterator[dict[str, object]]:
    for name, (patients, draw) in SCENARIOS.items():
        if given.only not in name:
            continue
        fresh, rows = draw(FRESH, 10**6), []
        for seed in range(given.studies):
            study = draw(patients, seed)
            summary = crossval(
                study, model=given.model, folds=given.folds, repeats=given.repeats, jobs=1
            ).summary
            truth = true_figures(study, given.model, fresh)
            for row in summary.to_dict("records"):
                for figure in truth.keys() & FIGURES:
                    low, high = row[f"{figure}_low"], row[f"{figure}_high"]
                    rows.append((row["folds"], figure, low <= truth[figure] <= high, (high - low) / 2))
        table = pd.DataFrame(rows, columns=["folds", "figure", "covered", "reach"])
        for folds, part in table.groupby("folds", sort=False):
            means = part.groupby("figure")[["covered", "reach"]].mean()
            cells = {figure: f"{row.covered:.0%} (±{row.reach:.2f})" for figure, row in means.iterrows()}
            yield {"study": name, "folds": folds} | {figure: cells.get(figure) for figure in FIGURES}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=200)
    parser.add_argument("--folds", default="10")
    parser.add_argument("--repeats", type=int, default=10)
    parser.add_argument("--model")
    parser.add_argument("--only", default="", help="a part of a study's name")
    print("Coverage, and the mean half-width.")
    print_table(coverage(parser.parse_args()))
