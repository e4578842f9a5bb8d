"""What only a caller in Python can pass."""

import numpy as np
import pandas as pd
import pytest

from tcm_diag import InputError, compare, evaluate, fit, read_study, select


@pytest.fixture(scope="module")
def patients():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(2, size=(80, 5)), columns=["p", "q", "r", "a", "b"])
    return table.assign(months=random.integers(1, 40, size=80))


@pytest.mark.parametrize(
    ("analysis", "options"),
    [(compare, {"models": "prevalence"}), (evaluate, {"method": "ig", "k": 2}), (select, {"method": "ig"})],
)
def test_a_censored_patient_is_not_counted_as_free_of_the_event(patients, analysis, options):
    result = analysis(patients, outcome="a", time="months", horizon=20, jobs=1, **options)
    known = ((patients["a"] == 1) | (patients["months"] >= 20)).sum()
    assert (result.run["patients"] if analysis is select else result.out_of_fold["truth"].count()) == known


def test_none_is_the_same_as_leaving_an_argument_out(patients):
    assert fit(patients, labels="a,b", outcome=None, trees=5).model.name == "points"
    assert fit(read_study(patients, labels="a,b"), labels=None, trees=5).model.name == "points"


def test_a_misspelt_argument_is_named(patients):
    with pytest.raises(TypeError, match="'fold'"):
        evaluate(read_study(patients, labels="a,b"), fold=3)


def test_a_model_takes_a_row_of_a_frame_and_refuses_an_impossible_array(patients):
    model = fit(patients, labels="a,b", model="mlknn").model
    np.testing.assert_array_equal(model.predict_proba(patients.iloc[3]), model.predict_proba(patients)[[3]])
    with pytest.raises(InputError, match="Column q holds"):
        model.predict_proba(np.array([[0, np.inf, 0, 5]]))
    with pytest.raises(InputError, match="a row a patient"):
        model.predict_proba(np.zeros((0, 4)))
