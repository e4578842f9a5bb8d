"""Many lasso logistic regressions on one table at once, by conjugate gradients within an orthant.

Each minimises glmnet's objective: the weighted mean of minus the log-likelihood, plus the penalty times the
sum of each coefficient's size times its column's standard deviation among the fit's own rows.
"""

from typing import Any

import numpy as np
from scipy import sparse

from tcm_diag.arrays import Bools, Floats, Ints

_MOST_STEPS = 3000
_SPARSE_BELOW = 0.05
_LONGEST_MOVE = 2.0  # in logits; the curvature says little about anything further
_LEAST_SHARE = 1e-5  # keeps the intercept finite where all rows are of one kind
_TINY = 1e-300


class LassoFits:
    """One regression for each row of `targets` and `weights`. Each `solve` starts from the last solution.

    `table` is (patients, columns), of moderate numbers. The `free` columns are not penalised.
    """

    def __init__(self, table: Floats, targets: Floats, weights: Floats, free: Bools) -> None:
        self.targets, self.weights = targets, weights / (weights.sum(axis=1, keepdims=True) + _TINY)
        table = np.column_stack([table, np.ones(len(table))])  # the last coefficient is the intercept
        is_sparse = np.count_nonzero(table) - len(table) < _SPARSE_BELOW * table.size
        self.table: Any = sparse.csr_array(table) if is_sparse else table
        self.squares = self.table * self.table
        means = self.weights @ self.table
        variances = self.weights @ self.squares - means**2
        self.varies = variances > 1e-13
        self.spreads = np.sqrt(np.where(self.varies & np.append(~free, False), variances, 0))
        self.solution = np.zeros_like(means)
        share = np.clip(_dots(self.weights, targets), _LEAST_SHARE, 1 - _LEAST_SHARE)
        self.solution[:, -1] = np.log(share / (1 - share))
        self.logits = self.solution @ self.table.T

    def emptying_penalties(self, tolerance: float) -> Floats:
        """For each fit, the least penalty that leaves only the free columns. It solves for that penalty."""
        everyone = np.arange(len(self.solution))
        self.solve(everyone, np.full(len(everyone), 1e9), tolerance)
        slopes = (self.weights * (self.targets - _expit(self.logits))) @ self.table
        return np.max(abs(slopes) / np.where(self.spreads > 0, self.spreads, np.inf), axis=1)

    def move(self, fits: Ints, solution: Floats) -> None:
        """Start the next `solve` of these fits from another solution."""
        self.solution[fits], self.logits[fits] = solution, solution @ self.table.T

    def solve(self, fits: Ints, penalties: Floats, tolerance: float) -> Ints:
        """Bring these fits within about `tolerance` of their least objective. Returns those that are not."""
        solution, logits = self.solution[fits], self.logits[fits]
        weights, targets, varies = self.weights[fits], self.targets[fits], self.varies[fits]
        costs = penalties[:, None] * self.spreads[fits]
        fitted = _expit(logits)
        # About its mean under the curvature, a column is independent of the intercept and has this bend.
        curvature = weights * (fitted * (1 - fitted) + 1e-9)
        total = curvature.sum(axis=1, keepdims=True) + _TINY
        centres = np.where(varies, curvature @ self.table / total, 0)
        bends = np.where(varies, abs(curvature @ self.squares - centres**2 * total) + 1e-14, np.inf)
        bends[:, -1:] = total
        direction, last_scaled = np.zeros_like(solution), np.zeros_like(solution)
        last_size = np.full(len(fits), np.inf)
        for _ in range(_MOST_STEPS):
            slopes = (weights * (targets - fitted)) @ self.table
            slopes -= centres * slopes[:, -1:]
            signs = np.sign(np.where(solution == 0, slopes * (abs(slopes) > costs), solution))
            downhill = np.where(signs == 0, 0, slopes - costs * signs)
            scaled = downhill / bends
            size = _dots(downhill, scaled)
            if (is_done := size < tolerance).any():
                self.solution[fits], self.logits[fits] = solution, logits
                if is_done.all():
                    return fits[:0]
                fits = fits[~is_done]
                by_row: tuple[Any, ...] = (logits, fitted, weights, targets, size, last_size)
                by_column: tuple[Any, ...] = (
                    solution,
                    costs,
                    centres,
                    bends,
                    signs,
                    downhill,
                    scaled,
                    last_scaled,
                    direction,
                )
                logits, fitted, weights, targets, size, last_size = (a[~is_done] for a in by_row)
                solution, costs, centres, bends, signs, downhill, scaled, last_scaled, direction = (
                    a[~is_done] for a in by_column
                )
            memory = np.maximum(size - _dots(downhill, last_scaled), 0) / last_size
            direction = scaled + memory[:, None] * direction
            direction[(solution == 0) & (direction * signs <= 0)] = 0
            direction = np.where(_dots(downhill, direction)[:, None] > 0, direction, scaled)
            step = direction.copy()
            step[:, -1] -= _dots(centres, direction)
            shifts = step @ self.table.T
            bend = _dots(weights * fitted * (1 - fitted) * shifts, shifts) + _TINY
            longest = _LONGEST_MOVE / (abs(shifts).max(axis=1) + _TINY)
            length = np.minimum(_dots(downhill, direction) / bend, longest)[:, None]
            # A coefficient that would change its sign ends the step at 0.
            shrinking = (step * solution < 0) & (costs > 0)
            room = np.divide(-solution, step, out=np.full_like(step, np.inf), where=shrinking)
            nearest = room.min(axis=1, keepdims=True)
            last_scaled, last_size = scaled, np.where(nearest[:, 0] <= length[:, 0], np.inf, size)
            length = np.minimum(length, nearest)
            solution = np.where(room <= length, 0, solution + length * step)
            logits += length * shifts
            fitted = _expit(logits)
        self.solution[fits], self.logits[fits] = solution, logits
        return fits


def _expit(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)  # several times quicker than scipy's


def _dots(a: Floats, b: Floats) -> Floats:
    return np.einsum("ij,ij->i", a, b)
