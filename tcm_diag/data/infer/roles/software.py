"""Columns that a survey site or SPSS added, which say nothing of the patient or give the outcome away."""

from tcm_diag.data.decisions import Decision
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.header_words import name_says, says
from tcm_diag.data.infer.roles.rule import set_aside
from tcm_diag.data.table import Column
from tcm_diag.messages import Message


def software(column: Column, context: Context) -> Decision | None:
    if says(column, "survey") or (
        says(column, "weak_survey") and any(says(other, "survey") for other in context.columns)
    ):
        return set_aside(column, "software", "clear", Message("A survey site adds it to its exports"))
    if says(column, "spss") or (
        says(column, "spss_saved") and any(_was_saved(other, context) for other in context.columns)
    ):
        return set_aside(column, "software", "clear", Message("SPSS saves it beside the data"))
    return None


def _was_saved(column: Column, context: Context) -> bool:
    """PRE_1 may also be a question asked before treatment, but then it holds whole numbers."""
    if not says(column, "spss_saved"):
        return False
    answers = context.answers(column)
    return name_says(column.title, "spss_title") or (not answers.is_whole and abs(answers.levels).min() < 1)
