"""The study of Fan et al. on the public lymphoma cohort of Lacy et al.: death within two years."""

import argparse
from collections.abc import Iterator

import pandas as pd
from harness import print_table, public_data

from tcm_diag import calibrate
from tcm_diag.workflows.calibration.text import row_name

_WITH_QUARTILES = {"auc": "AUC", "hl_p": "H-L p", "ece": "ECE", "mce": "MCE"}
_MEDIANS = {"ece_floor": "ECE floor", "brier": "Brier", "slope": "Slope", "intercept": "Intercept"}


def summary_rows(summary: pd.DataFrame) -> Iterator[dict[str, object]]:
    for _, row in summary.iterrows():
        yield {
            "Model": row_name(row["model"], row["calibrator"]),
            **{
                title: f"{row[name]:.3f} ({row[name + '_q1']:.3f}–{row[name + '_q3']:.3f})"
                for name, title in _WITH_QUARTILES.items()
            },
            "H-L rejects": f"{row['hl_rejected']:.0%}",
            **{title: f"{row[name]:.3f}" for name, title in _MEDIANS.items()},
        }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=300)
    parser.add_argument("--jobs", type=int)
    given = parser.parse_args()
    file = public_data() / "clinical/dlbcl_complete.csv"
    result = calibrate(file, outcome="died", time="years", horizon=2, repeats=given.repeats, jobs=given.jobs)
    print_table(summary_rows(result.summary))
    print_table({"Item": row.item, "Kept": f"{row.share:.0%}"} for row in result.selection.itertuples())
    print("", *result.findings, *result.notes, sep="\n")
