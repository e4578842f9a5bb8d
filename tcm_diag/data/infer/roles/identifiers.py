"""Columns whose header says that they number or name patients."""

from tcm_diag.data.decisions import Decision
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.header_words import says
from tcm_diag.data.infer.roles.rule import as_identifier, by_header, is_question, set_aside
from tcm_diag.data.linking import people, repeats
from tcm_diag.data.table import Column
from tcm_diag.messages import Message

ALIKE = 0.3  # rows that resemble each other this much are one patient's
_MOSTLY_DISTINCT = 0.4


def identifier(column: Column, context: Context) -> Decision | None:
    topics = ("shared_number", "patient", "person", "name", "serial", "other_number", "contact")
    if not says(column, *topics) or is_question(column):
        return None
    if says(column, "shared_number"):
        return by_header(column, "personal")
    if says(column, "patient"):
        return by_header(column, "identifier")
    numbers = people(column)
    filled, repeated = int((numbers >= 0).sum()), repeats(numbers)
    if says(column, "serial") and not repeated:
        return by_header(column, "serial")
    if says(column, "person"):
        coded = any(sign.isdigit() for text in column.texts[:50] for sign in text)
        if len(column.distinct) < min(6, len(column.codes) / 5):  # such as 患者 and 对照
            return None
        return by_header(column, "identifier" if coded else "name")
    if says(column, "name"):
        return by_header(column, "name")
    alike = context.resemblance(column, numbers) if repeated else None
    varied = filled - repeated > _MOSTLY_DISTINCT * filled
    if (alike or 0) >= ALIKE and filled - repeated >= 8:
        reason = Message("Rows with one value here resemble each other, as a patient's visits do")
        return set_aside(column, "identifier", "assumed", reason)
    is_few = filled - repeated < 8 or says(column, "contact")
    if is_few and not varied and max(map(len, column.texts)) < 3:  # 玩手机, from 1 to 5
        return None
    reaches_one = says(column, "contact") and filled - repeated >= 15 and max(map(len, column.texts)) > 4
    if not (varied or reaches_one) and (alike is not None or filled - repeated < 15):
        return by_header(column, "personal", as_identifier(column))
    return set_aside(
        column, "link", "assumed", Message("It holds a number of some kind"), as_identifier(column)
    )
