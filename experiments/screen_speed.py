"""How `screen` and `crossval` scale with the number of items, and what gaps and repeat visits cost.

    python experiments/screen_speed.py [OLD_CHECKOUT] [--patients N]

The studies are simulated. With an older checkout, complete studies are timed there too. Times are of one
Python call on a DataFrame, on one core, after a small call that compiles the kernels.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from harness import print_table

FOLLOW_UP = {"time": "years", "horizon": 2}
JOBS = {
    "screen": ("screen", {}),
    "screen, Cox": ("screen", FOLLOW_UP),
    "crossval": ("crossval", {}),
    "crossval, Cox": ("crossval", FOLLOW_UP),
    "calibrate, Cox": ("calibrate", FOLLOW_UP | {"repeats": 10}),
}


def cohort(patients: int, items: int, kind: str) -> pd.DataFrame:
    """Yes/no items, of which ten act. Nobody is censored before the horizon."""
    random = np.random.default_rng(items)
    X = (random.random((patients, items)) < random.uniform(0.1, 0.5, items)).astype(float)
    event = random.exponential(5 * np.exp(-0.6 * (X[:, :10] - X[:, :10].mean(axis=0)).sum(axis=1)))
    if kind == "gaps":
        X[random.random(X.shape) < 0.05] = np.nan
    frame = pd.DataFrame(X).add_prefix("q").assign(years=np.minimum(event, 2), died=(event < 2) * 1)
    return frame.assign(id=[f"P{row // 2}" for row in range(patients)]) if kind == "visits" else frame


def time_here(job: str, patients: int, items: int, kind: str) -> float:
    import tcm_diag

    name, options = JOBS[job]
    for frame in (cohort(200, 12, kind), cohort(patients, items, kind)):
        start = time.perf_counter()
        frame = frame if "time" in options else frame.drop(columns="years")
        getattr(tcm_diag, name)(frame, outcome="died", jobs=1, **options)
    return time.perf_counter() - start


def seconds(checkout: Path, *job: object) -> float:
    command = [sys.executable, __file__, "--one", *map(str, job)]
    return float(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(checkout)}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", nargs="?", type=Path)
    parser.add_argument("--patients", type=int, default=400)
    parser.add_argument("--one", nargs=4, help=argparse.SUPPRESS)
    arguments, here = parser.parse_args(), Path(__file__).parents[1]
    if arguments.one:
        job, patients, items, kind = arguments.one
        print(time_here(job, int(patients), int(items), kind))
        return

    def scaling(job: str) -> dict[str, object]:
        narrow, wide = (seconds(here, job, arguments.patients, items, "complete") for items in (1100, 11000))
        return {"Job": job, "1,100 items": narrow, "11,000 items": wide, "Ratio": wide / narrow}

    def costs(job: str, patients: int, items: int) -> dict[str, object]:
        row = {kind: seconds(here, job, patients, items, kind) for kind in ("complete", "gaps", "visits")}
        old = (
            {"complete, old": seconds(arguments.old, job, patients, items, "complete")}
            if arguments.old
            else {}
        )
        return {"Job": job, "Patients": patients, "Items": items} | old | row

    print_table(map(scaling, list(JOBS)[:4]))
    print_table(costs(job, *size) for job in list(JOBS)[2:] for size in [(387, 20), (919, 113)])


if __name__ == "__main__":
    main()
