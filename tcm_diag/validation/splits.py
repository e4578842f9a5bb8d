"""Ways to divide a study into training and test rows. The study must be in canonical order."""

from dataclasses import dataclass, replace

import numpy as np

from tcm_diag.arrays import Ints
from tcm_diag.data.study import Study
from tcm_diag.kernels.balance import balanced_folds
from tcm_diag.problems import InputError, require_count

_SWAPS_PER_UNIT = 30
_MOST_SWAPS = 1_000_000
_LARGEST_INNER_SHARE = 2 / 3


@dataclass(frozen=True)
class Split:
    """Test rows by position. The training rows are all the others, unless they were `drawn`."""

    repeat: int  # both count from 1
    fold: int
    test: Ints
    patients: int
    drawn: Ints | None = None

    @property
    def train(self) -> Ints:
        return np.delete(np.arange(self.patients), self.test) if self.drawn is None else self.drawn


def fold_numbers(study: Study, folds: int, seed: int, repeat: int = 0) -> Ints:
    """Each row's fold: shuffled, stratified over all labels, no fold empty and no group divided.

    Every fold also gets its share of the patients who were censored.
    """
    require_count("folds", folds, least=2)
    unit = study.units
    strata = [None, *study.Y.T, *([study.censored] if study.censored.any() else [])]
    counts = np.column_stack([np.bincount(unit, column) for column in strata]).astype(np.int64)
    if folds > len(counts):
        raise InputError(
            "{folds} folds need at least {folds} patients or groups, and there are {units}. Lower --folds.",
            folds=folds,
            units=len(counts),
        )
    random = np.random.default_rng([seed, repeat])
    totals = counts.sum(axis=0)
    commonest_first = 1 + np.argsort(-totals[1:], kind="stable")
    order = np.lexsort([random.permutation(len(counts)), *-counts.T[commonest_first], -counts[:, 0]])
    swaps = random.integers(len(counts), size=(min(_SWAPS_PER_UNIT * len(counts), _MOST_SWAPS), 2))
    fold = np.empty(len(counts), np.int64)
    fold[order] = balanced_folds(counts[order], 1 / np.maximum(totals, 1), folds, swaps)
    return fold[unit]


def k_fold(study: Study, folds: int, seed: int, repeats: int = 1) -> list[Split]:
    require_count("repeats", repeats)
    return [
        Split(repeat + 1, fold + 1, np.flatnonzero(numbers == fold), len(study))
        for repeat in range(repeats)
        for numbers in [fold_numbers(study, folds, seed, repeat)]
        for fold in range(folds)
    ]


def inner_folds(study: Study, seed: int, folds: int = 5) -> list[Split]:
    """Folds within training rows, for tuning and calibration: fewer where the groups are fewer."""
    # Holding out a hospital that has most of the rows leaves too few to learn from, so its patients part.
    for groups in (study.groups, study.patients):
        if groups is not None and np.bincount(groups).max() <= _LARGEST_INNER_SHARE * len(study):
            return k_fold(replace(study, groups=groups), min(folds, len(np.unique(groups))), seed)
    return k_fold(replace(study, groups=None), min(folds, len(study)), seed)


def shuffled_rows(study: Study, seed: int, repeat: int) -> Ints:
    """A permutation in which patients with as many visits change places whole.

    Without repeat visits, groups of one size do, and rows mix within each group.
    """
    unit = (study if study.patients is None else replace(study, groups=study.patients)).units
    random = np.random.default_rng([seed, repeat])
    sizes = np.bincount(unit)
    dealt = np.lexsort([random.permutation(len(study)), random.permutation(len(sizes))[unit], sizes[unit]])
    order = np.empty(len(study), np.int64)
    order[np.lexsort([unit, sizes[unit]])] = dealt
    return order


def hold_outs(study: Study, repeats: int, seed: int, parts: int = 5) -> list[Split]:
    """Stratified splits that each hold out one part in `parts`."""
    require_count("repeats", repeats)
    return [
        Split(
            repeat + 1,
            1,
            np.flatnonzero(fold_numbers(study, parts, seed, repeat) == repeat % parts),
            len(study),
        )
        for repeat in range(repeats)
    ]


def leave_one_out(study: Study) -> list[Split]:
    unit = study.units
    return [Split(1, fold + 1, np.flatnonzero(unit == fold), len(study)) for fold in range(unit.max() + 1)]


def bootstraps(study: Study, repeats: int, seed: int) -> list[Split]:
    """Patients or groups drawn with replacement to train on; the test rows are the whole study."""
    require_count("repeats", repeats)
    unit, everyone = study.units, np.arange(len(study))
    n_units = unit.max() + 1
    draws = np.random.default_rng(seed).multinomial(n_units, np.full(n_units, 1 / n_units), size=repeats)
    return [
        Split(repeat + 1, 1, everyone, len(study), drawn=np.repeat(everyone, times[unit]))
        for repeat, times in enumerate(draws)
    ]
