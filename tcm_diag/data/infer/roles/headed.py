"""Roles that a header alone gives, unless the cells are answers to a question."""

from tcm_diag.data.decisions import Decision
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.header_words import says
from tcm_diag.data.infer.roles.rule import by_header, is_question, is_yes_no, set_aside
from tcm_diag.data.table import Column
from tcm_diag.messages import Message
from tcm_diag.problems import Remedy


def unnamed(column: Column, context: Context) -> Decision | None:
    is_unnamed = column.name.startswith("Unnamed: ")
    return set_aside(column, "unnamed", "clear", Message("It has no header")) if is_unnamed else None


def centre(column: Column, context: Context) -> Decision | None:
    if not says(column, "centre") or (is_yes_no(column) and context.answers(column).said):
        return None
    apart = Remedy(Message("Validate on one centre at a time"), {"group": column.name})
    return by_header(column, "centre", apart)


def follow_up(column: Column, context: Context) -> Decision | None:
    topics = ("follow_up", "may_be_follow_up") if "outcome" in context.options else ("follow_up",)
    if says(column, *topics) and not is_yes_no(column):
        return by_header(column, "follow_up")
    return None


def remarks(column: Column, context: Context) -> Decision | None:
    if says(column, "remarks"):
        return by_header(column, "text")
    for topic in ("personal", "date", "text"):
        if says(column, topic) and not is_question(column):
            return by_header(column, topic)
    return None
