import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from tcm_diag import Study
from tcm_diag.kernels.regression.algebra import cholesky, cholesky_inverse, weighted_gram
from tcm_diag.kernels.regression.logistic import solve_logistic
from tcm_diag.selection.design import Design
from tcm_diag.selection.fitting.likelihoods import Logistic
from tcm_diag.selection.fitting.regression import Regression


def cohort(seed, patients=300, columns=5):
    random = np.random.default_rng(seed)
    design = np.column_stack([np.ones(patients), random.normal(size=(patients, columns - 1))])
    return design, (random.random(patients) < expit(design @ random.normal(size=columns))).astype(float)


def regression(design, y):
    """The design's first column is the intercept."""
    study = Study.from_arrays(np.asarray(design, float)[:, 1:], y)
    return Regression.of(study, Logistic.of(study), Design.of(study))


def estimates(design, y):
    whole = regression(design, y)
    fit = whole.finite(whole.fit(np.arange(len(whole.owners))))
    return fit._replace(coefficients=whole.coefficients(fit))


@pytest.mark.parametrize("size", [1, 2, 5, 8])
def test_gram_and_inverse_match_numpy(size):
    random = np.random.default_rng(size)
    columns, weights = random.normal(size=(size, 1100)), random.random(1100)
    gram = weighted_gram(columns, weights)
    np.testing.assert_allclose(gram, columns * weights @ columns.T)
    np.testing.assert_allclose(cholesky_inverse(cholesky(gram)), np.linalg.inv(gram))


@pytest.mark.parametrize("seed", range(5))
def test_plain_fit_matches_statsmodels_in_any_units(seed):
    design, y = cohort(seed)
    design = design * [1, 1e-4, 1, 1e5, 3] + [0, 0, 2020, 0, 0]
    ours, theirs = solve_logistic(design, y), sm.Logit(y, design).fit(disp=0, tol=1e-10)
    assert ours.converged
    np.testing.assert_allclose(ours.coefficients, theirs.params, rtol=1e-6)
    whole = regression(design, y)
    errors = whole.spread(whole.fit(np.arange(len(whole.owners)))).errors / whole.scales
    np.testing.assert_allclose(errors, theirs.bse, rtol=1e-4)
    assert ours.log_likelihood == pytest.approx(theirs.llf)


def test_ridge_weights_and_soft_targets_match_a_general_optimiser():
    design, y = cohort(0)
    targets, weights, ridge = 0.1 + 0.8 * y, np.arange(len(y)) % 3, np.array([0, 1, 5, 20, 0.0])

    def loss(coefficients):
        logits = design @ coefficients
        fit = weights @ (targets * log_expit(logits) + (1 - targets) * log_expit(-logits))
        return ridge @ coefficients**2 / 2 - fit

    ours = solve_logistic(design, targets, weights, ridge)
    np.testing.assert_allclose(ours.coefficients, minimize(loss, np.zeros(5)).x, atol=1e-5)


@pytest.mark.parametrize("spread", [1, 3, 50, 1e4])
def test_any_start_reaches_the_optimum(spread):
    design, y = cohort(1)
    start = np.random.default_rng(0).normal(0, spread, 5)
    np.testing.assert_allclose(
        solve_logistic(design, y, start=start).coefficients, solve_logistic(design, y).coefficients, atol=1e-7
    )


def test_a_dependent_column_changes_nothing():
    design, y = cohort(2)
    wider = np.column_stack([design, design[:, 1] - 0.3 * design[:, 2], np.zeros(len(y))])
    np.testing.assert_allclose(
        solve_logistic(wider, y).coefficients, [*solve_logistic(design, y).coefficients, 0, 0]
    )
    assert cholesky(wider.T @ wider).diagonal().astype(bool).tolist() == [True] * 5 + [False] * 2


def test_firth_adds_half_a_patient_to_each_cell_of_a_two_by_two_table():
    fit = estimates(np.column_stack([np.ones(6), [0, 0, 0, 0, 1, 1]]), [0, 0, 1, 1, 1, 1])
    assert fit.converged
    assert fit.infinite.tolist() == [False, True]
    np.testing.assert_allclose(fit.coefficients, [0, np.log(2.5 / 0.5)], atol=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_firth_maximises_the_penalised_likelihood_under_complete_separation(seed):
    design, _ = cohort(seed, patients=40, columns=3)
    y = design[:, 1] > 0.2

    def loss(coefficients):
        logits = design @ coefficients
        information = design.T * (expit(logits) * expit(-logits)) @ design
        return -log_expit(np.where(y, logits, -logits)).sum() - np.linalg.slogdet(information)[1] / 2

    fit = estimates(design, y)
    assert fit.converged and fit.infinite[1]
    np.testing.assert_allclose(fit.coefficients, minimize(loss, np.zeros(3)).x, rtol=1e-3, atol=1e-3)


def test_separation_by_a_combination_of_items_is_found():
    design, y = cohort(3, columns=2)
    a, b = np.random.default_rng(0).integers(2, size=(2, len(y)))
    y = np.where(a == b, y, a)
    assert estimates(np.column_stack([design, a, b]), y).infinite.tolist() == [False, False, True, True]


def test_an_outlier_that_is_fitted_with_certainty_is_not_separation():
    design, y = cohort(4, columns=2)
    design[0, 1], y[0] = 1e3 * np.sign(solve_logistic(design, y).coefficients[1]), 1
    assert not estimates(design, y).infinite.any()
