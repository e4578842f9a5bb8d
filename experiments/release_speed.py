"""The slowest jobs as whole processes on every core, side by side with a checkout of another release.

git worktree add ../earlier COMMIT && python experiments/release_speed.py ../earlier
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import Finished, print_table, run_process
from tables import as_frame, listed_symptoms, simulated_table

import tcm_diag

# Between them these use every kernel. A release that lacks one fails it, having compiled nothing.
FIRST_RUNS = [
    "select --trees 5 --resamples 1",
    "evaluate --trees 5 --folds 2 --tune",
    "compare --trees 5 --folds 2",
    "fit --trees 5 --out {folder}/first.tcm --force",
    "screen",
    "screen --horizon 2",
    "crossval --repeats 1",
    "calibrate --repeats 1 --trees 5",
    "crossval --repeats 1 --model lasso",
    "describe",
]


def jobs(folder: Path, seed: int) -> Iterator[tuple[str, list[str]]]:
    """Each job's name and commands, of which the last is timed."""
    tcm_diag.simulate(9190, seed).to_csv(folder / "cohort.csv", index=False)
    as_frame(*listed_symptoms(4500, seed=seed)).to_csv(folder / "listed.csv", index=False)
    for kind in ("yes/no", "continuous"):
        as_frame(*simulated_table(kind, 9190, seed)).to_csv(folder / f"{kind[:3]}.csv", index=False)
    yield "`evaluate`, 919 x 113 x 6", ["evaluate"] * 2
    yield "`evaluate`, 9,190 x 113 x 6", ["evaluate {folder}/cohort.csv"]
    yield "`evaluate`, 9,190 x 113 yes/no x 6", ["evaluate {folder}/yes.csv --labels last:6"]
    for command in ("select", "evaluate"):
        yield (
            f"`{command}`, 4,500 x 1,000 x 50, 1% present",
            [command + " {folder}/listed.csv --labels last:50"],
        )
    yield (
        "`predict --explain`, tuned REAL, 9,190 continuous",
        [
            "fit {folder}/con.csv --labels last:6 --model real-tuned --out {folder}/tuned.tcm --force",
            "predict {folder}/tuned.tcm {folder}/con.csv --explain",
        ],
    )


def run(checkout: Path, command: str, folder: Path, cache: Path) -> Finished:
    words = [word.format(folder=folder) for word in command.split()]
    environment = {"PYTHONPATH": str(checkout), "NUMBA_CACHE_DIR": str(cache)}
    return run_process([sys.executable, "-P", "-m", "tcm_diag", *words], environment)


def compiling_seconds(checkout: Path, folder: Path, cache: Path) -> float:
    """How much longer the first runs take than the second."""
    total = 0.0
    for command in FIRST_RUNS:
        try:
            total += (
                run(checkout, command, folder, cache).seconds - run(checkout, command, folder, cache).seconds
            )
        except RuntimeError:
            print(f"{checkout} cannot run: {command}", file=sys.stderr)
    return total


def rows(earlier: Path, seed: int) -> Iterator[dict[str, object]]:
    def row(job: str, theirs: float, ours: float, peak: float | None) -> dict[str, object]:
        return {"Job": job, "Earlier, s": theirs, "Now, s": ours, "Times": theirs / ours, "Peak MB": peak}

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        releases = {earlier: folder / "earlier", Path(__file__).parents[1]: folder / "now"}
        yield row(
            "Compiling", *(compiling_seconds(home, folder, cache) for home, cache in releases.items()), None
        )
        for name, commands in jobs(folder, seed):
            theirs, ours = (
                [run(home, command, folder, cache) for command in commands][-1]
                for home, cache in releases.items()
            )
            yield row(name, theirs.seconds, ours.seconds, ours.peak_mb)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("earlier", type=Path, help="the other release's folder")
    parser.add_argument("--seed", type=int, default=7)
    arguments = parser.parse_args()
    print_table(rows(arguments.earlier.resolve(), arguments.seed))
