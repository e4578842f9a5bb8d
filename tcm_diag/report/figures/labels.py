"""Figures with a panel or a row for each syndrome."""

from collections.abc import Iterator, Sequence
from functools import partial

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.collections import PolyCollection

from tcm_diag.messages import Message
from tcm_diag.report.figures.canvas import (
    BLUE,
    EDGE,
    FAINT,
    GREY,
    INK,
    LINE,
    VERMILION,
    WIDTH,
    Canvas,
    Rows,
    Style,
    fitted,
    height_of,
    panels,
    width_of,
)
from tcm_diag.report.figures.plan import Plan, pages
from tcm_diag.report.views.syndromes import IF_SEEN, diagnosis_counts
from tcm_diag.report.wording import Wording

_MOST_ITEMS = 20
_MOST_LABELS = 48
_ROWS_A_PAGE, _ROWS_BETWEEN_PANELS = 60, 5
_DIRECTIONS = {"+": VERMILION, "-": BLUE, "0": GREY}
_SCORES = {"rf": Message("Permutation importance"), "ig": Message("Information gain (bits)")}


def top_items(words: Wording) -> Iterator[Plan]:
    for method, ranking in words.result["ranking"].groupby("method", sort=False):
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
            yield Plan(name, words.say(caption), partial(_top_items, words, part, _SCORES[method]))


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
        [words.title(top["label"].iloc[0]) for top in tops],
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


def cooccurrence(words: Wording) -> Iterator[Plan]:
    pairs = words.result.tables.get("cooccurrence")
    if pairs is None or len(labels := pd.unique(pairs[["label", "other"]].to_numpy().ravel())) < 2:
        return
    counts = pairs.pivot(index="label", columns="other", values="patients").reindex(
        index=labels, columns=labels
    )
    counts = counts.fillna(counts.T)
    caption = [Message("Patients who have both syndromes. The diagonal counts all the cases of each.")]
    if len(labels) > _MOST_LABELS:
        kept = np.sort(np.argsort(-np.diag(counts), kind="stable")[:_MOST_LABELS])
        counts = counts.iloc[kept, kept]
        caption.append(Message("Only the {count} commonest are shown.", count=_MOST_LABELS))
    yield Plan("cooccurrence", words.paragraph(caption), partial(_cooccurrence, words, counts))


def _cooccurrence(words: Wording, counts: pd.DataFrame) -> Canvas:
    """The lower triangle. Columns go by the rows' numbers, since names on their side are hard to read."""
    size, values = len(counts), counts.to_numpy(float)
    names = [fitted(words.title(label), 2.0 if size <= 20 else 3.0) for label in counts.index]
    numbers = 0.08 + width_of(str(size))
    margin = max(map(width_of, names)) + numbers + 0.12
    across = min(0.55, (WIDTH - 2 * EDGE - margin) / size)
    down = max(min(across, 0.4), height_of(names) + 0.02, LINE)
    width = 2 * EDGE + margin + across * size
    figure, (axes,) = panels(words, [""], 1, down * size, left=margin, width=max(width, 2.5))
    shown = np.ma.masked_where(np.triu(np.ones((size, size)), 1).astype(bool) | np.isnan(values), values)
    shade = np.sqrt(shown / max(shown.max(), 1))  # the root lets small overlaps show beside large totals
    palette = matplotlib.colormaps["Blues"]
    rows, columns = np.nonzero(~shown.mask)
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) + np.column_stack([columns, rows])[:, None]
    colours = palette(0.04 + 0.86 * shade[rows, columns])
    axes.add_collection(PolyCollection(list(corners), facecolors=colours, edgecolors="white", linewidths=0.5))
    axes.set(xlim=(0, size), ylim=(size, 0))
    axes.set_axis_off()

    def points_for(digits: str) -> float:
        return min(8, 8 * 0.95 * across / width_of(digits))

    cell_points = points_for(f"{shown.max():.0f}")
    for row, column in zip(rows, columns, strict=True):
        if values[row, column] or size <= 12:
            ink = "white" if shade[row, column] > 0.62 else INK
            text = f"{values[row, column]:.0f}"
            axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=ink, size=cell_points)
    for place, name in enumerate(names):
        number: Style = {"s": str(place + 1), "color": GREY, "size": points_for(f"{size}.")}
        axes.text(-(numbers + 0.05) / across, place + 0.5, name, ha="right", va="center", ma="right")
        axes.text(-0.05 / across, place + 0.5, ha="right", va="center", **number)
        axes.text(place + 0.5, size + 0.05 / down, ha="center", va="top", **number)
    return figure


def diagnoses(words: Wording) -> Iterator[Plan]:
    counts = diagnosis_counts(words.result)
    caption = words.say(Message("The share of the patients who were given each diagnosis."))
    for name, places in pages("diagnoses", range(len(counts)), _MOST_LABELS):
        yield Plan(name, caption, partial(_dots, words, counts.iloc[list(places)], ["share"]))


def accuracy(words: Wording) -> Iterator[Plan]:
    labels = words.result.tables.get("labels", pd.DataFrame())
    caption = words.paragraph(
        [Message("External validation: the predictions against the true diagnoses."), IF_SEEN]
    )
    for name, places in pages("validation", range(len(labels)), _MOST_LABELS):
        columns = ["auc", "sensitivity", "specificity"]
        yield Plan(name, caption, partial(_dots, words, labels.iloc[list(places)], columns))


def _dots(words: Wording, table: pd.DataFrame, columns: list[str]) -> Canvas:
    """A row a label and a panel a column, each on 0 to 1."""
    rows = Rows([words.title(label) for label in table["label"]], gap=0.1 if len(table) < 20 else 0.02)
    titles = [words.heading(column) for column in columns]
    width = min(WIDTH, rows.margin + 3 * len(columns))
    figure, grid = panels(
        words, titles, len(columns), rows.height, left=rows.margin, between=0.3, right=0.08, width=width
    )
    for axes, column in zip(grid, columns, strict=True):
        axes.hlines(rows.places, 0, 1, FAINT, linewidth=0.6)
        axes.plot(table[column].to_numpy(float), rows.places, "o", color=BLUE, markersize=4.5)
        axes.set_xlim(-0.04, 1.04)
        rows.arrange(axes, named=axes is grid[0])
    return figure
