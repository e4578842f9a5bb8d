"""The figures of a validation: a panel a label, and a line a model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle, product

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from tcm_diag.messages import Message
from tcm_diag.report.figures.canvas import (
    BLUE,
    FAINT,
    GREEN,
    GREY,
    INK,
    ORANGE,
    SKY,
    VERMILION,
    WIDTH,
    Canvas,
    Rows,
    Style,
    panels,
)
from tcm_diag.report.figures.plan import Plan, pages
from tcm_diag.report.table import number
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.performance.commonest import MOST_PANELS, commonest, with_cases
from tcm_diag.workflows.performance.views import Pick, subgroup_rows

_COLOURS = (BLUE, VERMILION, GREEN, ORANGE, SKY, "#CC79A7", INK)
_DIAGONAL: Style = {"color": GREY, "linewidth": 0.7, "linestyle": ":", "zorder": 1}
_CUTOFF: Style = {"marker": "o", "markersize": 5, "markerfacecolor": "white", "linestyle": "", "zorder": 4}
TREAT_ALL: Style = {"color": GREY, "linestyle": "--", "linewidth": 0.9}
TREAT_NONE: Style = {"color": INK, "linewidth": 0.7}
_LINE_POINTS = 9  # between the lines of a panel's inset text
_SUBGROUPS_A_PAGE = 48


@dataclass(frozen=True)
class _Curves:
    """One table of curves, with the figures of each in `labels`."""

    words: Wording
    labels: pd.DataFrame
    points: pd.DataFrame

    @property
    def styles(self) -> dict[str, Style]:
        looks = cycle(product(("-", "--", "-."), _COLOURS))
        return {
            entry: {"color": colour, "linestyle": dashes}
            for entry, (dashes, colour) in zip(self.labels["entry"].unique(), looks, strict=False)
        }

    @property
    def has_room(self) -> bool:
        """Whether a panel can hold each model's interval."""
        return self.labels["entry"].nunique() < 3 or self.labels["label"].nunique() < 3

    def grid(self, x: str, y: str, key: list[tuple[Message, Style]]) -> tuple[Canvas, list[Axes]]:
        titles = []
        for label, cases in self.labels.groupby("label", sort=False)["cases"]:
            title = self.words.title(str(label))
            titles.append(with_cases(self.words, title, cases.iloc[0]) if cases.nunique() == 1 else title)
        columns = len(titles) if len(titles) <= 3 else 2 if len(titles) == 4 else 3
        named = [(entry, style) for entry, style in self.styles.items() if entry]
        return panels(
            self.words,
            titles,
            columns,
            between=0.62,
            xlabel=self.words.heading(x),
            ylabel=self.words.heading(y),
            legend=named + [(self.words.say(name), style) for name, style in key],
            width=min(WIDTH, 2.6 * columns + 1.2),
        )

    def each_panel(self) -> Iterator[list[tuple[pd.Series, pd.DataFrame, Style]]]:
        """For each label, each model's figures, points and style."""
        styles, points = self.styles, dict(iter(self.points.groupby(["label", "entry"])))
        for label, rows in self.labels.groupby("label", sort=False):
            yield [(row, points[label, row["entry"]], styles[row["entry"]]) for _, row in rows.iterrows()]


def performance_figures(
    words: Wording, pick: Pick | None = None, notes: Sequence[Message] = ()
) -> Iterator[Plan]:
    """The plans `roc`, `calibration`, `decision` and `subgroups`. `notes` end each caption."""
    pick = pick or words.result.tables.__getitem__
    shown = commonest(labels := pick("labels"), MOST_PANELS)
    labels = _with_entry(shown.rows_of(labels).dropna(subset="auc"))
    drawings = {
        "roc": (_roc, Message("ROC curves. A circle marks the cut-off.")),
        "calibration": (
            _calibration,
            Message("Calibration: the observed share against the predicted probability, in equal groups."),
        ),
        "decision": (
            _decision,
            Message("Decision curve: the net benefit of acting on everyone whose risk reaches a threshold."),
        ),
    }
    for name, (drawing, caption) in drawings.items():
        if len(words.result.tables.get(name, ())):
            points = _with_entry(pick(name))
            drawn = labels.merge(points[["label", "entry"]].drop_duplicates())
            if len(drawn):
                curves = _Curves(words, drawn, points)
                key = [Message("Brackets hold 95% intervals.")] * (name == "roc" and curves.has_room)
                text = words.paragraph([caption, *key, *notes, *shown.notes])
                yield Plan(name, text, partial(drawing, curves))
    if len(words.result.tables.get("subgroups", ())):
        table, left_out = subgroup_rows(words, pick)
        text = words.paragraph(
            [Message("Performance in each subgroup, with 95% intervals."), *notes, *left_out]
        )
        for name, places in pages("subgroups", range(len(table)), _SUBGROUPS_A_PAGE):
            yield Plan(name, text, partial(_subgroups, words, table.iloc[list(places)]))


def _with_entry(table: pd.DataFrame) -> pd.DataFrame:
    return table if "entry" in table else table.assign(entry="")


def _roc(curves: _Curves) -> Canvas:
    figure, grid = curves.grid("fpr", "sensitivity", [(Message("Cut-off"), {**_CUTOFF, "color": INK})])
    for axes, models in zip(grid, curves.each_panel(), strict=True):
        texts = []
        for row, points, style in models:
            axes.plot(points["fpr"], points["tpr"], linewidth=1.3 if len(models) < 4 else 0.9, **style)
            axes.plot(1 - row["specificity"], row["sensitivity"], **_CUTOFF, color=style["color"])
            area = _with_interval(row, "auc") if curves.has_room else f"{row['auc']:.3f}"
            texts.append((f"AUC {area}", style["color"]))
        if len(models) == 1:
            cutoff = f"{curves.words.heading('cutoff')} {number('cutoff', float(row['cutoff']))}"
            texts = [(texts[0][0], INK), (cutoff, INK)]
        _inset(axes, texts, top=False)
        axes.plot([0, 1], [0, 1], **_DIAGONAL)
        axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
        axes.set_yticks(axes.get_xticks())
    return figure


def _calibration(curves: _Curves) -> Canvas:
    x = "predicted" if curves.words.is_of_one_outcome else "probability"
    figure, grid = curves.grid(x, "observed", [(Message("Perfect calibration"), _DIAGONAL)])
    for axes, models in zip(grid, curves.each_panel(), strict=True):
        texts, reach = [], 0.05
        for row, bins, style in models:
            axes.plot(bins["predicted"], bins["observed"], marker="o", markersize=3, linewidth=0.9, **style)
            if len(models) == 1:
                ends = bins["observed_low"], bins["observed_high"]
                axes.vlines(bins["predicted"], *ends, style["color"], linewidth=0.7, alpha=0.6)
                texts = [
                    (f"{curves.words.heading(name)} {row[name]:z.2f}", INK)
                    for name in ("slope", "intercept")
                    if pd.notna(row.get(name))
                ]
            reach = max(reach, bins["predicted"].max(), bins["observed_high" if texts else "observed"].max())
        top = min(1.0, 1.1 * reach)
        _inset(axes, texts, top=True)
        axes.plot([0, 1], [0, 1], **_DIAGONAL)
        axes.set(xlim=(-0.02 * top, 1.02 * top), ylim=(-0.02 * top, 1.02 * top))
        axes.set_yticks(axes.get_xticks())
    return figure


def _decision(curves: _Curves) -> Canvas:
    key = [(Message("Treat all"), TREAT_ALL), (Message("Treat none"), TREAT_NONE)]
    figure, grid = curves.grid("threshold", "net_benefit", key)
    for axes, models in zip(grid, curves.each_panel(), strict=True):
        same_patients = len({row["cases"] for row, _, _ in models}) == 1
        for _, points, style in models:
            axes.plot(points["threshold"], points["net_benefit"], **style)
            everyone = TREAT_ALL if same_patients else TREAT_ALL | {"color": style["color"]}
            axes.plot(points["threshold"], points["treat_all"], zorder=1, **everyone)
        axes.axhline(0, zorder=1, **TREAT_NONE)
        top = max(curves.points[["treat_all", "net_benefit"]].max().max(), 0.01)
        axes.set(xlim=(0, 1), ylim=(-0.2 * top, 1.08 * top))
    return figure


def _subgroups(words: Wording, table: pd.DataFrame) -> Canvas:
    """A heading for each label, and under it a row a subgroup."""
    names, lines = [], []
    for heading, part in table.groupby("entry", sort=False):
        names.append(str(heading))
        for subgroup, patients in zip(part["subgroup"], part["patients"], strict=True):
            lines.append(len(names))
            names.append(f"{subgroup} (n = {patients})")
    rows, figures = Rows(names, gap=0.05), ["auc", "sensitivity", "specificity"]
    titles, places = list(map(words.heading, figures)), np.array(rows.places)[lines]
    figure, grid = panels(words, titles, 3, rows.height, left=rows.margin + 0.15, between=0.3, right=0.08)
    for axes, name in zip(grid, figures, strict=True):
        axes.hlines(places, 0, 1, FAINT, linewidth=0.6)
        axes.hlines(places, table[f"{name}_low"], table[f"{name}_high"], BLUE)
        axes.plot(table[name].to_numpy(float), places, "s", color=BLUE)
        axes.set_xlim(-0.04, 1.04)
        rows.arrange(axes, named=axes is grid[0])
    for line, text in enumerate(grid[0].texts):
        text.set_color(GREY if line in lines else INK)
    return figure


def _with_interval(row: pd.Series, name: str) -> str:
    value, low, high = (row[f"{name}{end}"] for end in ("", "_low", "_high"))
    return f"{value:.3f}" if pd.isna(low) else f"{value:.3f} ({low:.2f}, {high:.2f})"


def _inset(axes: Axes, texts: list[tuple[str, str]], top: bool) -> None:
    """Lines of (text, colour) in the top left corner, or the bottom right."""
    corner, step = ((0.04, 0.98), -_LINE_POINTS) if top else ((0.98, 0.03), _LINE_POINTS)
    sides: Style = {"ha": "left", "va": "top"} if top else {"ha": "right", "va": "bottom"}
    for line, (text, colour) in enumerate(texts if top else reversed(texts)):
        axes.annotate(
            text, corner, (0, step * line), "axes fraction", "offset points", color=colour, size=7, **sides
        )
