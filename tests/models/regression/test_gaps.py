"""How fitted models treat missing answers."""

from dataclasses import replace

import numpy as np

from tcm_diag.data.study import Study
from tcm_diag.models.base import EachLabel, filling
from tcm_diag.models.nonlinear.svm import fit_svm
from tcm_diag.models.regression.equation import equation_of
from tcm_diag.models.regression.linear import CoxRisk, Linear
from tcm_diag.models.screened import Screened
from tcm_diag.options import Settings
from tcm_diag.selection.design import Design

NAN = np.nan
X = np.array([[0, 1], [1, 2], [NAN, 3], [1, NAN], [1, 3], [0, 3]])
STUDY = Study.from_arrays(X, [0, 1, 0, 1, 1, 0], nominal=[1])


def _model(kind=Linear):
    design = Design.of(STUDY)
    return kind(design, -1.0, np.array([1.0, 2.0, 3.0]), design.means(STUDY))


def test_a_gap_contributes_the_mean_training_contribution():
    model = _model()
    np.testing.assert_allclose(model.mean_contributions, [3 / 5, (2 + 3 * 3) / 5])
    np.testing.assert_allclose(model.totals(X[2:4]), [-1 + 0.6 + 3, -1 + 1 + 2.2])


def test_a_cox_risk_is_the_usual_equation():
    model = _model(CoxRisk)
    risks = model.predict(X)[:, 0]
    np.testing.assert_allclose(risks, 1 - model.baseline_survival ** np.exp(model.totals(X) + 1))
    np.testing.assert_allclose(model.total_at(risks[:1]), [-1])


def test_the_equation_reads_the_columns_of_the_whole_model():
    whole, wide = EachLabel((Screened(np.array([1, 3]), _model()),)), np.repeat(X, 2, axis=1)
    assert whole.takes_gaps
    assert equation_of(whole).used.tolist() == [1, 3]
    np.testing.assert_array_equal(equation_of(whole).predict(wide), whole.predict(wide))
    assert not replace(_model(), means=None).takes_gaps


def test_other_models_get_the_typical_training_answer():
    fitted, complete = filling(fit_svm)(STUDY, Settings()), STUDY.imputed()
    np.testing.assert_array_equal(fitted.predict(X), fit_svm(complete, Settings()).predict(complete.X))
