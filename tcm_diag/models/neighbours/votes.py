"""Neighbours' votes, with tied patients sharing the places that are left."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.data.study import Study, row_ranks
from tcm_diag.kernels.neighbours.counting import count_neighbours
from tcm_diag.kernels.neighbours.space import Points, Space, Subsets
from tcm_diag.parallel import run_all
from tcm_diag.problems import InputError

_PAIRS_PER_TASK = 20_000_000


@dataclass(frozen=True, eq=False)
class Patterns:
    """The distinct answers to some items among the training patients, sorted, with their counts."""

    columns: Ints
    answers: Floats  # (patterns, columns)
    nominal: Bools
    counts: Ints  # (1 + labels, patterns): the patients, then each label's cases

    @classmethod
    def of(cls, study: Study, columns: Ints) -> tuple[Self, Ints]:
        """The patterns, and which of them each patient has."""
        answers, which = _distinct(study.X[:, columns])
        counts = np.array([np.bincount(which, weights) for weights in (None, *study.Y.T)], np.int32)
        return cls(columns, answers, study.nominal[columns], counts), which

    def shortened(self, size: int) -> "Patterns":
        """The same patients on the first `size` columns."""
        if size == len(self.columns):
            return self
        answers = self.answers[:, :size]
        starts = np.flatnonzero(np.append(True, (answers[1:] != answers[:-1]).any(axis=1)))
        counts = np.add.reduceat(self.counts, starts, axis=1)
        return Patterns(self.columns[:size], answers[starts], self.nominal[:size], counts)

    def votes(
        self,
        X: Floats,
        sizes: Ints,
        k: Ints,
        weightings: Iterable[Floats | None] = (None,),
        normalize: bool = True,
    ) -> Floats:
        """(weighting, size, k, label, patient) votes for new patients; those alike are counted once."""
        distinct, which = _distinct(X[:, self.columns])
        points, items = Points(self.answers, distinct, self.nominal, normalize), np.arange(len(self.columns))
        tallies = [tally(points, points.subsets(items, sizes, w), self.counts, k) for w in weightings]
        return np.array([counted.votes() for counted in tallies])[..., which]


def _distinct(table: Floats) -> tuple[Floats, Ints]:
    """The distinct rows, sorted, and which of them each row is."""
    which = row_ranks(table) if len(table) > 1 else np.zeros(1, np.int64)
    rows = np.empty((which.max() + 1, table.shape[1]))
    rows[which] = table
    return rows, which


@dataclass(frozen=True, eq=False)
class Tally:
    """Counts of the patients nearer than the k-th and of those tied with it."""

    nearer: Ints  # (subset, k, 1 + labels, query)
    tied: Ints
    k: Ints

    def __getitem__(self, queries: slice | Ints) -> "Tally":
        return Tally(self.nearer[..., queries], self.tied[..., queries], self.k)

    def votes(self, own: Bools | bool | None = None) -> Floats:
        """(subset, k, label, query) votes. Given its `own` labels, a query does not vote for itself."""
        nearer, tied = self.nearer[:, :, :1], self.tied[:, :, :1]
        nearer_cases, tied_cases = self.nearer[:, :, 1:], self.tied[:, :, 1:]
        if own is not None:
            is_nearer = nearer > 0  # else the k-th distance is 0, and the patient is among the tied
            nearer, nearer_cases = nearer - is_nearer, nearer_cases - (is_nearer & own)
            tied, tied_cases = tied - ~is_nearer, tied_cases - (~is_nearer & own)
        return nearer_cases + tied_cases * (self.k[:, None, None] - nearer) / tied


def tally(
    points: Points, subsets: Subsets, counts: Ints, k: Ints, training: bool = False, jobs: int | None = 1
) -> Tally:
    """For the new patients, and before them for the `training` patterns if those are wanted."""
    space = points.space
    first, last = 0 if training else space.patterns, len(space.points)
    batch = max(_PAIRS_PER_TASK // space.patterns, 100)
    tasks = [(start, min(start + batch, last)) for start in range(first, last, batch)]
    work = partial(_one_batch, space, subsets, points.padded(counts), k)
    found = np.concatenate(run_all(work, tasks, jobs if len(tasks) > 1 else 1))
    nearer, tied = np.ascontiguousarray(np.moveaxis(found, 0, -1))
    return Tally(nearer, tied, k)


def _one_batch(space: Space, subsets: Subsets, counts: Ints, k: Ints, task: tuple[int, int]) -> Ints:
    return count_neighbours(space, subsets, counts, k, *task)


def require_neighbours(neighbors: int, patients: int) -> None:
    if neighbors >= patients:
        raise InputError(
            "{neighbors} neighbours need more training patients than the {patients} there are "
            "(n_samples={patients}). Lower --neighbors.",
            neighbors=neighbors,
            patients=patients,
        )
