from dataclasses import replace

import numpy as np
import pytest

from tcm_diag.data.study import Study
from tcm_diag.metrics.survival import kaplan_meier
from tcm_diag.selection.censoring import known_outcomes, model_censoring, with_censoring_weights
from tcm_diag.validation.loop import resample
from tcm_diag.validation.splits import k_fold


def followed(patients, seed=0, dependence=0.0, decimals=6):
    """Item 0 raises the hazard of the event and, by `dependence`, of leaving. Also each true outcome."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(patients, 5))
    event = random.exponential(6 / np.exp(X[:, 0])).round(decimals)
    leaving = random.exponential(3 / np.exp(dependence * X[:, 0])).round(decimals)
    study = Study.from_arrays(X, event <= np.minimum(leaving, 2))
    return replace(study, time=np.minimum(np.minimum(event, leaving), 2), horizon=2.0), event <= 2


@pytest.mark.parametrize("decimals", [0, 1, 6])
def test_the_weighted_event_rate_is_kaplan_meiers_however_times_tie(decimals):
    study, _ = followed(300, decimals=decimals)
    weights, items = model_censoring(study)
    assert not len(items)
    assert ((weights == 0) == study.censored).all()
    assert (weights * study.Y[:, 0]).mean() == pytest.approx(
        1 - kaplan_meier(study.time, study.Y[:, 0]).at(2)
    )


def test_censoring_is_modelled_on_the_items_that_predict_it():
    study, truth = followed(20_000, dependence=0.6)
    weights, items = model_censoring(study)
    assert items.tolist() == [0]
    assert np.average(study.Y[:, 0], weights=weights) == pytest.approx(truth.mean(), abs=0.012)
    assert 1 - kaplan_meier(study.time, study.Y[:, 0]).at(2) < truth.mean() - 0.025


def test_weights_stay_finite_where_one_answer_means_leaving_early():
    study, _ = followed(400)
    study.X[:, 1] = study.censored & (study.time < 0.5)
    weights, items = model_censoring(study)
    assert 1 in items
    assert weights.max() < 5


def test_a_study_with_no_censored_patient_has_no_weights():
    study, _ = followed(100)
    assert with_censoring_weights(study.take(~study.censored)).weights is None
    known = known_outcomes(study)
    assert len(known) == (~study.censored).sum()
    assert known.weights.mean() == pytest.approx(1)


def test_a_training_part_learns_its_weights_from_its_own_rows():
    study = with_censoring_weights(followed(120)[0])
    splits = k_fold(study, 3, seed=0)
    for split, weights in zip(splits, resample(lambda train, _: train.weights, study, splits), strict=True):
        assert weights == pytest.approx(model_censoring(study.take(split.train)).weights)
        assert weights != pytest.approx(study.weights[split.train])
