"""Random-forest permutation importance (Breiman 2001)."""

from functools import partial
from math import isqrt

import numpy as np

from tcm_diag.arrays import Floats, Ints
from tcm_diag.data.study import MANY_GROUPS, Study
from tcm_diag.kernels.trees.binning import bin_items
from tcm_diag.kernels.trees.importance import Planes, bit_planes, summed_importance
from tcm_diag.kernels.trees.layout import TreeData, lay_out, workspace
from tcm_diag.options import Settings
from tcm_diag.parallel import run_all

_TREES_PER_TASK = 50  # fixed, so that sums do not depend on the number of workers
_CELLS_PER_TASK = 500_000


def tree_seeds(settings: Settings, patients: int) -> list[Ints]:
    """A seed for each tree, in batches that take a moment each, so that Ctrl-C is never kept waiting."""
    seeds = np.random.default_rng(settings.seed).integers(2**63, size=settings.trees)
    batch = int(np.clip(_CELLS_PER_TASK // patients, 1, _TREES_PER_TASK))
    return [seeds[start : start + batch] for start in range(0, settings.trees, batch)]


def bagged_together(study: Study) -> Ints | None:
    """The groups or else the patients, if there are enough to resample.

    A row is then not out of the bag while its twin visit is in.
    """
    study = study.without_few_groups()
    return study.units if study.groups is not None and study.n_units >= MANY_GROUPS else None


def permutation_importance(study: Study, settings: Settings) -> Floats:
    """(labels, items): the mean drop in out-of-bag accuracy when an item is permuted."""
    table = lay_out(
        bin_items(_redrawn(study, settings.seed), study.nominal), study.nominal, bagged_together(study)
    )
    work = partial(_one_batch, table, bit_planes(table), np.ascontiguousarray(study.Y.T, np.uint8))
    batches = tree_seeds(settings, len(study) * -(-len(study.labels) // 4))
    return np.sum(run_all(work, batches, settings.jobs), axis=0) / settings.trees


def _redrawn(study: Study, seed: int) -> Floats:
    """The answers, with a random one of an item's given answers in each gap.

    One value for every gap would mark the gaps, and an item that cases skip more often would seem important.
    """
    if study.filled is None:
        return study.X
    X, random = study.X.copy(), np.random.default_rng(seed)
    for answers, gaps in zip(X.T, study.filled.T, strict=True):
        if not gaps.all():
            answers[gaps] = random.choice(answers[~gaps], gaps.sum())
    return X


def _one_batch(table: TreeData, planes: Planes, Y: Ints, seeds: Ints) -> Floats:
    return summed_importance(table, planes, Y, isqrt(len(table.levels)), seeds, workspace(table))
