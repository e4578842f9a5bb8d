"""Lasso logistic regression, with each label's penalty chosen by cross-validation on the training rows."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.special import expit, logit

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.models.base import EachLabel, side_by_side
from tcm_diag.models.regression.lasso_solver import LassoFits
from tcm_diag.models.regression.linear import Linear
from tcm_diag.options import Settings
from tcm_diag.parallel import run_all
from tcm_diag.selection.design import Design
from tcm_diag.selection.univariate import named
from tcm_diag.validation.splits import inner_folds

_SHARES = np.geomspace(1, 1e-4, 67)  # of the penalty that leaves no item; each is 0.87 of the last
_PATIENCE = 8  # penalties past the best one, at which a path ends
_ON_THE_PATH, _AT_THE_END = 1e-7, 1e-14  # tolerances
_SUREST = logit(1 - 1e-5)  # as in glmnet, no held-out patient's risk counts as nearer to 0 or 1
_LABELS_AT_ONCE = 8


@dataclass(frozen=True, eq=False)
class LassoPath:
    """One label's regressions from the largest penalty down, and the one that was chosen."""

    design: Design  # every candidate column
    penalties: Floats
    coefficients: Floats  # (penalties, columns), in the items' own units
    spreads: Floats  # each column's standard deviation
    deviance: Floats  # for each penalty, the mean over held-out patients
    errors: Floats  # its standard error over the folds
    penalty: float
    model: Linear


def fit_lasso(study: Study, settings: Settings) -> EachLabel:
    return side_by_side(study, [path.model for path in lasso_paths(study, settings)])


def lasso_paths(study: Study, settings: Settings) -> list[LassoPath]:
    """Each label's path. The study may have gaps and weights."""
    design = Design.of(study)
    means = design.means(study)
    table = design.filled(study.X, means)
    origins, units = table.min(axis=0), np.ptp(table, axis=0)
    fold = np.zeros(len(study), int)
    for split in inner_folds(study, settings.seed) if len(study) > 1 else ():
        fold[split.test] = split.fold - 1
    weights = np.ones(len(study)) if study.weights is None else study.weights
    free = named(study, settings.keep)[design.items]
    problem = _Problem(design, means, (table - origins) / units, origins, units, free, fold, weights)
    batches = [study.Y.T[at : at + _LABELS_AT_ONCE] for at in range(0, len(study.labels), _LABELS_AT_ONCE)]
    by_batch = run_all(partial(problem.paths, settings.penalty), batches, settings.jobs)
    return [path for paths in by_batch for path in paths]


def best_places(deviance: Floats, errors: Floats) -> dict[str, int]:
    """Where on a path the deviance is least, and the first place within one standard error of that."""
    least = int(deviance.argmin())
    return {"min": least, "1se": int((deviance <= deviance[least] + errors[least]).argmax())}


@dataclass(frozen=True, eq=False)
class _Problem:
    """What all labels share."""

    design: Design
    means: Floats
    table: Floats  # the design's columns on [0, 1], which keeps rare answers sparse
    origins: Floats
    units: Floats
    free: Bools
    fold: Ints
    weights: Floats

    def paths(self, rule: str | float, labels: Bools) -> list[LassoPath]:
        """Each label is fitted without each fold in turn, and last on everyone, all at once."""
        n_fits = self.fold.max() + 2
        included = self.weights * (self.fold != np.arange(n_fits)[:, None])
        targets = labels.repeat(n_fits, axis=0).astype(float)
        fits = LassoFits(self.table, targets, np.tile(included, (len(labels), 1)), self.free)
        numbers = np.arange(len(targets)).reshape(len(labels), n_fits)
        largest = np.maximum(fits.emptying_penalties(_AT_THE_END)[numbers[:, -1]], 1e-12)
        solutions: list[list[Floats]] = [[] for _ in labels]
        scores: list[list[tuple[float, float]]] = [[] for _ in labels]
        going = np.arange(len(labels))
        # Where one fold holds all the cases, no held-out case can speak for an item.
        is_testable = ((included @ labels.T > 0) & (included @ ~labels.T > 0)).all(axis=0)
        for place, share in enumerate(_SHARES):
            chosen = numbers[going].ravel()
            if place > 1:  # a path is nearly straight, so the last step is a good guess at the next
                before, last = (np.vstack([solutions[label][at] for label in going]) for at in (-2, -1))
                fits.move(chosen, np.where((guess := 2 * last - before) * last > 0, guess, 0))
            fits.solve(chosen, (share * largest[going]).repeat(n_fits), _ON_THE_PATH)
            for label in going:
                solutions[label].append(fits.solution[numbers[label]])
                scores[label].append(self._deviance(labels[label], self._held_out(fits, numbers[label])))
            best = np.array([np.argmin([deviance for deviance, _ in scores[label]]) for label in going])
            going = going[(place - best < _PATIENCE) & is_testable[going]]
            if not len(going):
                break
        return [
            self._choose(rule, fits, numbers[at], largest[at], np.array(solutions[at]), np.array(scores[at]))
            for at in range(len(labels))
        ]

    def _held_out(self, fits: LassoFits, numbers: Ints) -> Floats:
        return fits.logits[numbers[self.fold], np.arange(len(self.fold))]

    def _deviance(self, y: Bools, logits: Floats) -> tuple[float, float]:
        """The mean and its standard error over the folds, as cv.glmnet weights them."""
        losses = 2 * np.log1p(np.exp(np.clip(np.where(y, -logits, logits), -_SUREST, _SUREST)))
        sizes = np.bincount(self.fold, self.weights) + 1e-300
        each = np.bincount(self.fold, self.weights * losses) / sizes
        mean = each @ sizes / sizes.sum()
        return mean, np.sqrt((each - mean) ** 2 @ sizes / sizes.sum() / max(len(sizes) - 1, 1))

    def _choose(
        self, rule: str | float, fits: LassoFits, numbers: Ints, largest: float, path: Floats, scores: Floats
    ) -> LassoPath:
        penalties = largest * _SHARES[: len(path)]
        penalty = penalties[best_places(*scores.T)[rule]] if isinstance(rule, str) else rule
        fits.move(numbers, path[abs(penalties - penalty).argmin()])
        # A hair more, so that rounding cannot let in the item that is just about to enter.
        exact = np.full(len(numbers), penalty * (1 + 1e-9))
        fits.solve(numbers[:-1], exact[:-1], _ON_THE_PATH)
        failed = fits.solve(numbers[-1:], exact[-1:], _AT_THE_END)
        solution = fits.solution[numbers[-1]]
        kept = solution[:-1] != 0
        model = Linear(
            self.design.take(kept),
            float(solution[-1] - solution[:-1] @ (self.origins / self.units)),
            (solution[:-1] / self.units)[kept],
            self.means[kept],
            notes=(Message("The penalised logistic model did not converge."),) * len(failed),
        )
        # The folds' models may have items, but their scores say nothing of a model that has none.
        logits = self._held_out(fits, numbers) if kept.any() else fits.logits[numbers[-1]]
        return LassoPath(
            self.design,
            penalties,
            path[:, -1, :-1] / self.units,
            self.table.std(axis=0) * self.units,
            scores[:, 0],
            scores[:, 1],
            float(penalty),
            replace(model, training_scores=expit(logits)[:, None]),
        )
