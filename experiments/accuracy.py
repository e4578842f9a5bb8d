"""Our syndrome models and their peers on the same folds of the public data sets.

BOOMER and FasterRisk need libraries of their own, so each runs in another environment:

    python -m venv .venv-boomer && .venv-boomer/bin/pip install mlrl-boomer
    python experiments/accuracy.py --boomer .venv-boomer/bin/python

`--points` measures the points scale instead: short forms, FasterRisk, and calibration on fresh patients.

    python -m venv .venv-fasterrisk && .venv-fasterrisk/bin/pip install fasterrisk
    python experiments/accuracy.py --points --fasterrisk .venv-fasterrisk/bin/python
"""

import argparse
import subprocess
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import points_scale
from harness import print_table, public_data
from joblib import Memory
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegressionCV
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import MinMaxScaler

from tcm_diag import compare, read_study
from tcm_diag.arrays import Bools, Floats
from tcm_diag.validation.splits import k_fold
from tcm_diag.workflows.performance.refitting import FoldFit
from tcm_diag.workflows.syndromes.scoreboard import Scoreboard, SummaryRow

SETS = {  # the file, and how often ten folds are drawn
    "CHD_49": ("chd49/CHD_49.arff", 5),
    "emotions": ("mulan/emotions.arff", 3),
    "yeast": ("mulan/yeast.arff", 1),
    "medical": ("mulan/medical.arff", 1),
}
OURS = ["prevalence", "mlknn", "real", "real-tuned", "points", "logistic", "forest", "stack"]
SHOWN = ["average_precision", "hamming_loss", "one_error", "coverage", "ranking_loss"]

BOOMER = """
import sys, numpy as np
from mlrl.boosting import BoomerClassifier
fold = np.load(sys.argv[1])
model = BoomerClassifier(random_state=1).fit(fold["X"], fold["Y"].astype(np.uint8))
np.save(sys.argv[2], 1 / (1 + np.exp(-model.predict(fold["test"], predict_scores=True))))
"""


def boomer(python: str, X: Floats, Y: Bools, test: Floats) -> Floats:
    with tempfile.TemporaryDirectory() as folder:
        fold, scores = Path(folder, "fold.npz"), Path(folder, "scores.npy")
        np.savez(fold, X=X, Y=Y, test=test)
        subprocess.run([python, "-c", BOOMER, fold, scores], check=True)
        return np.load(scores)


def tuned_logistic(X: Floats, Y: Bools, test: Floats) -> Floats:
    scaler = MinMaxScaler().fit(X)
    X, test = scaler.transform(X), scaler.transform(test)
    table = sparse.csr_array(X) if np.mean(X != 0) < 0.05 else X
    scores = np.tile(Y.mean(axis=0), (len(test), 1))
    with warnings.catch_warnings(action="ignore"):
        for label in np.flatnonzero(Y.sum(axis=0) >= 2):
            folds = StratifiedKFold(5, shuffle=True, random_state=0)  # the rows are sorted
            model = LogisticRegressionCV(
                Cs=np.logspace(-3, 2, 11), cv=folds, scoring="neg_log_loss", max_iter=1000
            )
            scores[:, label] = model.fit(table, Y[:, label]).predict_proba(test)[:, 1]
    return scores


def forest(X: Floats, Y: Bools, test: Floats) -> Floats:
    model = RandomForestClassifier(500, random_state=0).fit(X, Y)
    by_label = zip(model.predict_proba(test), model.classes_, strict=True)
    return np.column_stack([chances @ classes for chances, classes in by_label])


def rows(name: str, models: list[str], peers: dict[str, Callable], seed: int) -> Iterator[dict]:
    file, repeats = SETS[name]
    study = read_study(public_data() / file).in_canonical_order()
    splits = k_fold(study, 10, seed, repeats)
    folds = [(study.X[split.train], study.Y[split.train], study.X[split.test]) for split in splits]
    scores = [[FoldFit(peer(*fold), np.empty(0), {}) for peer in peers.values()] for fold in folds]
    summaries = [Scoreboard(study, [SummaryRow(peer) for peer in peers], splits, scores).summary()]
    if models:
        summaries.append(compare(study, models=models, repeats=repeats, seed=seed).summary)
    for summary in summaries:
        for row in summary.to_dict("records"):
            yield {"data": name, "model": row["model"], **{metric: f"{row[metric]:.4f}" for metric in SHOWN}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--models", nargs="*", default=OURS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--boomer", metavar="PYTHON", help="a Python that has mlrl-boomer")
    parser.add_argument("--cache", metavar="FOLDER", help="keeps the peers' scores between runs")
    parser.add_argument("--points", action="store_true", help="measure the points scale's targets")
    parser.add_argument("--fasterrisk", metavar="PYTHON", help="a Python that has fasterrisk")
    arguments = parser.parse_args()
    remembered = Memory(arguments.cache, verbose=0).cache
    if arguments.points:
        print_table(points_scale.accuracy())
        if arguments.fasterrisk:
            peer = partial(remembered(points_scale.fasterrisk), arguments.fasterrisk)
            print_table(points_scale.against_fasterrisk(peer))
        print_table(points_scale.calibration())
        return
    peers = {
        "scikit-learn tuned logistic": remembered(tuned_logistic),
        "scikit-learn forest": remembered(forest),
    }
    if arguments.boomer:
        peers["BOOMER"] = partial(remembered(boomer), arguments.boomer)
    print_table(row for name in arguments.sets for row in rows(name, arguments.models, peers, arguments.seed))


if __name__ == "__main__":
    main()
