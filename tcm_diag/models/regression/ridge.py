"""Many ridge logistic regressions on one table at once, by conjugate gradients.

One matrix product serves every label and fold, and nothing grows with the square of the number of items.
"""

from typing import Any

import numpy as np
from scipy import sparse

from tcm_diag.arrays import Floats

_MOST_STEPS = 500
_SPARSE_BELOW = 0.05
_LONGEST_MOVE = 2.0  # in logits; the curvature says little about anything further


class RidgePath:
    """One regression for each column of `targets`, with the rows weighted by its column of `weights`.

    Each `solve` starts from the last solution.
    """

    def __init__(self, table: Floats, targets: Floats, weights: Floats) -> None:
        self.targets, self.weights, self.centre = targets, weights, table.mean(axis=0)
        self.spread = np.append(table.var(axis=0), 1)[:, None]
        is_sparse = np.count_nonzero(table) < _SPARSE_BELOW * table.size
        self.table: Any = sparse.csr_array(table) if is_sparse else table
        # Half a case and half a non-case more keep the intercept finite for a label that has only one kind.
        self.prior = ((targets * weights).sum(axis=0) + 0.5) / (weights.sum(axis=0) + 1)
        self.solution = np.zeros((table.shape[1] + 1, targets.shape[1]))  # the last row is for centred items
        self.solution[-1] = np.log(self.prior / (1 - self.prior))
        self.logits = self._times(self.solution)

    @property
    def coefficients(self) -> Floats:
        return self.solution[:-1].copy()

    @property
    def intercepts(self) -> Floats:
        return self.solution[-1] - self.centre @ self.solution[:-1]

    def solve(self, penalty: float, tolerance: float) -> bool:
        """Whether it came within about `tolerance` of the best penalised log-likelihood."""
        ridge = np.append(np.full(len(self.centre), penalty), 0)[:, None]
        direction = last_scaled = np.zeros_like(self.solution)
        last_size = np.full(self.solution.shape[1], np.inf)
        for _ in range(_MOST_STEPS):
            fitted = 0.5 + 0.5 * np.tanh(0.5 * self.logits)
            residuals, curvature = (
                self.weights * (self.targets - fitted),
                self.weights * fitted * (1 - fitted),
            )
            total = residuals.sum(axis=0)
            gradient = np.vstack([self.table.T @ residuals - np.outer(self.centre, total), total])
            gradient -= ridge * self.solution
            scaled = gradient / (self.spread * curvature.sum(axis=0) + ridge + 1e-6)
            size = _dots(gradient, scaled)
            if size.max() < tolerance:
                return True
            direction = scaled + np.maximum((size - _dots(gradient, last_scaled)) / last_size, 0) * direction
            last_scaled, last_size = scaled, size + 1e-300
            shifts = self._times(direction)
            bend = _dots(curvature * shifts, shifts) + _dots(ridge * direction, direction)
            longest = _LONGEST_MOVE / (abs(shifts).max(axis=0) + 1e-300)
            length = np.clip(_dots(gradient, direction) / (bend + 1e-300), -longest, longest)
            self.solution += length * direction
            self.logits += length * shifts
        return False

    def _times(self, solution: Floats) -> Floats:
        return self.table @ solution[:-1] + (solution[-1] - self.centre @ solution[:-1])


def _dots(a: Floats, b: Floats) -> Floats:
    return np.einsum("ij,ij->j", a, b)
