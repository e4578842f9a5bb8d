"""What the rules for roles share."""

from collections.abc import Callable
from typing import TypeAlias

from tcm_diag.data.decisions import Decision, Status
from tcm_diag.data.infer.answers import Answers
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.header_words import says
from tcm_diag.data.infer.items.orders import natural_order
from tcm_diag.data.table import Column
from tcm_diag.data.words import SIGNS, YES_NO
from tcm_diag.messages import Message
from tcm_diag.problems import Remedy

Rule: TypeAlias = Callable[[Column, Context], Decision | None]


def by_header(column: Column, role: str, *remedies: Remedy) -> Decision:
    return set_aside(column, role, "clear", Message("Its header says so"), *remedies)


def set_aside(column: Column, role: str, status: Status, reason: Message, *remedies: Remedy) -> Decision:
    usable = role not in ("text", "date", "empty") or len(column.distinct) <= 50
    return Decision(column.name, role, status, reason, (*remedies, *[as_item(column)] * usable))


def as_item(column: Column) -> Remedy:
    if column.distinct.dtype != object and len(column.distinct) > 9:
        return Remedy(Message("It is a measurement"), {"kind": {column.name: "numeric"}})
    return Remedy(Message("It is an item with categories"), {"kind": {column.name: "categorical"}})


def as_identifier(column: Column) -> Remedy:
    return Remedy(Message("It identifies patients"), {"id": [column.name]})


def as_excluded(column: Column) -> Remedy:
    return Remedy(Message("Leave it out"), {"exclude": [column.name]})


def is_yes_no(column: Column) -> bool:
    if len(column.distinct) > 8 or len(column.codes) < 3:
        return False
    words = set(column.keys) - {""}
    return bool(words) and (words <= YES_NO.keys() or words <= SIGNS.keys())


def is_question(column: Column) -> bool:
    """Whether it holds answers whatever its header ends in, as 玩手机 does with 从不 and 经常."""
    if len(column.distinct) > 8:
        return False
    answers = Answers.of(column)
    is_graded = len(answers.said) > 1 and not len(answers.levels) and natural_order(answers) is not None
    return is_graded or is_yes_no(column) or says(column, "question")
