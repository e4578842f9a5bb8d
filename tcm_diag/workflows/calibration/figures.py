"""Figures of calibrated risks: a figure a label, a panel a model and a line a calibrator."""

from collections.abc import Iterator
from functools import partial

import pandas as pd
from matplotlib.axes import Axes

from tcm_diag.messages import Message
from tcm_diag.report.figures.canvas import (
    BLUE,
    GREEN,
    INK,
    ORANGE,
    VERMILION,
    WIDTH,
    Canvas,
    Rows,
    Style,
    panels,
)
from tcm_diag.report.figures.plan import Plan
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.calibration.text import row_name
from tcm_diag.workflows.outcome.crossval.figures import CHANCE
from tcm_diag.workflows.performance.commonest import commonest
from tcm_diag.workflows.performance.figures import TREAT_ALL, TREAT_NONE

_CALIBRATORS: dict[str, Style] = {
    "none": {"color": ORANGE, "marker": "o"},
    "platt": {"color": BLUE, "marker": "s"},
    "isotonic": {"color": GREEN, "marker": "^"},
    "rpr": {"color": VERMILION, "marker": "D"},
}
_FLOOR: Style = {"color": INK, "marker": "o", "markerfacecolor": "white", "linestyle": ""}
_MOST_LABELS = 6
_POLICIES = {"all": TREAT_ALL, "none": TREAT_NONE}


def figures(words: Wording) -> Iterator[Plan]:
    yield from reliability(words)
    yield from errors(words)
    yield from decision_curves(words)


def reliability(words: Wording) -> Iterator[Plan]:
    for name, label, rows in _by_label(words, "reliability"):
        caption = Message(
            "Reliability diagrams for {label}: the observed share against the predicted risk, by bin.",
            label=label,
        )
        yield Plan(name, words.say(caption), partial(_reliability, words, rows))


def errors(words: Wording) -> Iterator[Plan]:
    for name, label, rows in _by_label(words, "splits", "errors"):
        caption = Message(
            "Expected and maximum calibration error for {label} over the splits: median, quartiles, and 5th "
            "to 95th percentile.",
            label=label,
        )
        yield Plan(name, words.say(caption), partial(_errors, words, rows))


def decision_curves(words: Wording) -> Iterator[Plan]:
    for name, label, rows in _by_label(words, "decision"):
        caption = Message(
            "Decision curves for {label}: the net benefit of acting on everyone whose risk reaches a "
            "threshold.",
            label=label,
        )
        yield Plan(name, words.say(caption), partial(_decision_curves, words, rows))


def _by_label(words: Wording, table: str, name: str = "") -> Iterator[tuple[str, str, pd.DataFrame]]:
    """The commonest labels' rows, numbered since users' names would not all do for a file."""
    labels = commonest(words.result["summary"], _MOST_LABELS).cases
    rows, name = words.result[table], name or table
    for number, label in enumerate(labels, 1):
        own = rows[rows["label"] == label]
        yield name if len(labels) == 1 else f"{name}-{number}", words.title(label), own


def _errors(words: Wording, splits: pd.DataFrame) -> Canvas:
    groups = splits.groupby(["model", "calibrator"], sort=False)
    medians = groups[["ece", "mce", "ece_floor"]].median()
    rows = Rows([words.say(row_name(*key)) for key in medians.index], gap=0.08)
    colours = [_CALIBRATORS[calibrator]["color"] for _, calibrator in medians.index]
    titles, legend = [words.heading("ece"), words.heading("mce")], [(words.heading("ece_floor"), _FLOOR)]
    figure, grid = panels(words, titles, 2, rows.height, rows.margin, between=0.35, legend=legend)
    for axes, error in zip(grid, ("ece", "mce"), strict=True):
        for share, width in ((0.05, 0.8), (0.25, 5)):
            low, high = groups[error].quantile(share), groups[error].quantile(1 - share)
            axes.hlines(rows.places, low, high, colours, linewidth=width)
        axes.plot(medians[error], rows.places, "|", color=INK, markersize=8, markeredgewidth=1.2)
        axes.set_xlim(left=0)
        rows.arrange(axes, named=error == "ece")
    grid[0].plot(medians["ece_floor"], rows.places, **_FLOOR)
    return figure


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
        (words.say(_legend_name(name, list(models))), _CALIBRATORS[name])
        for name in rows["calibrator"].unique()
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


def _legend_name(calibrator: str, models: list[str]) -> Message:
    """One legend serves every panel, so it can name a model only if there is just one."""
    if len(models) == 1:
        return row_name(models[0], calibrator)
    return (
        Message("The model alone")
        if calibrator == "none"
        else Message("+ {calibrator}", calibrator=calibrator)
    )
