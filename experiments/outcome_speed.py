"""Time `crossval` and `calibrate` on complete, uncensored data, against another checkout."""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from crossval_speed import questionnaire
from harness import print_table, public_data, run_process

HERE = Path(__file__).resolve().parent.parent
# A second call in one process leaves out importing and loading the kernels.
TIMED = """
import sys, time, tcm_diag
command, file, outcome, repeats = sys.argv[1:]
for count in (1, int(repeats)):
    start = time.perf_counter()
    getattr(tcm_diag, command)(file, outcome=outcome, repeats=count, jobs=1)
print(time.perf_counter() - start)
"""


def seconds(checkout: Path, command: str, file: Path, outcome: str, repeats: int) -> dict[str, float]:
    env = {"PYTHONPATH": str(checkout), "PYTHONSAFEPATH": "1", "OMP_NUM_THREADS": "1"}
    call = run_process([sys.executable, "-c", TIMED, command, file, outcome, repeats], env)  # and compiles
    flags = [command, file, "--outcome", outcome, "--repeats", repeats, "--jobs", 1]
    whole = run_process([sys.executable, "-m", "tcm_diag", *flags], env)
    return {"the call": float(call.stdout), "the process": whole.seconds}


def compared(other: Path, folder: Path, splits: int, rounds: int) -> Iterator[dict[str, object]]:
    questionnaire(919, 113).to_csv(wide := folder / "simulated.csv", index=False)
    lymphoma = pd.read_csv(public_data() / "clinical/dlbcl_complete.csv").drop_duplicates()
    lymphoma["died"] *= lymphoma.pop("years") <= 2
    lymphoma.to_csv(plain := folder / "lymphoma.csv", index=False)
    for job in [
        ("crossval", public_data() / "clinical/tuberculosis.csv", "default", 10),
        ("crossval", wide, "outcome", 10),
        ("calibrate", plain, "died", splits),
    ]:
        before, now = (pd.DataFrame(seconds(at, *job) for _ in range(rounds)).min() for at in (other, HERE))
        for timed in now.index:
            names = {"command": job[0], "data": job[1].name, "timed": timed}
            yield names | {
                "other, s": before[timed],
                "this, s": now[timed],
                "ratio": now[timed] / before[timed],
            }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the folder of the other checkout")
    parser.add_argument("--splits", type=int, default=30, help="of calibrate")
    parser.add_argument("--rounds", type=int, default=3, help="the best is kept")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        print_table(compared(given.other.resolve(), Path(scratch), given.splits, given.rounds))
