from fractions import Fraction

import clarabel
import numpy as np
import pytest
from numpy.polynomial import Chebyshev, chebyshev
from scipy import sparse

from tcm_diag.calibration import PolynomialCalibrator
from tcm_diag.calibration.rpr import fit_rpr
from tcm_diag.problems import InputError

STEPS = np.arange(200)
SCORES = (STEPS + 0.5) / 200
CHANCE = (37 * STEPS % 100 + 0.5) / 100
RISING = 1 / (1 + np.exp(-9 * (SCORES - 0.6))) > CHANCE
HUMPED = 0.9 * np.sin(0.85 * np.pi * SCORES) ** 2 > CHANCE

SHAPES = {
    "plain": lambda t, random: t,
    "tied": lambda t, random: np.round(t * random.integers(1, 6)) / 5,
    "narrow": lambda t, random: 0.5 + t * 10.0 ** -random.integers(2, 15),
    "tiny": lambda t, random: t * 10.0 ** -random.integers(1, 300),
    "huge": lambda t, random: (t - 0.3) * 10.0 ** random.integers(1, 308),
    "huge and narrow": lambda t, random: 10.0 ** random.integers(1, 15) + t,
    "skewed": lambda t, random: np.exp(30 * t),
}


def squared_error(curve, scores, y):
    return ((curve.risk(scores) - y) ** 2).sum()


def exact_power_coefficients(curve):
    low, high = Fraction(curve.low), Fraction(curve.high)
    position = np.array([-(high + low), Fraction(2)]) / (high - low)
    total = np.array([Fraction(0)])
    for coefficient in chebyshev.cheb2poly(np.array([Fraction(c) for c in curve.series]))[::-1]:
        total = np.convolve(total, position)
        total[0] += coefficient
    return total


def relaxed_optimum(scores, y, degree, bound):
    """An interior-point solver's optimum with the slope held at 2,000 points only: a close lower bound."""
    terms, low, high = degree + 1, scores.min(), scores.max()
    powers = np.vander(scores, terms, increasing=True)
    slopes = np.vander(np.linspace(low, high, 2000), degree, increasing=True) * np.arange(1, terms)
    ends = np.vander([low, high], terms, increasing=True) * [[-1], [1]]
    shape, eye = np.vstack([ends, np.column_stack([np.zeros(2000), -slopes])]), np.eye(terms)
    rows = np.block([[shape, 0 * shape], [eye, -eye], [-eye, -eye], [0 * eye[0], np.ones(terms)]])
    limits = np.concatenate([[0, 1], np.zeros(2000 + 2 * terms), [bound]])
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    solution = clarabel.DefaultSolver(
        sparse.triu(sparse.block_diag([2 * powers.T @ powers, 0 * eye]), format="csc"),
        np.append(-2 * powers.T @ y, np.zeros(terms)),
        sparse.csc_matrix(rows),
        limits,
        [clarabel.NonnegativeConeT(len(limits))],
        settings,
    ).solve()
    return solution.obj_val + y.sum()


@pytest.mark.parametrize(
    ("y", "degree", "bound", "expected"),
    [
        (RISING, 4, 4, 20.8648),
        (RISING, 5, 16, 20.4863),
        (RISING, 8, 1, 22.3540),
        (RISING, 8, 64, 20.3703),
        (RISING, 20, 1024, 20.3464),
        (HUMPED, 4, 4, 39.7860),
        (HUMPED, 8, 64, 38.3338),
        (HUMPED, 20, 1024, 37.8075),
    ],
)
def test_reaches_the_known_optimum_within_the_constraints(y, degree, bound, expected):
    curve = PolynomialCalibrator(degree=degree, l1_bound=bound).fit(SCORES, y).curve_
    assert squared_error(curve, SCORES, y) == pytest.approx(expected, abs=1e-4)
    grid = np.linspace(-1, 1, 100_001)
    assert Chebyshev(curve.series).deriv()(grid).min() > 0
    assert -1e-7 < Chebyshev(curve.series)(-1) < Chebyshev(curve.series)(1) < 1 + 1e-7
    assert np.abs(exact_power_coefficients(curve)).sum() <= bound * (1 + 1e-5)


@pytest.mark.parametrize("seed", range(12))
def test_agrees_with_an_interior_point_solver(seed):
    random = np.random.default_rng(seed)
    t = random.beta(1, 2, 300)
    y = random.random(300) < (t, np.sin(4 * t) ** 2, t > 0.4)[seed % 3]
    scores = (t, 2 * t - 1, np.round(t, 1), 1.5 * t)[seed % 4]
    degree, bound = int(random.integers(2, 11)), float(random.choice([1, 4, 16, 64]))
    ours = squared_error(fit_rpr(scores, y, [degree], [bound]), scores, y)
    assert ours == pytest.approx(relaxed_optimum(scores, y, degree, bound), abs=2e-4)


@pytest.mark.parametrize("shape", SHAPES)
def test_never_falls_and_stays_a_probability(shape):
    random = np.random.default_rng(list(SHAPES).index(shape))
    for degree in [*range(1, 21)] * 4:
        t = random.beta(random.choice([0.3, 1]), 1, random.choice([2, 10, 60, 400]))
        y = random.random(len(t)) < (t, 1 - t, t > 0.4, 0.3, np.sin(9 * t) ** 2)[random.integers(5)]
        scores, bound = SHAPES[shape](t, random), random.choice([0.1, 1, 64, 1024, 1e9])
        curve = fit_rpr(scores, y, [degree], [bound])
        asked = np.concatenate([scores, np.linspace(curve.low, curve.high, 2000), [-1e308, 1e308]])
        risks = curve.risk(np.sort(np.append(asked, np.nextafter(asked, np.inf))))
        assert curve.converged
        assert (np.diff(risks) >= 0).all()
        assert 0 <= risks[0] <= risks[-1] <= 1
        simpler = fit_rpr(scores, y, [max(degree - 1, 1)], [bound])
        assert squared_error(curve, scores, y) <= squared_error(simpler, scores, y) + 1e-6 * len(y)


def test_tuning_takes_the_flexibility_that_the_data_need():
    random = np.random.default_rng(0)
    scores = random.random(3000)
    steep = PolynomialCalibrator().fit(scores, scores > 0.5)
    assert (steep.degree_, steep.l1_bound_) == (12, 64)
    no_events = PolynomialCalibrator().fit(scores, np.zeros(3000))
    assert (no_events.degree_, no_events.l1_bound_) == (4, 1)


@pytest.mark.parametrize("options", [{"degree": 21}, {"degree": 0}, {"degree": 2.5}, {"l1_bound": 0}])
def test_refuses_settings_past_its_limits(options):
    with pytest.raises(InputError, match="An RPR"):
        PolynomialCalibrator(**options).fit(SCORES, RISING)
