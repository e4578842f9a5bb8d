"""Several rows of one patient, and patients of several hospitals."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from tcm_diag import compare, fit, read_study, select
from tcm_diag.validation.loop import resample
from tcm_diag.validation.splits import inner_folds, k_fold, shuffled_rows

PATIENTS, VISITS = 100, 4


@pytest.fixture(scope="module")
def noise():
    """Simulated visits that resemble each other, with syndromes that have nothing to do with the answers."""
    random = np.random.default_rng(0)
    answers = (random.random((PATIENTS, 30)) < 0.4).repeat(VISITS, axis=0)
    visits = pd.DataFrame((answers ^ (random.random(answers.shape) < 0.05)).astype(int)).add_prefix("x")
    visits[["a", "b"]] = (random.random((PATIENTS, 2)) < 0.4).repeat(VISITS, axis=0).astype(int)
    return visits.assign(id=[f"P{number}" for number in np.arange(PATIENTS).repeat(VISITS)])


def test_knowing_a_patient_again_does_not_beat_shuffled_answers(noise):
    ranking = select(noise, labels="a,b", method="rf,ig", k=10, trees=100, jobs=1).tables["ranking"]
    assert ranking["beats_shuffled"].sum() <= 2


def test_the_odds_ratio_has_a_cluster_robust_interval(noise):
    top = select(noise, labels="a,b", method="ig", k=1, resamples=0).tables["ranking"].iloc[0]
    clusters = {"groups": pd.factorize(noise["id"])[0], "use_correction": False}
    model = sm.Logit(noise["a"], sm.add_constant(noise[top["item"]]))
    reference = model.fit(disp=0, cov_type="cluster", cov_kwds=clusters).conf_int().iloc[1]
    np.testing.assert_allclose([top["low"], top["high"]], np.exp(reference), rtol=1e-6)


def test_the_stack_does_not_trust_a_forest_that_knows_the_patients(noise):
    stack = fit(noise, labels="a,b", model="stack", trees=50, jobs=1).model.predictor.model
    _prevalence, _real, forest, _logistic = stack.blend.coefficients
    assert forest < 0.5


def test_shuffles_move_patients_whole(noise):
    study = read_study(noise[3:], labels="a,b").in_canonical_order()
    order = shuffled_rows(study, 0, 0)
    assert sorted(order) == list(range(len(study)))
    assert len(set(zip(study.ids, study.ids[order], strict=True))) == PATIENTS
    assert (study.ids != study.ids[order]).mean() > 0.9


def test_a_hospital_with_most_rows_is_divided_for_tuning_but_its_patients_are_not(noise):
    hospitals = noise.assign(hospital=np.digitize(np.arange(len(noise)), [360, 380]))
    study = read_study(hospitals, labels="a,b", group="hospital").in_canonical_order()
    splits = k_fold(study, 3, 0)
    for train in resample(lambda train, _: train, study, splits):
        assert train.ids is None
        for split in inner_folds(train, 0):
            assert len(split.test) <= len(train) / 2
            patients = (train.rows - study.rows.min()) // VISITS
            assert not set(patients[split.test]) & set(patients[split.train])
    methods = compare(study, models="prevalence", folds=3).methods
    assert any("Each of the 3 groups" in sentence for sentence in map(str, methods))


def test_a_hospital_shares_a_fold_but_is_no_patient(noise):
    hospitals = noise.assign(hospital=np.digitize(np.arange(len(noise)), [360, 380]))
    study = read_study(hospitals, labels="a,b", group="hospital", by="hospital")
    assert (study.n_patients, len(set(study.groups))) == (PATIENTS, 3)
    assert study.subgroups["hospital"].tolist() == hospitals["hospital"].astype(str).tolist()
    shuffled = read_study(hospitals.sample(frac=1, random_state=0), labels="a,b", group="hospital")
    assert study.in_canonical_order().patients.tolist() == shuffled.in_canonical_order().patients.tolist()
