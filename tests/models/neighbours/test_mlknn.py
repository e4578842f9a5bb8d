"""ML-kNN and REAL against a plain definition in exact fractions."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from tcm_diag.data.study import Study
from tcm_diag.kernels.neighbours.space import Points
from tcm_diag.models.neighbours.mlknn import fit_mlknn
from tcm_diag.models.neighbours.real import fit_real, sweep
from tcm_diag.models.neighbours.votes import tally, training_votes
from tcm_diag.options import Settings
from tcm_diag.selection.ranking import ranking_of


def exact(X):
    return np.array([[Fraction(f"{value:.12g}") for value in row] for row in X])


def distances(train, query, nominal, normalize):
    ranges = [max(column) - min(column) if normalize else 1 for column in train.T]
    terms = [
        (column != value) * 1 if is_nominal else ((column - value) / (span or 1)) ** 2
        for column, value, span, is_nominal in zip(train.T, query, ranges, nominal, strict=True)
    ]
    return sum(terms)


def vote(d, y, k):
    r = sorted(d)[k - 1]
    return y[d < r].sum() + Fraction(int(y[d == r].sum() * (k - (d < r).sum())), int((d == r).sum()))


def plain_mlknn(X, y, queries, nominal, k, s=1, normalize=True):
    X, queries = exact(X), exact(queries)
    counts = np.zeros((2, k + 1), object)
    for row in range(len(X)):
        c = vote(np.delete(distances(X, X[row], nominal, normalize), row), np.delete(y, row), k)
        counts[int(y[row])] += [max(0, 1 - abs(c - j)) for j in range(k + 1)]
    likelihood = ((s + counts) / (s * (k + 1) + counts.sum(axis=1, keepdims=True))).astype(float)
    prior = (s + y.sum()) / (2 * s + len(y))
    votes = [float(vote(distances(X, query, nominal, normalize), y, k)) for query in queries]
    absent, present = (np.interp(votes, range(k + 1), side) for side in likelihood)
    return prior * present / (prior * present + (1 - prior) * absent)


COLUMNS = {
    "yes/no": lambda random, n: random.random(n) < random.uniform(0.1, 0.9),
    "graded": lambda random, n: random.integers(random.integers(3, 7), size=n),
    "tenths": lambda random, n: 36 + random.integers(15, size=n) / 10,
    "far from zero": lambda random, n: 1e6 + random.integers(4, size=n) / 10,
    "age": lambda random, n: random.integers(18, 86, size=n),
    "continuous": lambda random, n: random.normal(size=n).round(6),
    "outlier": lambda random, n: np.r_[1e5, random.integers(9, size=n - 1)],
    "constant": lambda random, n: np.full(n, 3),
    "category": lambda random, n: random.integers(4, size=n),
}


@pytest.mark.parametrize("seed", range(40))
def test_equals_the_definition_on_any_mix_of_items(seed):
    random = np.random.default_rng(seed)
    kinds = random.choice(random.choice(list(COLUMNS), 3), random.integers(1, 7))
    n, k, normalize = random.integers(15, 70), int(random.integers(1, 12)), seed % 4 > 0
    X = np.column_stack([COLUMNS[kind](random, n + 15) for kind in kinds]).astype(float)
    Y, nominal = random.random((n, 2)) < [0.5, 0.2], kinds == "category"
    study = Study.from_arrays(X[:n], Y, np.flatnonzero(nominal))
    found = fit_mlknn(study, Settings(neighbors=k), normalize=normalize).predict(X[n:])
    for label in range(2):
        expected = plain_mlknn(X[:n], Y[:, label], X[n:], nominal, k, normalize=normalize)
        np.testing.assert_allclose(found[:, label], expected, atol=1e-10)


@pytest.mark.parametrize("seed", range(6))
def test_weighted_counts_equal_whole_number_arithmetic_on_larger_tables(seed):
    random = np.random.default_rng(seed)
    spans = random.choice([1, 1, 1, 3, 60] if seed % 2 else [1, 1, 3], 60)
    X = random.binomial(spans, 0.25, size=(700, 60))
    X[0], X[1] = 0, spans
    weights, y = random.integers(1, 5, size=60), random.random(700) < 0.3
    sizes, ks = np.array([1, 4, 15, 60]), np.array([1, 10, 90, 700])
    points = Points(X.astype(float), X[:200].astype(float), np.zeros(60, bool))
    found = tally(points.cloud(np.arange(60), sizes, weights / 4), np.array([np.ones(700), y]), ks, 700)
    terms = ((X[:200, None] - X) * (60 // spans)) ** 2 * weights
    for s, size in enumerate(sizes):
        d = terms[..., :size].sum(axis=-1)
        for place, k in enumerate(ks):
            r = np.sort(d)[:, [k - 1]]
            np.testing.assert_array_equal(found.nearer[s, place], [(d < r).sum(1), ((d < r) & y).sum(1)])
            np.testing.assert_array_equal(found.tied[s, place], [(d == r).sum(1), ((d == r) & y).sum(1)])


def test_a_tiny_real_difference_is_not_a_tie():
    model = fit_mlknn(
        Study.from_arrays(np.array([[0], [1], [-9], [10]]), [1, 0, 1, 0]), Settings(neighbors=1)
    )
    below, tied, above = model.predict(0.5 + np.array([[-1e-10], [0], [1e-10]]))[:, 0]
    assert below == model.predict(np.array([[0.0]]))
    assert above == model.predict(np.array([[1.0]]))
    assert tied == 0.5


def test_the_sweep_equals_refitting_at_each_size():
    random = np.random.default_rng(0)
    X = np.column_stack([COLUMNS[kind](random, 160) for kind in [*COLUMNS, "yes/no", "yes/no"]]).astype(float)
    Y = random.random((130, 3)) < 0.2 + 0.5 * X[:130, :1]
    train, sizes = Study.from_arrays(X[:130], Y, [8]), np.array([1, 3, 7, 11])
    settings = Settings(trees=30, smoothing=0.5)
    swept = sweep(train, X[130:], [ranking_of(train, settings).order], sizes, settings)[0, :, 130:]
    for size, scores in zip(sizes, swept, strict=True):
        refitted = fit_real(train, Settings(trees=30, smoothing=0.5, k=size)).predict(X[130:])
        np.testing.assert_allclose(scores, refitted, atol=1e-11)


@pytest.mark.parametrize("seed", range(4))
def test_a_large_table_and_patients_far_outside_it_give_exact_counts(seed):
    random = np.random.default_rng(seed)
    spans = random.permutation([1] * 8 + [3, 3, 60] + [60] * (seed % 2))
    X = random.binomial(spans, random.uniform(0.1, 0.5, len(spans)), size=(9000, len(spans)))
    X[0], X[1] = 0, spans
    patterns, patients = np.unique(X[:-200], axis=0, return_counts=True)
    queries, k = X[-200:] * random.choice([1, 1, 1, 3], (200, 1)), [1, 10, 200][seed % 3]
    points = Points(patterns.astype(float), queries.astype(float), np.zeros(len(spans), bool))
    found = tally(
        points.cloud(np.arange(len(spans)), np.array([len(spans)])),
        patients[None],
        np.array([k]),
        len(patterns),
    )
    d = (((queries[:, None] - X[:-200]) * (60 // spans)) ** 2).sum(axis=-1)
    r = np.sort(d)[:, [k - 1]]
    np.testing.assert_array_equal(
        [found.nearer.ravel(), found.tied.ravel()], [(d < r).sum(1), (d == r).sum(1)]
    )


def test_a_dense_table_gives_exact_counts():
    X = np.random.default_rng(0).integers(4, size=(1500, 30))
    points = Points(X.astype(float), X[:0].astype(float), np.zeros(30, bool))
    found = tally(points.cloud(np.arange(30), np.array([30])), np.ones((1, 1500)), np.array([9]), 0)
    d = (X**2).sum(axis=1)[:, None] + (X**2).sum(axis=1) - 2 * X @ X.T
    r = np.sort(d)[:, [9]]
    np.testing.assert_array_equal(
        [found.nearer.ravel(), found.tied.ravel()], [(d < r).sum(1), (d == r).sum(1)]
    )


@pytest.mark.parametrize(("items", "far"), [(2, 1), (15, 1), (15, 40), (400, 1), (3000, 1)])
def test_rough_keys_lose_no_neighbour_among_measurements(items, far):
    random = np.random.default_rng(items)
    X = random.standard_t(3, size=(340, items))
    X[300:] *= far
    X[:300:7] = X[1:300:7] + 1e-7 * random.normal(size=(43, items))  # far nearer than 16 bits can see
    y, ks = random.random(300) < 0.5, np.array([1, 10, 90, 150])
    cloud = Points(X[:300], X[300:], np.zeros(items, bool)).cloud(np.arange(items), np.array([items]))
    found = tally(cloud, np.array([np.ones(300), y]), ks, 300).votes()[0, :, 0]
    nearest = np.argsort((((X[300:, None] - X[:300]) / np.ptp(X[:300], axis=0)) ** 2).sum(axis=-1))
    np.testing.assert_array_equal(found, np.cumsum(y[nearest], axis=1)[:, ks - 1].T)


@pytest.mark.parametrize("seed", range(6))
def test_a_patients_other_visits_are_not_their_neighbours(seed):
    random = np.random.default_rng(seed)
    patients = np.repeat(np.arange(40), random.integers(1, [6, 30][seed % 2], 40))
    X = random.integers([2, 2, 4, 2, 50], size=(40, 5))[patients]
    X[:, 0] ^= random.random(len(X)) < 0.2
    y, sizes = (random.random(40) < 0.5)[patients], np.array([2, 5])
    study = replace(Study.from_arrays(X.astype(float), y), patients=patients)
    cloud = Points(study.X, study.X[:0], study.nominal).cloud(np.arange(5), sizes)
    found = training_votes(cloud, study, study.Y, 7)[:, 0]
    for votes, size in zip(found, sizes, strict=True):
        for row in range(0, len(X), 5):
            others = patients != patients[row]
            d = distances(exact(X[:, :size]), exact(X[[row], :size])[0], [False] * size, True)
            assert votes[row] == pytest.approx(float(vote(d[others], y[others], 7)))


def test_repeat_visits_do_not_make_real_sure_of_noise():
    random = np.random.default_rng(0)
    patients = np.repeat(np.arange(100), 8)
    X, y = random.integers(2, size=(400, 15)).astype(float), random.random(100) < 0.4
    visits = Study.from_arrays(X[patients], y[patients])
    study = replace(visits, patients=patients, groups=patients)
    assert fit_real(visits, Settings(method="ig")).predict(X[100:]).std() > 0.3  # if taken for 800 patients
    assert fit_real(study, Settings(method="ig")).predict(X[100:]).std() < 0.15


@pytest.mark.parametrize("seed", range(4))
def test_a_query_that_continues_the_last_ones_keys_gets_its_own_neighbours(seed):
    random = np.random.default_rng(seed)
    X, y = random.normal(size=(2000, 12)), random.random(2000) < 0.5
    queries = np.repeat(random.normal(size=(20, 12)), 30, axis=0)
    queries[np.arange(600), random.integers(12, size=600)] = random.choice([-9, -3, 0, 0.5, 3], 600)
    cloud = Points(X, queries, np.zeros(12, bool)).cloud(np.arange(12), np.array([12]))
    found = tally(cloud, np.array([np.ones(2000), y]), np.array([10, 90]), 2000).votes()[0, :, 0]
    nearest = np.argsort((((queries[:, None] - X) / np.ptp(X, axis=0)) ** 2).sum(axis=-1))
    np.testing.assert_array_equal(found, np.cumsum(y[nearest], axis=1)[:, [9, 89]].T)
