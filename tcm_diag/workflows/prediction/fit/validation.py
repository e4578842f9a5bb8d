"""Cross-validation of the model that `fit` saves, and of shorter forms of a points scale."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from tcm_diag.arrays import Floats
from tcm_diag.data.study import Study
from tcm_diag.metrics.multilabel import average_precision
from tcm_diag.metrics.paired import paired_difference
from tcm_diag.metrics.roc import auc
from tcm_diag.models.model import Model
from tcm_diag.models.points.fit import ScaleMaker
from tcm_diag.models.points.scale import scales_of
from tcm_diag.parallel import Progress
from tcm_diag.validation.loop import resample
from tcm_diag.validation.splits import Split, k_fold
from tcm_diag.workflows.performance.predictions import Predictions
from tcm_diag.workflows.performance.refitting import fitting_variance, in_training
from tcm_diag.workflows.performance.tables import performance_tables
from tcm_diag.workflows.prediction.fit.recipe import Recipe

_LENGTHS = (1, 2, 3, 5, 8, 10, 15, 20, 30, 50, 80, 120)
_MOST_LENGTHS = 7


class _Fold(NamedTuple):
    scores: Floats
    cutoffs: Floats
    in_training: dict[str, Floats]
    shorter: list[tuple[int, Floats]]  # for each limit on the questions: those asked, and the scores


def cross_validate(
    recipe: Recipe, model: Model, study: Study, folds: int, jobs: int | None, progress: Progress | None
) -> dict[str, pd.DataFrame]:
    """The tables of any validation, and for a points scale `questions`."""
    splits, limits = k_fold(study, folds, recipe.settings.seed), _limits(recipe, model)
    done = resample(partial(_one_fold, recipe, limits), study, splits, jobs, progress, gaps=True)
    tested = Predictions.of_splits(
        study, splits, [fold.scores for fold in done], [fold.cutoffs for fold in done]
    )
    whole = in_training(model.predictor, model.cutoffs, study)
    variance = fitting_variance([fold.in_training for fold in done], whole)
    tables = performance_tables([replace(tested, fitting_variance=variance)])
    if limits:
        by_limit = zip(limits, zip(*(fold.shorter for fold in done), strict=True), strict=True)
        rows = [
            {"questions": limit} | _accuracy(study, splits, *zip(*own, strict=True))
            for limit, own in by_limit
        ]
        tables["questions"] = pd.DataFrame(rows).astype({"questions": "Int64"})
    return tables


def _limits(recipe: Recipe, model: Model) -> list[int | None]:
    """Round limits on the whole form, the one that was given, and none."""
    if not scales_of(model.predictor) or not model.items:
        return []
    given, labels = recipe.settings.questions, len(model.labels)
    most = len(model.items) if given is None else min(model.width, recipe.settings.k * labels // 2 + 1)
    lengths = [length for length in _LENGTHS if length < most][-_MOST_LENGTHS:]
    return [*sorted({*lengths, *filter(None, [given])}), None]


def _one_fold(recipe: Recipe, limits: list[int | None], train: Study, test: Floats) -> _Fold:
    predictor, cutoffs = recipe.fit(train)
    shorter = []
    if limits:
        maker = ScaleMaker(train, recipe.settings.keep)
        for limit in limits:
            scales = (
                predictor if limit == recipe.settings.questions else maker.scales(recipe.settings.k, limit)
            )
            shorter.append((len(scales.used), scales.predict(test)))
    return _Fold(predictor.predict(test), cutoffs, in_training(predictor, cutoffs, train), shorter)


def _accuracy(
    study: Study, splits: list[Split], asked: tuple[int, ...], scores: tuple[Floats, ...]
) -> dict[str, float]:
    tests = [study.take(split.test) for split in splits]
    areas = [
        [auc(y, p, test.weights) for y, p in zip(test.Y.T, own.T, strict=True)]
        for test, own in zip(tests, scores, strict=True)
    ]
    figures = {"asked": float(np.mean(asked))} | _over_folds("auc", np.array(areas))
    if len(study.labels) > 1:
        precisions = [[average_precision(test.Y, own)] for test, own in zip(tests, scores, strict=True)]
        figures |= _over_folds("average_precision", np.array(precisions))
    return figures


def _over_folds(name: str, figures: Floats) -> dict[str, float]:
    """The mean of (folds, labels) figures and its interval. A label counts once, in however few folds."""
    given = np.ma.masked_invalid(figures)
    means = given.mean(axis=0)
    by_fold = ((given - means).mean(axis=1) + means.mean()).filled(np.nan)
    found, mean = (
        paired_difference(by_fold, np.zeros(len(by_fold)), len(by_fold)),
        np.ma.filled(means.mean(), np.nan),
    )
    low, high = np.clip(mean + np.array([found.low, found.high]) - found.difference, 0, 1)
    return {name: float(mean), f"{name}_low": low, f"{name}_high": high}
