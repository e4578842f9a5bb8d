"""The figure of how often syndromes occur together."""

from collections.abc import Iterator
from functools import partial

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.collections import PolyCollection

from tcm_diag.messages import Message
from tcm_diag.report.figures.canvas import (
    EDGE,
    GREY,
    INK,
    LINE,
    WIDTH,
    Canvas,
    Style,
    fitted,
    height_of,
    panels,
    width_of,
)
from tcm_diag.report.figures.plan import Plan
from tcm_diag.report.wording import Wording

_MOST_LABELS = 48


def cooccurrence(words: Wording) -> Iterator[Plan]:
    pairs = words.result.tables.get("cooccurrence")
    if pairs is None or len(labels := pd.unique(pairs[["label", "other"]].to_numpy().ravel())) < 2:
        return
    counts = pairs.pivot(index="label", columns="other", values="patients").reindex(
        index=labels, columns=labels
    )
    counts = counts.fillna(counts.T)
    caption = [Message("Patients who have both syndromes. The diagonal counts all the cases of each.")]
    kept = np.argsort(-np.diag(counts), kind="stable")[:_MOST_LABELS]
    counts = counts.iloc[kept, kept]
    if len(labels) > _MOST_LABELS:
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
