"""The tables of a scale."""

from collections.abc import Iterator

from tcm_diag.messages import Message
from tcm_diag.report.table import View, filled
from tcm_diag.report.wording import Wording

HEADINGS = {
    "code": Message("Code"),
    "zh": Message("Chinese name"),
    "en": Message("English name"),
    "dimension": Message("Dimension"),
    "choices": Message("Choices"),
    "applies_to": Message("Applies to"),
    "source": Message("Source"),
    "evidence_for": Message("Evidence for"),
    "evidence_against": Message("Evidence against"),
    "at_most_one_of": Message("At most one of"),
}


def views(words: Wording) -> Iterator[View]:
    tables = words.result.tables
    items = filled(tables["items"])
    group = "dimension" if "dimension" in items else None
    yield View(Message("Items of the scale"), items, group=group, optional=("kind", "code", "source"))
    yield View(Message("Syndromes of the scale"), filled(tables["syndromes"]), optional=("code",))
    yield View(Message("Answers that exclude each other"), tables["exclusive"])
