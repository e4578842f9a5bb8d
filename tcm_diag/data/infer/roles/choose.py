"""The role of one column: as declared, or by the first rule that takes it, or else an item."""

from tcm_diag.data.decisions import LINKING, PRIVATE, Decision
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.roles.dates import date
from tcm_diag.data.infer.roles.frequency import frequency
from tcm_diag.data.infer.roles.headed import centre, follow_up, remarks, unnamed
from tcm_diag.data.infer.roles.identifiers import identifier
from tcm_diag.data.infer.roles.numbered import numbered
from tcm_diag.data.infer.roles.rule import Rule, is_yes_no
from tcm_diag.data.infer.roles.several import listing, pair
from tcm_diag.data.infer.roles.software import software
from tcm_diag.data.infer.roles.syndromes import other_syndrome
from tcm_diag.data.infer.roles.worded import worded
from tcm_diag.data.scales.scale import ScaleItem, Syndrome
from tcm_diag.data.table import Column
from tcm_diag.data.words import KNOWN
from tcm_diag.messages import Message

BY_HEADER: tuple[Rule, ...] = (unnamed, software, centre, identifier, remarks, follow_up)
BY_CELLS: tuple[Rule, ...] = (pair, date, listing, numbered, worded)

FLAG = Message("An option says so")
SCALE = Message("The scale says so")


def role_of(column: Column, context: Context, diagnosing: bool) -> Decision | None:
    """None for an item. `diagnosing` says that the labels are syndromes."""
    request, name = context.request, column.name
    declared = [role for role, header in request.roles.items() if header == name]
    if (
        role := "identifier"
        if name in request.id
        else "list"
        if name in request.split
        else "".join(declared[:1])
    ):
        return Decision(name, role, "declared", FLAG)
    if request.describes(name) and name not in request.exclude:
        return None
    wanted = name in request.items
    found = _declared_by_scale(column, context, wanted) or _inferred(column, context, diagnosing, wanted)
    if name in request.exclude or ("items" in context.options and not wanted):
        # Leaving a column out must not part a patient's visits, and --items may name the parts of a list.
        stays = LINKING if name in request.exclude else (*LINKING, "list", "pair", "date", "centre")
        unlinked = name in request.exclude and request.id
        if not found or found.role not in stays or found.status == "open" or unlinked:
            return Decision(name, "excluded", "declared", FLAG)
    return found


def inferred_role(column: Column, context: Context) -> Decision | None:
    """As its header and cells alone show."""
    return _inferred(column, context, diagnosing=False, wanted=False)


def _declared_by_scale(column: Column, context: Context, wanted: bool) -> Decision | None:
    saved, entry = context.saved.get(column.name), context.entry(column)
    if saved and (saved.role in ("list", "pair") or not wanted):
        unused = {"syndromes": "syndrome", "time": "follow_up", "group": "centre", "frequency": "excluded"}
        return Decision(column.name, unused.get(saved.role, saved.role), "declared", SCALE)
    if entry and not isinstance(entry, ScaleItem | Syndrome) and not wanted:
        return Decision(column.name, "identifier", "declared" if context.known.chosen else "clear", SCALE)
    return None


def _inferred(column: Column, context: Context, diagnosing: bool, wanted: bool) -> Decision | None:
    is_scale_item = isinstance(context.entry(column), ScaleItem)
    if not (wanted or is_scale_item or (context.table.as_is and is_yes_no(column))):
        for rule in (*BY_HEADER, *[other_syndrome] * diagnosing, frequency):
            if found := rule(column, context):
                return found
    answers = context.answers(column)
    if not answers.given and not (
        is_scale_item and context.known.chosen and context.blank_of(column) == "no"
    ):
        return Decision(column.name, "empty", "clear", Message("It holds no answers"))
    if is_scale_item or (len(answers.given) < 10 and answers.given <= KNOWN):
        return None
    found = next(filter(None, (rule(column, context) for rule in BY_CELLS)), None)
    if wanted and found and found.code == "may_list":
        return Decision(column.name, "list", "declared", FLAG)
    if wanted and found and found.role in PRIVATE and (found.role != "text" or len(answers.said) <= 50):
        return None
    return found
