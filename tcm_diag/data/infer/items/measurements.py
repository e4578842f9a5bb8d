"""Numbers among words: with a unit, with a decimal comma, or beyond a limit of detection."""

import re
from collections import Counter
from dataclasses import replace

from tcm_diag.data.decisions import Decision
from tcm_diag.data.infer.answers import Answers
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.header_words import says
from tcm_diag.data.item import Item
from tcm_diag.data.quantities import DURATIONS, in_unit, limit, quantity, stand_in
from tcm_diag.data.table import few
from tcm_diag.data.words import NO
from tcm_diag.messages import Message
from tcm_diag.problems import Remedy

_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(\.\d{3})+")
_COMMA = re.compile(r"\d,\d")


def measured(answers: Answers, context: Context, declared: bool) -> tuple[Answers, Item]:
    """The answers with such cells as numbers, and a numeric item that reads them so.

    `declared` says that the user calls the column numeric, which settles what would otherwise be asked.
    """
    item = Item(answers.name, "numeric")
    words = {place: word for place, word in answers.words.items() if word in answers.said and word not in NO}
    if not declared and not words:
        _ask_about_points(answers, context)
    if not words or answers.labelled:
        return answers, item
    item = replace(item, comma=_has_decimal_commas(answers, declared))
    item = replace(item, unit=_main_unit(answers, words, item.comma))
    numbers = {place: in_unit(word, item.unit, item.comma) for place, word in words.items()}
    read = {place: number for place, number in numbers.items() if number is not None}
    if not declared and len(read) + len(answers.levels) < len(words) - len(read):
        return answers, Item(answers.name, "numeric")
    if item.comma:
        context.decide(answers.column, "comma", "clear", Message("A comma marks its decimals"))
    if {found[1] for place in read if (found := quantity(words[place]))} - {"", item.unit}:
        reason = Message("Lengths of time were converted to {unit}", unit=item.unit)
        context.decide(answers.column, "unit", "assumed", reason)
    return _with_limits(answers.with_numbers(read), item, context, declared)


def with_zero(answers: Answers, declared: bool = False) -> Answers:
    """无 is 0 among years of smoking. Among albumin values it can only mean that there was no test."""
    levels = answers.levels
    if not answers.said & NO or not len(levels):
        return answers
    if not (declared or levels[0] <= max(levels[-1] / (2 if len(levels) <= 10 else 5), 2)):
        return answers
    return answers.with_numbers({place: 0.0 for place, word in answers.words.items() if word in NO})


def _ask_about_points(answers: Answers, context: Context) -> None:
    """Where other columns have decimal commas, the point in 1.500 may mark thousands."""
    column = answers.column
    pointed = [text for text in column.texts if "." in text] if column.distinct.dtype == object else []
    if not pointed or not all(map(_THOUSANDS.fullmatch, pointed)):
        return
    if any(
        _has_decimal_commas(context.answers(c), False) for c in context.columns if c.distinct.dtype == object
    ):
        question = Message(
            "{file} has decimal commas, and column {column} holds {value}. If that point marks thousands, "
            "save the numbers without it.",
            file=context.table.source,
            column=column.name,
            value=min(pointed),
        )
        decimal = Remedy(Message("The point marks decimals"), {"kind": {column.name: "numeric"}})
        context.decide(column, "unclear_point", "open", question, decimal)


def _has_decimal_commas(answers: Answers, declared: bool) -> bool:
    commas = {word for word in answers.said if _COMMA.search(word)}
    if not any(quantity(word, comma=True) and not quantity(word) for word in commas):
        return False
    return declared or (answers.is_whole and len(commas) > 1 and answers.share(commas) >= 0.1)


def _main_unit(answers: Answers, words: dict[int, str], comma: bool) -> str:
    rows: Counter[str] = Counter()
    for place, word in sorted(words.items(), key=lambda each: each[1]):
        if (found := quantity(word, comma)) and found[1]:
            rows[found[1]] += int(answers.column.counts[place])
    if not rows:
        return ""
    unit = max(sorted(rows), key=rows.__getitem__)
    if unit in DURATIONS and rows.total() < answers.filled / 2:  # the bare numbers may be in another unit
        if says(answers.column, "age"):
            return "years" if answers.name.isascii() else "岁"
        return unit if len(rows) == 1 and (unit in answers.name or DURATIONS[unit] > 365) else ""
    return unit


def _with_limits(answers: Answers, item: Item, context: Context, declared: bool) -> tuple[Answers, Item]:
    column, levels = answers.column, answers.levels
    limits = {word: found for word in sorted(answers.said) if (found := limit(word))}
    if not limits or (not declared and (len(levels) < 2 or len(levels) < len(answers.said - set(limits)))):
        return answers, item
    inner = [
        word
        for word, (side, number) in limits.items()
        if not declared and (number > levels[0] if side == "below" else number < levels[-1])
    ]
    missing = Remedy(
        Message("They mean missing"), {"na": {column.name: list(map(answers.title, inner or limits))}}
    )
    if inner:
        values = tuple(map(answers.title, inner))
        question = Message(
            "Column {column} of {file} holds {values}, and also numbers beyond that limit. How are they "
            "meant?",
            column=column.name,
            file=context.table.source,
            values=few(values),
        )
        halved = Remedy(Message("Take <x as half of x, and >x as x"), {"kind": {column.name: "numeric"}})
        rows = context.rows_with(column, answers.holding(inner))
        context.decisions.append(
            Decision(column.name, "limit", "open", question, (halved, missing), rows, values)
        )
    else:
        reason = Message("In models, a value below a limit counts as half of it, and one above as the limit")
        context.decide(column, "limit", "assumed", reason, missing)
    numbers = {word: stand_in(*found) for word, found in limits.items()}
    read = {place: numbers[word] for place, word in answers.words.items() if word in numbers}
    stored = tuple((answers.title(word), number) for word, number in numbers.items())
    return answers.with_numbers(read), replace(item, limits=stored)
