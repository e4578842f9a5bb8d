"""The figures of a fitted model: its nomogram, its accuracy against length, and its validation."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from tcm_diag.messages import Message
from tcm_diag.report.figures.canvas import BLUE, VERMILION, WIDTH, Canvas, Style, panels
from tcm_diag.report.figures.plan import Plan, pages
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.performance.commonest import MOST_PANELS, commonest
from tcm_diag.workflows.performance.figures import performance_figures
from tcm_diag.workflows.prediction.fit.fitted import model_of
from tcm_diag.workflows.prediction.fit.nomogram import FULL_SCALE, pretty
from tcm_diag.workflows.prediction.fit.rulers import Ruler, draw_rulers

_ITEMS_A_PAGE, _MOST_PAGES = 20, 12
_CHOSEN: Style = {
    "marker": "o",
    "markersize": 8,
    "markerfacecolor": "none",
    "color": VERMILION,
    "linestyle": "",
}


def figures(words: Wording) -> Iterator[Plan]:
    tables = words.result.tables
    if "nomogram" in tables:
        yield from _nomograms(words)
    if "questions" in tables and tables["questions"]["auc"].notna().any():
        caption = Message("Cross-validated accuracy against the number of questions, with 95% intervals.")
        yield Plan("questions", words.say(caption), partial(_questions, words))
    if "roc" in tables:
        note = Message("By {folds}-fold cross-validation.", folds=words.result.run["settings"]["folds"])
        yield from performance_figures(words, notes=[note])


def _nomograms(words: Wording) -> Iterator[Plan]:
    """Those of the commonest labels, each on as many pages as it needs."""
    table, cutoffs, pages_left = (
        words.result["nomogram"],
        words.result["cutoffs"].set_index("label"),
        _MOST_PAGES,
    )
    for number, label in enumerate(commonest(words.result["cutoffs"], MOST_PANELS).cases):
        rows = table[table["label"] == label]
        items = rows.groupby("item", sort=False)["points"].max().sort_values(ascending=False, kind="stable")
        parts = list(
            pages("nomogram" + f"-label{number + 1}" * bool(number), list(items.index), _ITEMS_A_PAGE)
        )
        if len(parts) > pages_left:
            continue
        pages_left -= len(parts)
        caption = [
            Message("Nomogram for {label}.", label=words.title(label)),
            Message(
                "Each answer's points are read on the top ruler, and their total gives the probability on "
                "the bottom one."
            ),
        ]
        if len(parts) > 1:
            caption.append(Message("The total is over all {count} parts of this nomogram.", count=len(parts)))
        if (factor := cutoffs["shrinkage"][label]) != 1:
            caption.append(
                Message(
                    "The coefficients were shrunk for prediction, by a factor of {factors}.",
                    factors=f"{factor:.3f}",
                )
            )
        for name, part in parts:
            yield Plan(name, words.paragraph(caption), partial(_nomogram, words, label, rows, list(part)))


def _nomogram(words: Wording, label: str, rows: pd.DataFrame, names: list[str]) -> Canvas:
    rulers = [_even_ruler(words.heading("points"), pretty(0, FULL_SCALE))]
    rulers += [_item_ruler(words, name, rows[rows["item"] == name]) for name in names]
    totals = pretty(0, rows.groupby("item")["points"].max().sum())
    rulers.append(_even_ruler(words.say(Message("Total points")), totals))
    risks = words.result["totals"][words.result["totals"]["label"] == label]
    marks = [
        (total / totals[-1], f"{risk:.6g}")
        for total, risk in zip(risks["total"], risks["probability"], strict=True)
    ]
    if marks:
        timed = model_of(words).horizon is not None
        name = Message("Risk within {horizon}", horizon=words.horizon) if timed else Message("Probability")
        rulers.append(Ruler(words.say(name), marks, is_scale=True, is_even=False))
    return draw_rulers(words, "" if words.is_of_one_outcome else words.title(label), rulers)


def _even_ruler(name: str, numbers: np.ndarray) -> Ruler:
    marks = [(number / numbers[-1], f"{number:g}") for number in numbers]
    return Ruler(name, marks, small_marks=np.linspace(0, 1, 5 * len(numbers) - 4).tolist(), is_scale=True)


def _item_ruler(words: Wording, name: str, rows: pd.DataFrame) -> Ruler:
    item, title = next(item for item in model_of(words).items if item.name == name), words.title(name)
    if item.kind == "numeric":
        labels = [f"{value:.12g}" for value in rows["value"]]
        title = words.say(Message("{figure}, {unit}", figure=title, unit=item.unit)) if item.unit else title
    else:
        labels = [item.answers_in(words.lang)[item.values.index(value)] for value in rows["value"]]
    return Ruler(title, list(zip(rows["points"] / FULL_SCALE, labels, strict=True)), item.kind != "numeric")


def _questions(words: Wording) -> Canvas:
    table, given = words.result["questions"], words.result.run["settings"].get("questions")
    chosen = table[table["questions"].isna() if given is None else table["questions"].eq(given).fillna(False)]
    table = table.sort_values("asked", kind="stable")
    names = [name for name in ("auc", "average_precision") if name in table and table[name].notna().any()]
    figure, grid = panels(
        words,
        list(map(words.heading, names)),
        len(names),
        height=2.2,
        xlabel=words.heading("asked"),
        legend=[(words.say(Message("This scale")), _CHOSEN)],
        width=WIDTH if len(names) > 1 else WIDTH / 1.8,
    )
    for axes, name in zip(grid, names, strict=True):
        axes.fill_between(
            table["asked"], table[f"{name}_low"], table[f"{name}_high"], color=BLUE, alpha=0.15, linewidth=0
        )
        axes.plot(table["asked"], table[name], "o-", color=BLUE)
        axes.plot(chosen["asked"], chosen[name], **_CHOSEN)
        axes.set_xlim(0, 1.06 * table["asked"].max() + 0.1)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    return figure
