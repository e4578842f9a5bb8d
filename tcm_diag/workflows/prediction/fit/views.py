"""The tables of a fitted model."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.models.regression.linear import CoxRisk
from tcm_diag.report.codes import INTERCEPT
from tcm_diag.report.table import View, defined
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.performance.commonest import Commonest, commonest
from tcm_diag.workflows.performance.views import performance_views
from tcm_diag.workflows.prediction import printed
from tcm_diag.workflows.prediction.fit.fitted import model_of

HEADINGS = printed.HEADINGS | {
    "k": Message("Number of items"),
    "role": Message("Class"),
    "at_least": Message("At least"),
    "value": Message("Value"),
    "shrinkage": Message("Shrinkage factor"),
    "below": Message("Below"),
    "total": Message("Total points"),
    "asked": Message("Questions asked"),
    "questions": Message("Limit on questions"),
}
CODES = {"role": printed.ROLES}
_MOST_ON_A_SCREEN = 150  # rows
_MOST_SIDE_BY_SIDE = 7  # syndromes
_MOST_IN_A_FORMULA = 20  # terms


def views(words: Wording) -> Iterator[View]:
    tables, shown = words.result.tables, commonest(words.result["cutoffs"])
    if "points" in tables:
        yield from _scale(words, shown)
    elif "equation" in tables:
        yield _equation(words, shown)
    if "points" not in tables:
        yield _items(words, shown)
    if "auc" in tables["labels"]:
        note = Message("By {folds}-fold cross-validation.", folds=words.result.run["settings"]["folds"])
        for view in performance_views(words, notes=[note]):
            yield replace(view, detail=view.name != "labels")
    if "questions" in tables:
        yield _questions(words)


def _scale(words: Wording, shown: Commonest) -> Iterator[View]:
    model, cutoffs = model_of(words), shown.rows_of(words.result["cutoffs"])
    rows = shown.rows_of(printed.scale_rows(model, words))
    headings = {
        label: words.say(
            Message("{label} (threshold {total})", label=words.both(label), total=total)
            if pd.notna(total)
            else words.both(label)
        )
        for label, total in zip(cutoffs["label"], cutoffs["cutoff"], strict=True)
    }
    yield View(
        Message("The points scale"),
        rows.assign(scale=rows["label"].map(headings)).drop(columns="label"),
        keys=3,
        group="scale",
        notes=[*printed.adding_rule(model, words), *shown.notes],
        once=("item", "role", "unanswered"),
        optional=("role",),
        numeric=("unanswered",),
        detail=len(rows) > _MOST_ON_A_SCREEN,
        name="points",
    )
    totals = words.result["totals"].groupby("label")["total"].agg(["min", "max"])
    ranges = {
        label: words.say(Message("{low} to {high}", low=low, high=high))
        for label, low, high in totals.itertuples()
    }
    yield View(
        Message("Thresholds of the scale"),
        cutoffs[["label", "cases", "k"]].assign(
            range=cutoffs["label"].map(ranges), cutoff=cutoffs["cutoff"], probability=cutoffs["probability"]
        ),
        notes=[Message("A total at the threshold or above is positive."), *shown.notes],
        headings={"range": Message("Possible totals"), "cutoff": Message("Threshold")},
        numeric=("range",),
        name="cutoffs",
    )
    yield _totals(words, commonest(cutoffs[cutoffs["k"] > 0], _MOST_SIDE_BY_SIDE))


def _totals(words: Wording, shown: Commonest) -> View:
    """A row a total and a column a syndrome."""
    table = words.result["totals"]
    marked = [
        f"{risk:.1%}{'*' * positive}"
        for risk, positive in zip(table["probability"], table["diagnosed"], strict=True)
    ]
    wide = shown.rows_of(table.assign(marked=marked)).pivot(index="total", columns="label", values="marked")
    names = {f"label {place}": label for place, label in enumerate(shown.cases)}
    frame = wide[list(shown.cases)].set_axis(list(names), axis=1).reset_index()
    return View(
        Message("The probability for each total"),
        frame,
        notes=[Message("* At or above the threshold."), *shown.notes],
        headings={column: words.title(label) for column, label in names.items()},
        numeric=tuple(names),
        detail=True,
        name="totals",
    )


def _equation(words: Wording, shown: Commonest) -> View:
    model = model_of(words)
    rows, equations = shown.rows_of(printed.equation_rows(model, words)), printed.equations_of(model)
    rows = rows.assign(item=rows["item"].replace(INTERCEPT, words.code("item", INTERCEPT)))
    notes = list(printed.adding_rule(model, words))
    if len(equations) == 1:
        (equation,) = equations.values()
        if len(rows) <= _MOST_IN_A_FORMULA:
            notes.insert(0, Message("Score = {terms}.", terms=_formula(words)))
        if isinstance(equation, CoxRisk):
            notes.append(
                Message(
                    "The intercept is ln(−ln S₀), where S₀ = {survival:.6g} is the baseline survival at "
                    "{horizon}.",
                    survival=equation.baseline_survival,
                    horizon=words.horizon,
                )
            )
        rows = rows.drop(columns="label")
    if factors := [
        f"{own.shrinkage:.3f}" for label in shown.cases if (own := equations[label]).shrinkage != 1
    ]:
        notes.append(
            Message("The coefficients were shrunk for prediction, by a factor of {factors}.", factors=factors)
        )
    return View(
        Message("The model's equation"),
        rows,
        keys=2,
        group="label" if "label" in rows else None,
        notes=[*notes, *shown.notes],
        once=("item", "unanswered"),
        numeric=("coef", "unanswered"),
        detail=len(rows) > _MOST_ON_A_SCREEN,
        name="equation",
    )


def _formula(words: Wording) -> str:
    """The one label's equation on a line. A term in brackets is 1 if it holds, and otherwise 0."""
    table, answers = words.result["equation"], printed.equation_rows(model_of(words), words)["answer"]
    parts = [printed.figure(table["coef"][0])]
    for item, level, coef, answer in list(
        zip(table["item"], table["level"], table["coef"], answers, strict=True)
    )[1:]:
        term = words.title(item) if pd.isna(level) else f"[{words.title(item)} = {answer}]"
        parts.append(f"{'−' if coef < 0 else '+'} {printed.figure(abs(coef))} × {term}")
    return " ".join(parts)


def _items(words: Wording, shown: Commonest) -> View:
    frame = shown.rows_of(words.result["cutoffs"])[["label", "cases", "cutoff", "k"]]
    if "equation" in words.result.tables:
        return View(Message("Cut-offs"), frame, notes=shown.notes, name="cutoffs")
    used = (
        words.result["items"].groupby("label")["item"].agg(lambda items: words.joined(map(words.both, items)))
    )
    return View(
        Message("Items that the model uses"),
        frame.assign(used=frame["label"].map(used)),
        notes=shown.notes,
        name="cutoffs",
    )


def _questions(words: Wording) -> View:
    table = words.result["questions"]
    limits = [
        words.say(Message("No limit")) if pd.isna(limit) else str(limit) for limit in table["questions"]
    ]
    return View(
        Message("Accuracy against the number of questions"),
        defined(table.assign(questions=limits, asked=table["asked"].map("{:.1f}".format)), list(table)),
        notes=[Message("Means over the folds, and for the AUC over the syndromes too.")]
        * ("average_precision" in table),
        numeric=("questions", "asked"),
        name="questions",
    )
