"""Reading a CSV file into a Study, beside plain pandas.read_csv on the same file."""

import argparse
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import best_time, print_table

from tcm_diag import read_study, simulate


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


def compare(patients: int, repeats: int, path: Path) -> Iterator[dict[str, object]]:
    for cells, table, encoding in tables(patients):
        table.to_csv(path, index=False, encoding=encoding)
        plain = best_time(partial(pd.read_csv, path, encoding=encoding), repeats)
        ours = best_time(partial(read_study, path), repeats)
        yield {
            "Table": f"{patients:,} x 119 {cells}, {encoding}",
            "pandas.read_csv (s)": plain,
            "read_study (s)": ours,
            "Ratio": ours / plain,
        }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patients", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print_table(compare(arguments.patients, arguments.repeats, Path(folder) / "study.csv"))
