"""A fitted points scale of one label."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from tcm_diag.arrays import Floats, Ints
from tcm_diag.models.base import EachLabel, Predictor
from tcm_diag.models.points.bands import Bands

MOST_POINTS = 5
PARTS = 100  # a gap's points are whole hundredths, so that a sum is the same by hand, in Python and in a page


@dataclass(frozen=True)
class ScoredItem:
    """What each answer to one item is worth."""

    column: int
    bands: Bands
    points: tuple[int, ...]  # for each band; the first is 0
    unanswered: float  # the training patients' mean points

    def parts(self, answers: Floats) -> Ints:
        """Each answer's points, in hundredths."""
        worth = np.rint(PARTS * np.array([*self.points, self.unanswered])).astype(np.int64)
        return worth[self.bands.of(answers)]


@dataclass(frozen=True, eq=False)
class PointsScale(Predictor):
    """The log odds of the label are `intercept + slope * total`. The slope is positive."""

    items: tuple[ScoredItem, ...]  # in the order in which they were chosen
    intercept: float
    slope: float

    @property
    def used(self) -> Ints:
        return np.array(sorted(item.column for item in self.items), np.int64)

    @property
    def takes_gaps(self) -> bool:
        return True

    @property
    def whole_totals(self) -> Ints:
        """From the lowest total that answers can give to the highest."""
        lowest, highest = (sum(end(item.points) for item in self.items) for end in (min, max))
        return np.arange(lowest, highest + 1)

    def cutoff_choices(self, label: int) -> Floats | None:
        return self.risk(self.whole_totals) if self.items else None

    def totals(self, X: Floats) -> Floats:
        parts = np.zeros(len(X), np.int64)
        for item in self.items:
            parts += item.parts(X[:, item.column])
        return parts / PARTS

    def risk(self, totals: Floats | Ints) -> Floats:
        return expit(self.intercept + self.slope * totals)

    def threshold(self, cutoff: float) -> int | None:
        """The lowest whole total whose probability reaches `cutoff`, if any does."""
        reaching = self.whole_totals[self.risk(self.whole_totals) >= cutoff]
        return int(reaching[0]) if len(reaching) else None

    def predict(self, X: Floats) -> Floats:
        return self.risk(self.totals(X))[:, None]


def scales_of(predictor: Predictor) -> list[PointsScale]:
    """Each label's scale, or none if this is not a points model."""
    parts = predictor.parts if isinstance(predictor, EachLabel) else ()
    return [part for part in parts if isinstance(part, PointsScale)]
