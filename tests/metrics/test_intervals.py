import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from statsmodels.stats.inter_rater import cohens_kappa

from tcm_diag.metrics import bins, calibration
from tcm_diag.metrics.cutoffs import choose_cutoff
from tcm_diag.metrics.diagnosis import diagnostic_figures, diagnostic_rates
from tcm_diag.metrics.roc import auc, auc_interval, roc_curve

ROW = np.arange(120)
P = ((ROW * 37) % 41 + 2) / 45
Y = ((ROW * 53) % 100 + 0.5) / 100 < P


def ends(figures, name):
    return figures[f"{name}_low"], figures[f"{name}_high"]


def test_intervals_match_r():
    """pROC's ci.auc, prop.test without correction, and survival's concordance."""
    assert auc_interval(Y, P) == pytest.approx((0.7795220895, 0.6960176723, 0.8630265066))
    assert ends(diagnostic_figures(Y, P >= 0.5), "sensitivity") == pytest.approx((0.5982856941, 0.8181145611))
    assert auc(Y, P, 1 + ROW % 3) == pytest.approx(0.7925550385)
    visits = auc_interval(Y, P, patients=ROW // 3)
    assert (visits.high - visits.value) / 1.96 == pytest.approx(0.03294938911, rel=0.02)


def test_greenwood_nam_dagostino_matches_survfit():
    time = 1 + (ROW * 29) % 17
    found = bins.greenwood_nam_dagostino(Y & (time <= 12), P, time, 12, bins=2)
    assert found[:2] == pytest.approx((12.49100374, 2))


def test_kappa_matches_statsmodels():
    found = diagnostic_figures(Y, P >= 0.7)
    known = cohens_kappa([[found["tp"], found["fp"]], [found["fn"], found["tn"]]])
    assert found["fp"] == (~Y & (P >= 0.7)).sum()
    assert (found["kappa"], *ends(found, "kappa")) == pytest.approx(
        (known.kappa, known.kappa_low, known.kappa_upp)
    )


@pytest.mark.parametrize("patients", [None, ROW // 3])
def test_slope_and_intercept_intervals_match_statsmodels(patients):
    robust = {"cov_type": "cluster", "cov_kwds": {"groups": patients, "use_correction": False}}
    options = {} if patients is None else robust
    line = sm.GLM(Y, sm.add_constant(logit(P)), sm.families.Binomial()).fit(**options)
    shift = sm.GLM(Y, np.ones(120), sm.families.Binomial(), offset=logit(P)).fit(**options)
    assert calibration.slope_interval(Y, P, None, patients)[1:] == pytest.approx(line.conf_int()[1], 1e-4)
    assert calibration.intercept_interval(Y, P, None, patients)[1:] == pytest.approx(
        shift.conf_int()[0], 1e-4
    )


@pytest.mark.parametrize(
    "figure",
    [
        auc,
        bins.ece,
        bins.mce,
        calibration.brier,
        calibration.calibration_slope,
        calibration.calibration_intercept,
        lambda y, p, weights: auc_interval(y, p, weights).value,
        lambda y, p, weights: roc_curve(y, p, weights).tpr,
        lambda y, p, weights: calibration.net_benefit(y, p, np.array([0.2, 0.6]), weights),
        lambda y, p, weights: choose_cutoff("youden", y, p, weights),
        lambda y, p, weights: choose_cutoff("prevalence", y, p, weights),
        lambda y, p, weights: diagnostic_rates(y, p > 0.4, weights),
        lambda y, p, weights: diagnostic_figures(y, p > 0.4, weights)["kappa"],
    ],
)
def test_a_whole_weight_counts_as_that_many_rows(figure):
    weights = ROW % 4
    copied = figure(Y.repeat(weights), P.repeat(weights), weights=None)
    assert figure(Y, P, weights=weights) == pytest.approx(copied)


def test_identical_visits_add_no_precision():
    y, p, patients = Y.repeat(4), P.repeat(4), ROW.repeat(4)
    assert auc_interval(y, p, patients=patients) == pytest.approx(auc_interval(Y, P))
    for cutoff in (0.5, 0):
        once, often = diagnostic_figures(Y, cutoff < P), diagnostic_figures(y, p > cutoff, patients=patients)
        for name in ("sensitivity", "specificity", "ppv", "kappa"):
            assert ends(often, name) == pytest.approx(ends(once, name), nan_ok=True)
    assert bins.hosmer_lemeshow(y, p, patients=patients) == pytest.approx(bins.hosmer_lemeshow(Y, P))


def test_the_auc_of_folds_is_their_mean():
    folds = np.where(ROW < 100, ROW % 4, 4 + Y)  # the last two folds hold one kind each
    each = [auc(Y[folds == fold], P[folds == fold]) for fold in range(4)]
    assert auc_interval(Y, P, folds=folds).value == pytest.approx(np.mean(each))


def test_intervals_cover_under_weights_and_visits():
    random = np.random.default_rng(0)

    def draw(patients):
        own = random.normal(size=(2, patients)).repeat(3, axis=1)
        p = expit(own[0] + random.normal(0, 0.5, 3 * patients))
        y = own[0] + own[1] + random.normal(0, 0.5, 3 * patients) > 0.5
        stays = np.where(y, 0.8, 0.4)
        weights, numbers = (random.random(3 * patients) < stays) / stays, np.arange(patients).repeat(3)
        figures = diagnostic_figures(y, p > 0.6, weights, numbers)
        return figures | auc_interval(y, p, weights, numbers).named("auc")

    truth, samples = draw(60_000), [draw(150) for _ in range(400)]
    for name in ("auc", "sensitivity", "specificity", "ppv", "npv", "kappa"):
        covered = [low <= truth[name] <= high for low, high in (ends(one, name) for one in samples)]
        assert 0.91 <= np.mean(covered) <= 0.985, name


def test_the_prevalence_cutoff_diagnoses_as_many_as_are_cases():
    scores = P + ROW / 1e6
    assert (scores >= choose_cutoff("prevalence", Y, scores)).sum() == Y.sum()
    assert choose_cutoff("prevalence", [1, 0, 0, 0], [0.3, 0.3, 0.3, 0.1]) == pytest.approx(0.2)
    assert choose_cutoff("prevalence", [1, 1, 0, 0], [0.4, 0.3, 0.3, 0.1]) == pytest.approx(0.2)


@pytest.mark.parametrize("rule", ["prevalence", "youden"])
def test_scores_that_do_not_vary_use_a_half(rule):
    assert choose_cutoff(rule, [0, 1, 0], [0.2] * 3) == choose_cutoff(rule, [0, 0], [0.1, 0.2]) == 0.5


def test_a_cutoff_among_choices_is_the_lowest_that_serves():
    y, scores, choices = [1, 1, 0, 0], [0.8, 0.65, 0.3, 0.2], np.arange(1, 10) / 10
    assert choose_cutoff("prevalence", y, scores, choices=choices) == pytest.approx(0.4)
    assert choose_cutoff(0.52, y, scores, choices=choices) == pytest.approx(0.6)
