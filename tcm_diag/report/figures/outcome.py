"""Figures of a model of one outcome."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from tcm_diag.messages import Message
from tcm_diag.report.figures.canvas import (
    BLUE,
    GREY,
    SKY,
    VERMILION,
    WIDTH,
    Canvas,
    Rows,
    Style,
    panels,
    width_of,
)
from tcm_diag.report.figures.plan import Plan, pages
from tcm_diag.report.table import number
from tcm_diag.report.views.outcome import AFTER_SELECTION, ratio_heading
from tcm_diag.report.wording import Wording

_WIDEST_RATIO = 1000.0  # past this an interval runs off the axis, so that the others stay legible
_FOLD: Style = {"color": SKY, "linewidth": 0.6, "alpha": 0.6}
_POOLED: Style = {"color": BLUE, "linewidth": 1.6}
_POOLED_PAPER: Style = {"color": VERMILION, "linewidth": 1.2, "linestyle": "--"}
CHANCE: Style = {"color": GREY, "linewidth": 0.7, "linestyle": ":"}


def ratios(words: Wording) -> Iterator[Plan]:
    model = words.result["model"].dropna(subset="ratio")
    caption = [Message("The model's ratios with 95% intervals, on a logarithmic axis."), AFTER_SELECTION]
    for name, places in pages("ratios", range(len(model)), 36):
        yield Plan(name, words.paragraph(caption), partial(_ratios, words, model.iloc[list(places)]))


def _ratios(words: Wording, model: pd.DataFrame) -> Canvas:
    rows = Rows([words.term(row, alone=True) for _, row in model.iterrows()], gap=0.09)
    ends = model[["ratio", "low", "high"]].to_numpy(float)
    texts = ["{} ({}, {})".format(*(number("ratio", end) for end in row)) for row in ends.tolist()]
    right, xlabel = max(map(width_of, texts)) + 0.15, words.say(ratio_heading(words.result))
    width = min(WIDTH, rows.margin + 3.2 + right)
    figure, (axes,) = panels(
        words, [""], 1, rows.height, rows.margin, right=right, xlabel=xlabel, width=width
    )
    ratio, low, high = np.log10(np.clip(ends, 1 / _WIDEST_RATIO, _WIDEST_RATIO)).T
    axes.axvline(0, color=GREY, linewidth=0.7)
    axes.hlines(rows.places, low, high, BLUE)
    axes.scatter(ratio, rows.places, 18, BLUE, marker="s")
    rows.arrange(axes)
    axes.spines["left"].set_visible(False)
    _mark_ratios(axes)
    for place, text in zip(rows.places, texts, strict=True):
        axes.text(1.03, place, text, transform=axes.get_yaxis_transform(), va="center")
    return figure


def _mark_ratios(axes: Axes) -> None:
    """Round ratios on an axis that holds their logarithms."""
    left, right = axes.get_xlim()
    left, right = min(left, -0.11), max(right, 0.11)
    span = right - left
    steps = (1,) if span > 2.8 else (1, 2, 5) if span > 0.9 else (1, 1.5, 2, 3, 4, 6, 8)
    ticks = [step * 10.0**power for power in range(-3, 4) for step in steps]
    axes.set_xticks(np.log10(ticks), [f"{tick:g}" for tick in ticks])
    axes.set_xlim(left, right)


def roc_curves(words: Wording) -> Iterator[Plan]:
    roc = words.result["roc"]
    if len(roc):
        caption = Message("ROC curves of the held-out predictions, for each fold and pooled.")
        yield Plan("roc", words.say(caption), partial(_roc_curves, words, roc))


def _roc_curves(words: Wording, roc: pd.DataFrame) -> Canvas:
    schemes = dict(iter(roc.groupby("folds", sort=False)))
    legend = [(Message("Each fold"), _FOLD), (Message("Pooled"), _POOLED)]
    if (roc["protocol"] == "paper").any():
        legend.append((Message("Pooled, items chosen first (optimistic)"), _POOLED_PAPER))
    columns = 3 if len(schemes) in (3, 5, 6) else min(2, len(schemes))
    figure, grid = panels(
        words,
        [words.cell("folds", scheme) for scheme in schemes],
        columns,
        between=0.7,
        xlabel=words.heading("fpr"),
        ylabel=words.heading("sensitivity"),
        legend=[(words.say(name), style) for name, style in legend],
        width=min(WIDTH, 2.6 * columns + 0.7),
    )
    for axes, rows in zip(grid, schemes.values(), strict=True):
        curves = {
            key: points[["fpr", "tpr"]].to_numpy(float)
            for key, points in rows.groupby(["protocol", "fold"], sort=False)
        }
        folds = [
            curve for (protocol, fold), curve in curves.items() if protocol != "paper" and fold != "pooled"
        ]
        axes.add_collection(LineCollection(folds, **_FOLD))
        for (protocol, fold), curve in curves.items():
            if fold == "pooled":
                axes.plot(*curve.T, **(_POOLED_PAPER if protocol == "paper" else _POOLED))
        axes.plot([0, 1], [0, 1], **CHANCE)
        axes.set(xlim=(-0.01, 1.01), ylim=(-0.01, 1.01))
    return figure
