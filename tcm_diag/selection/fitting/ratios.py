"""Odds and hazard ratios, with their 95% intervals and tests."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from tcm_diag.arrays import Array, Bools, Floats
from tcm_diag.data.study import Study
from tcm_diag.selection.design import Design
from tcm_diag.selection.fitting.firth import profile
from tcm_diag.selection.fitting.likelihoods import Likelihood
from tcm_diag.selection.fitting.regression import Fits, Regression


class Ratios(NamedTuple):
    """One entry a column, in the items' own units."""

    coef: Floats
    se: Floats
    ratio: Floats
    low: Floats
    high: Floats
    wald: Floats  # chi-square
    p: Floats
    separated: Bools


def ratios(regression: Regression, model: Fits, first: int = 0) -> Ratios:
    """Wald's intervals and tests; under separation, those of the profile of Firth's penalised likelihood.

    The model's estimates are finite. Its columns before the `first` are left out.
    """
    coef, (se, df, effects, _) = model.coefficients.mean(axis=0), regression.spread(model)
    with np.errstate(divide="ignore", invalid="ignore"):
        deviates = coef / se
    wald, reach = deviates**2, stdtrit(df, 0.975)
    low, high = coef - reach * se, coef + reach * se
    if model.infinite.any():
        penalised = regression.likelihood.penalised
        objectives = [partial(penalised, table[model.columns]) for table in regression.sets]
        df = np.full(len(coef), regression.residual_df(len(coef)))
        deviate = stdtrit(df[0], 0.975)
        for column in range(first, len(coef)):
            low[column], high[column], deviates[column] = (
                profile(objectives, model.coefficients, column, se[column], effects[column], deviate)
                if model.converged and se[column] > 0
                else (np.nan,) * 3
            )
    scales = regression.scales[model.columns]
    with np.errstate(over="ignore"):  # an item in tiny units
        ratio, low, high = np.exp(np.array([coef, low, high]) / scales)
    p = 2 * stdtr(df, -np.abs(deviates))
    figures: tuple[Array, ...] = coef / scales, se / scales, ratio, low, high, wald, p, model.infinite
    return Ratios(*(figure[first:] for figure in figures))


def each_alone(study: Study, likelihood: Likelihood, design: Design) -> Iterator[Regression]:
    """For each item of the design, the regression on it alone, among the patients who answered it."""
    columns = design.matrix(study.X).T.take(likelihood.rows, axis=1)
    for own in design.spans():
        table, own_likelihood = columns[own], likelihood
        if not (answered := ~np.isnan(table[0])).all():
            table, own_likelihood = table[:, answered], likelihood.among(answered)
        if own_likelihood.events.any() and not (likelihood.has_intercept and own_likelihood.events.all()):
            yield Regression.of_sets(own_likelihood, design.take(own), table[None])
