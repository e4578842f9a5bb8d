"""Figures of calibrated risks: a figure a label, a panel a model and a line a calibrator."""

from collections.abc import Iterator
from functools import partial

import pandas as pd
from matplotlib.axes import Axes

from tcm_diag.messages import Message
from tcm_diag.report.figures.canvas import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    VERMILION,
    WIDTH,
    Canvas,
    Style,
    panels,
)
from tcm_diag.report.figures.plan import Plan
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.outcome.crossval.figures import CHANCE

_CALIBRATORS: dict[str, Style] = {
    "none": {"color": ORANGE, "marker": "o"},
    "platt": {"color": BLUE, "marker": "s"},
    "isotonic": {"color": GREEN, "marker": "^"},
    "rpr": {"color": VERMILION, "marker": "D"},
}
_POLICIES: dict[str, Style] = {
    "all": {"color": GREY, "linestyle": "--", "linewidth": 0.9},
    "none": {"color": INK, "linewidth": 0.7},
}


def figures(words: Wording) -> Iterator[Plan]:
    yield from reliability(words)
    yield from decision_curves(words)


def reliability(words: Wording) -> Iterator[Plan]:
    for name, label, rows in _by_label(words, "reliability"):
        caption = Message(
            "Reliability diagrams for {label}: the observed share against the predicted risk, by bin.",
            label=label,
        )
        yield Plan(name, words.say(caption), partial(_reliability, words, rows))


def decision_curves(words: Wording) -> Iterator[Plan]:
    for name, label, rows in _by_label(words, "decision"):
        caption = Message(
            "Decision curves for {label}: the net benefit of acting on everyone whose risk reaches a "
            "threshold.",
            label=label,
        )
        yield Plan(name, words.say(caption), partial(_decision_curves, words, rows))


def _by_label(words: Wording, table: str) -> Iterator[tuple[str, str, pd.DataFrame]]:
    labels = words.result[table].groupby("label", sort=False)
    for number, (label, rows) in enumerate(labels, 1):  # users' names would not all do for a file
        yield table if len(labels) == 1 else f"{table}-{number}", words.title(label), rows


def _reliability(words: Wording, rows: pd.DataFrame) -> Canvas:
    ideal = [(words.say(Message("Perfect calibration")), CHANCE)]
    figure, grid = _lines(words, rows, "predicted", "observed", ideal, markevery=1)
    top = min(1.0, 1.08 * rows[["predicted", "observed"]].max().max())
    for axes in grid:
        axes.plot([0, 1], [0, 1], zorder=1, **CHANCE)
        axes.set(xlim=(-0.02 * top, 1.02 * top), ylim=(-0.02 * top, 1.02 * top))
    return figure


def _decision_curves(words: Wording, rows: pd.DataFrame) -> Canvas:
    legend = [(words.cell("model", policy), style) for policy, style in _POLICIES.items()]
    models = rows[~rows["model"].isin(_POLICIES)]
    figure, grid = _lines(words, models, "threshold", "net_benefit", legend, markevery=0.18)
    top = max(rows["net_benefit"].max(), 0.01)
    for axes in grid:
        for policy, style in _POLICIES.items():
            line = rows[rows["model"] == policy]
            axes.plot(line["threshold"], line["net_benefit"], zorder=1, **style)
        axes.set(xlim=(0, rows["threshold"].max()), ylim=(-0.2 * top, 1.08 * top))
    return figure


def _lines(
    words: Wording,
    rows: pd.DataFrame,
    x: str,
    y: str,
    legend: list[tuple[str, Style]],
    markevery: float,
) -> tuple[Canvas, list[Axes]]:
    models = dict(iter(rows.groupby("model", sort=False)))
    calibrators = [
        (words.cell("calibrator", name), _CALIBRATORS[name]) for name in rows["calibrator"].unique()
    ]
    columns = 3 if len(models) == 3 or len(models) > 4 else min(2, len(models))
    figure, grid = panels(
        words,
        [words.cell("model", model) for model in models],
        columns,
        between=0.7,
        xlabel=words.heading(x),
        ylabel=words.heading(y),
        legend=calibrators + legend,
        width=min(WIDTH, 2.7 * columns + 0.8),
    )
    for axes, part in zip(grid, models.values(), strict=True):
        for name, line in part.groupby("calibrator", sort=False):
            axes.plot(line[x], line[y], linewidth=1, markersize=3, markevery=markevery, **_CALIBRATORS[name])
    return figure, grid
