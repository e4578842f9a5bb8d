"""Figures of a model of one outcome."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from tcm_diag.messages import Message
from tcm_diag.report.figures.canvas import (
    BLUE,
    GREY,
    WIDTH,
    Canvas,
    Rows,
    panels,
    width_of,
)
from tcm_diag.report.figures.plan import Plan, pages
from tcm_diag.report.table import number
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.outcome.screen.views import AFTER_SELECTION, final_terms, ratio_heading

_WIDEST_RATIO = 1000.0  # past this an interval runs off the axis, so that the others stay legible


def figures(words: Wording) -> Iterator[Plan]:
    model = final_terms(words.result).dropna(subset="ratio")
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
