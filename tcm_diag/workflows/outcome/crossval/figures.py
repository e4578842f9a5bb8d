"""The figures of a validated model of one outcome."""

from collections.abc import Iterator
from functools import partial

import pandas as pd
from matplotlib.collections import LineCollection

from tcm_diag.messages import Message
from tcm_diag.report.figures.canvas import (
    BLUE,
    GREY,
    SKY,
    VERMILION,
    WIDTH,
    Canvas,
    Style,
    panels,
)
from tcm_diag.report.figures.plan import Plan
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.outcome.crossval.schemes import scheme_title
from tcm_diag.workflows.outcome.crossval.views import leading_rows
from tcm_diag.workflows.performance.figures import performance_figures

_FOLD: Style = {"color": SKY, "linewidth": 0.6, "alpha": 0.6}
_POOLED: Style = {"color": BLUE, "linewidth": 1.6}
_POOLED_PAPER: Style = {"color": VERMILION, "linewidth": 1.2, "linestyle": "--"}
CHANCE: Style = {"color": GREY, "linewidth": 0.7, "linestyle": ":"}


def figures(words: Wording) -> Iterator[Plan]:
    if not len(words.result["labels"]):
        return
    scheme = scheme_title(leading_rows(words, "labels")["folds"].iloc[0])
    source = Message("The predictions are those of {scheme}.", scheme=scheme)
    yield from performance_figures(words, partial(_points, words), [source])
    caption = Message("ROC curves of the held-out predictions, for each fold and pooled.")
    yield Plan("roc-folds", words.say(caption), partial(_roc_curves, words, words.result["roc"]))


def _points(words: Wording, name: str) -> pd.DataFrame:
    """What the shared figures draw. Their ROC curve is the pooled one."""
    rows = leading_rows(words, name)
    if name == "roc":
        return rows[rows["fold"] == "pooled"].assign(label=words.result["labels"]["label"].iloc[0])
    return rows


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
