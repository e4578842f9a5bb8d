import numpy as np
import pytest

from tcm_diag.metrics.concordance import harrell_c
from tcm_diag.metrics.survival import kaplan_meier, reverse_kaplan_meier

# Heavily tied. The expected figures are those of R's survfit, prodlim and concordance.
ROW = np.arange(40)
TIME, EVENT = (ROW * 7 % 11 + 1).astype(float), ROW * 5 % 7 < 4
RISK = ROW * 3 % 8 - TIME // 3


def test_kaplan_meier_is_rs():
    curve, times = kaplan_meier(TIME, EVENT), [2, 5, 9]
    assert curve.at_risk[curve.times.searchsorted(times)].tolist() == [36, 25, 11]
    assert curve.at(times) == pytest.approx([0.9479166667, 0.6834508882, 0.3895580878])
    low, high = curve.interval(times)
    assert low == pytest.approx([0.8800940682, 0.5444418378, 0.2382858631])
    assert high == pytest.approx([1, 0.8579522809, 0.6368632272])
    assert [curve.quantile(share) for share in (0.25, 0.5, 0.75)] == [4, 9, 10]
    assert (curve.at(0.5), curve.before(5)) == (1, curve.at(4))


def test_the_reverse_curve_puts_events_before_censorings():
    staying = reverse_kaplan_meier(TIME, EVENT).at([2, 5, 9])
    assert staying == pytest.approx([0.8703296703, 0.8047396082, 0.5134022531])


def test_a_median_is_the_usual_one_without_censoring_and_missing_if_never_reached():
    time = np.array([1.0, 2, 4, 9])
    assert kaplan_meier(time, time > 0).quantile(0.5) == 3
    assert np.isnan(kaplan_meier(time, time < 2).quantile(0.5))


def test_harrells_c_and_its_error_are_rs():
    found = harrell_c(TIME, EVENT, RISK)
    assert found.value == pytest.approx(0.5598086124)
    assert np.sqrt((found.influence**2).sum()) == pytest.approx(0.0783548630)
    assert np.isnan(harrell_c(TIME, TIME < 0, RISK).value)
