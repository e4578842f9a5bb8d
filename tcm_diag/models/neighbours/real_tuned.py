"""REAL that settles its own subset size, neighbours, item weights and smoothing for each syndrome.

Votes are taken at several sizes and numbers of neighbours, with equal and with score-weighted items. A ridge
logistic model, fitted to votes for held-out patients, says how much each counts. Picking a single winner
instead mostly picks noise at a few hundred patients.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.special import expit, logit

from tcm_diag.arrays import Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.models.base import EachLabel, Predictor, side_by_side
from tcm_diag.models.ensembles.blend import Blend, fit_blend
from tcm_diag.models.neighbours.votes import Patterns, require_neighbours
from tcm_diag.options import Settings
from tcm_diag.selection.ranking import Ranking, ranking_of
from tcm_diag.validation.loop import pooled, resample
from tcm_diag.validation.splits import inner_folds

_SIZE_SHARES = np.array([1 / 8, 1 / 4, 1 / 2, 1])  # of the cap on items
_NEIGHBOUR_MULTIPLES = np.array([1, 3, 9])
_SMOOTHING_MULTIPLES = (1, 4)
_PENALTY = 15.0
_LEAST_WEIGHT = 1e-3


@dataclass(frozen=True, eq=False)
class TunedNeighbours(Predictor):
    patterns: Patterns
    weights: Floats  # (weighting, item)
    sizes: Ints
    neighbors: Ints
    smoothing: float
    blend: Blend  # of the votes, in the order weighting, size, neighbours

    @property
    def used(self) -> Ints:
        return np.sort(self.patterns.columns)

    def predict(self, X: Floats) -> Floats:
        return self.risk(self.logits_by_size(X))

    def risk(self, logits_by_size: Floats) -> Floats:
        return expit(self.blend.intercept + logits_by_size.sum(axis=1))[:, None]

    def logits_by_size(self, X: Floats, smallest: int = 0) -> Floats:
        """(patient, size): what each size's votes add to the log odds, from the `smallest` size on.

        Most votes have no weight in the blend, and are not taken.
        """
        coefficients = self.blend.coefficients.reshape(len(self.weights), len(self.sizes), -1)
        logits, cases = np.zeros((len(X), len(self.sizes))), self.patterns.counts.sum(axis=1)
        for place in range(smallest, len(self.sizes)):
            weightings, ks = coefficients[:, place].any(axis=1), coefficients[:, place].any(axis=0)
            if weightings.any():
                votes = _votes(
                    self.patterns, X, self.weights[weightings], self.sizes[[place]], self.neighbors[ks]
                )
                evidence = _evidence(votes, self.neighbors[ks], self.smoothing, *cases)
                logits[:, place] = (evidence * coefficients[weightings, place][:, ks].ravel()).sum(axis=1)
        return logits[:, smallest:]


def fit_real_tuned(study: Study, settings: Settings, ranking: Ranking | None = None) -> EachLabel:
    require_neighbours(settings.neighbors, len(study))
    splits = inner_folds(study, settings.seed)
    sizes = np.unique(np.ceil(min(settings.k, len(study.items)) * _SIZE_SHARES).astype(np.int64))
    fewest = len(study) - max(len(split.test) for split in splits)
    neighbors = np.unique(np.minimum(settings.neighbors * _NEIGHBOUR_MULTIPLES, fewest))
    # Items are ranked afresh in each inner fold, or the votes would flatter them. The folds share the trees.
    inner = replace(settings, trees=-(-settings.trees // len(splits)), jobs=1)
    votes = pooled(
        splits, resample(partial(_held_out_votes, inner, sizes, neighbors), study, splits, settings.jobs)
    )
    ranking = ranking or ranking_of(study, settings)
    parts: list[Predictor] = []
    for label, y in enumerate(study.Y.T):
        trials = []
        for smoothing in np.multiply(settings.smoothing, _SMOOTHING_MULTIPLES).tolist():
            evidence = _evidence(votes[:, label], neighbors, smoothing, len(y), y.sum())
            trials.append((*fit_blend(evidence, y, _PENALTY), smoothing, evidence))
        blend, _, smoothing, evidence = max(trials, key=lambda trial: trial[1])
        # Sizes past the largest that counts are dropped, which shortens the questionnaire.
        coefficients = blend.coefficients.reshape(-1, len(sizes), len(neighbors))
        n_sizes = 1 + np.flatnonzero(coefficients.any(axis=(0, 2))).max(initial=0)
        items = ranking.order[label, : sizes[n_sizes - 1]]
        parts.append(
            TunedNeighbours(
                Patterns.of(study.with_label(label), items),
                _weightings(ranking.scores[label, items]),
                sizes[:n_sizes],
                neighbors,
                smoothing,
                Blend(blend.intercept, coefficients[:, :n_sizes].ravel()),
                training_scores=expit(blend.logits(evidence))[:, None],
            )
        )
    return side_by_side(study, parts)


def _held_out_votes(settings: Settings, sizes: Ints, neighbors: Ints, train: Study, test: Floats) -> Floats:
    """(patient, label, vote, neighbours)."""
    ranking, by_label = ranking_of(train, settings), []
    for label, items in enumerate(ranking.order[:, : sizes[-1]]):
        patterns = Patterns.of(train.with_label(label), items)
        by_label.append(_votes(patterns, test, _weightings(ranking.scores[label, items]), sizes, neighbors))
    return np.stack(by_label, axis=1)


def _weightings(scores: Floats) -> Floats:
    """Equal weights, and weights in proportion to the falling scores."""
    shares = np.maximum(scores / scores[0], _LEAST_WEIGHT) if scores[0] > 0 else np.ones(len(scores))
    return np.array([np.ones(len(scores)), shares])


def _votes(patterns: Patterns, X: Floats, weightings: Floats, sizes: Ints, neighbors: Ints) -> Floats:
    """(patient, weighting and size, neighbours)."""
    # Few items make few distinct patterns, so it pays to take the sizes one by one.
    votes = [patterns.shortened(size).votes(X, neighbors, weightings[:, :size]) for size in sizes]
    return np.stack(votes, axis=1).reshape(-1, len(neighbors), len(X)).transpose(2, 0, 1)


def _evidence(votes: Floats, neighbors: Ints, smoothing: float, patients: int, cases: int) -> Floats:
    """(patient, vote): the neighbours' log odds, smoothed towards prevalence, less those of prevalence."""
    prevalence = (cases + 0.5) / (patients + 1)
    shares = (votes + 2 * smoothing * prevalence) / (neighbors + 2 * smoothing)
    return (logit(shares) - logit(prevalence)).reshape(len(votes), -1)
