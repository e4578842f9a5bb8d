"""Shape-restricted polynomial regression, RPR (Wang, Li and Dang 2019)."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.calibration.curve import Curve, counted
from tcm_diag.kernels.rpr.solver import fit_polynomials, polynomial_risks
from tcm_diag.problems import InputError

MOST_DEGREE = 20
TUNING_FOLDS = 3
_EQUAL_BRIER = 1e-8  # the solver's tolerance


@dataclass(frozen=True, eq=False)
class Polynomial(Curve):
    """A rising polynomial on [low, high]. Scores outside are clipped to that range."""

    low: float
    high: float
    series: Floats  # Chebyshev coefficients on the range, one more than the degree
    l1_bound: float

    def risk(self, scores: Floats) -> Floats:
        series, scores = (np.require(part, np.float64, ["C", "W"]) for part in (self.series[None], scores))
        return polynomial_risks(series, self.low, self.high, scores)[0]


def fit_rpr(
    scores: Floats,
    y: Bools,
    degrees: Sequence[int],
    l1_bounds: Sequence[float],
    seed: int = 0,
    weights: Floats | None = None,
) -> Polynomial:
    """The least-squares polynomial that never falls, stays in [0, 1] and has bounded power coefficients.

    With more than one degree or bound, the pair is chosen by cross-validated Brier score; among equals,
    the lowest degree and then the lowest bound.
    """
    check_grid(degrees, l1_bounds)
    grid_degrees = np.repeat(np.array(sorted(degrees), np.int64), len(l1_bounds))
    grid_bounds = np.tile(np.array(sorted(l1_bounds), np.float64), len(degrees))
    scores, y, weights = counted(scores, y, weights)
    order = np.lexsort([weights, scores, y])
    scores, outcomes, weights = (part[order].astype(np.float64) for part in (scores, y, weights))
    best, tuned = 0, True
    if len(grid_degrees) > 1 and len(y) >= TUNING_FOLDS:
        brier, tuned = _cross_validated_brier(scores, outcomes, weights, grid_degrees, grid_bounds, seed)
        best = int(np.argmax(brier <= brier.min() + _EQUAL_BRIER))
    low, high, chosen = float(scores.min()), float(scores.max()), slice(best, best + 1)
    series, converged = fit_polynomials(
        scores, outcomes, weights, low, high, grid_degrees[chosen], grid_bounds[chosen]
    )
    return Polynomial(low, high, series[0], float(grid_bounds[best]), converged=tuned and converged)


def check_grid(degrees: Sequence[int], l1_bounds: Sequence[float]) -> None:
    if not len(degrees) or not all(isinstance(d, Integral) and 1 <= d <= MOST_DEGREE for d in degrees):
        raise InputError(
            "An RPR degree must be a whole number from 1 to {most}, not '{value}'.",
            most=MOST_DEGREE,
            value=list(degrees),
        )
    if not len(l1_bounds) or not all(1e-6 <= bound <= 1e12 for bound in l1_bounds):
        raise InputError("An RPR bound must be from 1e-6 to 1e12, not '{value}'.", value=list(l1_bounds))


def _cross_validated_brier(
    scores: Floats, y: Floats, weights: Floats, degrees: Ints, bounds: Floats, seed: int
) -> tuple[Floats, bool]:
    fold = np.empty(len(y), np.int64)
    fold[np.lexsort([np.random.default_rng(seed).permutation(len(y)), y])] = np.arange(len(y)) % TUNING_FOLDS
    errors, all_converged = np.zeros(len(degrees)), True
    for number in range(TUNING_FOLDS):
        test = fold == number
        train = scores[~test]
        low, high = train.min(), train.max()
        series, converged = fit_polynomials(train, y[~test], weights[~test], low, high, degrees, bounds)
        misses = polynomial_risks(series, low, high, scores[test]) - y[test]
        errors += (weights[test] * misses**2).sum(axis=1)
        all_converged &= converged
    return errors / len(y), all_converged
