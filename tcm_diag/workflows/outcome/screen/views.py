"""The tables of `screen`, as people read them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.report.analysis import Analysis
from tcm_diag.report.table import UNDEFINED, View, defined, first_only, number
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.describe import views as describe
from tcm_diag.workflows.describe.table_one import table_one

AFTER_SELECTION = Message("Intervals and p values are optimistic after selection.")
CODES = {**describe.CODES, "action": {"enter": Message("Entered"), "remove": Message("Removed")}}
HEADINGS = {
    **describe.HEADINGS,
    "wald": Message("Wald χ²"),
    "records": Message("Records"),
    "shrinkage": Message("Shrinkage factor"),
}

_INTERVAL = {"low": "ratio_low", "high": "ratio_high"}
_MOST_ITEMS_ON_SCREEN = 30
_MOST_ROWS = 600  # of a table in a report
_SEPARATED = Message(
    "* Separated: with this term, the outcome of some patients is certain. Its model has Firth's estimates, "
    "with profile-likelihood intervals and p values."
)


def is_cox(result: Analysis) -> bool:
    return "final" in result.tables


def final_terms(result: Analysis) -> pd.DataFrame:
    return result["final" if is_cox(result) else "model"]


def ratio_heading(result: Analysis) -> Message:
    return Message("Hazard ratio (95% CI)") if is_cox(result) else Message("Odds ratio (95% CI)")


def views(words: Wording) -> Iterator[View]:
    tables = words.result.tables
    yield from _characteristics(words)
    yield _missing(words)
    yield from _univariate(words)
    yield _ratios(words)
    if "steps" in tables:
        yield View(Message("Steps of the search"), tables["steps"], keys=3, detail=True, name="steps")
    yield _model(words)
    if "hazards" in tables:
        hazards = tables["hazards"].drop(columns="overall").fillna({"item": words.heading("overall")})
        yield View(Message("Test of proportional hazards"), hazards, name="hazards")
    if tables["summary"]["variables"].item():
        yield _summary(words)


def _summary(words: Wording) -> View:
    columns = ["events_per_variable", "shrinkage", "c_index", "auc", "auc_low", "auc_high", "cutoff"]
    columns += ["accuracy", "sensitivity", "specificity", "ppv", "npv"]
    return View(
        Message("The model on its own patients (optimistic)"),
        defined(words.result["summary"], columns),
        keys=0,
        notes=[Message("For prediction, the coefficients are multiplied by the shrinkage factor.")],
        optional=("npv", "ppv", "accuracy", "events_per_variable"),
        name="summary",
    )


def _characteristics(words: Wording) -> Iterator[View]:
    """Table 1; of many items, the screen shows none and the report those that passed."""
    univariate, summary = words.result["univariate"], words.result["summary"].iloc[0]
    if len(univariate) <= _MOST_ROWS:
        view = table_one(words, Message("Baseline characteristics by outcome"))
    elif univariate["passed"].any():
        title = Message("Baseline characteristics of the items that passed the screen")
        view = table_one(words, title, univariate["item"][univariate["passed"]].tolist())
    else:
        return
    notes = [Message("A patient with several records is described by one, drawn at random.")]
    notes = view.notes + notes * bool(summary["records"] > summary["patients"])
    yield replace(view, notes=notes, detail=len(univariate) > _MOST_ITEMS_ON_SCREEN)


def _missing(words: Wording) -> View:
    table = words.result["missing"]
    sides = {"with_label": words.outcome_group(True), "without_label": words.outcome_group(False)}
    cells = {
        name: [
            f"{count} ({share:.1%})".replace("nan%", UNDEFINED)
            for count, share in table[pair].itertuples(False)
        ]
        for name, pair in {
            "missing": ["missing", "share"],
            **{side: [f"{side}_count", side] for side in sides},
        }.items()
    }
    view = View(
        Message("Missing answers by outcome"),
        table.assign(**cells)[["item", *cells, "p"]],
        notes=[Message("Count (%). The p value compares the shares of those with and without the event.")],
        headings=sides,
        numeric=("missing",),
        detail=len(table) > _MOST_ITEMS_ON_SCREEN,
        name="missing",
    )
    return _cut(view)


def _univariate(words: Wording) -> Iterator[View]:
    table = words.result["univariate"]
    columns = ["item", *["patients"] * bool(len(words.result["missing"])), "test", "statistic", "df", "p"]
    view = View(Message("Univariate screen"), table[[*columns, "passed"]], name="univariate")
    is_long, passed = len(table) > _MOST_ITEMS_ON_SCREEN, table["passed"]
    if len(table) <= _MOST_ROWS:
        yield replace(view, detail=is_long)
    if is_long:
        title, is_listed = Message("Items that passed the univariate screen"), len(table) <= _MOST_ROWS
        frame = table[passed][columns]
        yield View(title, frame, screen_only=is_listed, name="" if is_listed else "univariate")


def _ratios(words: Wording) -> View:
    """Each item alone beside the multivariable model, with a row for each reference level."""
    result, keys = words.result, ["item", "level"]
    model = result["model"][result["model"]["ratio"].notna()]
    alone = result["unadjusted"]
    is_long = len(result["univariate"]) > _MOST_ITEMS_ON_SCREEN
    if len(alone) > _MOST_ROWS:
        alone = alone[alone["item"].isin(result["univariate"].query("passed")["item"])]
    adjusted = {(row["item"], str(row["level"])): row for row in model.to_dict("records")}
    members, reference, rows = set(model["item"]), words.say(Message("1.00 (reference)")), []
    previous = None
    for row in alone.to_dict("records"):
        if row["item"] != previous and pd.notna(row["reference"]):
            rows.append(
                [row["item"], row["reference"], reference, "", reference * (row["item"] in members), ""]
            )
        previous = row["item"]
        rows.append(
            [row["item"], row["level"], *_cells(row), *_cells(adjusted.get((previous, str(row["level"]))))]
        )
    figures = ["unadjusted", "unadjusted_p", "adjusted", "adjusted_p"]
    frame = pd.DataFrame(rows, columns=[*keys, *figures])
    if not (has_levels := frame["level"].notna().any()):
        del frame["level"]
    name = "HR" if is_cox(result) else "OR"
    notes = [
        Message("The adjusted ratios are of one model of all the items that passed the screen.")
        if is_cox(result)
        else Message("The adjusted ratios are of the final model."),
        AFTER_SELECTION,
    ]
    if len(result["missing"]):
        notes.append(
            Message("Unadjusted ratios use the answers given, and adjusted ones multiple imputation.")
        )
    return View(
        Message("Univariate and multivariable Cox regression")
        if is_cox(result)
        else Message("Univariate and multivariable logistic regression"),
        frame if members else frame.drop(columns=figures[2:]),
        keys=1 + int(has_levels),
        notes=notes * bool(members)
        + [_SEPARATED] * bool(alone["separated"].any() or model["separated"].any()),
        headings={
            "unadjusted": Message("Unadjusted {ratio} (95% CI)", ratio=name),
            "adjusted": Message("Adjusted {ratio} (95% CI)", ratio=name),
            **dict.fromkeys(figures[1::2], words.heading("p")),
        },
        once=("item",),
        numeric=tuple(figures),
        detail=is_long,
        name="ratios",
    )


def _cells(term: dict[Any, Any] | None) -> tuple[str, str]:
    """A ratio with its interval, and its p value."""
    if term is None:
        return "", ""
    ratio, low, high, p = (
        UNDEFINED if np.isnan(term[name]) else number(kind, term[name])
        for name, kind in {"ratio": "ratio", "low": "ratio", "high": "ratio", "p": "p"}.items()
    )
    return f"{ratio} ({low}, {high}){'*' * term['separated']}", p


def _model(words: Wording) -> View:
    table = final_terms(words.result).rename(columns=_INTERVAL)
    names = [words.term(row) + "*" * row["separated"] for _, row in table.iterrows()]
    columns = ["term", "coef", "se", "wald", "ratio", *_INTERVAL.values(), "p", "item_p"]
    return View(
        Message("The final Cox model") if is_cox(words.result) else Message("The final model"),
        defined(table.assign(term=names), columns),
        notes=[AFTER_SELECTION] + [_SEPARATED] * bool(table["separated"].any()),
        headings={"ratio": ratio_heading(words.result)},
        optional=("wald", "se", "coef"),
        name="model",
    )


def _cut(view: View) -> View:
    return replace(
        view, frame=view.frame[:_MOST_ROWS], notes=view.notes + first_only(_MOST_ROWS, len(view.frame))
    )
