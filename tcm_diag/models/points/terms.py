"""A study's items as regression columns that are constant within each band."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from tcm_diag.arrays import Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.models.points.bands import Bands

# Fewer patients than this teach nothing, and a scale built on them would spell out their answers.
FEWEST_PATIENTS = 3
_BEND = 0.15  # the share of a step's prior variance that departs from an even rise
_MOST_SHAPES = 3
_MOST_GRADES = 7  # numbers that take more values are a measurement, whose effect may rise and fall


class Candidate(NamedTuple):
    """An item that a scale may use."""

    column: int
    bands: Bands
    shares: Floats  # of each band among the training patients who answered
    graded: bool  # its points must only rise or only fall

    @property
    def shapes(self) -> Floats:
        return _shapes(len(self.bands), self.bands.ordered)


@dataclass(frozen=True, eq=False)
class Terms:
    """The candidates' columns, side by side. A missing answer has its columns' means."""

    items: list[Candidate]
    starts: Ints  # each item's first column of the table, and last the table's width
    table: Floats  # (rows, terms), centred

    @classmethod
    def of(cls, study: Study, weights: Floats, row_shares: Floats) -> Self:
        """`row_shares` is the share of a patient that each row is."""
        items, answered = [], []
        for column, item in enumerate(study.items):
            answers = study.X[:, column].copy()
            bands = Bands.learn(item, answers)
            band = bands.of(answers)
            patients, counts = (np.bincount(band + 1, w, len(bands) + 1)[1:] for w in (row_shares, weights))
            if patients.sum() - patients.max() > FEWEST_PATIENTS - 0.5:
                few = len(bands) > 2 and len(np.unique(answers[band >= 0])) <= _MOST_GRADES
                graded = item.kind == "graded" or (item.kind == "numeric" and few)
                items.append(Candidate(column, bands, counts / counts.sum(), graded))
                answered.append(band.astype(np.int16))
        starts = np.cumsum([0, *(item.shapes.shape[1] for item in items)])
        table = np.empty((starts[-1], len(study)))
        for candidate, band, start, end in zip(items, answered, starts[:-1], starts[1:], strict=True):
            centred = candidate.shapes - candidate.shares @ candidate.shapes
            table[start:end] = np.vstack([centred, np.zeros(end - start)]).T[:, band]
        return cls(items, starts, table.T)

    def columns_of(self, items: Ints) -> Ints:
        """The columns of the table that belong to these items, in their order."""
        return np.array([term for item in items for term in range(*self.starts[item : item + 2])], np.int64)

    def take(self, items: Ints) -> Self:
        starts = np.cumsum([0, *np.diff(self.starts)[items]])
        return type(self)([self.items[item] for item in items], starts, self.table[:, self.columns_of(items)])


@cache
def _shapes(bands: int, ordered: bool) -> Floats:
    """(bands, terms): the patterns that an item's effect is a sum of, scaled so that one penalty suits all.

    Ordered bands have a nearly even rise first, and then small bends, so that thin grades borrow from their
    neighbours. Categories are all equally far apart.
    """
    if bands == 2:
        return np.array([[0.0], [1.0]])
    covariance = np.eye(bands) / 2
    if ordered:
        steps = np.tri(bands, bands - 1, -1) / (bands - 1)
        covariance = steps @ (1 - _BEND + _BEND * (bands - 1) * np.eye(bands - 1)) @ steps.T
    centring = np.eye(bands) - 1 / bands
    variances, patterns = np.linalg.eigh(centring @ covariance @ centring)
    return (patterns * np.sqrt(abs(variances)))[:, :0:-1][:, : _MOST_SHAPES if ordered else None]
