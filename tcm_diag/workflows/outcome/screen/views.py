"""Tables of a model of one outcome."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.report.analysis import Analysis
from tcm_diag.report.table import UNDEFINED, View, defined
from tcm_diag.report.wording import Wording

AFTER_SELECTION = Message("Intervals and p values are optimistic after selection.")

_FIGURES = ["accuracy", "sensitivity", "specificity", "auc"]
_INTERVAL = {"low": "ratio_low", "high": "ratio_high"}
_MOST_ITEMS_ON_SCREEN = 30


def ratio_heading(result: Analysis) -> Message:
    is_cox = "hazards" in result.tables
    return Message("Hazard ratio (95% CI)") if is_cox else Message("Odds ratio (95% CI)")


def views(words: Wording) -> Iterator[View]:
    tables = words.result.tables
    if "baseline" in tables:
        yield _baseline(words)
    yield from _univariate(words)
    if "unadjusted" in tables:
        yield replace(_terms(words, "unadjusted", Message("Unadjusted hazard ratios")), detail=True)
    if "steps" in tables:
        yield View(Message("Steps of the search"), tables["steps"], keys=3, detail=True)
    caution = AFTER_SELECTION
    title = Message("The multivariable Cox model") if "hazards" in tables else Message("The final model")
    yield _terms(words, "model", title, caution)
    if "hazards" in tables:
        hazards = tables["hazards"].drop(columns="overall").fillna({"item": words.heading("overall")})
        yield View(Message("Test of proportional hazards"), hazards)
    if "summary" in tables:
        columns = ["events_per_variable", "auc", "auc_low", "auc_high", "cutoff", *_FIGURES[:3], "ppv", "npv"]
        title = Message("The model on its own patients (optimistic)")
        yield View(title, defined(tables["summary"], columns), keys=0, optional=("npv", "ppv", "accuracy"))


def _baseline(words: Wording) -> View:
    table = words.result["baseline"]

    def described(row: Any, side: str) -> str:
        if pd.notna(mean := row[f"{side}_mean"]):
            return f"{mean:.2f} ± {row[f'{side}_sd']:.2f}".removesuffix(" ± nan")
        return UNDEFINED if pd.isna(row[side]) else f"{row[f'{side}_count']:.0f} ({row[side]:.1%})"

    sides = {
        side: [described(row, side) for _, row in table.iterrows()]
        for side in ("with_label", "without_label")
    }
    frame = table.assign(**sides)[["item", "level", *sides, "missing", "test", "p"]]
    headings = {"with_label": Message("With the outcome"), "without_label": Message("Without the outcome")}
    if len(complete := table[table["missing"] == 0]):  # an item that all answered gives the groups' sizes
        rows = complete[complete["item"] == complete["item"].iloc[0]]
        headings = {
            side: Message("{figure} ({spread})", figure=name, spread=f"n={rows[f'{side}_count'].sum():.0f}")
            for side, name in headings.items()
        }
    return View(
        Message("Baseline characteristics by outcome"),
        frame if frame["missing"].any() else frame.drop(columns="missing"),
        keys=2,
        notes=[Message("Count (%), or mean ± SD.")],
        headings=headings,
        once=("item", "missing", "test", "p"),
        detail=len(frame) > 2 * _MOST_ITEMS_ON_SCREEN,
    )


def _univariate(words: Wording) -> Iterator[View]:
    table = words.result["univariate"]
    view = View(Message("Univariate screen"), table[["item", "test", "statistic", "df", "p", "passed"]])
    if len(table) <= _MOST_ITEMS_ON_SCREEN:
        yield view
    else:
        yield replace(view, detail=True)
        passed = view.frame[view.frame["passed"]].drop(columns="passed")
        yield replace(
            view, title=Message("Items that passed the univariate screen"), frame=passed, screen_only=True
        )


def _terms(words: Wording, name: str, title: Message, *notes: Message) -> View:
    table = words.result[name].rename(columns=_INTERVAL)
    separated = table.get("separated", pd.Series(False, table.index))
    names = [
        words.term(row) + "*" * bool(mark) for (_, row), mark in zip(table.iterrows(), separated, strict=True)
    ]
    frame = defined(
        table.assign(term=names), ["term", "coef", "se", "ratio", *_INTERVAL.values(), "p", "item_p", "kept"]
    )
    if separated.any():
        notes += (Message("* Separated: with this term, the outcome of some patients is certain."),)
    headings = {"ratio": ratio_heading(words.result)}
    return View(title, frame, notes=list(notes), headings=headings, optional=("se", "coef"))
