"""Figures with a panel or a row for each syndrome."""

from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.report.figures.canvas import (
    BLUE,
    GREY,
    VERMILION,
    WIDTH,
    Canvas,
    Rows,
    panels,
)
from tcm_diag.report.figures.plan import Plan, pages
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.performance.commonest import MOST_PANELS, commonest, with_cases
from tcm_diag.workflows.syndromes.cooccurrence import cooccurrence

_MOST_ITEMS = 20
_ROWS_A_PAGE, _ROWS_BETWEEN_PANELS = 60, 5
_DIRECTIONS = {"+": VERMILION, "-": BLUE, "0": GREY}
_SCORES = {"rf": Message("Permutation importance"), "ig": Message("Information gain (bits)")}


def figures(words: Wording) -> Iterator[Plan]:
    yield from top_items(words)
    yield from cooccurrence(words)


def top_items(words: Wording) -> Iterator[Plan]:
    shown = commonest(words.result["ranking"], MOST_PANELS)
    for method, ranking in shown.rows_of(words.result["ranking"]).groupby("method", sort=False):
        tops = [rows.head(_MOST_ITEMS) for _, rows in ranking.groupby("label", sort=False)]
        longest = max(map(len, tops))
        caption = Message(
            "The top {count} items of each syndrome ({method}), coloured by the direction of the "
            "association.",
            count=longest,
            method=words.cell("method", method),
        )
        for name, part in pages(
            f"top-items-{method}", tops, 2 * (_ROWS_A_PAGE // (longest + _ROWS_BETWEEN_PANELS))
        ):
            yield Plan(
                name,
                words.paragraph([caption, *shown.notes]),
                partial(_top_items, words, part, _SCORES[method]),
            )


def _item_names(words: Wording, top: pd.DataFrame) -> list[str]:
    """An unordered item has a direction only for one of its categories, so that is named too."""
    return [
        f"{words.title(item)} {answer}" if answer.startswith("=") else words.title(item)
        for item, answer in zip(top["item"], top["answer"].fillna(""), strict=True)
    ]


def _top_items(words: Wording, tops: Sequence[pd.DataFrame], score: Message) -> Canvas:
    sides = [Rows(_item_names(words, top), widest=1.9, gap=0.02) for top in tops]
    height, margin = max(rows.height for rows in sides), max(rows.margin for rows in sides)
    seen = {direction for top in tops for direction in top["direction"]}
    legend = [
        (words.cell("direction", direction), {"color": colour, "linewidth": 6, "solid_capstyle": "butt"})
        for direction, colour in _DIRECTIONS.items()
        if direction in seen
    ]
    figure, grid = panels(
        words,
        [with_cases(words, words.title(top["label"].iloc[0]), top["cases"].iloc[0]) for top in tops],
        columns=min(2, len(tops)),
        height=height,
        left=margin,
        between=margin + 0.2,
        right=0.1,
        xlabel=words.say(score),
        legend=legend,
        width=WIDTH if len(tops) > 1 else 4.5,
        wide_titles=True,
    )
    for axes, top, rows in zip(grid, tops, sides, strict=True):
        colours = [_DIRECTIONS[direction] for direction in top["direction"]]
        axes.hlines(rows.places, 0, top["score"], colours, linewidth=6.5)  # one artist, where bars are many
        axes.set_xlim(left=min(0, 1.05 * top["score"].min()), right=max(0, 1.05 * top["score"].max()) or 0.01)
        rows.arrange(axes, height=height)
    return figure
