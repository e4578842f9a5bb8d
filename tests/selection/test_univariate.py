import itertools
import math

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from tcm_diag import Study
from tcm_diag.selection import contingency
from tcm_diag.selection.contingency import table_tests
from tcm_diag.selection.univariate import univariate_tests


def table_test(counts):
    return [figure[0] for figure in table_tests(np.asarray(counts, float)[None])]


def result_of(table, seed=0):
    """The test of a table with a row of (non-events, events) for each answer."""
    cells = np.repeat(np.arange(2 * len(table)), np.ravel(table))
    tests = univariate_tests(Study.from_arrays(cells[:, None] // 2.0, cells % 2, nominal=[0]), seed)
    return tests.test[0], tests.statistic[0], tests.p[0]


def plain_fisher(table):
    sizes, events = np.sum(table, axis=1).tolist(), [row[1] for row in table]

    def ways(counts):
        return math.prod(map(math.comb, sizes, counts))

    tables = (c for c in itertools.product(*(range(size + 1) for size in sizes)) if sum(c) == sum(events))
    return sum(ways(c) for c in tables if ways(c) <= ways(events)) / math.comb(sum(sizes), sum(events))


@pytest.mark.parametrize("seed", range(5))
def test_chi_square_has_no_continuity_correction(seed):
    table = np.random.default_rng(seed).integers(3, 40, size=(2 + seed, 2))
    expected = stats.chi2_contingency(table, correction=False)
    assert result_of(table) == (
        "chi-square",
        pytest.approx(expected.statistic),
        pytest.approx(expected.pvalue),
    )


def test_fisher_takes_over_below_an_expected_count_of_one():
    assert result_of([[7, 3], [83, 7]])[0] == "yates"  # exactly 1
    name, statistic, p = result_of([[6, 3], [84, 7]])
    assert name == "fisher" and np.isnan(statistic)
    assert p == pytest.approx(stats.fisher_exact([[6, 3], [84, 7]]).pvalue)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ([[10, 10], [10, 9]], "fisher"),  # 39 patients
        ([[10, 10], [10, 10]], "chi-square"),
        ([[7, 3], [13, 17]], "chi-square"),  # an expected count of exactly 5
        ([[7, 2], [13, 18]], "yates"),
        ([[20, 20], [20, 20], [5, 4]], "fisher"),  # two cells of six are below 5
        ([[30, 10], [30, 10], [12, 4]], "chi-square"),  # one is
        ([[3, 0], [4, 0]], "none"),
    ],
)
def test_the_rule_of_chinese_journals(table, expected):
    name, statistic, p = result_of(table)
    assert name == expected == table_test(np.transpose(table))[0]
    if name in ("chi-square", "yates"):
        assert (statistic, p) == pytest.approx(stats.chi2_contingency(table, name == "yates")[:2])


def test_a_sparse_table_of_three_groups_matches_r():
    table = np.array([[5, 1, 0], [2, 4, 1], [0, 2, 6], [0, 0, 0]])
    name, _, _, p = table_test(table)
    assert (name, p) == ("fisher-sampled", pytest.approx(0.002369, abs=0.002))  # fisher.test
    assert table_test(table[::-1])[3] == p


def test_a_test_uses_the_answers_given():
    random = np.random.default_rng(1)
    X, y = np.column_stack([random.integers(2, size=90), random.normal(size=90)]), random.random(90) < 0.4
    given = random.random(90) > 0.4 * y
    gappy = univariate_tests(Study.from_arrays(np.where(given[:, None], X, np.nan), y))
    np.testing.assert_allclose(gappy.p, univariate_tests(Study.from_arrays(X[given], y[given])).p)


def test_fisher_holds_in_a_large_study():
    table = [[1, 2], [90_000, 10_000]]
    assert result_of(table)[2] == pytest.approx(stats.fisher_exact(table).pvalue)


@pytest.mark.parametrize("seed", range(12))
def test_fisher_on_more_levels_matches_its_definition(seed):
    random = np.random.default_rng(seed)
    table = [[0, 1], *(random.integers(0, 6, size=(2 + seed % 3, 2)) + random.permutation([0, 1])).tolist()]
    assert result_of(table)[::2] == ("fisher", pytest.approx(plain_fisher(table)))


def test_fisher_samples_with_the_seed_when_tables_are_too_many(monkeypatch):
    table = [[0, 1], [9, 2], [5, 6], [8, 1]]
    monkeypatch.setattr(contingency, "_MOST_TABLES", 1)
    monkeypatch.setattr(contingency, "_fisher", contingency._fisher.__wrapped__)
    assert result_of(table)[::2] == ("fisher-sampled", pytest.approx(plain_fisher(table), abs=0.005))
    assert result_of(table)[2] == result_of(table[::-1])[2] != result_of(table, seed=1)[2]


def test_numbers_get_a_likelihood_ratio_test_and_constants_none():
    random = np.random.default_rng(0)
    age = random.normal(60, 10, 200)
    y = random.normal(age, 40) > 70
    tests = univariate_tests(Study.from_arrays(np.column_stack([age, np.ones(200)]), y))
    assert tests.test.tolist() == ["likelihood-ratio", "none"]
    assert tests.p[0] == pytest.approx(sm.Logit(y, sm.add_constant(age)).fit(disp=0).llr_pvalue)
    assert np.isnan(tests.p[1])
