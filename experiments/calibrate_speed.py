"""One RPR fit against CVXPY, and the lymphoma study against scikit-learn, statsmodels and CVXPY."""

import argparse
import json
import time
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from calibrate_peer import Cohort, cvxpy_rpr
from harness import TCM_DIAG, best_time, print_table, public_data, run_process
from joblib import cpu_count
from numpy.polynomial import polynomial

from tcm_diag.calibration import PolynomialCalibrator


def one_fit(patients: int) -> Iterator[dict[str, object]]:
    random = np.random.default_rng(0)
    scores = random.beta(1, 2, patients)
    y = random.random(patients) < scores**1.5
    for degree, bound in [(4, 4), (8, 64), (12, 64), (20, 1024)]:
        ours = PolynomialCalibrator(degree=degree, l1_bound=bound)
        peer = partial(cvxpy_rpr, scores, y, degree, bound)
        our_time, peer_time = best_time(partial(ours.fit, scores, y), 20), best_time(peer, 5)
        yield {
            "degree": degree,
            "bound": bound,
            "ours, ms": 1000 * our_time,
            "CVXPY, ms": 1000 * peer_time,
            "times faster": peer_time / our_time,
            "our squared error": f"{((ours.predict(scores) - y) ** 2).sum():.5f}",
            "CVXPY's": f"{((polynomial.polyval(scores, peer()) - y) ** 2).sum():.5f}",
        }


def whole_study(repeats: int, peer_repeats: int, trees: int, jobs: int) -> Iterator[dict[str, object]]:
    """Ours is a whole process. The peer's time is scaled up from a few splits on workers already started."""
    file = public_data() / "clinical/dlbcl_complete.csv"
    command = [*TCM_DIAG, "calibrate", file, "--outcome", "died", "--time", "years", "--horizon", 2]
    command += ["--trees", trees, "--jobs", jobs, "--format", "json"]
    run_process([*command, "--repeats", 1])  # compiles
    ours = run_process([*command, "--repeats", repeats])
    cohort = Cohort(pd.read_csv(file), "died", "years", 2)
    if jobs > 1:
        cohort.study(jobs, 1, jobs)
    start = time.perf_counter()
    peer = cohort.study(peer_repeats, trees, jobs)
    peer_seconds = (time.perf_counter() - start) * repeats / peer_repeats
    yield {
        "splits": repeats,
        "cores": jobs,
        "ours, s": ours.seconds,
        "peak MB": ours.peak_mb,
        f"peer, s (from {peer_repeats} splits)": peer_seconds,
        "times faster": peer_seconds / ours.seconds,
        "our median Brier": pd.DataFrame(json.loads(ours.stdout)["tables"]["splits"])["brier"].median(),
        "peer's": peer["brier"].median(),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=300)
    parser.add_argument("--peer-repeats", type=int, default=2 * cpu_count(), help="a multiple of --jobs")
    parser.add_argument("--trees", type=int, default=500)
    parser.add_argument("--jobs", type=int, default=cpu_count())
    parser.add_argument("--patients", type=int, default=535, help="scores in the one RPR fit")
    given = parser.parse_args()
    print_table(one_fit(given.patients))
    print_table(whole_study(given.repeats, given.peer_repeats, given.trees, given.jobs))
