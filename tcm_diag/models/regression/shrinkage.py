"""A chosen regression as a predictor, with its coefficients shrunk for the choice.

The items that win a search are those whose effects happen to look largest, so unshrunk risks are too extreme
for new patients. The factor is van Houwelingen and le Cessie's (1990), taken from the model of every item.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import log

import numpy as np
from scipy.special import expit

from tcm_diag.arrays import Floats
from tcm_diag.data.study import Study
from tcm_diag.models.regression.linear import CoxRisk, Linear
from tcm_diag.selection.choice import MOST_CANDIDATES, Choice
from tcm_diag.selection.design import Design
from tcm_diag.selection.likelihoods import Cox, Likelihood, Logistic
from tcm_diag.selection.regression import Regression
from tcm_diag.validation.loop import pooled, resample
from tcm_diag.validation.splits import inner_folds

_LEAST_FACTOR = 0.05  # above 0, so that the order of the risks stands
_EVENTS_A_TERM = 1.0  # with fewer, the model of every item cannot be fitted
_LEAST_FOLD_EVENTS = 5


def shrunk(study: Study, found: Choice, choose: Callable[[Study], Choice], seed: int) -> Linear:
    """The chosen model, fit to predict. `choose` repeats the choice on other rows.

    A regression's fitted risks will do to choose a cut-off on, so they are its training scores.
    """
    outcome = _outcome(study, found)
    factor = _factor_from_all_items(study, found, outcome) if len(found.design) else 1.0
    if factor is None:
        factor = _factor_from_folds(study, outcome, choose, seed)
    factor = min(max(factor, _LEAST_FACTOR), 1.0)
    coefficients, means = factor * _slopes(found), found.design.means(study)
    kind = CoxRisk if isinstance(outcome, Cox) else Linear
    model = kind(found.design, 0.0, coefficients, means, factor)
    totals = model.totals(study.X)
    if isinstance(outcome, Cox):
        intercept = outcome.log_baseline_hazard(totals[outcome.rows])
    else:
        intercept = _intercept(totals[outcome.rows], outcome)
    model = replace(model, intercept=intercept)
    return replace(model, training_scores=model.predict(study.X), notes=tuple(found.notes))


def _outcome(study: Study, found: Choice) -> Cox | Logistic:
    """In the study's own rows, which a logistic search may have merged."""
    outcome = found.regression.likelihood
    return outcome if isinstance(outcome, Cox) else Logistic.of(study)


def _slopes(found: Choice) -> Floats:
    return found.regression.coefficients(found.final)[int(found.regression.likelihood.has_intercept) :]


def _factor_from_all_items(study: Study, found: Choice, outcome: Likelihood) -> float | None:
    """(chi-square - df) / chi-square, or None if the model of every item cannot be fitted."""
    design = found.whole
    if len(design) * _EVENTS_A_TERM > outcome.rarer_count or len(design) > 2 * MOST_CANDIDATES:
        return None
    columns = design.matrix(study.X).T.take(outcome.rows, axis=1)
    effects = outcome.effects_alone(columns)  # each adds this much to the chi-square by chance
    if (gaps := np.isnan(columns)).any():
        columns = np.where(gaps, design.means(study)[:, None], columns)
    regression = Regression.of_sets(outcome, design, columns[None]).collapsed()
    every = regression.independent(np.arange(len(regression.owners)))
    null = regression.fit(regression.columns_of([]))
    full = regression.fit(every, null)
    if not full.converged or full.log_likelihood > 0.01 * null.log_likelihood:  # it fits every patient
        return None
    chi_square, first = 2 * (full.log_likelihood - null.log_likelihood), len(null.columns)
    return 1 - effects[every[first:] - first].sum() / max(chi_square, 1e-12)


def _factor_from_folds(
    study: Study, outcome: Likelihood, choose: Callable[[Study], Choice], seed: int
) -> float:
    """The calibration slope of models that were chosen and fitted without the patients whom they score."""
    if outcome.rarer_count < _LEAST_FOLD_EVENTS:
        return _LEAST_FACTOR
    splits = inner_folds(study, seed)
    totals = pooled(splits, resample(partial(_held_out_totals, choose), study, splits, gaps=True))
    line = Design(np.zeros(1, np.int64), np.full(1, np.nan))
    regression = Regression.of_sets(outcome, line, totals[None, None, outcome.rows])
    fit = regression.fit(regression.independent(regression.columns_of([0])))
    return (
        float(regression.coefficients(fit)[-1]) if len(regression.design_of(fit.columns)) else _LEAST_FACTOR
    )


def _held_out_totals(choose: Callable[[Study], Choice], train: Study, test: Floats) -> Floats:
    """Linear predictors, less their training mean."""
    if not train.Y.any():
        return np.zeros(len(test))
    found = choose(train)
    slopes, means = _slopes(found), found.design.means(train)
    return Linear(found.design, -float(slopes @ means), slopes, means).totals(test)


def _intercept(totals: Floats, outcome: Logistic) -> float:
    """The one at which the mean risk is the event rate. With one outcome only, it is Firth's."""
    events, everyone = outcome.weights @ outcome.events, outcome.weights.sum()
    if not outcome.rarer_count:
        events, everyone = events + 0.5, everyone + 1
    rate, shares = events / everyone, outcome.weights / outcome.weights.sum()
    intercept = log(rate / (1 - rate)) - shares @ totals
    for _ in range(100):
        risks = expit(intercept + totals)
        step = (rate - shares @ risks) / max(shares @ (risks * (1 - risks)), 1e-300)
        intercept += min(max(step, -1), 1)
        if abs(step) < 1e-6:
            break
    return float(intercept)
