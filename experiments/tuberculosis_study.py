"""Liang et al.'s analysis on the public tuberculosis data: the figures of docs/outcome.md."""

import argparse

import pandas as pd
from harness import print_table, public_data

from tcm_diag import crossval, read_study, screen
from tcm_diag.workflows.protocols import both_protocols

METRICS = ["accuracy", "sensitivity", "specificity", "auc"]


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n{title}")
    print_table(table.to_dict("records"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folds", default="5,10,20,loo,holdout,bootstrap")
    parser.add_argument("--repeats", type=int, default=10)
    parser.add_argument("--jobs", type=int)
    study = read_study(public_data() / "clinical/tuberculosis.csv", outcome="default")
    validated, screened = crossval(study, protocol="paper", **vars(parser.parse_args())), screen(study)

    show("Univariate screen", screened.univariate[["item", "test", "statistic", "p"]])
    show("Stepwise model", screened.model[["item", "level", "reference", "ratio", "low", "high", "item_p"]])
    show("Validation", both_protocols(validated, "summary"))
    show("Spread over folds", validated.spread.query("protocol == 'nested'").drop(columns="protocol"))
    show("Pooled predictions", validated.pooled[["folds", "protocol", *METRICS, "auc_low", "auc_high"]])
    nested = validated.selection.query("protocol == 'nested'")
    show("Share of fits that use each item", nested.pivot_table("share", "item", "folds").reset_index())
    print("", *screened.findings, *screened.notes, *validated.findings, *validated.notes, sep="\n")


if __name__ == "__main__":
    main()
