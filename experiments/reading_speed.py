"""Reading a CSV file into a Study, beside pandas.read_csv and, if one is given, an earlier checkout."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import best_time, print_table

from tcm_diag import simulate


def tables(patients: int) -> Iterator[tuple[str, pd.DataFrame, str]]:
    """The simulated cohort as numbers and as words, and measurements of the same shape."""
    cohort = simulate(patients)
    yield "numbers", cohort, "utf-8"
    yes_no = [name for name in cohort.columns[1:] if cohort[name].isin([0, 1]).all()]
    words = cohort.assign(**{name: np.array(["无", "有"])[cohort[name]] for name in yes_no})
    yield "words", words, "utf-8"
    yield "words", words, "gb18030"
    measurements = pd.DataFrame(np.random.default_rng(0).normal(50, 10, (patients, 113)).round(3))
    yield "measurements", measurements.add_prefix("m").join(cohort.iloc[:, -6:]), "utf-8"


_TIMED = (
    "import sys, timeit; from tcm_diag import read_study; "
    "print(min(timeit.repeat(lambda: read_study(sys.argv[1]), number=1, repeat=int(sys.argv[2]))))"
)


def time_in(checkout: Path, path: Path, repeats: int) -> float:
    """In a process of its own, so that each checkout starts alike."""
    command = [sys.executable, "-c", _TIMED, str(path), str(repeats)]
    environment = os.environ | {"PYTHONPATH": str(checkout.resolve())}
    return float(subprocess.check_output(command, cwd=checkout, env=environment))


def compare(patients: int, repeats: int, path: Path, base: Path | None) -> Iterator[dict[str, object]]:
    for cells, table, encoding in tables(patients):
        table.to_csv(path, index=False, encoding=encoding)
        plain = best_time(partial(pd.read_csv, path, encoding=encoding), repeats)
        ours = time_in(Path(__file__).parents[1], path, repeats)
        yield {
            "Table": f"{patients:,} x 119 {cells}, {encoding}",
            "pandas.read_csv (s)": plain,
            "read_study (s)": ours,
            "Ratio": ours / plain,
        } | ({"Earlier checkout (s)": time_in(base, path, repeats)} if base else {})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patients", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--base", type=Path, help="the folder of an earlier checkout")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print_table(
            compare(arguments.patients, arguments.repeats, Path(folder) / "study.csv", arguments.base)
        )
