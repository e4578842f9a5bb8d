"""Syndromes that are not being predicted. They would give away those that are, but may predict an outcome."""

from tcm_diag.data.decisions import Decision
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.header_words import says
from tcm_diag.data.infer.roles.rule import is_yes_no, set_aside
from tcm_diag.data.scales.scale import Syndrome
from tcm_diag.data.table import Column
from tcm_diag.messages import Message


def is_syndrome(column: Column, context: Context) -> bool:
    """Whether the file or the scale calls it one."""
    return column.name in context.table.labels or isinstance(context.entry(column), Syndrome)


def is_diagnosis(column: Column, context: Context) -> bool:
    """Whether it holds a syndrome, or a syndrome's name, code, score or treatment."""
    named = says(column, "syndrome") and is_yes_no(column)
    return named or is_syndrome(column, context) or says(column, "diagnosis", "syndromes")


def other_syndrome(column: Column, context: Context) -> Decision | None:
    if not is_diagnosis(column, context):
        return None
    reason = Message("It records a diagnosis, and would give the syndromes away")
    return set_aside(column, "syndrome", "clear" if is_syndrome(column, context) else "assumed", reason)
