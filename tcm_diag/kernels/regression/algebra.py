"""Small dense linear algebra for the Newton solvers. Tables are held as (columns, rows)."""

import math

import numpy as np

from tcm_diag.arrays import Floats, Ints
from tcm_diag.kernels.jit import summing_callee, summing_kernel

_DEPENDENT = 1e-11  # the share of a column that those before it may leave unexplained by rounding alone
_BLOCK = 512  # rows whose columns stay in the cache together


@summing_callee
def dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@summing_kernel
def combine(columns: Floats, coefficients: Floats) -> Floats:
    """Each row's sum of its columns times the coefficients."""
    totals = np.zeros(columns.shape[1])
    for j in range(len(coefficients)):
        coefficient = coefficients[j]
        if coefficient != 0:
            for i in range(len(totals)):
                totals[i] += coefficient * columns[j, i]
    return totals


@summing_kernel
def weighted_gram(columns: Floats, weights: Floats) -> Floats:
    """X'WX, where X is the transpose of `columns`."""
    size, n_rows = columns.shape
    gram = np.zeros((size, size))
    for start in range(0, n_rows, _BLOCK):
        stop = min(start + _BLOCK, n_rows)
        w = weights[start:stop]
        # Two columns against two at a time, which halves the loads; an odd last column pairs with itself.
        for j in range(0, size, 2):
            j2 = min(j + 1, size - 1)
            a, b = columns[j, start:stop], columns[j2, start:stop]
            for k in range(0, j + 1, 2):
                k2 = min(k + 1, size - 1)
                c, d = columns[k, start:stop], columns[k2, start:stop]
                ac, ad, bc, bd = gram[j, k], gram[j, k2], gram[j2, k], gram[j2, k2]
                for i in range(len(w)):
                    wa, wb = w[i] * a[i], w[i] * b[i]
                    ac += wa * c[i]
                    ad += wa * d[i]
                    bc += wb * c[i]
                    bd += wb * d[i]
                gram[j, k], gram[j, k2], gram[j2, k], gram[j2, k2] = ac, ad, bc, bd
    for j in range(size):
        for k in range(j):
            gram[k, j] = gram[j, k]
    return gram


@summing_kernel
def cholesky(matrix: Floats) -> Floats:
    """The lower factor of a positive semidefinite matrix.

    A column that depends on those before it is skipped: its column of the factor, diagonal included, is 0.
    """
    size = len(matrix)
    factor = np.zeros((size, size))
    for j in range(size):
        for k in range(j + 1):
            rest = matrix[j, k]
            for m in range(k):
                rest -= factor[j, m] * factor[k, m]
            if k < j and factor[k, k] > 0:
                factor[j, k] = rest / factor[k, k]
            elif k == j and rest > _DEPENDENT * matrix[j, j]:
                factor[j, j] = math.sqrt(rest)
    return factor


@summing_kernel
def cholesky_solve(factor: Floats, right: Floats) -> Floats:
    """The x with `matrix @ x = right`, and with 0 for the skipped columns."""
    x = np.zeros(len(right))
    for j in range(len(x)):
        if factor[j, j] > 0:
            rest = right[j]
            for k in range(j):
                rest -= factor[j, k] * x[k]
            x[j] = rest / factor[j, j]
    for j in range(len(x) - 1, -1, -1):
        if factor[j, j] > 0:
            x[j] /= factor[j, j]
            for k in range(j):
                x[k] -= factor[j, k] * x[j]
    return x


@summing_kernel
def cholesky_inverse(factor: Floats) -> Floats:
    """The matrix's inverse, with 0 in the rows and columns that were skipped."""
    size = len(factor)
    inverse = np.zeros((size, size))
    for j in range(size):
        inverse[j, j] = 1.0
        solved = cholesky_solve(factor, inverse[j])
        for k in range(size):
            inverse[j, k] = solved[k]
    return inverse


@summing_callee
def submatrix(matrix: Floats, chosen: Ints) -> Floats:
    """The chosen rows and columns of a square matrix."""
    part = np.empty((len(chosen), len(chosen)))
    for j in range(len(chosen)):
        for k in range(len(chosen)):
            part[j, k] = matrix[chosen[j], chosen[k]]
    return part
