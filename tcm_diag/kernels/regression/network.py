"""A feed-forward network with one hidden layer of logistic units, fitted by L-BFGS.

`columns` is (inputs, rows), and its first column is all ones. The weights are one vector: each hidden unit's
input weights, bias first, then the output unit's bias and its weight for each hidden unit.
"""

import math

import numpy as np

from tcm_diag.arrays import Floats
from tcm_diag.kernels.jit import summing_callee, summing_kernel
from tcm_diag.kernels.regression.algebra import combine, dot
from tcm_diag.kernels.regression.logistic import log_likelihood, residuals_and_variances
from tcm_diag.kernels.rpr.active_set import add_multiple

_MOST_STEPS = 3000
_MOST_HALVINGS = 40
_MEMORY = 20
_SETTLED = 1e-4  # the largest gradient of the loss a patient, as in scikit-learn


@summing_kernel
def train(
    columns: Floats, targets: Floats, counts: Floats, decay: float, start: Floats
) -> tuple[Floats, bool]:
    """Minimise the log loss plus `decay / 2` times the squared weights other than biases.

    `counts` says how much each row's loss counts.
    """
    weights = start
    loss, gradient = loss_and_gradient(columns, targets, counts, decay, weights)
    moves, turns = np.zeros((_MEMORY, len(start))), np.zeros((_MEMORY, len(start)))
    remembered = int(np.int64(0))  # a bare 0 would compile `_uphill` twice
    for _ in range(_MOST_STEPS):
        steepest = 0.0
        for slope in gradient:
            steepest = max(steepest, abs(slope))
        if steepest <= _SETTLED * len(targets):
            return weights, True
        uphill, length = _uphill(gradient, moves, turns, remembered), 1.0
        for _ in range(_MOST_HALVINGS):
            moved = weights.copy()
            add_multiple(moved, -length, uphill)
            moved_loss, moved_gradient = loss_and_gradient(columns, targets, counts, decay, moved)
            if moved_loss <= loss - 1e-4 * length * dot(uphill, gradient):
                break
            length /= 2
        else:
            break
        slot = remembered % _MEMORY
        for j in range(len(start)):
            moves[slot, j], turns[slot, j] = moved[j] - weights[j], moved_gradient[j] - gradient[j]
        # Where the loss curves downwards the memory would point uphill, so it starts afresh.
        remembered = remembered + 1 if dot(moves[slot], turns[slot]) > 0 else 0
        weights, loss, gradient = moved, moved_loss, moved_gradient
    return weights, False


@summing_kernel
def loss_and_gradient(
    columns: Floats, targets: Floats, counts: Floats, decay: float, weights: Floats
) -> tuple[float, Floats]:
    inputs, n_rows = columns.shape
    hidden = (len(weights) - 1) // (inputs + 1)
    output = hidden * inputs
    layer = np.ones((hidden + 1, n_rows))
    for unit in range(hidden):
        sums = combine(columns, weights[unit * inputs : (unit + 1) * inputs])
        for i in range(n_rows):
            layer[unit + 1, i] = 1 / (1 + math.exp(-sums[i]))
    logits = combine(layer, weights[output:])
    loss = -log_likelihood(logits, targets, counts)
    residuals, _ = residuals_and_variances(logits, targets, counts)
    gradient, passed_back = np.empty(len(weights)), np.empty(n_rows)
    for unit in range(hidden + 1):
        gradient[output + unit] = -dot(layer[unit], residuals)
    for unit in range(hidden):
        for i in range(n_rows):
            passed_back[i] = residuals[i] * layer[unit + 1, i] * (1 - layer[unit + 1, i])
        for j in range(inputs):
            gradient[unit * inputs + j] = -weights[output + unit + 1] * dot(columns[j], passed_back)
    for j in range(len(weights)):
        if j > output or j % inputs:
            loss += decay / 2 * weights[j] * weights[j]
            gradient[j] += decay * weights[j]
    return loss, gradient


@summing_callee
def _uphill(gradient: Floats, moves: Floats, turns: Floats, remembered: int) -> Floats:
    """The gradient times the inverse Hessian that the last moves imply, by the two-loop recursion."""
    uphill, shares, scaled = gradient.copy(), np.empty(_MEMORY), np.zeros(len(gradient))
    if not remembered:
        add_multiple(scaled, 1 / max(math.sqrt(dot(gradient, gradient)), 1.0), gradient)
        return scaled
    oldest, last = max(remembered - _MEMORY, 0), (remembered - 1) % _MEMORY
    for age in range(remembered - 1, oldest - 1, -1):
        slot = age % _MEMORY
        shares[slot] = dot(moves[slot], uphill) / dot(moves[slot], turns[slot])
        add_multiple(uphill, -shares[slot], turns[slot])
    add_multiple(scaled, dot(moves[last], turns[last]) / dot(turns[last], turns[last]), uphill)
    for age in range(oldest, remembered):
        slot = age % _MEMORY
        add_multiple(
            scaled, shares[slot] - dot(turns[slot], scaled) / dot(moves[slot], turns[slot]), moves[slot]
        )
    return scaled
