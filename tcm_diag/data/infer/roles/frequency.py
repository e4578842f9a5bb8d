"""A column that counts patients, in a table that has a row for each combination of answers."""

import math

from tcm_diag.data.decisions import Decision
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.header_words import says
from tcm_diag.data.infer.roles.rule import as_excluded
from tcm_diag.data.linking import alike_rows
from tcm_diag.data.table import Column
from tcm_diag.messages import Message
from tcm_diag.problems import Remedy

_MOST_ROWS = 5000
_MOST_CHOICES = 12


def frequency(column: Column, context: Context) -> Decision | None:
    weighted = column.name == context.table.weight
    if "frequency" in context.options or not (weighted or _counts_combinations(column, context)):
        return None
    question = Message(
        "Column {column} of {file} may count the patients that each row stands for. Does it?",
        column=column.name,
        file=context.table.source,
    )
    counts = Remedy(Message("It counts patients"), {"frequency": column.name})
    measured = Remedy(Message("It is a measurement"), {"kind": {column.name: "numeric"}})
    remedies = (*[counts] * context.answers(column).is_whole, measured, as_excluded(column))
    return Decision(column.name, "may_count", "open", question, remedies)


def _counts_combinations(column: Column, context: Context) -> bool:
    rows, headed = len(column.codes), says(column, "frequency")
    if rows > _MOST_ROWS or not (headed or (len(column.distinct) > rows / 2 and not says(column, "amount"))):
        return False
    answers = context.answers(column)
    if answers.said or not len(answers.levels) or not answers.is_whole or answers.levels[0] < 0:
        return False
    others = [
        c for c in context.columns if c is not column and not (says(c, "serial") and len(c.distinct) == rows)
    ]
    if answers.levels[-1] < 2 or any(len(other.distinct) > min(_MOST_CHOICES, rows - 1) for other in others):
        return False
    combinations = math.prod(len(other.distinct) for other in others)
    complete = len(others) > 1 and combinations == rows and answers.levels[-1] > 2 * rows
    return (headed or complete) and bool((alike_rows(others, rows) < 0).all())
