"""Logistic regression by Newton's method: the one solver, for plain, ridge and Platt fits."""

import math
from typing import NamedTuple

import numpy as np

from tcm_diag.arrays import Array, Floats
from tcm_diag.kernels.jit import summing_callee, summing_kernel
from tcm_diag.kernels.regression.algebra import cholesky, cholesky_solve, combine, dot, weighted_gram

_MOST_STEPS = 100
_SETTLED = 1e-10  # twice the gain in log-likelihood that a further step promises
_SAFE_REACH = 1.5  # a Newton step that moves no logit further than this always gains
_CONFIDENT = 10.0  # a logit


class LogisticFit(NamedTuple):
    coefficients: Floats
    log_likelihood: float  # without the penalty
    information: Floats  # X'WX, with the ridge added to its diagonal
    converged: bool


def solve_logistic(
    design: Floats,
    targets: Array,
    weights: Array | None = None,
    ridge: Floats | None = None,
    start: Floats | None = None,
) -> LogisticFit:
    """Maximise the weighted log-likelihood less `sum(ridge * coefficients**2) / 2`.

    `design` is (rows, columns) and holds its own intercept; in Fortran order it is not copied. Targets lie
    in [0, 1]. A column that depends on those before it keeps its starting coefficient. Under separation
    the likelihood converges to its supremum, at coefficients that are large and mean nothing.
    """
    n_rows, size = design.shape
    arguments = (
        design.T,
        targets,
        np.ones(n_rows) if weights is None else weights,
        np.zeros(size) if ridge is None else ridge,
        np.zeros(size) if start is None else start,
    )
    return LogisticFit(*newton(*(np.require(part, np.float64, ["C", "W"]) for part in arguments)))


@summing_kernel
def newton(
    columns: Floats, targets: Floats, weights: Floats, ridge: Floats, start: Floats
) -> tuple[Floats, float, Floats, bool]:
    """`solve_logistic` for other kernels. `columns` is the design's transpose."""
    size = len(start)
    coefficients, logits = start.copy(), combine(columns, start)
    if _confidently_wrong(logits, targets):  # the likelihood has no curvature there to steer by
        coefficients, logits = np.zeros(size), np.zeros(len(targets))
    information: Floats = np.zeros((size, size))
    gradient, promised = np.zeros(size), math.inf
    for _ in range(_MOST_STEPS):
        residuals, variances = residuals_and_variances(logits, targets, weights)
        information = weighted_gram(columns, variances)
        for j in range(size):
            gradient[j] = dot(columns[j], residuals) - ridge[j] * coefficients[j]
            information[j, j] += ridge[j]
        step = cholesky_solve(cholesky(information), gradient)
        promised = dot(step, gradient)
        if not math.isfinite(promised):
            break
        coefficients, logits = _climb(columns, targets, weights, ridge, coefficients, logits, step)
        if promised < _SETTLED:
            break
    return coefficients, log_likelihood(logits, targets, weights), information, promised < _SETTLED


@summing_kernel
def residuals_and_variances(logits: Floats, targets: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """w(y - p) and wp(1 - p), as exact near p = 1 as near 0."""
    residuals, variances = np.empty(len(logits)), np.empty(len(logits))
    for i in range(len(logits)):
        odds = math.exp(-abs(logits[i]))
        lesser = odds / (1 + odds)
        side = 1.0 if logits[i] > 0 else 0.0
        residuals[i] = targets[i] - side
        variances[i] = lesser
    for i in range(len(logits)):  # apart, so that 1 - 1 + tiny is never reordered
        lesser = variances[i]
        residuals[i] = weights[i] * (residuals[i] + (lesser if logits[i] > 0 else -lesser))
        variances[i] = weights[i] * lesser * (1 - lesser)
    return residuals, variances


@summing_kernel
def log_likelihood(logits: Floats, targets: Floats, weights: Floats) -> float:
    total = 0.0
    for i in range(len(logits)):
        distance = abs(logits[i])
        wrong_share = 1 - targets[i] if logits[i] > 0 else targets[i]
        total -= weights[i] * (wrong_share * distance + math.log(1 + math.exp(-distance)))
    return total


@summing_callee
def _confidently_wrong(logits: Floats, targets: Floats) -> bool:
    wrong = False
    for i in range(len(logits)):
        wrong |= (logits[i] > _CONFIDENT and targets[i] < 1) or (logits[i] < -_CONFIDENT and targets[i] > 0)
    return wrong


@summing_callee
def _climb(
    columns: Floats,
    targets: Floats,
    weights: Floats,
    ridge: Floats,
    coefficients: Floats,
    logits: Floats,
    step: Floats,
) -> tuple[Floats, Floats]:
    """The coefficients and logits after the step, halved until it gains. Short steps need no check."""
    shifts, reach = combine(columns, step), 0.0
    for shift in shifts:
        reach = max(reach, abs(shift))
    before = log_likelihood(logits, targets, weights) if reach > _SAFE_REACH else 0.0
    moved, moved_logits, length = np.empty(len(step)), np.empty(len(logits)), 1.0
    while True:
        added_penalty = 0.0
        for j in range(len(step)):
            moved[j] = coefficients[j] + length * step[j]
            added_penalty += ridge[j] * (moved[j] * moved[j] - coefficients[j] * coefficients[j]) / 2
        for i in range(len(logits)):
            moved_logits[i] = logits[i] + length * shifts[i]
        if not length * reach > _SAFE_REACH:
            return moved, moved_logits
        if log_likelihood(moved_logits, targets, weights) - added_penalty > before:
            return moved, moved_logits
        length /= 2
