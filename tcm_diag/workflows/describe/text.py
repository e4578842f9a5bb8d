"""What `describe` found and how, in sentences."""

import pandas as pd

from tcm_diag.data.table import few
from tcm_diag.messages import Message
from tcm_diag.workflows.describe.table_one import LEVEL


def findings(tables: dict[str, pd.DataFrame], rows: int) -> list[Message]:
    patients, table = int(tables["groups"]["patients"].iloc[0]), tables["characteristics"]
    found = [Message("{patients} patients are described.", patients=patients)]
    if rows > patients:
        found = [
            Message("{patients} patients with {rows} visits are described.", patients=patients, rows=rows)
        ]
    if "labels" in tables:
        first = tables["labels"].iloc[0]
        found.append(
            Message(
                "The commonest syndrome is {label}, with {cases} ({share:.1%}).",
                **first[["label", "cases", "share"]],
            )
        )
    if "rest" not in table and table["p"].notna().any():
        differing = table[table["p"] < LEVEL].sort_values("p", kind="stable")["item"].unique().tolist()
        found.append(
            Message("The groups differ (p < 0.05, unadjusted) in {items}.", items=few(differing, 10))
            if differing
            else Message("No item differs between the groups at p < 0.05.")
        )
    return found


def methods(tables: dict[str, pd.DataFrame], revisits: bool) -> list[Message]:
    """A sentence for each kind of summary and test that the tables hold."""
    table = tables["characteristics"]
    forms, tests = set(table["form"]), set(table["test"])
    sentences = {
        Message(
            "For the description, each patient was counted once, by one visit drawn at random."
        ): revisits,
        Message("Categories and grades were given as n (%)."): forms - {"mean", "median"},
        Message(
            "Measurements were given as mean ± SD, or as median (P25, P75) if their skewness within the "
            "groups was beyond ±1 or some lay outside the limits of measurement."
        ): forms & {"mean", "median"},
        Message(
            "Categories were compared by Pearson's chi-square test. A 2 × 2 table had Yates' correction if "
            "an expected count was below 5, and Fisher's exact test below 40 patients or an expected count "
            "of 1; a larger table had Fisher's test if an expected count was below 1 or over a fifth were "
            "below 5."
        ): tests & {"chi-square", "yates", "fisher", "fisher-sampled"},
        Message("Means were compared by Welch's t test."): "t" in tests,
        Message("Means were compared by Welch's analysis of variance."): "anova" in tests,
        Message("Grades and skewed measurements were compared by the Mann-Whitney test."): "mann-whitney"
        in tests,
        Message("Grades and skewed measurements were compared by the Kruskal-Wallis test."): "kruskal-wallis"
        in tests,
        Message(
            "Since a patient could have several syndromes, those with each were compared with all the others."
        ): "rest" in table,
        Message("The description used the answers that were given, and imputed none."): table[
            "missing"
        ].any(),
        Message(
            "Event-free survival was estimated by the Kaplan-Meier method, and median follow-up by the "
            "reverse Kaplan-Meier method."
        ): "follow_up" in tables,
        Message("Curves were compared by the log-rank test."): "p" in tables.get("follow_up", ()),
        Message("These tests were two-sided at 0.05, and not adjusted for their number."): tests - {"none"},
    }
    return [sentence for sentence, applies in sentences.items() if applies]
