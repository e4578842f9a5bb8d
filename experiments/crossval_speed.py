"""Time `crossval` against the same nested steps with R's glm, and our logistic solver against statsmodels."""

import argparse
import io
import os
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
from harness import TCM_DIAG, best_time, print_table, public_data, run_process
from scipy.special import expit
from threadpoolctl import threadpool_limits

from tcm_diag.kernels.regression.logistic import solve_logistic

PEER = Path(__file__).with_suffix(".R")
Row = dict[str, object]


def ours(file: Path, outcome: str, folds: str, repeats: int, jobs: int) -> list[object]:
    flags = ["--outcome", outcome, "--folds", folds, "--repeats", repeats, "--jobs", jobs, "--format", "csv"]
    return [*TCM_DIAG, "crossval", file, *flags]


def whole_processes(commands: dict[tuple[str, int], list[object]]) -> Iterator[Row]:
    for (program, cores), command in commands.items():
        finished = run_process(command, {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"})
        summary = pd.read_csv(io.StringIO(finished.stdout))
        areas = {f"AUC, {row.folds}": row.auc for row in summary.itertuples()}
        yield {
            "program": program,
            "cores": cores,
            "seconds": finished.seconds,
            "peak MB": finished.peak_mb,
        } | areas


def questionnaire(patients: int, items: int) -> pd.DataFrame:
    """Simulated yes/no answers, of which a tenth bear on the outcome."""
    random = np.random.default_rng(0)
    answers = random.random((patients, items)) < random.uniform(0.03, 0.5, items)
    logits = answers @ (random.normal(0, 1.2, items) * (np.arange(items) % 10 == 0))
    frame = pd.DataFrame(answers.astype(int)).add_prefix("item")
    return frame.assign(outcome=(random.random(patients) < expit(logits - logits.mean() - 1)).astype(int))


def solvers(shapes: list[str]) -> Iterator[Row]:
    for shape in shapes:
        rows, columns = map(int, shape.split("x"))
        frame = questionnaire(rows, columns - 1)
        y, design = frame.pop("outcome").to_numpy(float), np.asfortranarray(sm.add_constant(frame), float)
        solve, peer = partial(solve_logistic, design, y), lambda y=y, X=design: sm.Logit(y, X).fit(disp=0)
        gap = np.abs(solve().coefficients - peer().params).max()
        seconds, peer_seconds = best_time(solve), best_time(peer)
        yield {
            "rows x columns": shape,
            "tcm-diag, ms": 1000 * seconds,
            "statsmodels, ms": 1000 * peer_seconds,
            "times faster": peer_seconds / seconds,
            "largest difference": f"{gap:.0e}",
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folds", default="5,10,20,loo")
    parser.add_argument("--repeats", type=int, default=10)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--patients", type=int, default=919, help="of the simulated questionnaire")
    parser.add_argument("--shapes", nargs="+", default=["1234x8", "1000x114", "100000x8", "100000x114"])
    parser.add_argument("--without-r", action="store_true", help="R takes minutes")
    flags = parser.parse_args()
    file, cores = public_data() / "clinical/tuberculosis.csv", sorted({1, flags.jobs})
    run_process(ours(file, "default", "2", 1, 1))  # compiles

    print("\nThe tuberculosis study, as a whole process. Each program draws its own folds.")
    commands = {("tcm-diag", jobs): ours(file, "default", flags.folds, flags.repeats, jobs) for jobs in cores}
    if not flags.without_r:
        commands["R glm", flags.jobs] = [
            "Rscript",
            PEER,
            file,
            "default",
            flags.folds,
            flags.repeats,
            flags.jobs,
        ]
    print_table(whole_processes(commands))

    print(f"\n{flags.patients} simulated patients with 113 items.")
    with tempfile.TemporaryDirectory() as folder:
        wide = Path(folder) / "simulated.csv"
        questionnaire(flags.patients, 113).to_csv(wide, index=False)
        command = partial(ours, wide, "outcome", flags.folds, flags.repeats)
        print_table(whole_processes({("tcm-diag", jobs): command(jobs) for jobs in cores}))

    print("\nOne logistic fit to simulated answers, on one core.")
    with threadpool_limits(1):
        print_table(solvers(flags.shapes))


if __name__ == "__main__":
    main()
