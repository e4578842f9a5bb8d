"""Weights that let the patients of known outcome stand for those whose follow-up ended before the horizon."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from tcm_diag.arrays import Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.metrics.survival import reverse_kaplan_meier
from tcm_diag.selection.design import Design
from tcm_diag.selection.fitting.likelihoods import Cox
from tcm_diag.selection.fitting.regression import Regression

_LEVEL = 0.01  # for all items together
_CENSORED_AN_ITEM = 10
_MOST_INFLATION = 20  # over Kaplan-Meier's weight: a model can put the chance of staying at nearly 0


class Censoring(NamedTuple):
    weights: Floats  # 0 for the censored; their mean over all rows is 1
    items: Ints  # those that predict censoring, on which it was modelled


def with_censoring_weights(study: Study) -> Study:
    """The study with weights learned from its own rows, or with none if nobody is censored."""
    if study.time is None:
        return study
    return replace(study, weights=model_censoring(study).weights if study.censored.any() else None)


def weighted(study: Study) -> Study:
    """The study with the weights that it has, or with its own if it needs some."""
    return with_censoring_weights(study) if study.weights is None else study


def known_outcomes(study: Study) -> Study:
    """The rows whose outcome is known, with their weights scaled to a mean of 1."""
    if not study.censored.any():
        return study
    known = weighted(study).take(~study.censored)
    assert known.weights is not None
    return replace(known, weights=known.weights * len(known) / (known.weights.sum() or 1))


def unweighted_sample(study: Study) -> tuple[Study, Ints]:
    """The rows of known outcome for a method that takes no weights, and where each stands in the study.

    An item that predicts censoring would seem to bear on their outcome. If there is one, each row is repeated
    about as often as its weight, and its copies count as one patient's visits.
    """
    rows = np.flatnonzero(~study.censored)
    if len(rows) == len(study):
        return study, rows
    weights, items = model_censoring(study)
    study = replace(study, weights=None)
    if len(items):
        copies = np.diff(np.rint(weights[rows].cumsum()), prepend=0).astype(np.int64)
        patients = np.arange(len(study)) if study.patients is None else study.patients
        study, rows = replace(study, patients=patients, groups=study.units), rows.repeat(copies.clip(1))
    return study.take(rows), rows


def model_censoring(study: Study) -> Censoring:
    """Each row's inverse chance of staying under observation until its outcome was known.

    The chance is Kaplan-Meier's or, where some items predict censoring, that of a Cox model on those items.
    """
    assert study.time is not None
    known = ~study.censored
    weights = known / reverse_kaplan_meier(study.time, known).before(study.time)
    # Censoring as the event, at times that put it after the events that it ties with.
    order = 2.0 * np.unique(study.time, return_inverse=True)[1] + ~known
    leaving = replace(study.imputed(), Y=~known[:, None], time=order, horizon=None, weights=None)
    if len(items := _predictors(leaving)):
        hazards = _cumulative_hazards(replace(leaving.with_items(items), patients=None))
        weights = np.minimum(np.exp(np.minimum(hazards, 50)), _MOST_INFLATION * weights)
    return Censoring(weights * len(study) / (weights.sum() or 1), items)


def _predictors(leaving: Study) -> Ints:
    """The items with a column whose score test passes Bonferroni's level: the strongest, if too many do."""
    assert leaving.time is not None
    design, left = Design.of(leaving), leaving.Y[:, 0]
    if left.sum() < _CENSORED_AN_ITEM or not len(design):
        return np.arange(0)
    latest_first = np.argsort(-leaving.time, kind="stable")
    columns = design.matrix(leaving.X[latest_first])
    columns = (columns - columns.mean(axis=0)) / np.ptp(columns, axis=0)
    at_risk = (-leaving.time[latest_first]).searchsorted(-leaving.time[left], "right")
    means, squares = (part.cumsum(axis=0)[at_risk - 1] / at_risk[:, None] for part in (columns, columns**2))
    score = columns[left[latest_first]].sum(axis=0) - means.sum(axis=0)
    visits = 1 if leaving.patients is None else len(leaving) / len(np.unique(leaving.patients))
    statistics = score**2 / np.maximum(visits * (squares - means**2).sum(axis=0), 1e-12)
    strongest = np.argsort(-statistics, kind="stable")
    passed = design.items[strongest][chdtrc(1, statistics[strongest]) < _LEVEL / len(design)]
    return np.sort(list(dict.fromkeys(passed))[: left.sum() // _CENSORED_AN_ITEM]).astype(np.int64)


def _cumulative_hazards(leaving: Study) -> Floats:
    """Each row's hazard of leaving, summed up to its own time by Breslow's estimate."""
    assert leaving.time is not None
    data = Regression.of(leaving, Cox.of(leaving, "breslow"), Design.of(leaving))
    fit = data.fit(data.independent(np.arange(len(data.design))))
    columns = data.design.take(fit.columns).matrix(leaving.X)
    logs = (columns * data.coefficients(fit)).sum(axis=1)
    relative = np.exp(np.maximum(logs - logs.max(), -500))
    place = np.unique(leaving.time, return_inverse=True)[1]
    jumps = np.bincount(place, leaving.Y[:, 0]) / np.bincount(place, relative)[::-1].cumsum()[::-1]
    return relative * np.append(0, jumps.cumsum())[place]
