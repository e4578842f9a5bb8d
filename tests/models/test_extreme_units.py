"""A measurement's unit changes no model, however near it brings the numbers to a float's limits."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from tcm_diag import InputError
from tcm_diag.data.study import Study
from tcm_diag.models.catalogue import MODELS, learner
from tcm_diag.options import Settings

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def simulated(model):
    random = np.random.default_rng(0)
    X = np.column_stack([random.integers(0, 2, 80), 5 + random.normal(size=80), random.normal(size=80)])
    study = Study.from_arrays(X, random.random(80) < expit(2 * X[:, 1] - 10))
    if model == "cox":
        study = replace(study, time=np.where(study.Y[:, 0], random.random(80), 1), horizon=1)
    return study.in_canonical_order()


def fitted(model, study, unit):
    return learner(model)(replace(study, X=study.X * [1, unit, 1]), Settings(trees=5, k=3))


@pytest.mark.parametrize("model", MODELS)
def test_the_unit_changes_nothing(model):
    study = simulated(model)
    expected = fitted(model, study, 1).predict(study.X)
    for unit in (1e-298, 1e298):
        found = fitted(model, study, unit).predict(study.X * [1, unit, 1])
        np.testing.assert_allclose(found, expected, atol=1e-6)


@pytest.mark.parametrize("model", MODELS)
def test_a_patient_far_beyond_such_training_answers_gets_a_score(model):
    study = simulated(model)
    scores = fitted(model, study, 1e-298).predict(np.array([[0, 1, 0], [1, -1e15, 0]]))
    assert ((scores >= 0) & (scores <= 1)).all()


def test_answers_too_small_for_any_coefficient_are_refused():
    study = simulated("svm")
    with pytest.raises(InputError, match="too small"):
        replace(study, X=study.X * [1, 1e-310, 1]).in_canonical_order()
