from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.base import clone
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression

from tcm_diag.calibration import IsotonicCalibrator, PlattCalibrator, PolynomialCalibrator
from tcm_diag.calibration.catalogue import curve_notes

every_calibrator = pytest.mark.parametrize(
    "kind", [PlattCalibrator, IsotonicCalibrator, PolynomialCalibrator]
)


def sample(size=300):
    random = np.random.default_rng(1)
    scores = random.uniform(0.2, 0.8, size).round(2)
    return scores, random.random(size) < scores**2


def test_platt_is_a_logistic_fit_to_softened_targets():
    scores, y = sample()
    targets = np.where(y, (y.sum() + 1) / (y.sum() + 2), 1 / ((~y).sum() + 2))
    peer = LogisticRegression(C=1e12, tol=1e-12, solver="newton-cholesky")
    peer.fit(np.tile(scores, 2)[:, None], np.repeat([1, 0], len(y)), np.append(targets, 1 - targets))
    expected = peer.predict_proba(scores[:, None])[:, 1]
    assert PlattCalibrator().fit(scores, y).predict(scores) == pytest.approx(expected, abs=1e-7)
    for moved in (scores * 1e200, 1e6 + scores):
        assert PlattCalibrator().fit(moved, y).predict(moved) == pytest.approx(expected, abs=1e-6)


def test_platt_on_log_odds_leaves_true_probabilities_alone():
    random = np.random.default_rng(0)
    risks = expit(random.normal(-1, 2.5, 20_000))
    fitted = PlattCalibrator(on_log_odds=True).fit(risks, random.random(len(risks)) < risks)
    assert np.abs(fitted.predict(risks) - risks).max() < 0.015


def test_isotonic_has_scikit_learns_values_and_steps_between_them():
    scores, y = sample()
    fitted, expected = (
        IsotonicCalibrator().fit(scores, y),
        IsotonicRegression().fit_transform(scores, y * 1.0),
    )
    assert fitted.predict(scores) == pytest.approx(expected)
    assert set(fitted.predict(np.linspace(0, 1, 5000))) == set(fitted.predict(scores))


@every_calibrator
def test_scores_beyond_the_training_range_get_probabilities(kind):
    risks = kind().fit(*sample()).predict([-1e308, 0.1, 0.9, 1e308])
    assert 0 <= risks[0] <= risks[1] < risks[2] <= risks[3] <= 1


@every_calibrator
def test_row_order_containers_and_codings_do_not_matter(kind):
    scores, y = sample()
    order = np.random.default_rng(0).permutation(len(y))
    other = clone(kind()).fit(pd.DataFrame({"score": scores[order]}), pd.Series(2 * y[order] - 1))
    assert other.predict(list(scores)) == pytest.approx(kind().fit(scores, y).predict(scores), abs=1e-12)


@every_calibrator
def test_constant_scores_warn_and_give_the_event_rate(kind):
    with pytest.warns(UserWarning, match="All scores were equal"):
        fitted = kind().fit(np.full(200, 0.7), np.arange(200) < 50)
    assert fitted.predict([0, 0.7, 1]) == pytest.approx([0.25] * 3, abs=0.005)


@every_calibrator
def test_missing_scores_and_other_outcomes_are_refused(kind):
    with pytest.raises(ValueError, match="NaN"):
        kind().fit([0.1, np.nan], [0, 1])
    with pytest.raises(ValueError, match="coded"):
        kind().fit([0.1, 0.2], [1, 2])


def test_a_curve_that_did_not_converge_says_so():
    scores, y = sample()
    curve = PlattCalibrator().fit(scores, y).curve_
    assert curve_notes("platt", curve, scores) == []
    assert "did not converge" in curve_notes("platt", replace(curve, converged=False), scores)[0]


@pytest.mark.parametrize("calibrator", [PlattCalibrator(), IsotonicCalibrator(), PolynomialCalibrator(6, 64)])
def test_a_weight_counts_as_that_many_patients(calibrator):
    scores, y = sample()
    counts = np.where(y, np.arange(len(y)) % 2, 2)
    weighted = clone(calibrator).fit(scores, y, sample_weight=counts).predict(scores)
    # Platt softens the outcomes by the number of patients, which repeating them raises.
    repeated = clone(calibrator).fit(scores.repeat(counts), y.repeat(counts)).predict(scores)
    assert weighted == pytest.approx(repeated, abs=0.02 if isinstance(calibrator, PlattCalibrator) else 1e-6)
    assert weighted.mean() < y.mean() / 2
    with pytest.raises(ValueError, match="negative"):
        clone(calibrator).fit(scores, y, sample_weight=-counts)
