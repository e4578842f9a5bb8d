"""ML-kNN (Zhang and Zhou 2007), with tied neighbours sharing their places."""

from dataclasses import dataclass

import numpy as np

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.kernels.neighbours.space import Points
from tcm_diag.models.base import Predictor
from tcm_diag.models.neighbours.votes import Patterns, training_votes
from tcm_diag.options import Settings

_DECIMALS = 12  # probabilities that differ only by the order of their sums are equal


@dataclass(frozen=True, eq=False)
class NeighbourModel(Predictor):
    patterns: Patterns
    evidence: Floats  # (absent or present, label, vote): prior times likelihood
    normalize: bool

    @property
    def used(self) -> Ints:
        return np.sort(self.patterns.columns)

    def predict(self, X: Floats) -> Floats:
        k = np.array([self.evidence.shape[-1] - 1])
        return posterior(self.evidence, self.patterns.votes(X, k, normalize=self.normalize)[0, 0]).T


def fit_mlknn(
    study: Study, settings: Settings, columns: Ints | None = None, normalize: bool = True
) -> NeighbourModel:
    """ML-kNN on `columns`, or on every item."""
    patterns = Patterns.of(study, np.arange(len(study.items)) if columns is None else columns)
    answers, size = study.X[:, patterns.columns], len(patterns.columns)
    cloud = Points(answers, answers[:0], patterns.nominal, normalize).cloud(np.arange(size), np.array([size]))
    votes = training_votes(cloud, study, study.Y, settings.neighbors, settings.jobs)[0]
    evidence = learn_evidence(votes, study.Y.T, settings)
    return NeighbourModel(patterns, evidence, normalize, training_scores=posterior(evidence, votes).T)


def learn_evidence(votes: Floats, labels: Bools, settings: Settings) -> Floats:
    """(absent or present, model, vote) from the training patients' (model, patient) votes and labels.

    A fractional vote is shared between the two whole votes round it.
    """
    k, smoothing, (n_models, patients) = settings.neighbors, settings.smoothing, votes.shape
    whole, fraction = _whole_and_fraction(votes, k)
    cells = (whole + (k + 1) * (np.arange(n_models)[:, None] + n_models * labels)).ravel()
    size = 2 * n_models * (k + 1)
    shares = np.bincount(cells, 1 - fraction.ravel(), size) + np.bincount(cells + 1, fraction.ravel(), size)
    shares = shares.reshape(2, n_models, k + 1)
    totals = shares.sum(axis=2, keepdims=True)
    prior = (smoothing + totals) / (2 * smoothing + patients)
    return prior * (smoothing + shares) / (smoothing * (k + 1) + totals)


def posterior(evidence: Floats, votes: Floats) -> Floats:
    """(model, patient) probabilities."""
    whole, fraction = _whole_and_fraction(votes, evidence.shape[-1] - 1)
    model = np.arange(len(votes))[:, None]
    absent, present = evidence[:, model, whole] * (1 - fraction) + evidence[:, model, whole + 1] * fraction
    return (present / (present + absent)).round(_DECIMALS)


def _whole_and_fraction(votes: Floats, k: int) -> tuple[Ints, Floats]:
    whole = np.minimum(votes.astype(np.int64), k - 1)
    return whole, votes - whole
