"""A chosen regression as a predictor, with its coefficients shrunk for the choice.

The items that win a search are those whose effects happen to look largest, so unshrunk risks are too extreme
for new patients. The factor is (chi-square - df) / chi-square (van Houwelingen and le Cessie 1990), where df
counts the search as well as the terms that it kept.
"""

from dataclasses import replace
from functools import cache
from math import exp, lgamma, log

import numpy as np
from scipy.special import chdtri, expit

from tcm_diag.arrays import Floats
from tcm_diag.data.study import Study
from tcm_diag.models.regression.linear import CoxRisk, Linear
from tcm_diag.selection.choice import Selection
from tcm_diag.selection.fitting.likelihoods import Cox, Logistic
from tcm_diag.selection.univariate import SCREEN_LEVEL

_LEAST_FACTOR = 0.05  # above 0, so that the order of the risks stands
_NEAR_MISS = 0.5  # df for each chosen item: a real effect sits at the threshold more often than noise does


def shrunk(study: Study, found: Selection) -> Linear:
    """The chosen model, fit to predict, with its baseline risk refitted.

    A regression's fitted risks will do to choose a cut-off on, so they are its training scores.
    """
    outcome, factor = found.regression.likelihood, shrinkage_factor(found)
    coefficients = factor * found.regression.coefficients(found.final)[int(outcome.has_intercept) :]
    kind = CoxRisk if isinstance(outcome, Cox) else Linear
    model = kind(found.design, 0.0, coefficients, found.design.means(study), factor)
    totals = model.totals(study.X)
    if isinstance(outcome, Cox):
        intercept = outcome.log_baseline_hazard(totals[outcome.rows])
    else:
        intercept = _intercept(totals, Logistic.of(study))  # the search may have merged equal rows
    scores = model.risk(totals + intercept)[:, None]
    return replace(model, intercept=intercept, training_scores=scores, notes=tuple(found.notes))


def shrinkage_factor(found: Selection) -> float:
    if not len(found.design):
        return 1.0
    regression = found.regression
    chi_square = 2 * (found.fitted.log_likelihood - regression.likelihood.null_log_likelihood())
    if not regression.is_plain:
        chi_square /= regression.spread(found.final).inflations.mean()
    widths = np.bincount(found.whole.items, minlength=len(found.forced))[~found.forced]
    counts = np.bincount(widths).tolist()
    searched = sum(count * _cost_of_a_test(width, found.level) for width, count in enumerate(counts) if width)
    # An item that is too rare to pass the screen, or that there was no room for, could not have been chosen.
    searched *= min(len(found.offered) / (SCREEN_LEVEL * max(len(widths), 1)), 1)
    df = len(found.design) + searched + _NEAR_MISS * np.count_nonzero(~found.forced[found.design.used])
    return float(1 - df / chi_square) if chi_square * (1 - _LEAST_FACTOR) > df else _LEAST_FACTOR


@cache
def _cost_of_a_test(df: int, level: float) -> float:
    """What a noise item that is kept only if significant adds to a chi-square on average, beyond its own df.

    That is twice the critical value times the density there: 0.23 for one df at the 5% level.
    """
    half = chdtri(df, level) / 2
    return 2 * exp(df / 2 * log(half) - half - lgamma(df / 2)) if half > 0 else 0.0


def _intercept(totals: Floats, outcome: Logistic) -> float:
    """The one at which the mean risk is the event rate. With one outcome only, it is Firth's."""
    totals, everyone = totals[outcome.rows], outcome.weights.sum()
    events, shares = outcome.weights @ outcome.events, outcome.weights / everyone
    rate = events / everyone if outcome.rarer_count else (events + 0.5) / (everyone + 1)
    intercept = log(rate / (1 - rate)) - shares @ totals
    for _ in range(100):
        risks = expit(intercept + totals)
        step = (rate - shares @ risks) / max(shares @ (risks * (1 - risks)), 1e-300)
        intercept += min(max(step, -1), 1)
        if abs(step) < 1e-5:
            break
    return float(intercept)
