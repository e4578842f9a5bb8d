"""The tables of a validated model of one outcome."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.report.table import View, defined
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.outcome.crossval import SCHEMES
from tcm_diag.workflows.outcome.crossval.schemes import HOLDOUT, leading
from tcm_diag.workflows.performance.views import performance_views
from tcm_diag.workflows.protocols import both_protocols

CODES = {"folds": SCHEMES, "fold": {"pooled": Message("Pooled")}}
_FIGURES = ["auc", "c_index", "sensitivity", "specificity", "accuracy"]
_KEYS = ["protocol", "folds"]
_MOST_FOLDS_ON_SCREEN, _MOST_FOLDS = 20, 50
_INTERVALS = Message("The intervals allow for having only these patients, both to fit and to test.")
_LUCK = Message(
    "The SE over seeds or resamples is only the luck of the split, and shrinks as more are drawn."
)


def views(words: Wording) -> Iterator[View]:
    tables, summary = words.result.tables, both_protocols(words.result, "summary")
    kappa = _with_ends(["kappa"], "", "_low", "_high")
    summary = summary.merge(tables["labels"][[*_KEYS, *kappa]], how="left")
    yield _headline(words, summary)
    yield View(
        Message("Validated performance"),
        defined(summary, [*_KEYS, *_with_ends(_FIGURES, "", "_low", "_high"), *kappa]),
        group="protocol",
        notes=[_INTERVALS],
        detail=True,
        name="summary",
    )
    if len(tables["labels"]):
        yield from _shared(words)
    yield from _each_fold(words)
    yield View(
        Message("The luck of the split (mean ± SE over seeds or resamples)"),
        defined(summary, [*_KEYS, *_with_ends([*_FIGURES, "youden"], "", "_se"), "seconds"]),
        group="protocol",
        notes=[_LUCK],
        detail=True,
    )
    spread = tables["spread"].rename(columns={"low": "mean_low", "high": "mean_high"})
    columns = [*_KEYS, "metric", "mean", "mean_low", "mean_high", "min", "max", "range", "iqr"]
    title = Message("Spread over folds")
    yield View(title, defined(spread, columns), 2, "protocol", once=("folds",), detail=True, name="spread")
    pooled = defined(tables["pooled"], [*_KEYS, *_FIGURES, "auc_low", "auc_high"])
    note = Message("The first seed's predictions, with DeLong's interval, which takes the models as fixed.")
    yield View(Message("Pooled predictions"), pooled, group="protocol", notes=[note], detail=True)
    optimism = tables["optimism"].drop(columns="folds")
    yield View(Message("Bootstrap correction for optimism"), optimism, group="protocol", name="optimism")
    yield _selection(words)


def leading_rows(words: Wording, name: str) -> pd.DataFrame:
    """A table's nested rows for the headline's scheme, or for the next best if that holds nobody out."""
    table, scheme = words.result[name], leading(words.result["labels"]["folds"].tolist())
    return table[(table["folds"] == scheme) & (table["protocol"] == "nested")]


def _headline(words: Wording, summary: pd.DataFrame) -> View:
    """For a screen, which has no room for the intervals side by side."""
    rows = [
        {"scheme": _scheme_name(words, row), "metric": name, "luck": row.get(f"{name}_se")}
        | {f"estimate{end}": row.get(name + end) for end in ("", "_low", "_high")}
        for row in summary.sort_values("protocol", kind="stable").to_dict("records")
        for name in [*_FIGURES, "kappa", "youden"]
        if pd.notna(row.get(name)) and (name != "youden" or "nested" in words.result.tables)
    ]
    frame = defined(
        pd.DataFrame(rows), ["scheme", "metric", *_with_ends(["estimate"], "", "_low", "_high"), "luck"]
    )
    return View(
        Message("Validated performance"),
        frame,
        group="scheme",
        notes=[_INTERVALS, _LUCK] if "luck" in frame else [_INTERVALS],
        headings={"estimate": Message("Estimate (95% CI)"), "luck": Message("SE over seeds")},
        screen_only=True,
    )


def _scheme_name(words: Wording, row: dict[Any, Any]) -> str:
    name = words.cell("folds", row["folds"])
    if row["protocol"] == "nested":
        return name
    return words.say(Message("{model}, chosen first (optimistic)", model=name))


def _shared(words: Wording) -> Iterator[View]:
    """The views that every validation has, for one scheme. The summary stands in for `labels` on a screen."""
    scheme = words.cell("folds", leading_rows(words, "labels")["folds"].iloc[0])
    several = len(words.result["summary"]) > 1
    for view in performance_views(words, partial(leading_rows, words)):
        title = Message("{figure} ({spread})", figure=view.title, spread=scheme) if several else view.title
        if view.name != "labels":
            yield replace(view, title=title)


def _each_fold(words: Wording) -> Iterator[View]:
    """The first seed's folds: the headline's on a screen, and every scheme's in a report."""
    table = words.result["folds"]
    table = table[(table["protocol"] == "nested") & (table["repeat"] == 1) & (table["folds"] != HOLDOUT)]
    table = table[table.groupby("folds")["fold"].transform("size") <= _MOST_FOLDS]
    if not len(table):
        return
    view = View(
        Message("Each fold of the first seed"),
        defined(table, ["folds", "fold", "patients", "events", "cutoff", *_FIGURES]),
        group="folds",
        optional=("cutoff", "patients", "accuracy"),
    )
    yield replace(view, detail=True, name="folds")
    first = view.frame[view.frame["folds"] == leading(table["folds"].tolist())]
    if len(first) <= _MOST_FOLDS_ON_SCREEN:
        yield replace(view, frame=first.drop(columns="folds"), group=None, screen_only=True)


def _with_ends(figures: list[str], *ends: str) -> list[str]:
    return [name + end for name in figures for end in ends]


def _selection(words: Wording) -> View:
    """A column a scheme, for the items that any fit used."""
    table = words.result["selection"].query("protocol == 'nested'")
    shares = table.pivot_table("share", "item", "folds", sort=False)
    shares = shares[shares.max(axis=1) >= 0.05]
    headings = {f"share {scheme}": words.cell("folds", scheme) for scheme in shares}
    frame = shares.add_prefix("share ").reset_index()
    title = Message("How often the fits use each item (5% or more)")
    return View(title, frame, headings=headings, detail=True, name="selection")
