from dataclasses import replace

import numpy as np
import pytest

from tcm_diag import InputError, Study
from tcm_diag.data.study import row_ranks
from tcm_diag.validation.loop import resample
from tcm_diag.validation.splits import bootstraps, fold_numbers, k_fold


def random_study(seed, n, shares=(0.6, 0.3, 0.03, 0.5)):
    random = np.random.default_rng(seed)
    return Study.from_arrays(random.integers(2, size=(n, 4)), random.random((n, len(shares))) < shares)


def test_seventeen_patients_fill_ten_folds_and_a_rare_label_is_spread():
    Y = np.column_stack([np.arange(17) % 2, np.arange(17) < 3])
    fold = fold_numbers(Study.from_arrays(np.zeros((17, 1)), Y), 10, seed=0)
    assert sorted(np.bincount(fold)) == [1] * 3 + [2] * 7
    assert len(set(fold[:3])) == 3


@pytest.mark.parametrize("seed", range(5))
def test_every_label_is_shared_evenly_and_the_seed_matters(seed):
    study = random_study(seed, 300 + seed)
    fold = fold_numbers(study, 10, seed)
    assert np.ptp(np.bincount(fold)) <= 1
    assert max(np.ptp(np.bincount(fold, y)) for y in study.Y.T) <= 2
    assert np.mean(fold == fold_numbers(study, 10, seed + 1)) < 0.2


@pytest.mark.parametrize("grouped", [False, True])
def test_a_file_sorted_by_syndrome_gets_the_same_folds(grouped):
    study = random_study(0, 200)
    other = study.take(np.argsort(study.Y[:, 0]))
    if grouped:
        study = replace(study, groups=np.arange(200) // 3)
        other = replace(other, groups=99 - (other.rows - 1) // 3)

    def folds(one):
        one = one.in_canonical_order()
        return [np.column_stack([one.X, one.Y])[split.test].tolist() for split in k_fold(one, 10, 0)]

    assert folds(study) == folds(other)


def test_groups_stay_whole_and_as_many_folds_as_groups_leaves_one_out():
    groups = np.random.default_rng(0).choice(5, 200, p=[0.6, 0.2, 0.1, 0.05, 0.05])
    study = replace(random_study(0, 200), groups=groups)
    assert sorted(np.unique(groups[split.test]).tolist() for split in k_fold(study, 5, 0)) == [
        [g] for g in range(5)
    ]
    for split in bootstraps(study, 3, 0):
        times = np.bincount(split.train, minlength=200)
        assert all(len(set(times[groups == group])) == 1 for group in range(5))
    with pytest.raises(InputError, match="Lower --folds"):
        k_fold(study, 6, 0)


def test_missing_answers_are_imputed_from_the_training_rows_alone():
    X = np.array([[1.0], [1], [np.nan], [9], [9], [9], [np.nan]])
    study = Study.from_arrays(X, np.zeros(7))
    split = replace(k_fold(study, 2, 0)[0], test=np.arange(3, 7))
    [(train, test)] = resample(lambda train, test: (train.X, test), study, [split])
    assert (train.ravel().tolist(), test.ravel().tolist()) == ([1, 1, 1], [9, 9, 9, 1])


@pytest.mark.parametrize("values", [[-2.5, -0.0, 0.0, 1e-9, 3.0], [0, 1, 2, 255], [0, 1, 256, 257]])
def test_rows_are_ranked_as_numpy_sorts_them(values):
    table = np.random.default_rng(0).choice(values, size=(300, 3)) * 1.0
    np.testing.assert_array_equal(
        row_ranks(table), np.unique(table + 0.0, axis=0, return_inverse=True)[1].ravel()
    )
