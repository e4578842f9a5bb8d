"""What every fitted calibrator is."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

import numpy as np

from tcm_diag.arrays import Bools, Floats


@dataclass(frozen=True, eq=False)
class Curve(ABC):
    """A map from scores to probabilities. Model files store subclasses field by field."""

    converged: bool = field(default=True, kw_only=True)

    @abstractmethod
    def risk(self, scores: Floats) -> Floats:
        """A probability in [0, 1] for each finite score, within the training range or not."""


@dataclass(frozen=True, eq=False)
class Unchanged(Curve):
    """The calibrator `none`."""

    def risk(self, scores: Floats) -> Floats:
        return scores


def counted(scores: Floats, y: Bools, weights: Floats | None) -> tuple[Floats, Bools, Floats]:
    """The rows that have any weight, with weights of mean 1."""
    if weights is None:
        return scores, y, np.ones(len(y))
    rows = weights > 0
    return scores[rows], y[rows], weights[rows] / weights[rows].mean()
