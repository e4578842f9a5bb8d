"""What every fitted calibrator is."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from tcm_diag.arrays import Floats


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
