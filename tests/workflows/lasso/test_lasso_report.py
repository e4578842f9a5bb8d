"""The lasso's tables and figures, in the commands that show them."""

import numpy as np
import pytest

import tcm_diag
from tcm_diag.data.simulate_outcome import simulate_outcome


@pytest.mark.parametrize("command", [tcm_diag.fit, tcm_diag.crossval])
def test_the_path_passes_through_the_fitted_model(command):
    patients = simulate_outcome(200)
    settings = {"model": "lasso", "horizon": 5, "penalty": "1se", "folds": 2, "jobs": 1}
    result = command(patients, **settings, **({} if command is tcm_diag.fit else {"repeats": 1}))
    (chosen,) = result.lasso_penalty.query("chosen").itertuples()
    there = result.lasso_path[result.lasso_path["penalty"] == chosen.penalty]
    equation = tcm_diag.fit(patients, **settings).equation[1:]
    assert chosen.penalty_rule == "1se" and chosen.terms == len(equation) > 0
    assert there["item"].tolist() == equation["item"].tolist()
    np.testing.assert_allclose(there["coef"], equation["coef"], atol=3e-3)
    assert len(result.plot("lasso").axes) == 2


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_syndrome_that_keeps_no_item_is_drawn_too():
    patients = tcm_diag.simulate(80).assign(rare=[1] + [0] * 79)
    result = tcm_diag.fit(patients, labels="脾胃湿热,rare", model="lasso", folds=2, jobs=1)
    assert result.lasso_penalty.query("label == 'rare'")["terms"].tolist() == [0, 0]
    assert "rare" in result.plot("lasso", lang="en").as_svg()
