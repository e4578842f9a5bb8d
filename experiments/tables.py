"""Simulated tables for the benchmarks, apart from the built-in cohort."""

import numpy as np
import pandas as pd

KINDS = ("yes/no", "mixed", "continuous")


def simulated_table(
    kind: str, patients: int, seed: int = 0, items: int = 113
) -> tuple[np.ndarray, np.ndarray]:
    """Answers and six labels, each with fifteen telling items. `mixed` has 22 graded items and an age."""
    random = np.random.default_rng(seed)
    shares, effects = random.uniform(0.05, 0.5, items), np.zeros((6, items))
    for effect in effects:
        effect[random.choice(items, 15, replace=False)] = random.normal(0, 1.2, 15)
    Y = random.random((patients, 6)) < random.uniform(0.12, 0.4, 6)
    strength = np.log(shares / (1 - shares)) + Y @ effects + random.logistic(size=(patients, items))
    if kind == "continuous":
        return strength.round(4), Y
    X = (strength > 0).astype(float)
    if kind == "mixed":
        X[:, 1:23] = np.digitize(strength[:, 1:23], [0, 1, 2])
        X[:, 0] = np.clip(47 + 6 * strength[:, 0], 18, 85).round()
    return X, Y


def as_frame(X: np.ndarray, Y: np.ndarray) -> pd.DataFrame:
    """With the labels last, as y0, y1 and so on."""
    answers = pd.DataFrame(X).add_prefix("x").apply(pd.to_numeric, downcast="integer")
    return answers.join(pd.DataFrame(Y.astype(int)).add_prefix("y"))


def listed_symptoms(
    patients: int, items: int = 1000, labels: int = 50, seed: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Rare yes/no items, about 1% present, and syndromes from common to rare with six telling items each."""
    random = np.random.default_rng(seed)
    Y = random.random((patients, labels)) < 0.25 / np.arange(1, labels + 1) ** 0.9
    shares = np.tile(np.minimum(random.lognormal(-5.3, 1, items), 0.4), (patients, 1))
    for y in Y.T:
        shares[np.ix_(y, random.choice(items, 6, replace=False))] += 0.2
    return (random.random(shares.shape) < shares).astype(float), Y
