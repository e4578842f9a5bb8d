"""The tables of a fitted model."""

from collections.abc import Iterator

from tcm_diag.messages import Message
from tcm_diag.report.table import View
from tcm_diag.report.wording import Wording


def views(words: Wording) -> Iterator[View]:
    by_label = words.result["items"].groupby("label", sort=False)["item"]
    used = by_label.agg(k="size", used=lambda items: words.joined(map(words.both, items)))
    frame = words.result["labels"].join(used, on="label").fillna({"k": 0})
    yield View(Message("Items that the model uses"), frame, headings={"k": Message("Count")})
