"""Syndromes that are not being predicted. They would give away those that are, but may predict an outcome."""

from tcm_diag.data.decisions import Decision
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.header_words import says
from tcm_diag.data.infer.roles.rule import is_yes_no, set_aside
from tcm_diag.data.linking import repeats, together
from tcm_diag.data.scales.scale import ScaleItem, Syndrome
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


def recoded_syndromes(column: Column, listed: Column, context: Context) -> Decision | None:
    """A column that says in codes or in other words just what the list of syndromes says."""
    rows, count = len(column.codes), len(listed.distinct)
    if (
        len(column.distinct) != count
        or not 3 <= count <= rows / 3
        or isinstance(context.entry(column), ScaleItem)
    ):
        return None
    if rows - repeats(together(column.codes.astype(int), listed.codes)) > count:
        return None
    return set_aside(
        column, "syndrome", "assumed", Message("It records a diagnosis, and would give the syndromes away")
    )
