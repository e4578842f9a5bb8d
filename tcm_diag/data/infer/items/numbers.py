"""A column of numbers: yes/no, grades, codes without an order, or a measurement."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tcm_diag.arrays import Floats
from tcm_diag.data.codebook import yes_no_item
from tcm_diag.data.infer.answers import FEW, Answers
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.header_words import says
from tcm_diag.data.item import Item, Kind
from tcm_diag.data.words import number_text
from tcm_diag.messages import Message
from tcm_diag.problems import Remedy

_MOST_GRADES = 7
_MOST_CODES = 9
_BLOCK = 3  # this many columns with one range are a rating


def rated_columns(columns: Sequence[Answers]) -> set[str]:
    """The columns of whole numbers whose range is that of their neighbours."""
    ranges = [_range(answers) for answers in columns]
    common = {span for span, count in Counter(ranges).items() if span and count >= _BLOCK}
    rated = {place for place, span in enumerate(ranges) if span in common}
    for step, places in ((-1, range(len(ranges))), (1, reversed(range(len(ranges))))):
        block = None  # a rating in which nobody chose an end still belongs to its block
        for place in places:
            block = (
                ranges[place + step] if place + step in rated and ranges[place + step] in common else block
            )
            span = ranges[place]
            if block and span and block[0] <= span[0] and span[1] <= block[1]:
                rated.add(place)
            else:
                block = None
    return {columns[place].name for place in rated}


def _range(answers: Answers) -> tuple[float, float] | None:
    levels = answers.levels
    if not 2 < len(levels) <= _MOST_CODES or not answers.is_whole or says(answers.column, "nominal"):
        return None
    return float(levels[0]), float(levels[-1])


def of_numbers(answers: Answers, numeric: Item, context: Context, rated: bool) -> Item:
    """`numeric` is the item if it is a measurement, and `rated` says that it is one of `rated_columns`."""
    column, levels, as_is = answers.column, answers.levels, context.table.as_is
    few = set(levels[:3].tolist())
    signs = few <= {-1, 1} and len(levels) < 3
    if as_is and signs and -1 in few:
        levels = np.array([-1.0, 1.0])
    elif not numeric.unit and (few <= {0, 1} or signs or (not as_is and _has_double_strokes(answers))):
        context.decide(column, "kind", "clear", Message("It holds no and yes"))
        return yes_no_item(column.name)
    kind = "numeric" if numeric.unit or numeric.limits else _kind(answers, levels, context, rated)
    if kind == "numeric":
        context.decide(column, "kind", "clear", Message("Its numbers are measurements"))
        return with_span(numeric, levels)
    return coded_as(answers, kind, levels)


def with_span(item: Item, levels: Floats) -> Item:
    return replace(item, span=(float(levels[0]), float(levels[-1])) if len(levels) else ())


def coded_as(answers: Answers, kind: Kind, levels: Floats) -> Item:
    values = tuple(levels.tolist())
    return Item(answers.name, kind, values, tuple(map(number_text, values)), dummies=kind == "categorical")


def _kind(answers: Answers, levels: Floats, context: Context, rated: bool) -> Kind:
    column, name = answers.column, answers.name
    if not 1 < len(levels) <= FEW:
        return "numeric"
    small = abs(levels).max() <= 10 and not (levels * 4 % 1).any()
    named = {code for code, label in column.value_labels.items() if any(map(str.isalnum, label))}
    listed = set(map(number_text, levels.tolist())) <= named
    if len(levels) == 2 and (small or listed):
        if context.table.as_is or listed or says(column, "sex", "amount", "nominal", "graded"):
            context.decide(column, "kind", "clear", Message("It holds two answers"))
        else:
            first = Remedy(
                Message("{value} means yes", value=f"{levels[0]:g}"), {"positive": {name: f"{levels[0]:g}"}}
            )
            reason = Message(
                "Two codes that do not say which is yes, so the higher is compared with the lower"
            )
            context.decide(column, "kind", "assumed", reason, first)
        return "binary"
    if listed:
        context.decide(column, "kind", "declared", Message("The file's own labels say so"))
        return "graded" if column.ordered else "categorical"
    ordered = context.table.as_is or rated or column.ordered or bool(column.value_labels)
    if not ordered and _may_be_codes(answers, context):
        graded = Remedy(Message("They are grades"), {"kind": {name: "graded"}})
        measured = Remedy(Message("It is a measurement"), {"kind": {name: "numeric"}})
        reason = Message("Whole numbers that may have no order were read as categories")
        context.decide(column, "kind", "assumed", reason, graded, measured)
        return "categorical"
    if not small or len(levels) > _MOST_GRADES:
        return "numeric"
    unordered = Remedy(Message("They have no order"), {"kind": {name: "categorical"}})
    context.decide(column, "kind", "clear", Message("Its numbers are grades"), unordered)
    return "graded"


def _may_be_codes(answers: Answers, context: Context) -> bool:
    """Grades rise in steps, as 0, 2, 4, 6 do, or start at 0 for none among other symptoms."""
    column, levels = answers.column, answers.levels
    if not answers.is_whole or levels[0] < 0 or says(column, "amount", "graded"):
        return False
    if says(column, "nominal"):
        return levels[-1] <= FEW or answers.filled >= 3 * len(levels)
    from_none = levels[0] == 0 and (context.is_questionnaire or answers.filled < 30)
    counted = not from_none and np.diff(levels).min() == 1 and levels[-1] - levels[0] < 2 * len(levels)
    return counted and len(levels) <= _MOST_CODES and (levels[-1] <= 12 or answers.filled >= 5 * len(levels))


def _has_double_strokes(answers: Answers) -> bool:
    """Whether a 0/1 column holds a rare 10 or 11, which would otherwise make it a measurement."""
    if len(answers.levels) > 4 or not {0, 1} < set(answers.levels) <= {0, 1, 10, 11, 111}:
        return False
    return answers.share({"0", "1"}) > 0.95
