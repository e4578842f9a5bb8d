"""The tree kernels against plain definitions."""

from itertools import combinations

import numba
import numpy as np
import pytest

from tcm_diag.kernels import bits
from tcm_diag.kernels.trees import tree
from tcm_diag.kernels.trees.binning import bin_items
from tcm_diag.kernels.trees.forest import grow_trees, mean_rates
from tcm_diag.kernels.trees.importance import bit_planes, summed_importance
from tcm_diag.kernels.trees.layout import lay_out, workspace
from tcm_diag.kernels.trees.sparse import NO_LISTS, SPARE_COLUMNS
from tcm_diag.kernels.trees.tree import CASES, CHILD, ITEM, PATIENTS, RULE

# These are compiled only as parts of other kernels.
grow, random_below, transpose = map(numba.njit, (tree.grow, bits.random_below, bits.transpose))


def mixed_table(seed, n, finest=300):
    random = np.random.default_rng(seed)
    levels = [2, 2, 2, 4, 3, 5, 1, 12, finest]
    X = np.column_stack([random.integers(count, size=n) for count in levels]).astype(float)
    y = X[:, 0] + X[:, 3] / 3 + (X[:, 5] % 2) + X[:, 8] / 300 + random.normal(size=n) > 2
    nominal = np.arange(len(levels)) == 5
    return lay_out(bin_items(X, nominal), nominal), y.astype(np.uint8)


def grown(table, y, tries, seed, persist=False):
    work = workspace(table)
    count = grow(table, y, tries, persist, seed, work, False)
    return work.nodes[:count], work.draws


def sends_right(table, node, codes):
    answers = codes[node[ITEM]].astype(np.int64)
    return (node[RULE] >> answers) & 1 == 1 if table.nominal[node[ITEM]] else answers > node[RULE]


def leaves_of(table, nodes, codes):
    at = np.zeros(codes.shape[1], int)
    for number, node in enumerate(nodes):
        if node[CHILD]:
            here = at == number
            at[here] = node[CHILD] + sends_right(table, node, codes[:, here])
    return at


def gini(y, right):
    return sum(len(part) * part.mean() * (1 - part.mean()) for part in (y[right], y[~right]))


def every_split(codes, nominal):
    levels = np.unique(codes)
    if nominal:
        return [np.isin(codes, some) for size in range(1, len(levels)) for some in combinations(levels, size)]
    return [codes > level for level in levels[:-1]]


@pytest.mark.parametrize("seed", range(4))
def test_with_every_item_tried_each_split_has_the_least_gini(seed):
    table, y = mixed_table(seed, 120)
    nodes, draws = grown(table, y, len(table.levels), seed)
    assert draws.sum() == len(y)
    members = {0: np.repeat(np.arange(len(y)), draws)}
    for number, node in enumerate(nodes):
        rows = members[number]
        assert (node[PATIENTS], node[CASES]) == (len(rows), y[rows].sum())
        splits = [
            s
            for c, nominal in zip(table.codes, table.nominal, strict=True)
            for s in every_split(c[rows], nominal)
        ]
        if not node[CHILD]:
            assert len(set(y[rows])) == 1 or not splits
            continue
        right = sends_right(table, node, table.codes[:, rows])
        assert gini(y[rows], right) == pytest.approx(min(gini(y[rows], split) for split in splits))
        members[node[CHILD]], members[node[CHILD] + 1] = rows[~right], rows[right]


@pytest.mark.parametrize(("seed", "n"), [(0, 30), (1, 100), (2, 200), (3, 1600), (4, 12_000)])
def test_importance_is_the_mean_over_every_value_that_a_permutation_can_give(seed, n):
    table, y = mixed_table(seed, n, finest=300 if n < 5000 else 3)
    nodes, draws = grown(table, y, 3, seed)
    lead = 2 * nodes[:, CASES] - nodes[:, PATIENTS]
    coin = np.array([random_below(~seed, node, 2) for node in range(len(nodes))]) == 0
    says_yes = np.where(lead == 0, coin, lead > 0)
    codes, truth = table.codes[:, draws == 0], y[draws == 0]

    def accuracy(item=None, value=None):
        changed = codes.copy()
        if item is not None:
            changed[item] = value
        return np.mean(says_yes[leaves_of(table, nodes, changed)] == truth)

    expected = []
    for item, answers in enumerate(codes):
        values, counts = np.unique(answers, return_counts=True)
        expected.append(accuracy() - np.average([accuracy(item, value) for value in values], weights=counts))
    found = summed_importance(table, bit_planes(table), y[None], 3, np.array([seed]), workspace(table))[0]
    np.testing.assert_allclose(found, expected, atol=1e-12)


def test_a_node_whose_drawn_items_are_constant_is_a_leaf_unless_it_persists():
    X = np.zeros((40, 9))
    X[:20, 0] = 1
    nominal = np.zeros(9, bool)
    table, y = lay_out(bin_items(X, nominal), nominal), X[:, 0].astype(np.uint8)
    split = [len(grown(table, y, 3, seed)[0]) > 1 for seed in range(600)]
    assert np.mean(split) == pytest.approx(1 / 3, abs=0.06)
    assert all(len(grown(table, y, 3, seed, persist=True)[0]) == 3 for seed in range(20))


def test_kept_trees_predict_their_leaves_case_rates():
    table, y = mixed_table(5, 150)
    seeds = np.arange(7)
    splits, rates, sizes, out_of_bag = grow_trees(table, y, 3, seeds, workspace(table))
    by_tree, left_out = [], []
    for seed in seeds:
        nodes, draws = grown(table, y, 3, seed, persist=True)
        by_tree.append((nodes[:, CASES] / nodes[:, PATIENTS])[leaves_of(table, nodes, table.codes)])
        left_out.append(draws == 0)
    found = mean_rates(splits, rates, sizes, table.codes, table.nominal)
    np.testing.assert_allclose(found, np.mean(by_tree, axis=0), atol=1e-6)
    np.testing.assert_allclose(
        out_of_bag, [np.sum(np.multiply(by_tree, left_out), 0), np.sum(left_out, 0)], atol=1e-6
    )


def test_a_bootstrap_leaves_out_one_row_in_e():
    table, y = mixed_table(0, 500)
    left_out = np.array([grown(table, y, 3, seed)[1] == 0 for seed in range(400)])
    assert left_out.mean() == pytest.approx(np.exp(-1), abs=0.005)
    assert left_out.mean(axis=0).std() == pytest.approx(np.sqrt(0.368 * 0.632 / 400), rel=0.15)


def test_bins_hold_equal_counts_and_never_part_equal_answers():
    random = np.random.default_rng(0)
    X = np.column_stack([random.normal(size=200), random.poisson(9, 200), random.integers(10, size=200)])
    codes, levels, _ = bin_items(X, np.zeros(3, bool), most_distinct=10, bins=5)
    assert levels.tolist() == [5, 5, 10]
    assert np.bincount(codes[0]).tolist() == [40] * 5
    assert all(len(set(codes[1, X[:, 1] == value])) == 1 for value in X[:, 1])
    np.testing.assert_array_equal(codes[2], X[:, 2])


def test_bit_transpose():
    table = np.random.default_rng(0).integers(2, size=(64, 64), dtype=np.uint8)
    square = np.packbits(table, axis=1, bitorder="little").view(np.int64).ravel()
    transpose(square)
    np.testing.assert_array_equal(
        np.unpackbits(square.view(np.uint8), bitorder="little").reshape(64, 64), table.T
    )


@pytest.mark.parametrize(("seed", "n"), [(0, 300), (1, 2000), (2, 12_000)])
def test_rare_answers_and_shared_samples_change_no_importance(seed, n):
    random = np.random.default_rng(seed)
    X = (random.random((n, 260)) < 0.01) * random.integers(1, [2, 2, 4, 5] * 65, size=(n, 260))
    X[:, 0], X[:, 1] = random.integers(2, size=n), random.integers(40, size=n)
    nominal = np.arange(260) % 8 == 3
    nominal[40:] = False
    Y = (random.random((3, n)) < 0.03 + 0.5 * (X[:, [2, 3, 4]].T > 0)).astype(np.uint8)
    table = lay_out(bin_items(X.astype(float), nominal), nominal)
    planes, seeds = bit_planes(table), np.arange(4) + 10 * seed
    assert len(table.holders.first) and len(table.exceeded.first) and len(planes.listed.first)
    found = summed_importance(table, planes, Y, 16, seeds, workspace(table))
    whole_rows = np.ascontiguousarray(table.exceeds[:, :-SPARE_COLUMNS])
    plain = table._replace(exceeds=whole_rows, exceeded=NO_LISTS, holders=NO_LISTS)
    for label in range(3):
        alone = summed_importance(
            plain, planes._replace(listed=NO_LISTS), Y[[label]], 16, seeds, workspace(plain)
        )
        np.testing.assert_array_equal(found[label], alone[0])


def test_the_wide_sums_of_a_very_large_table_grow_the_same_tree():
    table, y = mixed_table(0, 500)
    narrow, work = grown(table, y, 3, 0)[0], workspace(table)
    work = work._replace(sums=work.sums.astype(np.int32), totals=work.totals.astype(np.int32))
    np.testing.assert_array_equal(work.nodes[: grow(table, y, 3, False, 0, work, False)], narrow)
