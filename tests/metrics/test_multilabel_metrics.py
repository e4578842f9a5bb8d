import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics as reference

from tcm_diag import InputError
from tcm_diag.metrics import average_precision, coverage, hamming_loss, one_error, ranking_loss
from tcm_diag.metrics.paired import paired_difference


@pytest.mark.parametrize("seed", range(10))
def test_equal_scikit_learns_with_and_without_ties(seed):
    random = np.random.default_rng(seed)
    Y = random.random((60, random.integers(3, 9))) < 0.4
    scores = random.random(Y.shape).round(1 if seed % 2 else 12)
    some = Y.any(axis=1) & ~Y.all(axis=1)
    pair = Y[some], scores[some]
    assert hamming_loss(Y, scores) == pytest.approx(reference.hamming_loss(Y, scores >= 0.5))
    assert coverage(Y, scores) == pytest.approx(reference.coverage_error(*pair) - 1)
    assert ranking_loss(Y, scores) == pytest.approx(reference.label_ranking_loss(*pair))
    assert average_precision(Y, scores) == pytest.approx(
        reference.label_ranking_average_precision_score(*pair)
    )
    wrong_shares = [1 - y[row == row.max()].mean() for y, row in zip(*pair, strict=True)]
    assert one_error(Y, scores) == pytest.approx(np.mean(wrong_shares))


def test_a_perfect_ranking_has_coverage_zero():
    assert coverage([[1, 0, 0]], [[0.9, 0.2, 0.1]]) == 0


def test_a_patient_with_no_syndrome_is_left_out_and_not_scored_as_perfect():
    Y, scores = [[0, 0], [1, 0]], [[0.2, 0.8], [0.2, 0.8]]
    assert (average_precision(Y, scores), ranking_loss(Y, scores)) == (0.5, 1)


def test_a_metric_with_no_patient_to_rank_is_missing():
    assert np.isnan(average_precision([[0, 0], [1, 1]], [[0.2, 0.8], [0.2, 0.8]]))


def test_labels_may_be_coded_in_any_usual_way():
    Y, scores = np.array([[1, 0], [0, 1]]), [[0.9, 0.6], [0.7, 0.2]]
    assert {hamming_loss(coded, scores) for coded in (Y, Y == 1, 2 * Y - 1, pd.DataFrame(Y))} == {0.75}
    with pytest.raises(InputError, match="0/1"):
        hamming_loss(Y + 1, scores)


def test_a_paired_difference_is_the_t_interval_widened_for_overlap():
    first, second = np.random.default_rng(0).random((2, 20))
    plain = stats.ttest_rel(first, second).confidence_interval()
    found = paired_difference(first, second, folds=10)
    assert found.high - found.low == pytest.approx((plain.high - plain.low) * np.sqrt(1 + 20 / 9))
    assert found.difference == pytest.approx((plain.high + plain.low) / 2)
