import numpy as np
import pytest
from sklearn import metrics

from tcm_diag import InputError
from tcm_diag.metrics import auc
from tcm_diag.metrics.cutoffs import youden_cutoff
from tcm_diag.metrics.diagnosis import diagnostic_rates
from tcm_diag.metrics.roc import auc_interval, roc_curve

Y, SCORES = [0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.3, 0.4, 0.5, 0.6]


def test_scores_that_point_the_wrong_way_are_not_flipped():
    assert auc([0, 0, 1, 1], [0.9, 0.8, 0.2, 0.1]) == 0


def test_auc_and_delong_interval_match_proc():
    assert auc(Y, SCORES) == pytest.approx(0.888889, abs=1e-6)
    assert auc_interval(Y, SCORES)[1:] == pytest.approx((0.580910, 1), abs=1e-6)


def test_of_two_equal_cutoffs_the_more_sensitive_wins():
    rates = diagnostic_rates(Y, np.array(SCORES) >= youden_cutoff(Y, SCORES))
    assert rates == pytest.approx(
        {"accuracy": 5 / 6, "sensitivity": 1, "specificity": 2 / 3, "ppv": 3 / 4, "npv": 1}
    )


@pytest.mark.parametrize("seed", range(10))
def test_tied_scores_match_scikit_learn(seed):
    random = np.random.default_rng(seed)
    y = random.random(60) < 0.4
    scores = (random.integers(6, size=60) + y) / 6
    fpr, tpr, _ = metrics.roc_curve(y, scores, drop_intermediate=False)
    assert auc(y, scores) == pytest.approx(metrics.roc_auc_score(y, scores))
    np.testing.assert_allclose(roc_curve(y, scores)[:2], [fpr, tpr])
    rates = diagnostic_rates(y, scores >= youden_cutoff(y, scores))
    assert rates["sensitivity"] + rates["specificity"] - 1 == pytest.approx((tpr - fpr).max())


def test_matrices_are_scored_by_column():
    random = np.random.default_rng(0)
    labels, scores = random.random((50, 3)) < 0.5, random.random((50, 3))
    np.testing.assert_allclose(auc(labels, scores), metrics.roc_auc_score(labels, scores, average=None))
    assert auc(labels[:, 0], scores)[2] == auc(labels[:, 0], scores[:, 2])
    np.testing.assert_allclose(
        diagnostic_rates(labels, scores > 0.5)["ppv"],
        metrics.precision_score(labels, scores > 0.5, average=None),
    )


def test_undefined_figures_are_missing():
    assert np.isnan(auc([1, 1], [0.2, 0.3]))
    assert np.isnan(auc([0, 1], [0.2, np.nan]))
    assert np.isnan(auc_interval([0, 0, 1], [0.1, 0.2, 0.3])[1:]).all()
    assert np.isnan(diagnostic_rates([0, 0], [0, 0])["sensitivity"])


def test_scores_must_pair_with_outcomes():
    with pytest.raises(InputError, match="3 outcomes and 2 scores"):
        auc([0, 1, 1], [0.1, 0.2])
