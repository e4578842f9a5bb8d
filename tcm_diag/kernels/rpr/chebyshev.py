"""Polynomials on [-1, 1] as Chebyshev series, which stay well conditioned at any degree."""

import math

import numpy as np

from tcm_diag.arrays import Floats
from tcm_diag.kernels.jit import callee

_KNOTS = 2.0**20
_ROOT_TOLERANCE = 1e-9


@callee
def value(series: Floats, degree: int, x: float) -> float:
    """By Clenshaw's recurrence."""
    last = before = 0.0
    for k in range(degree, 0, -1):
        last, before = series[k] - before + 2 * x * last, last
    return series[0] - before + x * last


@callee
def rising_value(series: Floats, x: float) -> float:
    """The value of a rising series, such that rounding cannot make it fall between two close points.

    It is interpolated between knots a millionth apart, across which the rise exceeds any rounding.
    """
    knot = math.floor(x * _KNOTS)
    left = value(series, len(series) - 1, knot / _KNOTS)
    right = value(series, len(series) - 1, (knot + 1) / _KNOTS)
    return min(left + (x * _KNOTS - knot) * (right - left), max(left, right))


@callee
def slopes_of_terms(x: float, terms: int, slopes: Floats) -> None:
    """Each Chebyshev polynomial's derivative at x."""
    last, before = 1.0, 0.0
    slopes[0] = 0.0
    for k in range(1, terms):
        slopes[k] = k * last
        last, before = 2 * x * last - before, last


@callee
def slope_extremes(series: Floats) -> Floats:
    """Every point where the slope can be least: both ends, and where the second derivative changes sign.

    A polynomial has at most one root between two roots of its derivative, so working down from the highest
    derivative misses none, as a grid would.
    """
    degree = len(series) - 1
    derivatives = _derivatives(series)
    points, count = np.empty(degree + 2), 2
    points[0], points[1] = -1.0, 1.0
    for order in range(degree - 1, 1, -1):
        left, at_left, found = -1.0, value(derivatives[order], degree - order, -1.0), 1
        for i in range(1, count):
            right = points[i]
            at_right = value(derivatives[order], degree - order, right)
            if (at_left < 0) != (at_right < 0):
                points[found] = _root(derivatives, order, left, right, at_left < 0)
                found += 1
            left, at_left = right, at_right
        points[found], count = 1.0, found + 1
    return points[:count]


@callee
def _derivatives(series: Floats) -> Floats:
    degree = len(series) - 1
    derivatives = np.zeros((degree + 1, degree + 2))
    for k in range(degree + 1):
        derivatives[0, k] = series[k]
    for order in range(1, degree + 1):
        for k in range(degree - order + 1, 0, -1):
            derivatives[order, k - 1] = derivatives[order, k + 1] + 2 * k * derivatives[order - 1, k]
        derivatives[order, 0] /= 2
    return derivatives


@callee
def _root(derivatives: Floats, order: int, left: float, right: float, rising: bool) -> float:
    """By Newton's method, with bisection wherever it would leave the bracket."""
    degree = len(derivatives) - 1 - order
    series, slope = derivatives[order], derivatives[order + 1]
    x = (left + right) / 2
    for _ in range(100):
        height = value(series, degree, x)
        if (height < 0) == rising:
            left = x
        else:
            right = x
        moved = x - height / value(slope, degree - 1, x)
        if not left <= moved <= right:
            moved = (left + right) / 2
        if abs(moved - x) < _ROOT_TOLERANCE:
            return moved
        x = moved
    return x
