"""Diagnoses against the truth: the 2 x 2 table, and the figures that come from it."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tcm_diag.arrays import Floats, Ints
from tcm_diag.metrics.labels import as_labels
from tcm_diag.metrics.sample import Z_95, Estimate, as_sample, normal_interval

COUNTS = ("tp", "fp", "fn", "tn")
# For each rate, the cells of COUNTS that are right and those that are wrong.
_RATES = {
    "accuracy": ([0, 3], [1, 2]),
    "sensitivity": ([0], [2]),
    "specificity": ([3], [1]),
    "ppv": ([0], [1]),
    "npv": ([3], [2]),
}
RATES = tuple(_RATES)
_RIGHT, _WRONG = (
    np.array([[cell in cells[side] for cell in range(4)] for cells in _RATES.values()], float)
    for side in (0, 1)
)


def diagnostic_rates(y: ArrayLike, diagnosed: ArrayLike, weights: ArrayLike | None = None) -> dict[str, Any]:
    """Accuracy, sensitivity, specificity, ppv and npv: numbers, or for matrices one a column."""
    cells = _cells(y, diagnosed, weights)
    with np.errstate(invalid="ignore"):
        return dict(zip(RATES, _RIGHT @ cells / ((_RIGHT + _WRONG) @ cells), strict=True))


def kappa(y: ArrayLike, diagnosed: ArrayLike, weights: ArrayLike | None = None) -> Any:
    """Cohen's kappa: a number, or for matrices one a column."""
    return _agreement(_cells(y, diagnosed, weights))[0]


def diagnostic_figures(
    y: ArrayLike,
    diagnosed: ArrayLike,
    weights: ArrayLike | None = None,
    patients: ArrayLike | None = None,
    inflation: float = 1.0,
) -> dict[str, float]:
    """The 2 x 2 counts, with accuracy, sensitivity, specificity, predictive values and Cohen's kappa.

    The rates have Wilson's 95% intervals, and kappa that of Fleiss, Cohen and Everitt. With weights or repeat
    visits, the intervals are for the number of independent patients who would give the same precision.

    Parameters
    ----------
    y, diagnosed : array-like of shape (rows,)
        The truth and the diagnoses, coded 0/1, -1/+1 or as booleans.
    weights : array-like of shape (rows,), optional
        How much each row counts, such as censoring weights. The counts are then sums of weights.
    patients : array-like of shape (rows,), optional
        Rows with one value are one patient's visits.
    inflation : float, default 1
        A factor on every variance.

    Returns
    -------
    dict
        `tp`, `fp`, `fn` and `tn`; then each figure as `NAME`, `NAME_low` and `NAME_high`.

    Examples
    --------
    >>> from tcm_diag.metrics import diagnostic_figures
    >>> found = diagnostic_figures([1, 1, 1, 1, 0, 0], [1, 1, 1, 0, 0, 1])
    >>> found["tp"], found["sensitivity"], round(found["sensitivity_low"], 3)
    (3.0, 0.75, 0.301)
    """
    sample = as_sample(y, as_labels(diagnosed), weights, patients)
    cell = 2 * (sample.scores == 0) + ~sample.y
    cells = np.bincount(cell, sample.weights, 4).astype(float)
    by_row = np.diag(np.bincount(cell, sample.weights**2, 4))
    products = by_row if sample.patients is None else _products(cell, sample.weights, sample.patients)
    figures = dict(zip(COUNTS, cells.tolist(), strict=True))
    for name, right, wrong in zip(RATES, _RIGHT, _WRONG, strict=True):
        figures |= _rate(right, wrong, cells, inflation * products, inflation * by_row).named(name)
    return figures | _kappa(cells, inflation * products).named("kappa")


def share_interval(
    y: ArrayLike, weights: ArrayLike | None = None, patients: ArrayLike | None = None
) -> Estimate:
    """The share of the rows that are cases, with Wilson's interval."""
    figures = diagnostic_figures(y, np.ones(np.size(y), bool), weights, patients)
    return Estimate(figures["ppv"], figures["ppv_low"], figures["ppv_high"])


def _cells(y: ArrayLike, diagnosed: ArrayLike, weights: ArrayLike | None) -> Floats:
    labels, called = as_labels(y), as_labels(diagnosed)
    shares = np.ones(len(labels)) if weights is None else np.asarray(weights, float)
    return np.array([shares @ (truth & call) for call in (called, ~called) for truth in (labels, ~labels)])


def _agreement(cells: Floats) -> tuple[Any, Any]:
    """Kappa, and the share of disagreements that chance would give."""
    (tp, fp, fn, tn), total = cells, cells.sum(axis=0)
    with np.errstate(invalid="ignore"):
        by_chance = ((tp + fp) * (fp + tn) + (tp + fn) * (fn + tn)) / total**2
        return 1 - (fp + fn) / total / by_chance, by_chance


def _products(cell: Ints, weights: Floats, patients: Ints) -> Floats:
    """Sums over patients of the products of their cells, from which every variance follows."""
    table = np.bincount(4 * patients + cell, weights, 4 * (patients.max(initial=0) + 1)).reshape(-1, 4)
    return (table.T @ table).astype(float)


def _rate(right: Floats, wrong: Floats, cells: Floats, products: Floats, by_row: Floats) -> Estimate:
    counted = right + wrong
    if not (total := float(counted @ cells)):
        return Estimate(np.nan)
    rate = float(right @ cells) / total
    if 0 < rate < 1:
        influence = (right - rate * counted) / total
        size = rate * (1 - rate) / max(influence @ products @ influence, influence @ by_row @ influence)
    else:  # nothing shows how alike a patient's visits are, so they count once
        size = total**2 / (counted @ products @ counted)
    return wilson_interval(rate, float(size))


def wilson_interval(rate: float, size: float) -> Estimate:
    """A share of `size` independent patients, which need not be a whole number."""
    pull = Z_95**2 / size
    centre, reach = rate + pull / 2, (pull * (rate * (1 - rate) + pull / 4)) ** 0.5
    low, high = float((centre - reach) / (1 + pull)), float((centre + reach) / (1 + pull))
    return Estimate(rate, low if rate > 0 else 0.0, high if rate < 1 else 1.0)


def _kappa(cells: Floats, products: Floats) -> Estimate:
    """There is no interval where one answer was given throughout, or where none was wrong."""
    (tp, fp, fn, tn), total = cells.tolist(), cells.sum()
    value, by_chance = _agreement(cells)
    if not min(tp + fp, fn + tn, tp + fn, fp + tn, fp + fn):
        return Estimate(float(round(value, 12)))
    called, cases = (tp + fp) / total, (tp + fn) / total
    chance_slopes = np.array([2 - called - cases, 1 + called - cases, 1 - called + cases, called + cases])
    slopes = ((1 - value) * chance_slopes - _WRONG[0]) / by_chance
    influence = (slopes - slopes @ cells / total) / total
    return normal_interval(value, influence @ products @ influence, -1, 1)
