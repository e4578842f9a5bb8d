"""Tables of how a file was read, and of a scale."""

from collections.abc import Iterator

import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.report.table import View, defined, first_only
from tcm_diag.report.wording import Wording

_MOST_DIFFERENCES = 1000


def of_check(words: Wording) -> Iterator[View]:
    tables = words.result.tables
    twice = "differences" in tables  # then the screen is for the differences
    if twice:
        yield _differences(tables["differences"])
    where = Message("The differences name patients, so they are in differences.csv and not on this page.")
    notes = [where] if len(tables.get("differences", ())) else []
    yield View(Message("Overview"), _filled(tables["overview"]), keys=0, notes=notes, detail=twice)
    columns = ["item", "kind", "missing", "inapplicable", "outside", "in_scale", "coding"]
    items = _filled(tables["items"][columns], always=("missing",))
    yield View(Message("How each item was read"), items, detail=twice, optional=("in_scale",))
    yield View(Message("Cases of each syndrome"), tables["labels"], detail=twice)
    yield View(Message("Columns set aside"), tables["set_aside"], detail=twice)
    # Without `other`, which may quote any cell of the file. The notes spell each problem out.
    problems = defined(tables["problems"], ["problem", "column", "patients", "rows", "stops"])
    yield View(Message("Problems found"), problems, keys=2, detail=True)


def _differences(table: pd.DataFrame) -> View:
    frame = table[["id", "column", "first", "second", "first_row", "second_row", "kind"]].head(
        _MOST_DIFFERENCES
    )
    return View(
        Message("Differences between the two entries"),
        frame.drop(columns="kind") if (frame["kind"] == "answer").all() else frame,
        keys=2,
        notes=first_only(len(frame), len(table)),
        per_patient=True,
    )


def _filled(table: pd.DataFrame, always: tuple[str, ...] = ()) -> pd.DataFrame:
    """Without the columns that hold only zeros, noes or nothing."""
    kept = (*always, "patients", "items", "problems")
    return table[[name for name in table if name in kept or any(table[name].dropna())]]


def of_scale(words: Wording) -> Iterator[View]:
    tables = words.result.tables
    items = _filled(tables["items"])
    group = "dimension" if "dimension" in items else None
    yield View(Message("Items of the scale"), items, group=group, optional=("kind", "code", "source"))
    yield View(Message("Syndromes of the scale"), _filled(tables["syndromes"]), optional=("code",))
    yield View(Message("Answers that exclude each other"), tables["exclusive"])
