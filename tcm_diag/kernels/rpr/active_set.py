"""The dual active-set method for quadratic programmes (Goldfarb and Idnani 1983).

It starts at the unconstrained minimum and takes violated constraints one at a time, so it suits a
programme with endlessly many of them. Its state is:

- `x`, the minimum under the active constraints;
- `basis`, whose rows are orthonormal under the objective. Rows past the active count keep every active
  constraint as it is;
- `active`, a row an active constraint: its normal in that basis (a lower triangle), then its multiplier.
"""

import math

import numpy as np

from tcm_diag.arrays import Floats
from tcm_diag.kernels.jit import callee, summing_callee
from tcm_diag.kernels.regression.algebra import dot

_DEPENDENT = 1e-26  # a normal with no more of its squared length outside the active ones depends on them


@summing_callee
def add_multiple(target: Floats, factor: float, source: Floats) -> None:
    for i in range(len(target)):
        target[i] += factor * source[i]


@callee
def enforce(normal: Floats, least: float, x: Floats, basis: Floats, active: Floats, count: int) -> int:
    """Move x to the minimum that also has `normal . x >= least`. Returns the new active count."""
    size = len(basis)
    entering, trade = np.zeros(size + 1), np.empty(size)
    while True:
        length = free = 0.0
        for row in range(size):
            entering[row] = dot(basis[row], normal)
            length += entering[row] * entering[row]
            if row >= count:
                free += entering[row] * entering[row]
        full_step = max(least - dot(normal, x), 0.0) / free if free > _DEPENDENT * length else math.inf
        step, leaving = full_step, -1
        for row in range(count - 1, -1, -1):
            rest = entering[row]
            for later in range(row + 1, count):
                rest -= active[later, row] * trade[later]
            trade[row] = rest / active[row, row]
            if trade[row] > 0 and active[row, size] < step * trade[row]:
                step, leaving = active[row, size] / trade[row], row
        if step == math.inf:
            return count
        for row in range(count):
            active[row, size] = max(active[row, size] - step * trade[row], 0.0)
        entering[size] += step
        if full_step < math.inf:
            for row in range(count, size):
                add_multiple(x, step * entering[row], basis[row])
        if leaving < 0:
            _enter(entering, basis, active, count)
            return count + 1
        _leave(leaving, basis, active, count)
        count -= 1


@callee
def _enter(entering: Floats, basis: Floats, active: Floats, count: int) -> None:
    for column in range(len(entering)):
        active[count, column] = entering[column]
    for column in range(len(basis) - 2, count - 1, -1):
        _rotate(basis, active, count, count + 1, column)


@callee
def _leave(leaving: int, basis: Floats, active: Floats, count: int) -> None:
    for row in range(leaving, count - 1):
        for column in range(active.shape[1]):
            active[row, column] = active[row + 1, column]
    for row in range(leaving, count - 1):
        _rotate(basis, active, row, count - 1, row)


@summing_callee
def _rotate(basis: Floats, active: Floats, first: int, stop: int, column: int) -> None:
    """The Givens rotation that clears `active[first, column + 1]`, applied to the rows before `stop`."""
    a, b = active[first, column], active[first, column + 1]
    length = math.sqrt(a * a + b * b)
    if length == 0:
        return
    cos, sin = a / length, b / length
    for row in range(first, stop):
        a, b = active[row, column], active[row, column + 1]
        active[row, column], active[row, column + 1] = cos * a + sin * b, cos * b - sin * a
    upper, lower = basis[column], basis[column + 1]
    for i in range(len(upper)):
        upper[i], lower[i] = cos * upper[i] + sin * lower[i], cos * lower[i] - sin * upper[i]
