"""A model's item, made to read a new file's cells. Those that it has seen keep their meaning."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tcm_diag.data.infer.answers import Answers
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.items.blanks import Habit
from tcm_diag.data.infer.items.choose import with_blanks
from tcm_diag.data.infer.items.codes import looks_like_code
from tcm_diag.data.infer.items.conditions import gated
from tcm_diag.data.infer.items.positive import positive_of_item, with_positive
from tcm_diag.data.infer.items.spellings import spelled_for
from tcm_diag.data.item import Item
from tcm_diag.data.quantities import limit, quantity, stand_in
from tcm_diag.data.table import Column
from tcm_diag.data.words import NO, key, number_text


def stored_answers(column: Column, item: Item, context: Context) -> Answers:
    real = {*map(key, item.levels), *dict(item.spellings)}
    codes = [code for code in item.missing if code]
    if column.name in context.listed:
        return Answers.of(column)
    return Answers.of(column, (*context.request.missing_codes(column.name), *codes), real)


def stored_item(item: Item, answers: Answers, context: Context, habit: Habit) -> Item:
    if (
        item.is_yes_no
        and answers.name not in context.listed
        and (positive := positive_of_item(answers, context))
    ):
        spelt = with_positive(answers, positive).spellings
        item = replace(item, spellings=tuple((word, item.values[int(side)]) for word, side in spelt))
    if said := context.blank_of(answers.column) or item.blank:
        ticks = said == "no"
    else:
        unsaid = not answers.given & NO or habit.crossed
        as_before = item.ticks and unsaid and not habit.says_no
        ticks = as_before or (
            answers.has_blank and with_blanks(replace(item, ticks=False), answers, context, habit).ticks
        )
    item = replace(gated(item, context), ticks=ticks and answers.name not in context.listed)
    if item.kind == "numeric":
        return _measurement(item, answers, context)
    item = spelled_for(item, answers, habit.crossed)
    if item.kind != "graded" or item.declared or item.dummies or len(item.values) < 2:
        return item
    # A grade that no scale fixes may lie between those of the training patients, or a step beyond.
    step = float(np.diff(item.values).max())
    low = item.values[0] - step if item.values[0] < 0 else max(item.values[0] - step, 0)
    near = {number_text(x): x for x in answers.levels.tolist() if low <= x <= item.values[-1] + step}
    return replace(item, spellings=tuple((near | dict(item.spellings)).items()))


def _measurement(item: Item, answers: Answers, context: Context) -> Item:
    low, high = item.span or (-np.inf, np.inf)
    limits = {
        answers.title(word): stand_in(*found)
        for word in sorted(answers.said)
        if (found := limit(word))
        and (
            found[1] <= max(low, 0) + (high - low) / 10
            if found[0] == "below"
            else found[1] >= high - (high - low) / 10
        )
    }
    units = {read[1] for word in answers.said if (read := quantity(word, item.comma))} - {""}
    unit = item.unit or (units.pop() if len(units) == 1 and not len(answers.levels) else "")
    commas = [word for word in answers.said if quantity(word, comma=True) and not quantity(word)]
    comma = item.comma or (len(commas) > 1 and answers.is_whole)
    item = replace(item, limits=tuple((limits | dict(item.limits)).items()), unit=unit, comma=comma)
    item = spelled_for(item, answers)
    if item.declared or item.real_codes or not item.span or context.request.says_no_codes(answers.name):
        return item
    return replace(item, refused=tuple(_implausible(answers.levels.tolist(), item.span)))


def _implausible(numbers: list[float], span: Sequence[float]) -> list[float]:
    """Far beyond the training answers, or beyond them and like a code for missing."""
    low, high = span
    width = max(high - low, abs(high), abs(low))
    beyond = ((x, max(x - high, low - x)) for x in numbers if not low <= x <= high)
    return [
        x for x, by in beyond if by > 100 * width > 0 or ((by > width or x < 0 <= low) and looks_like_code(x))
    ]
