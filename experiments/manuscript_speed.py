"""`manuscript` on the two simulated cohorts: its time beside that of `evaluate`, and its peak memory."""

import argparse
import tempfile
from collections.abc import Iterator

from harness import TCM_DIAG, print_table, run_process

STUDIES = {
    "syndromes": [],
    "syndromes, a share kept": ["--test", "0.3"],
    "one outcome": ["--outcome", "outcome"],
    "one outcome with follow-up": ["--outcome", "outcome", "--horizon", "3"],
}
MOST_TIMES, MOST_MB = 10, 600


def rows(repeats: int) -> Iterator[dict[str, object]]:
    """The least of several runs, so that compiling does not count."""
    evaluate = min(run_process([*TCM_DIAG, "evaluate"]) for _ in range(repeats + 1))
    for study, flags in STUDIES.items():
        with tempfile.TemporaryDirectory() as folder:
            command = [*TCM_DIAG, "manuscript", *flags, "--lang", "zh", "--out", folder, "--force"]
            best = min(run_process(command) for _ in range(repeats + 1))
        times = best.seconds / evaluate.seconds
        yield {
            "simulated study": study,
            "manuscript, s": best.seconds,
            "evaluate, s": evaluate.seconds,
            "times as long": times,
            "peak, MB": best.peak_mb,
            f"under {MOST_TIMES} times and {MOST_MB} MB": times < MOST_TIMES and best.peak_mb < MOST_MB,
        }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=2)
    print_table(rows(parser.parse_args().repeats))
