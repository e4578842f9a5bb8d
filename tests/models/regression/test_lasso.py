"""The lasso. experiments/lasso_glmnet.py --store wrote the simulated patients and glmnet's figures."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from tcm_diag.data.study import Study
from tcm_diag.models.regression import lasso
from tcm_diag.models.regression.lasso import best_places, fit_lasso, lasso_paths
from tcm_diag.options import Settings
from tcm_diag.validation.splits import Split

STORED = Path(__file__).parents[2] / "stored" / "glmnet"


@pytest.fixture
def stored(monkeypatch):
    patients = pd.read_csv(STORED / "simulated.csv")
    splits = [Split(1, n, np.flatnonzero(patients["fold"] == n), len(patients)) for n in range(1, 6)]
    monkeypatch.setattr(lasso, "inner_folds", lambda *_: splits)
    study = Study.from_arrays(patients.iloc[:, 3:].to_numpy(), patients["y"])
    return replace(study, weights=patients["weight"].to_numpy()), pd.read_csv(STORED / "figures.csv")


def simulated(seed, patients=120, items=12, labels=1):
    random = np.random.default_rng(seed)
    X = random.normal(size=(patients, items)) + random.normal(size=(patients, 1))
    X[:, ::2] = X[:, ::2] > 1
    return Study.from_arrays(X, random.random((patients, labels)) < expit(2 * X[:, :1] - X[:, 1:2]))


def test_the_path_and_its_cross_validation_are_glmnets(stored):
    study, glmnet = stored
    (path,) = lasso_paths(study, Settings())
    np.testing.assert_allclose(path.penalties, glmnet["penalty"], rtol=1e-6)
    np.testing.assert_allclose(path.deviance, glmnet["deviance"], atol=1e-3)
    np.testing.assert_allclose(path.errors, glmnet["se"], atol=1e-3)
    np.testing.assert_allclose(path.coefficients * path.spreads, glmnet.iloc[:, 6:] * path.spreads, atol=3e-3)
    places = {"min": glmnet["min"].argmax(), "1se": glmnet["one_se"].argmax()}
    assert best_places(path.deviance, path.errors) == places


def test_the_model_is_glmnets_at_any_penalty(stored):
    study, glmnet = stored
    places = {"min": glmnet["min"].argmax(), "1se": glmnet["one_se"].argmax()}
    for penalty, place in (places | {glmnet["penalty"][at]: at for at in (0, 3, len(glmnet) - 1)}).items():
        (model,) = fit_lasso(study, Settings(penalty=penalty)).parts
        intercept, *coefficients = glmnet.iloc[place, 5:]
        found = np.bincount(model.design.items, model.coefficients, minlength=9)
        np.testing.assert_allclose([model.intercept, *found], [intercept, *coefficients], atol=1e-5)


@pytest.mark.parametrize(("patients", "items"), [(120, 12), (30, 200), (400, 3)])
@pytest.mark.parametrize("penalty", ["min", 0.002])
def test_the_conditions_of_the_optimum_hold(patients, items, penalty):
    study = simulated(patients, patients, items, labels=2)
    study.X[:, -1] = study.X[:, 0]  # a copied column
    for y, path in zip(study.Y.T, lasso_paths(study, Settings(penalty=penalty, keep="1")), strict=True):
        residuals, spreads = y - path.model.predict(study.X)[:, 0], study.X.std(axis=0)
        slopes = study.X.T @ residuals / patients
        costs = path.penalty * spreads * (np.arange(items) != 1)
        used = path.model.design.items
        assert 1 in used and abs(residuals.mean()) < 1e-6 and not path.model.notes
        assert (abs(slopes) <= costs + 1e-6).all()
        np.testing.assert_allclose(slopes[used], costs[used] * np.sign(path.model.coefficients), atol=1e-6)


def test_a_gap_contributes_its_items_mean():
    study = simulated(1)
    study.X[::7, 1] = np.nan
    model = fit_lasso(study, Settings()).parts[0]
    patients = np.tile(study.X[1], (2, 1))
    patients[:, 1] = np.nan, np.nanmean(study.X[:, 1])
    assert 1 in model.used and model.totals(patients)[0] == pytest.approx(model.totals(patients)[1])


def test_units_and_workers_change_nothing():
    study = simulated(2, labels=10)
    expected = fit_lasso(study, Settings()).predict(study.X)
    scaled = replace(study, X=study.X * np.geomspace(1e-298, 1e298, 12))
    np.testing.assert_allclose(fit_lasso(scaled, Settings(jobs=2)).predict(scaled.X), expected, atol=1e-5)


@pytest.mark.parametrize("cases", [0, 1, 120])
@pytest.mark.parametrize("varies", [True, False])
def test_a_label_or_items_that_teach_nothing(cases, varies):
    study = simulated(3)
    study = replace(study, X=study.X * varies, Y=np.arange(120)[:, None] < cases)
    model = fit_lasso(study, Settings())
    assert not len(model.used)
    np.testing.assert_allclose([model.predict(study.X), model.training_scores], cases / 120, atol=1e-4)
