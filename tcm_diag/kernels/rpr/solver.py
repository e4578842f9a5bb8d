"""Shape-restricted polynomial regression, by adding a constraint wherever one is violated.

The fit and the slope are well conditioned in Chebyshev terms, and the bound in powers of the score, but the
map between the two is not. So a polynomial is held as both, in one vector: its Chebyshev series on the range
of the scores, then its power coefficients divided by the bound.
"""

import math

import numpy as np

from tcm_diag.arrays import Floats, Ints
from tcm_diag.kernels.jit import callee, kernel
from tcm_diag.kernels.regression.algebra import dot
from tcm_diag.kernels.rpr.active_set import add_multiple, enforce
from tcm_diag.kernels.rpr.chebyshev import rising_value, slope_extremes, slopes_of_terms

_RIDGE = 1e-11  # picks one optimum where ties leave many; adds at most 3e-11 to the mean squared error
_TOLERANCE = 1e-8
_LEAST_SLOPE = 1e-8  # what `rising_value` needs
_MOST_ROUNDS = 2000


@kernel
def fit_polynomials(
    scores: Floats, y: Floats, weights: Floats, low: float, high: float, degrees: Ints, bounds: Floats
) -> tuple[Floats, bool]:
    """The Chebyshev series for each degree with its bound, and whether all of them converged."""
    widest = 0
    for degree in degrees:
        widest = max(widest, degree + 1)
    gram, target = _normal_equations(scores, y, weights, low, high, widest)
    series, converged = np.zeros((len(degrees), widest)), True
    for fit in range(len(degrees)):
        terms = degrees[fit] + 1
        basis = _powers(low, high, terms, bounds[fit])
        _orthonormalise(basis, gram)
        x = np.zeros(2 * terms)
        for row in range(terms):
            add_multiple(x, dot(basis[row, :terms], target), basis[row])
        converged &= _constrain(x, basis)
        x[1] += max(_LEAST_SLOPE - _least_slope(x[:terms]), 0.0)
        for k in range(terms):
            series[fit, k] = x[k]
    return series, converged


@kernel
def polynomial_risks(series: Floats, low: float, high: float, scores: Floats) -> Floats:
    """(polynomials, scores), with scores clipped to [low, high]."""
    risks = np.empty((len(series), len(scores)))
    for fit in range(len(series)):
        terms = series.shape[1]
        while terms > 1 and series[fit, terms - 1] == 0:
            terms -= 1
        own = series[fit, :terms]
        for i in range(len(scores)):
            risks[fit, i] = min(max(rising_value(own, _position(scores[i], low, high)), 0.0), 1.0)
    return risks


@callee
def _position(score: float, low: float, high: float) -> float:
    """The score's place in [-1, 1]. Halving first keeps the largest floats from overflowing."""
    half_range = high / 2 - low / 2
    return 2 * ((min(max(score, low), high) / 2 - low / 2) / half_range) - 1 if half_range > 0 else 0.0


@callee
def _normal_equations(
    scores: Floats, y: Floats, weights: Floats, low: float, high: float, terms: int
) -> tuple[Floats, Floats]:
    moments, target = np.zeros(2 * terms), np.zeros(terms)
    for i in range(len(scores)):
        x = _position(scores[i], low, high)
        term, before = weights[i], weights[i] * x
        for k in range(2 * terms):
            moments[k] += term
            if k < terms:
                target[k] += term * y[i]
            term, before = 2 * x * term - before, term
    gram = np.empty((terms, terms))
    for j in range(terms):
        target[j] /= moments[0]
        for k in range(terms):
            gram[j, k] = (moments[j + k] + moments[abs(j - k)]) / (2 * moments[0])
    return gram, target


@callee
def _powers(low: float, high: float, terms: int, bound: float) -> Floats:
    """Row k is the polynomial (score / scale) ** k, with a scale that keeps it from overflowing."""
    scale = max(abs(low), abs(high), 1.0)
    middle, half_range = (high / 2 + low / 2) / scale, (high / 2 - low / 2) / scale
    basis = np.zeros((terms, 2 * terms))
    basis[0, 0], basis[0, terms] = 1.0, 1 / bound
    for k in range(1, terms):
        for j in range(k):
            basis[k, j] += middle * basis[k - 1, j]
            basis[k, j + 1] += half_range / 2 * basis[k - 1, j]
            basis[k, abs(j - 1)] += half_range / 2 * basis[k - 1, j]
        basis[k, terms + k] = max(basis[k - 1, terms + k - 1] / scale, 1e-280)
    return basis


@callee
def _orthonormalise(basis: Floats, gram: Floats) -> None:
    """Gram-Schmidt under the objective. Powers are nearly dependent, so it repeats until nothing cancels."""
    terms = len(basis)
    image = np.empty(2 * terms)
    for k in range(terms):
        row = basis[k]
        for _ in range(50):
            largest = 0.0
            for entry in row:
                largest = max(largest, abs(entry))
            for j in range(2 * terms):
                row[j] /= largest
            for j in range(2 * terms):
                image[j] = _RIDGE * row[j] + (dot(gram[j, :terms], row) if j < terms else 0.0)
            length, removed = dot(row, image), 0.0
            for earlier in range(k):
                overlap = dot(basis[earlier], image)
                add_multiple(row, -overlap, basis[earlier])
                removed += overlap * overlap
            if removed < length / 4:
                for j in range(2 * terms):
                    row[j] /= math.sqrt(length - removed)
                break


@callee
def _constrain(x: Floats, basis: Floats) -> bool:
    """Move the unconstrained minimum to the constrained one."""
    terms = len(basis)
    active = np.zeros((terms, terms + 1))
    count = int(np.int64(0))  # a bare 0 would compile `enforce` twice
    foot, top = np.zeros(2 * terms), np.zeros(2 * terms)
    face, slope = np.zeros(2 * terms), np.zeros(2 * terms)
    for k in range(terms):
        foot[k], top[k] = 1 - 2 * (k % 2), -1.0
    for _ in range(_MOST_ROUNDS):
        settled = True
        for _ in range(4 * terms):  # the bound's faces are cheaper to find than dips, so they go first
            for k in range(terms, 2 * terms):
                face[k] = -1.0 if x[k] > 0 else 1.0
            if dot(face, x) < -1 - _TOLERANCE / 100:
                count = enforce(face, -1.0, x, basis, active, count)
            elif dot(foot, x) < -_TOLERANCE:
                count = enforce(foot, 0.0, x, basis, active, count)
            elif dot(top, x) < -1 - _TOLERANCE:
                count = enforce(top, -1.0, x, basis, active, count)
            else:
                break
            settled = False
        for point in slope_extremes(x[:terms]):
            slopes_of_terms(point, terms, slope)
            if dot(slope, x) < -_TOLERANCE:
                count = enforce(slope, 0.0, x, basis, active, count)
                settled = False
        if settled:
            return True
    return False


@callee
def _least_slope(series: Floats) -> float:
    least, slopes = math.inf, np.empty(len(series))
    for point in slope_extremes(series):
        slopes_of_terms(point, len(series), slopes)
        least = min(least, dot(slopes, series))
    return least
