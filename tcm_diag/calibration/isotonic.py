"""Isotonic regression (Zadrozny and Elkan 2002): the rising step function nearest to the outcomes."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import isotonic_regression

from tcm_diag.arrays import Bools, Floats
from tcm_diag.calibration.curve import Curve, counted


@dataclass(frozen=True, eq=False)
class Steps(Curve):
    """A step function. A score on an edge takes the higher step."""

    edges: Floats
    risks: Floats  # one more than there are edges

    def risk(self, scores: Floats) -> Floats:
        return self.risks[self.edges.searchsorted(scores, "right")]


def fit_isotonic(scores: Floats, y: Bools, weights: Floats | None = None) -> Steps:
    """Pool adjacent violators. Each edge lies midway between the training scores on its two sides."""
    scores, y, weights = counted(scores, y, weights)
    distinct, place = np.unique(scores, return_inverse=True)
    totals = np.bincount(place, weights)
    fit = isotonic_regression(np.bincount(place, y * weights) / totals, weights=totals)
    starts = fit.blocks[:-1]
    below, above = distinct[starts[1:] - 1], distinct[starts[1:]]
    midway = below / 2 + above / 2
    return Steps(np.where(midway > below, midway, above), np.clip(fit.x[starts], 0, 1))
