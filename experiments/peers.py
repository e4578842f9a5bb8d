"""REAL as a careful user would assemble it from ranger and scikit-learn.

Run as a script, it is the whole study: python experiments/peers.py cohort.csv 6
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy import special
from sklearn import metrics
from sklearn.model_selection import KFold
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import MinMaxScaler

SIZES = (112, 100, 70, 60, 50, 40, 30, 20, 15, 10, 5)
K = 10


def ranger(
    X: np.ndarray, Y: np.ndarray, trees: int = 500, threads: int = 1, fold: np.ndarray | int = 0
) -> tuple[np.ndarray, float]:
    """(folds, labels, items) importance, and the seconds inside ranger. Folds count from 1."""
    table = pd.concat([pd.DataFrame(X).add_prefix("x"), pd.DataFrame(Y.astype(int)).add_prefix("y")], axis=1)
    with tempfile.TemporaryDirectory() as folder:
        data, scores = Path(folder, "data.csv"), Path(folder, "scores.csv")
        table.assign(fold=fold).to_csv(data, index=False)
        command = ["Rscript", Path(__file__).with_name("ranger.R"), data, str(trees), str(threads), scores]
        seconds = float(subprocess.run(command, capture_output=True, check=True).stdout)
        return pd.read_csv(scores).to_numpy().reshape(-1, Y.shape[1], X.shape[1]), seconds


def information_gain(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    gains = []
    for column in X.T:
        values, codes = np.unique(column, return_inverse=True)
        if len(values) > 10:
            codes = np.searchsorted(np.quantile(column, [0.2, 0.4, 0.6, 0.8]), column)
        joint = np.bincount(2 * codes + y, minlength=2 * codes.max() + 2).reshape(-1, 2) / len(y)
        gains.append(
            special.xlogy(joint, joint).sum() - special.xlogy(joint.sum(axis=1), joint.sum(axis=1)).sum()
        )
    return np.array(gains)


def mlknn(X: np.ndarray, Y: np.ndarray, test: np.ndarray) -> np.ndarray:
    """Ties are cut by row order, which is less work than sharing them."""
    index = NearestNeighbors(n_neighbors=K, algorithm="brute").fit(X)
    own, new = (Y[index.kneighbors(rows, return_distance=False)].sum(axis=1) for rows in (None, test))
    scores = np.empty(new.shape)
    for label, y in enumerate(Y.T):
        counts = np.array([np.bincount(own[y == side, label], minlength=K + 1) for side in (0, 1)])
        totals = counts.sum(axis=1, keepdims=True)
        absent, present = ((1 + totals) * (1 + counts) / (K + 1 + totals))[:, new[:, label]]
        scores[:, label] = present / (present + absent)
    return scores


def real(X: np.ndarray, Y: np.ndarray, test: np.ndarray, scores: np.ndarray, size: int) -> np.ndarray:
    best = np.argsort(-scores, axis=1)[:, :size]
    return np.hstack([mlknn(X[:, items], Y[:, [label]], test[:, items]) for label, items in enumerate(best)])


def one_fold(X: np.ndarray, Y: np.ndarray, held_out: np.ndarray, importance: np.ndarray) -> list[list[float]]:
    scaler = MinMaxScaler().fit(X[~held_out])
    train, labels, test = scaler.transform(X[~held_out]), Y[~held_out], scaler.transform(X[held_out])
    gains = np.array([information_gain(train, y) for y in labels.T])
    sizes = sorted({min(size, X.shape[1]) for size in SIZES})
    predictions = [
        real(train, labels, test, scores, size) for scores in (importance, gains) for size in sizes
    ]
    predictions += [mlknn(train, labels, test), np.tile(labels.mean(axis=0), (len(test), 1))]
    truth = Y[held_out]
    return [
        [
            np.mean(truth != (scores >= 0.5)),
            1 - truth[np.arange(len(truth)), scores.argmax(axis=1)].mean(),
            metrics.coverage_error(truth, scores) - 1,
            metrics.label_ranking_loss(truth, scores),
            metrics.label_ranking_average_precision_score(truth, scores),
        ]
        for scores in predictions
    ]


def whole_study(file: str, n_labels: int) -> np.ndarray:
    table = pd.read_csv(file).select_dtypes("number").fillna(0).to_numpy(float)
    X, Y = table[:, :-n_labels], table[:, -n_labels:].astype(int)
    fold = np.zeros(len(X), int)
    for number, (_, test) in enumerate(KFold(10, shuffle=True, random_state=0).split(X), 1):
        fold[test] = number
    importance, _ = ranger(X, Y, threads=os.cpu_count() or 1, fold=fold)
    folds = Parallel(-1)(delayed(one_fold)(X, Y, fold == n, part) for n, part in enumerate(importance, 1))
    return np.mean(folds, axis=0)


if __name__ == "__main__":
    print(whole_study(sys.argv[1], int(sys.argv[2])).round(3))
