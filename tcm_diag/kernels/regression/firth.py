"""Separation in a logistic model: finding it, and Firth's (1993) estimates, which stay finite."""

import numpy as np

from tcm_diag.arrays import Bools, Floats
from tcm_diag.kernels.jit import summing_callee, summing_kernel
from tcm_diag.kernels.regression.algebra import cholesky, cholesky_solve, combine, weighted_gram
from tcm_diag.kernels.regression.logistic import newton, residuals_and_variances

_CERTAIN = 12.0  # a logit that only a diverging fit gives to all the rows that bear on a coefficient
_NEGLIGIBLE = 1e-10
_MOST_ROUNDS = 1000
_SETTLED = 1e-7  # the largest change in a logit


@summing_kernel
def separated_columns(columns: Floats, weights: Floats, coefficients: Floats) -> Bools:
    """Which coefficients of a converged fit have no finite estimate. The columns must be independent.

    They are the ones that the rows still in doubt cannot determine, once the certain rows are set aside.
    """
    logits, doubtful, certain = combine(columns, coefficients), weights.copy(), 0
    for i in range(len(logits)):
        if abs(logits[i]) > _CERTAIN:
            doubtful[i] = 0
            certain += 1
    separated = np.zeros(len(columns), np.bool_)
    if not certain:
        return separated
    gram = weighted_gram(columns, doubtful)
    factor = cholesky(gram)
    for j in range(len(gram)):
        if factor[j, j] == 0:
            separated[j] = True
            blend = cholesky_solve(factor, gram[j])  # column j in terms of the others
            for k in range(len(gram)):
                separated[k] |= blend[k] * blend[k] * gram[k, k] > _NEGLIGIBLE * gram[j, j]
    return separated


@summing_kernel
def firth(columns: Floats, targets: Floats, weights: Floats) -> tuple[Floats, Floats, bool]:
    """Coefficients, Fisher's information at them, and whether they converged.

    Firth's estimate is the plain one after each row gains half its leverage in events and as much in
    non-events. Leverages depend on the estimate, so the two are found in turn.
    """
    size, n_rows = columns.shape
    coefficients: Floats = np.zeros(size)
    logits: Floats = np.zeros(n_rows)
    information: Floats = np.zeros((size, size))
    padded_targets, padded_weights = np.empty(n_rows), np.empty(n_rows)
    no_ridge, change = np.zeros(size), np.inf
    for _ in range(_MOST_ROUNDS):
        variances = residuals_and_variances(logits, targets, weights)[1]
        information = weighted_gram(columns, variances)
        if change < _SETTLED:
            break
        distances = _squared_distances(columns, cholesky(information))
        for i in range(n_rows):
            leverage = variances[i] * distances[i]
            padded_weights[i] = weights[i] + leverage
            padded_targets[i] = (weights[i] * targets[i] + leverage / 2) / padded_weights[i]
        coefficients = newton(columns, padded_targets, padded_weights, no_ridge, coefficients)[0]
        earlier, logits, change = logits, combine(columns, coefficients), 0.0
        for i in range(n_rows):
            change = max(change, abs(logits[i] - earlier[i]))
    return coefficients, information, change < _SETTLED


@summing_callee
def _squared_distances(columns: Floats, factor: Floats) -> Floats:
    """x' (LL')^-1 x for each row x, by forward substitution on all rows at once."""
    whitened, distances = columns.copy(), np.zeros(columns.shape[1])
    for j in range(len(factor)):
        row = whitened[j]
        for k in range(j):
            part, earlier = factor[j, k], whitened[k]
            for i in range(len(row)):
                row[i] -= part * earlier[i]
        scale = 1 / factor[j, j] if factor[j, j] > 0 else 0.0
        for i in range(len(row)):
            row[i] *= scale
            distances[i] += row[i] * row[i]
    return distances
