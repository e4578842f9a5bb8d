from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import approx_fprime
from scipy.special import expit
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from tcm_diag import CalibratedClassifier, MLkNN, Study
from tcm_diag.kernels.regression.network import loss_and_gradient
from tcm_diag.metrics import auc, ece
from tcm_diag.models.calibrated import fit_calibrated
from tcm_diag.models.catalogue import CLASSIFIERS
from tcm_diag.models.nonlinear.mlp import fit_mlp
from tcm_diag.models.nonlinear.svm import fit_svm
from tcm_diag.models.regression.plain_logistic import fit_plain_logistic
from tcm_diag.options import Settings


def patients(size=300, seed=0):
    """Items in very different units, and two labels, of which the second is not linear in them."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(size, 4))
    risks = expit(np.column_stack([1.5 * X[:, 0] - X[:, 1] - 1, 2 * X[:, 2] ** 2 - 2]))
    return X * [1, 100, 0.01, 1] + [0, 500, 0, 0], random.random(risks.shape) < risks


def study_of(X, Y):
    return Study.from_arrays(X, Y).in_canonical_order()


def test_svm_is_the_sigmoid_of_scikit_learns_margin():
    study, (new, _) = study_of(*patients()), patients(50, seed=1)
    scaler = StandardScaler().fit(study.X)
    peer = SVC(C=2, gamma="auto").fit(scaler.transform(study.X), study.Y[:, 1])
    scores = fit_svm(study, Settings(svm_c=2)).predict(new)
    assert scores[:, 1] == pytest.approx(expit(peer.decision_function(scaler.transform(new))), abs=1e-3)


def test_network_finds_scikit_learns_minimum():
    X, Y = patients()
    standard = StandardScaler().fit_transform(X)
    peer = MLPClassifier(5, "logistic", solver="lbfgs", alpha=1, max_iter=2000, tol=1e-7, random_state=0)
    expected = peer.fit(standard, Y[:, 0]).predict_proba(standard)[:, 1]
    fitted = fit_mlp(study_of(X, Y), Settings())
    assert fitted.predict(X)[:, 0] == pytest.approx(expected, abs=0.02)  # the minimum is a flat valley
    weights, columns = (
        np.append(fitted.parts[0].hidden, fitted.parts[0].output),
        np.vstack([np.ones(300), standard.T]),
    )
    assert loss_and_gradient(columns, Y[:, 0] * 1.0, np.ones(300), 1.0, weights)[0] / 300 == pytest.approx(
        peer.loss_, rel=1e-3
    )
    assert auc(Y[:, 1], fitted.predict(X)[:, 1]) > 0.8
    assert fitted.notes == ()


def test_network_gradient():
    random = np.random.default_rng(0)
    columns, targets = (
        np.vstack([np.ones(30), random.normal(size=(3, 30))]),
        random.integers(2, size=30) * 1.0,
    )
    weights, counts = random.normal(size=2 * 4 + 3), random.random(30)
    numerical = approx_fprime(weights, lambda at: loss_and_gradient(columns, targets, counts, 0.7, at)[0])
    assert loss_and_gradient(columns, targets, counts, 0.7, weights)[1] == pytest.approx(numerical, abs=1e-5)


def test_plain_logistic_has_no_penalty_and_skips_a_copied_item():
    X, Y = patients()
    expected = sm.Logit(Y[:, 0], sm.add_constant(X)).fit(disp=False).predict()
    X = np.column_stack([X, X[:, 0]])
    assert fit_plain_logistic(study_of(X, Y), Settings()).predict(X)[:, 0] == pytest.approx(expected)


def test_plain_logistic_stays_finite_under_separation():
    X = np.array([[0.0], [0], [0], [0], [1], [1]])
    fitted = fit_plain_logistic(study_of(X, [0, 0, 1, 1, 1, 1]), Settings())
    assert fitted.predict(X)[-1, 0] == pytest.approx(2.5 / 3, abs=1e-4)
    assert fitted.notes[0].startswith("Separation in 0:") and "Firth" in fitted.notes[0]


@pytest.mark.parametrize("learner", [fit_svm, fit_mlp, fit_plain_logistic])
def test_constant_labels_unused_items_and_equal_answers(learner):
    X, Y = patients()
    X[:, 3] = 7
    fitted = learner(study_of(X, np.column_stack([Y[:, 0], np.zeros(300), np.ones(300)])), Settings())
    scores = fitted.predict(np.tile([*X[0, :3], np.nan], (37, 1)))
    assert fitted.used.tolist() == [0, 1, 2]
    assert (scores == [scores[0, 0], 0, 1]).all()


@pytest.mark.parametrize("calibrator", ["platt", "isotonic", "rpr"])
def test_calibration_mends_the_svm_on_new_patients(calibrator):
    study, (X, Y) = study_of(*patients(800)), patients(5000, seed=1)
    raw, mended = (
        fit_calibrated("svm", name, study, Settings(), screen=False) for name in ("none", calibrator)
    )
    for label in range(2):
        assert ece(Y[:, label], mended.predict(X)[:, label]) < 0.7 * ece(
            Y[:, label], raw.predict(X)[:, label]
        )


def test_the_screen_cannot_flatter_the_scores_that_curves_learn_from():
    random = np.random.default_rng(0)
    study = study_of(random.integers(2, size=(200, 100)), random.integers(2, size=(200, 4)))
    fitted = fit_calibrated("logistic", "none", study, Settings())
    assert auc(study.Y, fitted.predict(study.X)).mean() > 0.65
    assert auc(study.Y, fitted.training_scores).mean() < 0.57


@pytest.mark.parametrize("model", [*CLASSIFIERS, "real"])
def test_censored_patients_get_a_training_score_too(model):
    X, Y = patients()
    time = np.where(Y[:, 0] | (np.arange(300) % 5 == 0), np.random.default_rng(0).uniform(0, 2, 300), 2)
    study = replace(Study.from_arrays(X, Y[:, 0]), time=time, horizon=2.0).in_canonical_order()
    fitted = fit_calibrated(model, "rpr", study, Settings(trees=30, k=2))
    assert auc(study.Y[:, 0], fitted.training_scores[:, 0], ~study.censored) > 0.7
    assert fitted.used.tolist() == [0, 1]


def test_each_label_reports_its_own_items():
    X, Y = patients()
    fitted = fit_calibrated("svm", "platt", study_of(X, np.column_stack([Y[:, 0], X[:, 3] > 0])), Settings())
    assert [fitted.used_for(label).tolist() for label in range(2)] == [[0, 1], [3]]


def test_a_screen_that_keeps_nothing_gives_the_event_rate():
    X = np.tile([[0.0], [1.0]], (40, 1))
    fitted = fit_calibrated("svm", "rpr", study_of(X, np.arange(80) < 20), Settings())
    assert fitted.predict(X) == pytest.approx(0.25)
    assert any("No item passed" in note for note in fitted.notes)


def test_the_estimator_wraps_another_without_fitting_it():
    X, Y = patients()
    inner = MLkNN()
    fitted = CalibratedClassifier(inner, "platt").fit(X, Y)
    assert not hasattr(inner, "predictor_")
    raw = inner.fit(X, Y).predict_proba(X)
    expected = np.column_stack([curve.risk(own) for curve, own in zip(fitted.curves_, raw.T, strict=True)])
    assert fitted.predict_proba(X) == pytest.approx(expected)
    assert fitted.predict_proba(X) != pytest.approx(raw)


@parametrize_with_checks([CalibratedClassifier("mlp", "platt")])
def test_scikit_learns_checks(estimator, check):
    check(estimator)
