"""The caller's own joblib backend changes no figure."""

import pandas as pd
import pytest
from joblib import parallel_config

import tcm_diag


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("backend", ["multiprocessing", "sequential"])
def test_a_backend_without_streamed_results(backend):
    settings = {"data": tcm_diag.simulate(80), "k": 3, "trees": 10, "folds": 2}
    expected, counts = tcm_diag.evaluate(**settings, jobs=1).summary, []
    with parallel_config(backend):
        found = tcm_diag.evaluate(**settings, jobs=2, progress=lambda *count: counts.append(count)).summary
    pd.testing.assert_frame_equal(found, expected)
    assert counts[-1] == (2, 2)
