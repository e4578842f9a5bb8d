"""Seconds to turn a simulated file of each format into a table, here and in another checkout."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import pyreadstat
import xlwt
from harness import print_table

from tcm_diag import simulate
from tcm_diag.report.files import write_xlsx

TIMER = """import sys, timeit
from tcm_diag.data.formats import read_table
print(*timeit.repeat(lambda: read_table(sys.argv[1]), number=1, repeat=4))"""


def write_files(patients: int, folder: Path) -> None:
    cohort = simulate(patients)
    for encoding in ("utf-8", "gb18030"):
        cohort.to_csv(folder / f"{encoding}.csv", index=False, encoding=encoding)
    write_xlsx(cohort, folder / "study.xlsx")
    sheet = (book := xlwt.Workbook()).add_sheet("data")
    for top, row in enumerate([list(cohort), *cohort.astype(object).fillna("").to_numpy().tolist()]):
        for left, cell in enumerate(row):
            sheet.write(top, left, cell)
    book.save(folder / "study.xls")
    numbers = cohort.select_dtypes("number")
    numbers.columns = [f"q{number}" for number in range(numbers.shape[1])]
    pyreadstat.write_sav(numbers, folder / "study.sav")
    header = "".join(f"@attribute {name} numeric\n" for name in numbers)
    rows = numbers.to_csv(index=False, header=False, na_rep="?", lineterminator="\n")
    (folder / "study.arff").write_text(f"@relation simulated\n{header}@data\n{rows}", "utf-8")


def seconds(checkout: Path, file: Path) -> tuple[float, float]:
    """The first reading, which imports the format's libraries, and the best later one."""
    first, *later = map(
        float, subprocess.check_output([sys.executable, "-c", TIMER, file], cwd=checkout).split()
    )
    return first, min(later)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="a checkout to compare with")
    parser.add_argument("--patients", type=int, default=9190)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        write_files(arguments.patients, Path(folder))
        headings = ("first, here", "later, here", "first, other", "later, other")
        checkouts = (Path(__file__).parents[1], arguments.other)
        print_table(
            {"file": file.name}
            | dict(zip(headings, (part for at in checkouts for part in seconds(at, file)), strict=True))
            for file in sorted(Path(folder).iterdir())
        )
