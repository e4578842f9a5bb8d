"""Sharing work changes no figure, and leaves the caller's settings as they were."""

import pandas as pd
import pytest
from joblib import parallel_config
from threadpoolctl import ThreadpoolController

import tcm_diag
from tcm_diag.parallel import run_all


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("backend", ["multiprocessing", "sequential"])
def test_a_backend_without_streamed_results(backend):
    settings = {"data": tcm_diag.simulate(80), "k": 3, "trees": 10, "folds": 2}
    expected, counts = tcm_diag.evaluate(**settings, jobs=1).summary, []
    with parallel_config(backend):
        found = tcm_diag.evaluate(**settings, jobs=2, progress=lambda *count: counts.append(count)).summary
    pd.testing.assert_frame_equal(found, expected)
    assert counts[-1] == (2, 2)


def test_workers_never_share_the_matrix_librarys_threads(monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    libraries = ThreadpoolController().select(user_api="blas")
    if not libraries.info():
        pytest.skip("This matrix library's threads cannot be set")

    def threads(_=None):
        return {library["num_threads"] for library in libraries.info()}

    with libraries.limit(limits=2):
        before = threads()
        assert run_all(threads, range(4), jobs=2) == [{1}] * 4
        assert threads() == before
