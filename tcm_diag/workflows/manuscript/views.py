"""The manuscript's own tables: the validation, with the two sets side by side."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.report.table import View
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.describe.table_one import ROLES
from tcm_diag.workflows.manuscript.flow import STAGES, SYNDROME_COUNTS
from tcm_diag.workflows.manuscript.tripod import SECTIONS, STATUSES, TOPICS
from tcm_diag.workflows.performance.views import Pick, performance_views

_SETS = {"training": Message("Training (CV)"), "test": ROLES["test"]}
HEADINGS = {
    "set": Message("Set"),
    "stage": Message("Stage"),
    "column": Message("Column"),
    "reason": Message("Reason"),
    "rows": Message("Rows"),
    "number": Message("No."),
    "topic": Message("Topic"),
    "section": Message("Where"),
    "status": Message("Status"),
}
CODES = {
    "set": _SETS,
    "stage": STAGES,
    "role": SYNDROME_COUNTS,
    "topic": TOPICS,
    "section": SECTIONS,
    "status": STATUSES,
}


def views(words: Wording) -> Iterator[View]:
    for view in performance_views(words, by_set(words), set_notes(words)):
        if view.name == "labels":
            view = replace(view, notes=view.notes + _unscored(words))
        if view.name == "counts":
            view = replace(
                view,
                notes=[
                    *view.notes,
                    Message("In cross-validation, the cut-off shown is the mean of the folds' own."),
                ],
            )
        yield _a_row_a_set(view) if view.name != "subgroups" and "entry" in view.frame else view


def _a_row_a_set(view: View) -> View:
    """With each label's two sets on neighbouring rows."""
    order = {label: place for place, label in enumerate(view.frame["label"].unique())}
    frame = view.frame.sort_values("label", key=lambda labels: labels.map(order), kind="stable")
    keys = ["label", "entry"] if len(order) > 1 else ["entry"]
    frame = frame[[*keys, *frame.columns.drop(["label", "entry"])]]
    once = ("label",) * (len(order) > 1)
    return replace(
        view,
        frame=frame,
        keys=len(keys),
        group=None,
        headings={**view.headings, "entry": HEADINGS["set"]},
        once=once,
    )


def _unscored(words: Wording) -> list[Message]:
    """The validation patients whom the model would not score."""
    held, scored = (words.result[name] for name in ("flow", "labels"))
    held, scored = held[held["stage"] == "test"]["patients"], scored[scored["set"] == "test"]["patients"]
    if not len(scored) or not (count := held.iloc[0] - scored.iloc[0]):
        return []
    return [
        Message(
            "Validation patients left out for answering under half of the model's items: {count}.",
            count=count,
        )
    ]


def by_set(words: Wording) -> Pick:
    """Each table, with its sets as the entries to compare if there are two."""

    def pick(name: str) -> pd.DataFrame:
        table = words.result[name]
        if words.result["labels"]["set"].nunique() < 2:
            return table
        return table.assign(entry=table["set"].map({code: words.say(title) for code, title in _SETS.items()}))

    return pick


def set_notes(words: Wording) -> list[Message]:
    if words.result["labels"]["set"].nunique() > 1:
        return [Message("CV: the training set's figures are by cross-validation.")]
    return [Message("From {folds}-fold cross-validation.", folds=words.result.run["settings"]["folds"])]
