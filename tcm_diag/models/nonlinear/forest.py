"""A random forest for each label, on the trees of the ranking kernel."""

from dataclasses import dataclass
from functools import partial
from math import isqrt

import numpy as np

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.data.study import MANY_GROUPS, Study
from tcm_diag.kernels.trees.binning import apply_cuts, bin_items
from tcm_diag.kernels.trees.forest import grow_trees, mean_rates
from tcm_diag.kernels.trees.layout import TreeData, lay_out, workspace
from tcm_diag.kernels.trees.tree import CHILD, ITEM
from tcm_diag.models.base import Predictor
from tcm_diag.options import Settings
from tcm_diag.parallel import run_all
from tcm_diag.selection.forest import bagged_together, tree_seeds


@dataclass(frozen=True, eq=False)
class Trees:
    """One label's trees, end to end."""

    splits: Ints  # (nodes, 3): item, rule and left child, which is 0 for a leaf
    rates: Floats  # each node's share of cases
    sizes: Ints  # each tree's number of nodes


@dataclass(frozen=True, eq=False)
class Forest(Predictor):
    cuts: Floats
    levels: Ints  # 1 for an item that no tree splits on
    nominal: Bools
    trees: tuple[Trees, ...]

    @property
    def used(self) -> Ints:
        return np.flatnonzero(self.levels > 1)

    def predict(self, X: Floats) -> Floats:
        codes = apply_cuts(np.ascontiguousarray(X), self.cuts, self.levels)
        return np.column_stack(
            [mean_rates(t.splits, t.rates, t.sizes, codes, self.nominal) for t in self.trees]
        )


def fit_forest(study: Study, settings: Settings) -> Forest:
    """Unlike the ranking forest, a node whose drawn items are all constant draws more.

    Otherwise trees on rare symptoms would stop at the root.
    """
    binned = bin_items(study.X, study.nominal)
    table = lay_out(binned, study.nominal, bagged_together(study))
    trees, out_of_bag = [], []
    used = np.zeros(len(study.items), bool)
    for y in np.ascontiguousarray(study.Y.T, np.uint8):
        batches = run_all(partial(_one_batch, table, y), tree_seeds(settings, len(study)), settings.jobs)
        splits, rates, sizes, sums = zip(*batches, strict=True)
        trees.append(Trees(np.concatenate(splits), np.concatenate(rates), np.concatenate(sizes)))
        used[trees[-1].splits[trees[-1].splits[:, CHILD] > 0, ITEM]] = True
        totals, counts = np.sum(sums, axis=0)
        out_of_bag.append(np.divide(totals, counts, out=np.full(len(y), y.mean()), where=counts > 0))
    # With a few large groups, a row that is out of the bag has its group in it.
    is_held_out = study.groups is None or study.n_units >= MANY_GROUPS
    return Forest(
        np.where(used[:, None], binned.cuts, 0),
        np.where(used, binned.levels, 1),
        table.nominal & used,
        tuple(trees),
        training_scores=np.column_stack(out_of_bag) if is_held_out else None,
    )


def _one_batch(table: TreeData, y: Ints, seeds: Ints) -> tuple[Ints, Floats, Ints, Floats]:
    return grow_trees(table, y, isqrt(len(table.levels)), seeds, workspace(table))
