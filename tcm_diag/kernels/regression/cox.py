"""Cox regression by Newton's method. Tables are held as (columns, rows)."""

import math
from typing import NamedTuple

import numpy as np

from tcm_diag.arrays import Floats, Ints
from tcm_diag.kernels.jit import summing_callee, summing_kernel
from tcm_diag.kernels.regression.algebra import cholesky, cholesky_solve, combine, dot, weighted_gram

_MOST_STEPS = 60
_MOST_HALVINGS = 30
_SETTLED = 1e-7  # twice the gain in log-likelihood that the last step promises
_NEARLY_SETTLED = 1e-4


class RiskSets(NamedTuple):
    """One entry an event, for rows in order of falling time with the events last among equal times.

    Those at risk are then the rows before `stop`, and the tied events are the rows from `start` to `stop`.
    """

    row: Ints
    start: Ints
    stop: Ints
    gone: Floats  # the share of the tied events that has left the risk set: Efron's, or 0 for Breslow


@summing_kernel
def newton(columns: Floats, sets: RiskSets, start: Floats) -> tuple[Floats, float, Floats, bool]:
    """The coefficients, the partial log-likelihood, the last step, and whether the likelihood settled.

    The columns are independent. A coefficient whose last step is still long is on its way to infinity.
    """
    coefficients = start.copy()
    step: Floats = np.zeros(len(start))
    evenly, promised = np.ones(len(sets.row)), math.inf
    likelihood, hazards, totals = partial_likelihood(columns, sets, coefficients)
    for _ in range(_MOST_STEPS):
        score, information = score_and_information(columns, sets, hazards, totals, evenly)
        factor = cholesky(information)
        for j in range(len(start)):
            if not factor[j, j] > 0:  # an estimate has run so far that rounding hides the curvature
                return coefficients, likelihood, step, promised < _NEARLY_SETTLED
        step = cholesky_solve(factor, score)
        promised, before, length = dot(step, score), likelihood, 1.0
        moved = np.empty(len(start))
        for _ in range(_MOST_HALVINGS):
            for j in range(len(start)):
                moved[j] = coefficients[j] + length * step[j]
            likelihood, hazards, totals = partial_likelihood(columns, sets, moved)
            if before - _SETTLED < likelihood < math.inf:
                break
            length /= 2
        else:
            return coefficients, before, step, False
        coefficients = moved
        if promised < _SETTLED:
            return coefficients, likelihood, step, True
    return coefficients, likelihood, step, False


@summing_kernel
def partial_likelihood(columns: Floats, sets: RiskSets, coefficients: Floats) -> tuple[float, Floats, Floats]:
    """Its logarithm, each row's relative hazard, and the total hazard at risk at each event."""
    logs, largest = combine(columns, coefficients), -math.inf
    for log in logs:
        largest = max(largest, log)
    hazards, totals = np.empty(len(logs)), np.empty(len(sets.row))
    for i in range(len(logs)):
        hazards[i] = math.exp(logs[i] - largest)
    _sums_at_risk(np.ones(len(logs)), hazards, sets, totals)
    likelihood = 0.0
    for event in range(len(totals)):
        likelihood += logs[sets.row[event]] - largest - math.log(totals[event])
    return likelihood, hazards, totals


@summing_kernel
def score_and_information(
    columns: Floats, sets: RiskSets, hazards: Floats, totals: Floats, weights: Floats
) -> tuple[Floats, Floats]:
    """The likelihood's gradient and negative Hessian, with each event's term times its weight."""
    size, n_rows = columns.shape
    score, means = np.zeros(size), np.empty((size, len(totals)))
    for j in range(size):
        _sums_at_risk(columns[j], hazards, sets, means[j])
        for event in range(len(totals)):
            means[j, event] /= totals[event]
            score[j] += weights[event] * (columns[j, sets.row[event]] - means[j, event])
    # Summing by row, not by risk set, turns the second moments into one weighted X'X.
    jumps, expected, cumulative = np.zeros(n_rows + 1), np.empty(n_rows), 0.0
    for event in range(len(totals)):
        jumps[sets.stop[event]] += weights[event] * (1 - sets.gone[event]) / totals[event]
        jumps[sets.start[event]] += weights[event] * sets.gone[event] / totals[event]
    for i in range(n_rows - 1, -1, -1):
        cumulative += jumps[i + 1]
        expected[i] = hazards[i] * cumulative
    information, of_means = weighted_gram(columns, expected), weighted_gram(means, weights)
    for j in range(size):
        for k in range(size):
            information[j, k] -= of_means[j, k]
    return score, information


@summing_callee
def _sums_at_risk(values: Floats, hazards: Floats, sets: RiskSets, sums: Floats) -> None:
    running, total = np.zeros(len(values) + 1), 0.0
    for i in range(len(values)):
        total += values[i] * hazards[i]
        running[i + 1] = total
    for event in range(len(sums)):
        gone = sets.gone[event]
        sums[event] = (1 - gone) * running[sets.stop[event]] + gone * running[sets.start[event]]
