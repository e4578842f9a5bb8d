"""A model in print: its scale or its equation as tables, for `fit`'s report and for the form."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from tcm_diag.data.item import Item
from tcm_diag.messages import Message
from tcm_diag.models.calibrated import Calibrated
from tcm_diag.models.model import Model
from tcm_diag.models.points.scale import scales_of
from tcm_diag.models.points.table import points_table
from tcm_diag.models.regression.equation import equation_of
from tcm_diag.models.regression.linear import CoxRisk, Linear
from tcm_diag.report.codes import INTERCEPT
from tcm_diag.report.wording import Wording

ROLES = {
    "main": Message("Main symptom"),
    "secondary": Message("Secondary symptom"),
    "against": Message("Counts against"),
}
_OUTCOME_ROLES = {
    "main": Message("Major factor"),
    "secondary": Message("Minor factor"),
    "against": Message("Lowers the risk"),
}
HEADINGS = {
    "points": Message("Points"),
    "unanswered": Message("If unanswered"),
}


def items_by_column(model: Model) -> dict[int, Item]:
    return dict(zip(model.predictor.used.tolist(), model.items, strict=True))


def equations_of(model: Model) -> dict[str, Linear]:
    """Each label's regression, or none if the model is not made of regressions."""
    predictor = model.predictor
    if isinstance(predictor, Calibrated) and model.calibrator == "none":
        predictor = predictor.model
    found = {label: equation_of(predictor, place) for place, label in enumerate(model.labels)}
    equations = {label: equation for label, equation in found.items() if equation is not None}
    return equations if len(equations) == len(found) else {}


def gap_contributions(equation: Linear) -> dict[int, float]:
    """What each unanswered item adds to the score, by training column. Files of format 1 do not say."""
    means = equation.mean_contributions if equation.takes_gaps else np.zeros(len(equation.used))
    return dict(zip(equation.used.tolist(), means.tolist(), strict=True))


def contributions(equation: Linear, column: int, answers: Iterable[float]) -> list[float]:
    """What each of these answers to one item adds to the equation's total."""
    own = equation.design.items == column
    levels, coefficients = equation.design.levels[own], equation.coefficients[own]
    return [float(np.where(np.isnan(levels), answer, levels == answer) @ coefficients) for answer in answers]


def equation_table(model: Model) -> pd.DataFrame:
    """A coefficient multiplies its item's value if it has no `level`, and otherwise counts at that answer."""
    items, rows = items_by_column(model), list[tuple[object, ...]]()
    for label, equation in equations_of(model).items():
        gaps, design = gap_contributions(equation), equation.design
        rows.append((label, INTERCEPT, None, equation.intercept, np.nan))
        for column, level, coefficient in zip(
            design.items.tolist(), design.levels, equation.coefficients, strict=True
        ):
            answer = None if np.isnan(level) else items[column].answer(level)
            rows.append((label, items[column].name, answer, coefficient, gaps[column]))
    return pd.DataFrame(rows, columns=["label", "item", "level", "coef", "unanswered"])


def scale_rows(model: Model, words: Wording) -> pd.DataFrame:
    """The answers that are worth points, in the reader's words."""
    table = points_table(scales_of(model.predictor), model.labels, items_by_column(model))
    table, items = table[table["points"] != 0], {item.name: item for item in model.items}
    roles = _OUTCOME_ROLES if words.is_of_one_outcome else ROLES
    answers = [
        _answer(items[name], level, words) for name, level in zip(table["item"], table["level"], strict=True)
    ]
    return table[["label", "item"]].assign(
        role=[words.say(roles[role]) for role in table["role"]],
        answer=answers,
        points=table["points"],
        unanswered=[f"{points:z.2f}" for points in table["unanswered"]],
    )


def equation_rows(model: Model, words: Wording) -> pd.DataFrame:
    """The coefficients, each with what it multiplies, in the reader's words."""
    table, items = equation_table(model), {item.name: item for item in model.items}
    answers = [
        ""
        if name not in items
        else _coding(items[name], words)
        if pd.isna(level)
        else _answer(items[name], level, words)
        for name, level in zip(table["item"], table["level"], strict=True)
    ]
    return table[["label", "item"]].assign(
        answer=answers,
        coef=table["coef"].map(figure),
        unanswered=["" if np.isnan(gap) else figure(gap) for gap in table["unanswered"]],
    )


def figure(number: float) -> str:
    """To four decimals, or four digits if it is small, so that a sum by hand gives the same risk."""
    return (
        f"{number:z.4f}"
        if abs(number) >= 0.1 or not number
        else np.format_float_positional(number, 4, False, False)
    )


def adding_rule(model: Model, words: Wording) -> Iterator[Message]:
    """How to get from a patient's answers to a probability by hand."""
    if scales_of(model.predictor):
        yield Message(
            "The total is the sum of the points; an answer that is not listed is worth 0, and an unanswered "
            "item is worth the training patients' mean."
        )
    else:
        yield Message(
            "The score is the intercept plus each coefficient times its item's value, or times 1 at the "
            "answer named; an unanswered item adds the training patients' mean."
        )
        is_cox = any(isinstance(equation, CoxRisk) for equation in equations_of(model).values())
        yield (
            Message("The risk is 1 − exp(−exp(score)).")
            if is_cox
            else Message("The probability is 1 / (1 + exp(−score)).")
        )
    for item in model.items:
        if item.skipped is not None and model.codebook.condition_of(item):
            answer = _answer(item, item.answer(item.skipped), words)
            yield Message(
                "Where {item} does not apply, it counts as {answer}.",
                item=words.title(item.name),
                answer=answer,
            )


def _answer(item: Item, level: str, words: Wording) -> str:
    if item.kind == "numeric":
        return f"{level} {item.unit}".strip()
    return item.answers_in(words.lang)[item.levels.index(level)]


def _coding(item: Item, words: Wording) -> str:
    """What the coefficient of an item that enters as a line multiplies."""
    if item.kind == "numeric":
        return words.say(Message("per {unit}", unit=item.unit) if item.unit else Message("per unit"))
    names = item.answers_in(words.lang)
    if item.values == (0, 1):
        return names[1]
    codes = [f"{value:g}" for value in item.values]
    return words.joined(
        name if name == code else f"{name}={code}" for name, code in zip(names, codes, strict=True)
    )
