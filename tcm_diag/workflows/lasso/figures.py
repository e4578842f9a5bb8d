"""The lasso's coefficient path beside its cross-validated deviance."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.transforms import ScaledTranslation

from tcm_diag.messages import Message
from tcm_diag.report.figures.canvas import (
    BLUE,
    GREEN,
    GREY,
    INK,
    LINE,
    ORANGE,
    SKY,
    VERMILION,
    Canvas,
    Style,
    fitted,
    panels,
)
from tcm_diag.report.figures.plan import Plan, pages
from tcm_diag.report.wording import Wording

_MOST_LABELS, _LABELS_A_PAGE = 9, 3
_NAMED = (BLUE, VERMILION, GREEN, ORANGE, SKY, "#CC79A7")
_RULE_STYLES: dict[str, Style] = {
    "min": {"color": INK, "linewidth": 0.7, "linestyle": "--"},
    "1se": {"color": INK, "linewidth": 0.9, "linestyle": ":"},
    "given": {"color": VERMILION, "linewidth": 0.9},
}
_COUNTS_SHOWN = 8


def figures(words: Wording) -> Iterator[Plan]:
    labels = words.result["lasso_penalty"]["label"].unique().tolist()
    caption = [
        Message(
            "Lasso regression. Left: each variable's standardised coefficient against the penalty, with the "
            "first to enter named. Right: the cross-validated deviance, mean ± SE. The numbers above are "
            "counts of non-zero coefficients."
        )
    ]
    if len(labels) > _MOST_LABELS:
        caption.append(
            Message(
                "The {shown} commonest of {total} syndromes are drawn.", shown=_MOST_LABELS, total=len(labels)
            )
        )
    for name, own in pages("lasso", labels[:_MOST_LABELS], _LABELS_A_PAGE):
        yield Plan(name, words.paragraph(caption), partial(_draw, words, own))


def _draw(words: Wording, labels: Sequence[str]) -> Canvas:
    rules = words.result["lasso_penalty"]
    titles = ["A", "B"] if words.is_of_one_outcome else [words.title(label) for label in labels for _ in "AB"]
    figure, grid = panels(
        words,
        titles,
        2,
        height=2.4 if len(labels) == 1 else 1.7,
        between=0.75,
        beneath=2 * LINE + 0.1,
        xlabel=words.heading("log_penalty"),
        legend=[
            (words.cell("penalty_rule", rule), _RULE_STYLES[rule]) for rule in rules["penalty_rule"].unique()
        ],
    )
    for label, left, right in zip(labels, grid[::2], grid[1::2], strict=True):
        chosen, steps, terms = (
            words.result[name][words.result[name]["label"] == label]
            for name in ("lasso_penalty", "lasso_validation", "lasso_path")
        )
        _path(words, left, steps, terms)
        right.vlines(
            steps["log_penalty"],
            *(steps["deviance"] + sign * steps["deviance_se"] for sign in (-1, 1)),
            color=GREY,
            linewidth=0.6,
        )
        right.plot(steps["log_penalty"], steps["deviance"], "o", color=VERMILION, markersize=2.5)
        for axes, column in ((left, "standardized"), (right, "deviance")):
            for rule in chosen.itertuples():
                axes.axvline(rule.log_penalty, ymax=0.92, **_RULE_STYLES[rule.penalty_rule])
            axes.set_ylabel(words.heading(column))
            _counts(axes, steps)
    return figure


def _path(words: Wording, axes: Axes, steps: pd.DataFrame, terms: pd.DataFrame) -> None:
    """The terms stand in the order in which they enter, and the first few are named."""
    columns, _ = pd.factorize(
        pd.Series(zip(terms["item"], terms["level"].fillna(""), strict=True), dtype=object)
    )
    curves = np.zeros((columns.max(initial=-1) + 1, len(steps)))
    curves[columns, pd.Index(steps["penalty"]).get_indexer(terms["penalty"])] = terms["standardized"]
    x, firsts = steps["log_penalty"].to_numpy(), np.unique(columns, return_index=True)[1]
    others = [np.column_stack([x, curve]) for curve in curves[len(_NAMED) :]]
    axes.add_collection(LineCollection(others, color="#BBBBBB", linewidth=0.5))
    axes.plot(x, np.zeros(len(x)), color=GREY, linewidth=0.5)
    lines = [axes.plot(x, curve, color=colour)[0] for curve, colour in zip(curves, _NAMED, strict=False)]
    names = [_cut(words.term(terms.iloc[row], alone=True)) for row in firsts[: len(lines)]]
    if lines:
        below = axes.transAxes + ScaledTranslation(-0.5, -0.42, axes.figure.dpi_scale_trans)
        axes.legend(
            lines,
            names,
            ncols=3,
            loc="upper left",
            bbox_to_anchor=(0, 0),
            bbox_transform=below,
            handlelength=1.2,
            labelspacing=0.2,
            columnspacing=1,
            borderaxespad=0,
        )


def _cut(name: str) -> str:
    first, more, _ = fitted(name, 1.8).partition("\n")
    return first + "…" * bool(more)


def _counts(axes: Axes, steps: pd.DataFrame) -> None:
    """Along the top, with room made for them."""
    low, high = axes.get_ylim()
    axes.set_ylim(low, high + 0.08 * (high - low))
    for step in steps.iloc[:: -(-len(steps) // _COUNTS_SHOWN)].itertuples():
        axes.text(
            step.log_penalty,
            1,
            step.terms,
            transform=axes.get_xaxis_transform(),
            ha="center",
            va="top",
            color=GREY,
        )
