import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from scipy.stats import chi2, rankdata

from tcm_diag.metrics import bins, calibration, ece, hosmer_lemeshow, mce
from tcm_diag.problems import InputError


def true_risks(seed, size):
    random = np.random.default_rng(seed)
    p = expit(random.normal(-0.7, 1, size))
    return random.random(size) < p, p


@pytest.mark.parametrize("seed", range(3))
def test_three_exact_groups_in_any_order(seed):
    p = np.repeat([0.25, 0.5, 0.75], 20)
    y = np.tile(np.arange(20), 3) < 20 * p
    order = np.random.default_rng(seed).permutation(60)
    assert hosmer_lemeshow(y[order], p[order]) == (0, 3, 1)
    assert ece(y[order], p[order]) == mce(y[order], p[order]) == 0


def test_errors_of_opposite_groups():
    assert ece([0] * 5 + [1, 1, 1, 0, 0], [0.2] * 5 + [0.8] * 5) == pytest.approx(0.2)


@pytest.mark.parametrize("seed", range(10))
def test_binned_figures_follow_their_definitions(seed):
    y, p = true_risks(seed, 7 + 23 * seed)
    p = p.round(1 + seed % 3).clip(0.01, 0.99)
    number = np.floor(10 * (rankdata(p) - 0.5) / len(p))
    size, mean, rate = np.array(
        [(m.sum(), p[m].mean(), y[m].mean()) for m in number == np.unique(number)[:, None]]
    ).T
    statistic = (size * (rate - mean) ** 2 / (mean * (1 - mean))).sum()
    assert ece(y, p) == pytest.approx(np.average(abs(rate - mean), weights=size))
    assert mce(y, p) == pytest.approx(abs(rate - mean).max())
    assert hosmer_lemeshow(y, p) == pytest.approx((statistic, len(size), chi2.sf(statistic, len(size))))
    assert hosmer_lemeshow(y, p, held_out=False).df == len(size) - 2


def test_bins_without_variance_join_their_neighbours():
    p, y = np.repeat([0, 0.4, 0.6, 1], 10), np.tile(np.arange(10), 4) < np.repeat([1, 4, 6, 10], 10)
    assert hosmer_lemeshow(y, p)[:2] == pytest.approx((1 / (20 * 0.2 * 0.8), 2))
    assert np.isnan(hosmer_lemeshow([0, 1], [0, 0]).pvalue)


def test_hosmer_lemeshow_rejects_true_probabilities_one_time_in_twenty():
    samples = [true_risks(seed, 300) for seed in range(3000)]
    assert np.mean([hosmer_lemeshow(y, p).pvalue < 0.05 for y, p in samples]) == pytest.approx(
        0.05, abs=0.012
    )
    assert np.mean([hosmer_lemeshow(y, p, held_out=False).pvalue < 0.05 for y, p in samples]) > 0.09


def test_the_floor_is_the_ece_of_true_probabilities():
    y, p = true_risks(0, 81)
    random = np.random.default_rng(5)
    typical = np.median([ece(random.random(81) < p, p) for _ in range(1000)])
    assert bins.ece_floor(y, p) == pytest.approx(typical, abs=0.008)


def test_slope_and_intercept_match_statsmodels():
    y, p = true_risks(0, 400)
    p = expit(1.6 * logit(p) - 0.2)
    slope = sm.GLM(y, sm.add_constant(logit(p)), sm.families.Binomial()).fit().params[1]
    shift = sm.GLM(y, np.ones(400), sm.families.Binomial(), offset=logit(p)).fit().params[0]
    assert calibration.calibration_slope(y, p) == pytest.approx(slope)
    assert calibration.calibration_intercept(y, p) == pytest.approx(shift)


def test_a_slope_needs_overlap_and_an_intercept_both_outcomes():
    assert np.isnan(calibration.calibration_slope([0, 0, 1, 1], [0.1, 0.2, 0.3, 0.4]))
    assert np.isnan(calibration.calibration_slope([0, 1, 0, 1], 0.3 + 1e-9 * np.arange(4)))
    assert np.isnan(calibration.calibration_intercept([0, 0], [0.1, 0.2]))


def test_net_benefit_treats_at_the_threshold_itself():
    benefit = calibration.net_benefit([1, 0, 1, 0], [0.1, 0.2, 0.6, 0.7], np.array([0.2, 0.5, 0.8]))
    assert benefit == pytest.approx([(1 - 2 / 4) / 4, 0, 0])


@pytest.mark.parametrize("p", [[-0.5, 0.5], [0.5, 1.2], [0.5, np.nan], [0.5]])
def test_only_probabilities_are_taken(p):
    with pytest.raises(InputError, match="from 0 to 1"):
        ece([0, 1], p)
