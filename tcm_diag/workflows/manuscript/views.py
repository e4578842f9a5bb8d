"""The manuscript's own tables: the validation, with the two sets side by side."""

from collections.abc import Iterator

import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.report.table import View
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.describe.table_one import ROLES
from tcm_diag.workflows.manuscript.flow import STAGES, SYNDROME_COUNTS
from tcm_diag.workflows.manuscript.tripod import SECTIONS, STATUSES, TOPICS
from tcm_diag.workflows.performance.views import Pick, performance_views

_SETS = {"training": Message("Training set, cross-validated"), "test": ROLES["test"]}
HEADINGS = {
    "set": Message("Set"),
    "stage": Message("Stage"),
    "number": Message("TRIPOD+AI item"),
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
    yield from performance_views(words, by_set(words), set_notes(words))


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
        return []
    return [Message("From {folds}-fold cross-validation.", folds=words.result.run["settings"]["folds"])]
