"""The two item scores as `(X, y)` functions, for use on their own or in scikit-learn's `SelectKBest`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from tcm_diag.arrays import Floats
from tcm_diag.data.frames import categories_of, coded, unordered
from tcm_diag.data.study import Study
from tcm_diag.metrics.labels import as_labels
from tcm_diag.options import Settings
from tcm_diag.problems import InputError
from tcm_diag.selection.forest import permutation_importance
from tcm_diag.selection.gain import gain_in_bits


def forest_importance(
    X: Any,
    y: Any,
    n_trees: int = Settings.trees,
    random_state: int = Settings.seed,
    n_jobs: int | None = 1,
    categorical: Sequence[int] = (),
) -> Floats:
    """For each column, the mean drop in a random forest's out-of-bag accuracy when it is permuted.

    Parameters
    ----------
    X : array, DataFrame or sparse matrix of shape (patients, items)
        The answers. NaN is a missing one.
    y : array of shape (patients,) or (patients, labels)
        The labels, coded 0/1, -1/+1 or as booleans.
    n_trees : int, default 500
        The forest's trees.
    random_state : int, default 0
        The seed.
    n_jobs : int, default 1
        Cores to use; -1 is all. The scores do not depend on it.
    categorical : sequence of int, optional
        The positions of columns whose numbers have no order.

    Returns
    -------
    ndarray of shape (items,), or (labels, items) for a label matrix

    Examples
    --------
    >>> from tcm_diag.selection import forest_importance
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]] * 10, [0, 0, 1, 1] * 10
    >>> int(forest_importance(X, y).argmax())
    0
    """
    settings = Settings(trees=n_trees, seed=random_state, jobs=n_jobs)
    scores = permutation_importance(_study(X, y, categorical), settings)
    return scores[0] if np.ndim(y) == 1 else scores


def information_gain(X: Any, y: Any, categorical: Sequence[int] = ()) -> Floats:
    """For each column, H(y) - H(y | column) in bits. Over 10 distinct values make 5 equal-count bins.

    Parameters
    ----------
    X : array, DataFrame or sparse matrix of shape (patients, items)
        The answers. NaN is a missing one.
    y : array of shape (patients,) or (patients, labels)
        The labels, coded 0/1, -1/+1 or as booleans.
    categorical : sequence of int, optional
        The positions of columns whose numbers have no order.

    Returns
    -------
    ndarray of shape (items,), or (labels, items) for a label matrix

    Examples
    --------
    >>> from tcm_diag.selection import information_gain
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]] * 10, [0, 0, 1, 1] * 10
    >>> information_gain(X, y)
    array([1., 0.])
    """
    scores = gain_in_bits(_study(X, y, categorical))
    return scores[0] if np.ndim(y) == 1 else scores


def _study(X: Any, y: Any, categorical: Sequence[int]) -> Study:
    categories = categories_of(X)
    if isinstance(X, pd.DataFrame):
        X = coded(X, categories).astype(float)
    answers, labels = np.asarray(X.toarray() if hasattr(X, "toarray") else X, float), as_labels(y)
    if answers.ndim != 2 or not answers.size or len(answers) != len(labels):
        raise InputError(
            "X must be a table with a row for each of the {labels} labels, not of shape {shape}.",
            labels=len(labels),
            shape=str(answers.shape),
        )
    return (
        Study.from_arrays(answers, labels, unordered(categories, categorical)).in_canonical_order().imputed()
    )
