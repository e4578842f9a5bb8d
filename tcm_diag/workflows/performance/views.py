"""The tables of a validation, as people read them."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.metrics.diagnosis import COUNTS
from tcm_diag.report.table import View, defined
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.performance.commonest import commonest

# Gives the rows of a result table that are to be shown. If they are of several models, it names each in a
# column `entry`.
Pick: TypeAlias = Callable[[str], pd.DataFrame]

_MOST_IN_SUBGROUPS = 6


def performance_views(
    words: Wording, pick: Pick | None = None, notes: Sequence[Message] = ()
) -> Iterator[View]:
    """The views `labels`, `counts`, `calibration` and `subgroups`. `notes` go under the first."""
    pick = pick or words.result.tables.__getitem__
    shown = commonest(labels := pick("labels"))
    table = _by_entry(labels, shown.rows_of(labels))
    table = table.assign(label=table["label"].map(words.title))  # without the header, for want of room
    group, one = "entry" if "entry" in table else None, words.is_of_one_outcome
    yield View(
        Message("Discrimination") if one else Message("Performance for each syndrome"),
        _columns(table, "cases", "auc", "c_index", "sensitivity", "specificity", "kappa"),
        group=group,
        notes=[*notes, *shown.notes],
        name="labels",
    )
    yield View(
        Message("Predictions against the truth") if one else Message("Diagnoses against the truth"),
        _columns(table, "cutoff", *COUNTS, "ppv", "npv"),
        group=group,
        notes=_count_notes(words, table),
        name="counts",
    )
    if "brier" in table:
        yield View(
            Message("Calibration"),
            _columns(table, "brier", "slope", "intercept", "hl_p"),
            group=group,
            notes=[
                Message(
                    "Ideally the slope is 1 and the intercept 0. A slope below 1 means that the "
                    "probabilities are too extreme, and an intercept above 0 that they are too low."
                )
            ],
            headings={"hl_p": Message("Goodness-of-fit p")},
            name="calibration",
        )
    if len(words.result.tables.get("subgroups", ())):
        yield _subgroups(words, pick)


def subgroup_rows(words: Wording, pick: Pick) -> tuple[pd.DataFrame, list[Message]]:
    """The subgroups of the commonest labels, named in `subgroup` and headed in `entry`."""
    shown, table = commonest(pick("labels"), _MOST_IN_SUBGROUPS), pick("subgroups")
    table = _by_entry(table, shown.rows_of(table))
    several = table["column"].nunique() > 1
    names = [
        f"{words.title(column)}: {level}" if several else level
        for column, level in zip(table["column"], table["level"], strict=True)
    ]
    headings = table["label"].map(words.title)
    if "entry" in table and table["entry"].nunique() > 1:
        headings = table["entry"] if len(shown.cases) == 1 else headings + " (" + table["entry"] + ")"
    return table.assign(subgroup=names, entry=headings), shown.notes


def _subgroups(words: Wording, pick: Pick) -> View:
    table, notes = subgroup_rows(words, pick)
    columns = [words.title(column) for column in table["column"].unique()]
    frame = _columns(table, "subgroup", "patients", "cases", "auc", "sensitivity", "specificity")
    return View(
        Message("Performance by {columns}", columns=columns),
        frame.drop(columns="label"),
        group="entry",
        notes=[Message("Every subgroup had the same model and cut-off."), *notes],
        headings={"subgroup": columns[0]} if len(columns) == 1 else {},
        name="subgroups",
    )


def _by_entry(table: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    """The rows with each model's together, in the table's order of models."""
    if "entry" not in table:
        return rows
    places = {entry: place for place, entry in enumerate(table["entry"].unique())}
    return rows.sort_values("entry", key=lambda entries: entries.map(places), kind="stable")


def _columns(table: pd.DataFrame, *names: str) -> pd.DataFrame:
    wanted = [f"{name}{end}" for name in names for end in ("", "_low", "_high")]
    return defined(table, ["entry", "label", *wanted])


def _count_notes(words: Wording, table: pd.DataFrame) -> list[Message]:
    is_abbreviated = words.lang == "en"
    notes = [Message("TP, FP: true and false positives. FN, TN: false and true negatives.")] * is_abbreviated
    if "visits" in table:
        notes.append(Message("These are counts of visits."))
    if table["tp"].dtype.kind == "f":
        notes.append(Message("Counts that are weighted, or are means over repeats, need not be whole."))
    return notes
