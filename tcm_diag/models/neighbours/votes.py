"""Neighbours' votes, with tied patients sharing the places that are left."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Self

import numpy as np

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.data.study import Study, row_ranks
from tcm_diag.kernels.neighbours.alike import refine
from tcm_diag.kernels.neighbours.coding import Coded, code_patterns
from tcm_diag.kernels.neighbours.counting import count_neighbours
from tcm_diag.kernels.neighbours.space import Cloud, Points
from tcm_diag.parallel import run_all
from tcm_diag.problems import InputError

_PAIRS_PER_TASK = 50_000_000
_WORTH_MERGING = 0.6  # rows that are alike are counted once, if that leaves under this share of them
_NO_OWNERS = np.empty(0, np.int64)


@dataclass(frozen=True, eq=False)
class Patterns:
    """The distinct answers to some items among the training patients, sorted, with their counts."""

    columns: Ints
    answers: Floats  # (patterns, columns)
    nominal: Bools
    counts: Ints  # (1 + labels, patterns): the patients, then each label's cases

    @classmethod
    def of(cls, study: Study, columns: Ints) -> Self:
        answers, which = _distinct(study.X[:, columns])
        counts = np.array([np.bincount(which, weights) for weights in (None, *study.Y.T)], np.int32)
        return cls(columns, answers, study.nominal[columns], counts)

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
        k: Ints,
        weightings: Iterable[Floats | None] = (None,),
        normalize: bool = True,
    ) -> Floats:
        """(weighting, k, label, patient) votes for new patients; those alike are counted once."""
        distinct, which = _distinct(X[:, self.columns])
        points, items = Points(self.answers, distinct, self.nominal, normalize), np.arange(len(self.columns))
        clouds = (points.cloud(items, np.array([len(items)]), weights) for weights in weightings)
        return np.array([tally(cloud, self.counts, k, len(self.answers)).votes()[0] for cloud in clouds])[
            ..., which
        ]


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


def training_votes(cloud: Cloud, study: Study, Y: Bools, k: int, jobs: int | None = 1) -> Floats:
    """(subset, label, row) votes for the study's rows, which are the cloud's patterns, and then its new rows.

    No row is its own neighbour, and nor are its patient's other visits.
    """
    n, places, counts = len(study), np.array([k]), np.vstack([np.ones(len(study)), Y.T]).astype(np.int32)
    if study.patients is not None:
        require_neighbours(k, n + 1 - np.bincount(study.patients).max())
        return tally(cloud, counts, places, 0, jobs, study.patients.astype(np.int64)).votes()[:, 0]
    require_neighbours(k, n)
    votes = []
    for part, which in _merged(cloud):
        merged = np.array([np.bincount(which[:n], kind) for kind in counts], np.int32)
        counted = tally(part, merged, places, 0, jobs)[which]
        votes.append(np.concatenate([counted[:n].votes(Y.T), counted[n:].votes()], axis=-1)[:, 0])
    return np.concatenate(votes)


def _merged(cloud: Cloud) -> Iterator[tuple[Cloud, Ints]]:
    """The cloud's subsets in runs, each with its rows that are alike merged, and what each row became."""
    n = len(cloud.points)
    groups, leaders = (np.arange(n) >= cloud.patterns).astype(np.int64), np.empty((2, n), np.int64)
    slots = np.empty(2 ** (2 * n).bit_length(), np.int64)
    for done, (first, last) in enumerate(pairwise([0, *cloud.stops.tolist()])):
        n_groups = refine(groups, cloud.points, first, last, slots, leaders)
        if n_groups > _WORTH_MERGING * n:
            yield cloud._replace(stops=cloud.stops[done:]), np.arange(n)
            return
        patterns = int(groups[: cloud.patterns].max()) + 1
        yield cloud.part(leaders[0, :n_groups], patterns, cloud.stops[done : done + 1]), groups


def tally(
    cloud: Cloud, counts: Ints, k: Ints, first: int, jobs: int | None = 1, owners: Ints = _NO_OWNERS
) -> Tally:
    """For the cloud's points from `first` on."""
    last, batch = len(cloud.points), max(_PAIRS_PER_TASK // cloud.patterns, 100)
    tasks = [(start, min(start + batch, last)) for start in range(first, last, batch)]
    work = partial(_one_batch, cloud, code_patterns(cloud), np.ascontiguousarray(counts, np.int32), k, owners)
    found = np.concatenate(run_all(work, tasks, jobs if len(tasks) > 1 else 1))
    nearer, tied = np.ascontiguousarray(np.moveaxis(found, 0, -1))
    return Tally(nearer, tied, k)


def _one_batch(
    cloud: Cloud, coded: Coded, counts: Ints, k: Ints, owners: Ints, task: tuple[int, int]
) -> Ints:
    return count_neighbours(cloud, coded, counts, k, owners, *task)


def require_neighbours(neighbors: int, patients: int) -> None:
    if neighbors >= patients:
        raise InputError(
            "{neighbors} neighbours need more training patients than the {patients} there are "
            "(n_samples={patients}). Lower --neighbors.",
            neighbors=neighbors,
            patients=patients,
        )
