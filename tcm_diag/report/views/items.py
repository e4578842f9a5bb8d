"""Tables of the items that mark each syndrome."""

from collections.abc import Iterator

from tcm_diag.messages import Message
from tcm_diag.report.table import View, defined
from tcm_diag.report.wording import Wording

_RANKING = ["label", "rank", "item", "score", "direction", "with_label", "without_label"]
_EVIDENCE = ["ratio", "ratio_low", "ratio_high", "stability", "beats_shuffled"]


def of_select(words: Wording) -> Iterator[View]:
    tables = words.result.tables
    ranking = tables["ranking"].rename(columns={"low": "ratio_low", "high": "ratio_high"})
    # What counts as present, such as "> mild", follows the item's name.
    ranking["item"] = (ranking["item"].map(words.both) + " " + ranking["answer"].fillna("")).str.rstrip()
    for method, rows in ranking.groupby("method", sort=False):
        yield View(
            Message("The top items of each syndrome ({method})", method=words.cell("method", method)),
            defined(rows, _RANKING + _EVIDENCE),
            keys=2,
            group="label",
            notes=[Message("With, without: how often the item is present with and without the syndrome.")],
            headings={"ratio": Message("Odds ratio (95% CI)")},
            optional=("beats_shuffled", "stability", "ratio"),
        )
    by_item = tables["ranking"].groupby(["method", "item"])["label"]
    served = by_item.agg(labels=lambda labels: words.joined(map(words.title, labels)))
    frame = tables["questionnaire"][["method", "item"]].join(served, on=["method", "item"])
    yield View(Message("The short questionnaire"), frame, group="method", detail=True)
    if "overlap" in tables:
        yield View(Message("Overlap of the two methods' items"), tables["overlap"])


def of_fit(words: Wording) -> Iterator[View]:
    by_label = words.result["items"].groupby("label", sort=False)["item"]
    used = by_label.agg(k="size", used=lambda items: words.joined(map(words.both, items)))
    frame = words.result["labels"].join(used, on="label").fillna({"k": 0})
    yield View(Message("Items that the model uses"), frame, headings={"k": Message("Count")})
