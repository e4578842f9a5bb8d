import numpy as np
import pandas as pd
import pytest
from scipy.special import logit
from sklearn.utils.estimator_checks import parametrize_with_checks

from tcm_diag import InputError, PointsClassifier

GRADES = ["none", "mild", "bad"]


@parametrize_with_checks([PointsClassifier()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.fixture
def table():
    random = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "cough": random.integers(2, size=600).astype(float),
            "tongue": random.choice(["pale", "purple", "red"], 600),
            "pain": pd.Categorical(random.choice(GRADES, 600), GRADES, True),
        }
    )
    logits = 1.5 * X["cough"] + 2 * (X["tongue"] == "purple") - X["pain"].cat.codes
    return X, logits + random.logistic(size=600) > 0.5


def test_the_table_of_points_adds_up_to_the_probabilities(table):
    X, y = table
    model = PointsClassifier().fit(X, y)
    points = model.points_.set_index(["item", "level"])["points"]
    words = X.assign(cough=X["cough"].map({0: "<1", 1: "≥1"})).astype(str)
    totals = sum(words[item].map(points[item]) for item in words)
    assert np.corrcoef(totals, logit(model.predict_proba(X)[:, 1]))[0, 1] == pytest.approx(1, abs=1e-12)
    assert points["pain"].index.tolist() == GRADES and points["pain"].is_monotonic_decreasing
    assert sorted(model.selected_features_[0]) == [0, 1, 2]


def test_a_gap_is_neither_no_nor_yes_and_row_order_changes_nothing(table):
    X, y = table
    X.loc[::5, "cough"] = np.nan
    model, patient = PointsClassifier().fit(X, y), X.iloc[[0, 0, 0]].assign(cough=[0, np.nan, 1])
    no, gap, yes = logit(model.predict_proba(patient)[:, 1])
    assert (gap - no) / (yes - no) == pytest.approx(X["cough"].mean(), abs=0.005)
    assert (PointsClassifier().fit(X[::-1], y[::-1]).predict_proba(X) == model.predict_proba(X)).all()


def test_a_limit_must_be_a_count(table):
    with pytest.raises(InputError):
        PointsClassifier(n_questions=0).fit(*table)
