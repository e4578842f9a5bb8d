"""Tables of the items that mark each syndrome."""

from collections.abc import Iterator
from dataclasses import replace

from tcm_diag.messages import Message
from tcm_diag.report.table import View, defined
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.performance.commonest import MOST_PANELS, commonest, with_cases

CODES = {"direction": {"+": Message("For"), "-": Message("Against"), "0": Message("Neither")}}
_RANKING = ["label", "rank", "item", "score", "direction", "with_label", "without_label"]
_EVIDENCE = ["ratio", "ratio_low", "ratio_high", "stability", "beats_shuffled"]
_NOTES = {
    "with_label": Message("With, without: how often the item is present with and without the syndrome."),
    "ratio": Message("Odds ratios are unadjusted, and optimistic after selection."),
    "stability": Message("Stability: how often the item is chosen again in resamples."),
}


def views(words: Wording) -> Iterator[View]:
    tables = words.result.tables
    shown = commonest(tables["ranking"], MOST_PANELS)
    ranking = shown.rows_of(tables["ranking"]).rename(columns={"low": "ratio_low", "high": "ratio_high"})
    ranking["label"] = [
        with_cases(words, words.both(label), shown.cases[label]) for label in ranking["label"]
    ]
    # What counts as present, such as "> mild", follows the item's name.
    ranking["item"] = (ranking["item"].map(words.both) + " " + ranking["answer"].fillna("")).str.rstrip()
    for method, rows in ranking.groupby("method", sort=False):
        frame = defined(rows, _RANKING + _EVIDENCE)
        view = View(
            Message("The top items of each syndrome ({method})", method=words.cell("method", method)),
            frame,
            keys=2,
            group="label",
            notes=[note for column, note in _NOTES.items() if column in frame] + shown.notes,
            headings={"ratio": Message("Odds ratio (95% CI)")},
        )
        yield replace(view, detail=True, name="ranking")
        yield _compact(view)
    by_item = tables["ranking"].groupby(["method", "item"])["label"]
    served = by_item.agg(labels=lambda labels: words.joined(map(words.title, labels)))
    frame = tables["questionnaire"][["method", "item"]].join(served, on=["method", "item"])
    yield View(Message("The short questionnaire"), frame, group="method", detail=True, name="questionnaire")
    if "overlap" in tables:
        yield View(Message("Overlap of the two methods' items"), shown.rows_of(tables["overlap"]))


def _compact(view: View) -> View:
    """The ranking with signs for words, so that every column fits a console of 80."""
    frame = view.frame.rename(columns={"direction": "sign"})
    notes = [Message("+/-: the item speaks for or against the syndrome."), *view.notes]
    if "beats_shuffled" in frame:
        stars = frame.pop("beats_shuffled").map({True: "*", False: ""})
        frame.insert(list(frame).index("score") + 1, "star", stars)
        notes.insert(0, Message("* Beats every shuffled copy; a score without a star may be chance."))
    headings = {**view.headings, "rank": "#", "star": "", "sign": "+/-"}
    return replace(view, frame=frame, notes=notes, headings=headings, screen_only=True)
