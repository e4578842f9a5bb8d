"""Imputation, pooling, sandwich variances and Firth's profiles, against references and known truths."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.optimize import approx_fprime, minimize
from scipy.special import expit, log_expit

from tcm_diag import StepwiseLogistic, Study
from tcm_diag.kernels.regression.logistic import solve_logistic
from tcm_diag.metrics.survival import kaplan_meier
from tcm_diag.models.regression.cox import fit_cox
from tcm_diag.models.regression.stepwise import fit_stepwise
from tcm_diag.options import Settings
from tcm_diag.selection.cox import cox_screen
from tcm_diag.selection.design import Design
from tcm_diag.selection.fitting.imputation import imputed_sets
from tcm_diag.selection.fitting.likelihoods import Cox, Logistic
from tcm_diag.selection.fitting.ratios import ratios
from tcm_diag.selection.fitting.regression import Regression
from tcm_diag.selection.stepwise import stepwise
from tcm_diag.selection.univariate import univariate_tests


def whole_model(study, outcome=None):
    regression = Regression.of(study, outcome or Logistic.of(study), Design.of(study))
    return regression, regression.finite(regression.fit(np.arange(len(regression.owners))))


def followed(X, log_hazards, random):
    event, leaves = random.exponential(np.exp(-log_hazards)), random.exponential(1.5, len(X))
    time = np.minimum(np.minimum(event, leaves), 1)
    return replace(Study.from_arrays(X, event == time), time=np.ceil(20 * time) / 20, horizon=1.0)


def test_imputations_are_given_answers_and_keep_their_associations():
    random = np.random.default_rng(0)
    age = random.normal(size=3000)
    level = np.digitize(age + random.normal(size=3000), [-0.5, 0.8])
    y = random.random(3000) < expit(age)
    truth = np.array([age, level == 1, level == 2])
    gaps = (random.random((2, 3000)) < np.where(y, 0.5, 0.1))[[0, 1, 1]]
    sets = imputed_sets(np.where(gaps, np.nan, truth), np.array([0, 1, 1]), y[None] * 1.0, None, 0)
    assert sets.shape == (20, 3, 3000) and (sets[:, ~gaps] == truth[~gaps]).all()
    assert np.isin(sets[:, 0], age[~gaps[0]]).all() and set(sets[:, 1:].sum(axis=1).ravel()) == {0, 1}
    found = np.mean([np.corrcoef([*one, y]) for one in sets], axis=0)
    np.testing.assert_allclose(found, np.corrcoef([*truth, y]), atol=0.04)
    np.testing.assert_allclose(sets.mean(axis=(0, 2)), truth.mean(axis=1), atol=0.03)


def test_estimates_are_pooled_by_rubins_rules():
    random = np.random.default_rng(1)
    X = random.normal(size=(300, 2))
    y = random.random(300) < expit(X[:, 0] / 3)
    regression, model = whole_model(Study.from_arrays(np.where(random.random(X.shape) < 0.25, np.nan, X), y))
    fits = [sm.Logit(y, table.T * regression.scales).fit(disp=0) for table in regression.sets]
    coef, within = np.array([fit.params for fit in fits]), np.mean([fit.bse**2 for fit in fits], axis=0)
    between = 1.05 * coef.var(axis=0, ddof=1)
    se, df = np.sqrt(within + between), 19 * (1 + within / between) ** 2
    ours = ratios(regression, model)
    expected = [coef.mean(axis=0), se, 2 * stats.t.sf(np.abs(coef.mean(axis=0)) / se, df)]
    np.testing.assert_allclose([ours.coef, ours.se, ours.p], expected, rtol=1e-4)
    pooled = [test.p for test in regression.removal_tests(model).values()]
    np.testing.assert_allclose(stats.norm.isf(np.divide(pooled, 2)), stats.norm.isf(ours.p[1:] / 2), atol=0.1)


def test_an_odds_ratio_survives_gaps_that_follow_the_outcome():
    found = []
    for seed in range(60):
        random = np.random.default_rng(seed)
        X = (random.random((500, 2)) < 0.35) * 1.0
        y = random.random(500) < expit(X @ [np.log(3), 0.7] - 1.4)
        X[random.random(500) < np.where(y, 0.3, 0.05), 0] = np.nan
        found.append([figure[1] for figure in ratios(*whole_model(Study.from_arrays(X, y)))[2:5]])
    ratio, low, high = np.transpose(found)
    assert 2.8 < np.exp(np.log(ratio).mean()) < 3.25 and np.mean((low < 3) & (high > 3)) >= 0.9


@pytest.mark.parametrize("seed", range(4))
def test_one_gap_or_one_repeat_visit_hardly_changes_the_search(seed):
    random = np.random.default_rng(seed)
    X = np.column_stack(
        [random.normal(size=(500, 3)), random.integers(3, size=500), random.random(500) < 0.04]
    )
    y = random.random(500) < expit(X[:, 0] + X[:, 1] / 2 + 1.2 * (X[:, 3] == 1) - 20 * X[:, 4] - 0.5)
    study = Study.from_arrays(X, y, nominal=[3])
    expected = stepwise(study, Settings())
    gappy = replace(study, X=np.where(np.arange(X.size).reshape(X.shape) == 1, np.nan, X))
    for changed in (gappy, replace(study, patients=np.maximum(np.arange(500), 1))):
        found = stepwise(changed, Settings())
        assert found.design.used.tolist() == expected.design.used.tolist() and found.final.infinite.any()
        np.testing.assert_allclose(
            *(fit_stepwise(s, Settings()).predict(X) for s in (study, changed)), atol=0.02
        )


@pytest.mark.parametrize("kind", ["visits", "weights"])
def test_standard_errors_match_the_sandwich_of_statsmodels(kind):
    random = np.random.default_rng(0)
    who = np.repeat(np.arange(600), 3 if kind == "visits" else 1)
    X = np.column_stack([random.normal(size=600)[who], random.normal(size=len(who))])
    y = X.sum(axis=1) / 2 + random.normal(size=600)[who] + random.normal(size=len(who)) / 2 > 0.3
    weights = np.ones(len(who)) if kind == "visits" else np.where(y, 1 + random.random(600), 3)
    fields = {"patients": who} if kind == "visits" else {"weights": weights}
    ours = ratios(*whole_model(replace(Study.from_arrays(X, y), **fields)))
    theirs = sm.GEE(y * 1.0, sm.add_constant(X), who, family=sm.families.Binomial(), weights=weights).fit()
    np.testing.assert_allclose(ours.coef, theirs.params, atol=1e-6)
    np.testing.assert_allclose(ours.se, theirs.bse, rtol=0.04)


@pytest.mark.parametrize("share", [0.4, 0.03])
def test_noise_is_seldom_significant_with_repeat_visits(share):
    random = np.random.default_rng(0)
    who = np.repeat(np.arange(80), random.integers(1, 9, 80))
    X = np.column_stack([random.random((80, 600)) < share, random.normal(size=(80, 200))])[who]
    study = Study.from_arrays(X, (random.random(80) < 0.35)[who])
    assert np.mean(univariate_tests(study).p < 0.05) > 0.2
    assert 0.01 < np.mean(univariate_tests(replace(study, patients=who)).p < 0.05) < 0.07


def test_a_cox_model_of_rows_pasted_thrice_is_that_of_the_patients():
    random = np.random.default_rng(0)
    X = random.normal(size=(400, 2))
    once, who = followed(X, X[:, 0] / 4 - 0.5, random), np.arange(1200) // 3
    thrice = replace(once.take(who), patients=who)
    first, second = (ratios(*whole_model(s, Cox.of(s, "breslow"))) for s in (once, thrice))
    np.testing.assert_allclose(second.se, first.se, rtol=0.1)
    statistics = (cox_screen(s, Settings(ties="breslow")).tests.statistic for s in (thrice, once))
    np.testing.assert_allclose(*statistics, rtol=0.2)


def test_profile_limits_and_p_meet_their_definition():
    random = np.random.default_rng(0)
    X = np.column_stack([np.ones(60), random.normal(size=60), np.arange(60) < 7])
    y = (random.random(60) < expit(X[:, 1])) & (X[:, 2] == 0)
    ours = ratios(*whole_model(Study.from_arrays(X[:, 1:], y)))

    def loss(coefficients):
        logits = X @ coefficients
        information = X.T * (expit(logits) * expit(-logits)) @ X
        return -2 * log_expit(np.where(y, logits, -logits)).sum() - np.linalg.slogdet(information)[1]

    def rise(column, value):
        return minimize(lambda rest: loss(np.insert(rest, column, value)), np.zeros(2)).fun - loss(ours.coef)

    assert ours.separated.tolist() == [False, False, True]
    for column in (1, 2):
        limits = np.log([ours.low[column], ours.high[column]])
        assert [rise(column, limit) for limit in limits] == pytest.approx([3.8415] * 2, abs=1e-3)
        assert ours.p[column] == pytest.approx(stats.chi2.sf(rise(column, 0), 1), rel=1e-3)


@pytest.mark.parametrize("ties", ["efron", "breslow"])
def test_the_slope_of_coxs_penalised_likelihood_is_its_derivative(ties):
    random = np.random.default_rng(0)
    X = random.random((50, 3))
    outcome = Cox.of(followed(X, X[:, 0], random), ties)
    columns, at = np.ascontiguousarray(X[outcome.rows].T), np.array([1, -2, 0.5])
    numeric = approx_fprime(at, lambda point: outcome.penalised(columns, point).value)
    np.testing.assert_allclose(outcome.penalised(columns, at).gradient, numeric, atol=1e-4)


def test_cox_predicts_the_true_risk_under_heavy_censoring():
    random = np.random.default_rng(0)
    X = random.normal(size=(8000, 3))
    study = followed(X, 0.6 * X[:, 0] - 1.2, random)
    study = replace(study, time=np.where(study.censored, study.time - 0.025, study.time))
    truth, risks = -np.expm1(-np.exp(0.6 * X[:, 0] - 1.2)), fit_cox(study, Settings()).predict(X)[:, 0]
    assert max(abs(third.mean()) for third in np.array_split((risks - truth)[truth.argsort()], 3)) < 0.02
    nothing = fit_cox(study.with_items([]), Settings()).predict(X[:1, :0]).item()
    assert nothing == pytest.approx(1 - kaplan_meier(study.time, study.Y[:, 0]).at(1.0), abs=0.001)


@pytest.mark.parametrize(("patients", "items"), [(387, 20), (200, 40)])
def test_shrunk_risks_have_a_slope_near_one_on_fresh_patients(patients, items):
    slopes = []
    for seed in range(100):
        random = np.random.default_rng(seed)
        X = (random.random((patients + 1000, items)) < 0.35) * 1.0
        risks = expit(X[:, :5] @ np.linspace(0.4, 0.9, 5) - 2)
        model = fit_stepwise(
            Study.from_arrays(X, random.random(len(X)) < risks).take(slice(patients)), Settings()
        )
        if len(model.used):
            totals = model.totals(X[patients:])
            slopes.append(solve_logistic(sm.add_constant(totals), risks[patients:]).coefficients[1])
    assert 0.85 < np.median(slopes) < 1.2


def test_the_estimator_takes_a_gap_for_the_mean_and_not_for_no():
    random = np.random.default_rng(0)
    X = (random.random((400, 1)) < 0.3) * 1.0
    y = random.random(400) < expit(2 * X[:, 0] - 1)
    X[:40] = np.nan
    no, gap, yes = np.log(np.divide(*StepwiseLogistic().fit(X, y).predict_proba([[0], [np.nan], [1]]).T))
    assert (gap - no) / (yes - no) == pytest.approx(np.nanmean(X))
