"""Whole numbers that may identify patients, under a header that does not say so."""

import re

import numpy as np

from tcm_diag.data.decisions import Decision
from tcm_diag.data.infer.answers import Answers
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.header_words import says
from tcm_diag.data.infer.roles.identifiers import ALIKE
from tcm_diag.data.infer.roles.rule import as_excluded, as_identifier, set_aside
from tcm_diag.data.linking import PRIVATE_TEXT, people
from tcm_diag.data.table import Column
from tcm_diag.messages import Message
from tcm_diag.problems import Remedy

_LONG_CODE = re.compile(r"0\d+|\d{11,}[xX]?")
_FEWEST = 10


def numbered(column: Column, context: Context) -> Decision | None:
    answers = context.answers(column)
    levels, rows = answers.levels, len(column.codes)
    if 0 < len(levels) < _FEWEST and levels[-1] > 1e10 and any(map(PRIVATE_TEXT.search, column.texts)):
        return set_aside(column, "personal", "clear", Message("Its numbers are very long, or begin with 0"))
    if len(levels) < _FEWEST or levels[-1] > 1e20 or not answers.is_whole or context.table.as_is:
        return None
    if column.distinct.dtype == object or levels[-1] >= 1e10:
        padded = sum(_LONG_CODE.fullmatch(text) is not None for text in column.texts)
        if (
            padded > 0.04 * len(column.texts)
            and len(levels) > 0.1 * answers.filled
            and not _is_round(answers)
        ):
            role = "identifier" if len(levels) > 0.4 * answers.filled else "link"
            return set_aside(column, role, "clear", Message("Its numbers are very long, or begin with 0"))
    if says(column, "amount", "graded", "follow_up", "nominal"):
        return None
    dense = levels[-1] - levels[0] < 1.1 * len(levels)
    if dense and len(levels) == rows:
        return set_aside(column, "serial", "clear", Message("It counts the rows"))
    same_width = len(f"{levels[0]:.0f}") == len(f"{levels[-1]:.0f}") > 2
    long = levels[0] >= 10_000 or (same_width and says(column, "may_be_number"))
    if (long and not _is_round(answers)) or (dense and _groups_visits(answers, context)):
        question = Message(
            "Column {column} of {file} holds whole numbers that may identify patients. What is it?",
            column=column.name,
            file=context.table.source,
        )
        measured = Remedy(Message("It is a measurement"), {"kind": {column.name: "numeric"}})
        remedies = (as_identifier(column), measured, as_excluded(column))
        return Decision(column.name, "may_identify", "open", question, remedies)
    return None


def _is_round(answers: Answers) -> bool:
    """Costs and cell counts end in 0; a tenth of identifiers do."""
    return bool(np.mean(answers.levels % 10 == 0) > 0.6)


def _groups_visits(answers: Answers, context: Context) -> bool:
    counted_from_one = answers.levels[0] % 100 in (0, 1)
    if not counted_from_one or answers.column.counts.max() > 6 * np.median(answers.column.counts):
        return False
    alike = context.resemblance(answers.column, people(answers.column))
    if alike is None:  # a measurement with so few rows to each value would skip some
        count = len(answers.levels)
        return count >= max(50, answers.filled / 3.5) and answers.levels[-1] - answers.levels[0] < count
    return alike >= ALIKE
