"""Which columns hold the syndromes or the outcome."""

import re
from dataclasses import dataclass

from tcm_diag.data.decisions import Status
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.header_words import name_says, says
from tcm_diag.data.infer.items.codes import likely_codes
from tcm_diag.data.infer.items.orders import is_negation
from tcm_diag.data.infer.lists import cut_up, listed_names
from tcm_diag.data.infer.roles.choose import BY_HEADER
from tcm_diag.data.infer.roles.rule import is_yes_no
from tcm_diag.data.infer.roles.syndromes import is_diagnosis, is_syndrome
from tcm_diag.data.scales.scale import ScaleItem, Syndrome
from tcm_diag.data.splitting import term
from tcm_diag.data.table import Column
from tcm_diag.data.words import KNOWN, NO, is_number
from tcm_diag.problems import InputError


@dataclass(frozen=True)
class Targets:
    columns: tuple[Column, ...] = ()  # with one label each
    lists: tuple[Column, ...] = ()  # read together as one list of syndromes
    chosen: str = ""  # the option that names some of the listed syndromes; otherwise all are labels
    status: Status = "declared"


def find_targets(context: Context) -> Targets:
    options = context.options
    if "outcome" in options and "labels" in options:
        raise InputError("Give --labels or --outcome, not both.")
    option = "outcome" if "outcome" in options else "labels"
    if option not in options:
        return _unasked(context)
    wanted = options[option]
    if isinstance(wanted, list | tuple) and len(wanted) == 1:
        wanted = wanted[0]
    if isinstance(wanted, str) and (end := re.fullmatch(r"(first|last)[:：] ?(\d+)", wanted.strip())):
        return _opened(_at_end(context, end[1], int(end[2])), context)
    names = context.headers.names(wanted)
    if option == "outcome" and len(names) != 1:
        raise InputError("--outcome takes one column. Give several with --labels.")
    if not all(map(context.headers.get, names)):  # they may have no column, but stand in a list
        return Targets(lists=syndrome_lists(context), chosen=option)
    columns = context.headers.many(wanted, f"--{option}")
    return _opened(columns, context) if option == "labels" else Targets(tuple(columns))


def are_syndromes(targets: Targets, context: Context) -> bool:
    """Whether syndromes are being diagnosed, rather than an outcome predicted."""
    if len(targets.columns) != 1:
        return bool(targets.columns or targets.lists) and not (targets.chosen and not targets.lists)
    (label,) = targets.columns
    if context.known.chosen and "outcome" in context.options and not says(label, "syndrome", "diagnosis"):
        return label.name in context.table.labels or bool(getattr(context.entry(label), "zh", ""))
    if is_diagnosis(label, context) or says(label, "syndrome"):
        return True
    lists = syndrome_lists(context)
    listed = listed_names(cut_up(lists, context), lists) if lists else []
    return any(term(label.name) in term(name) for names in listed for name in names)


def syndrome_lists(context: Context) -> tuple[Column, ...]:
    """The columns that list the syndromes, by the scale or by their headers: 证型, or 主证 and 兼证."""
    unused = [c for c in context.columns if c.name not in (*context.request.split, *context.request.exclude)]
    saved = [c for c in unused if c.name in context.saved and context.saved[c.name].role == "syndromes"]
    free = [c for c in unused if c.name not in context.saved and not isinstance(context.entry(c), ScaleItem)]
    headed = [c for c in free if says(c, "syndromes", "may_be_syndromes") and _lists_syndromes(c, context)]
    slots = (c for c in free if says(c, "syndrome_slot") and _lists_syndromes(c, context))
    return tuple(saved or headed[:1] or slots)


def _lists_syndromes(column: Column, context: Context) -> bool:
    if is_yes_no(column) or column.blank.all():
        return False
    if says(column, "syndromes"):
        return True
    names = {name for names in listed_names(cut_up([column], context), [column]) for name in names}
    known = [
        name.endswith("证") or name_says(name, "syndrome") or (context.scale and context.scale.syndrome(name))
        for name in names
    ]
    return sum(map(bool, known)) > 0.4 * len(names)


def _unasked(context: Context) -> Targets:
    columns = [column for column in context.columns if column.name not in context.request.exclude]
    declared = [column for column in columns if column.name in context.table.labels]
    # An entry template has a column for every syndrome, used or not.
    known = [c for c in columns if isinstance(context.entry(c), Syndrome) and context.answers(c).given]
    if found := (known or declared) if context.known.chosen else (declared or known):
        return Targets(tuple(found), status="declared" if declared or context.known.chosen else "clear")
    return Targets(lists=syndrome_lists(context), status="declared" if context.known.chosen else "clear")


def _opened(columns: list[Column], context: Context) -> Targets:
    """One column that lists each patient's syndromes, or several such as 主证 and 兼证, are a list."""
    if all(
        _is_list(column, context, len(columns) == 1) for column in columns if context.answers(column).given
    ) and any(context.answers(column).given for column in columns):
        return Targets(lists=tuple(columns))
    return Targets(tuple(columns))


def _is_list(column: Column, context: Context, alone: bool) -> bool:
    answers, request = context.answers(column), context.request
    if column.name in request.split or getattr(context.saved.get(column.name), "role", "") == "syndromes":
        return True
    if column.name in request.positive or is_syndrome(column, context) or is_negation(answers):
        return False
    if len(answers.given) == 2 and answers.given & set(request.positive.get(None, ())):
        return False
    headed = says(column, "syndromes", "may_be_syndromes", "diagnosis")
    if answers.said - KNOWN:
        plain = {word for word in answers.given & KNOWN - NO if not is_number(word) or not (headed or alone)}
        slips = answers.share({"0", "1"}) > 0.8 and "0" in answers.given
        return (alone or headed or len(answers.said) > 2) and answers.share(plain) < 0.05 and not slips
    codes = [level for level in answers.levels.tolist() if level not in likely_codes(answers)]
    if len(codes) < 3 or not (answers.is_whole or says(column, "syndromes")):
        return False
    return headed or (alone and codes[0] > 0 and len(codes) <= 50)


def _at_end(context: Context, end: str, count: int) -> list[Column]:
    columns = [c for c in context.columns if not any(rule(c, context) for rule in BY_HEADER)]
    if not 0 < count < len(columns):
        raise InputError(
            "--labels asks for {count} columns. Give from 1 to {most}, so that items remain.",
            count=count,
            most=len(columns) - 1,
        )
    return columns[:count] if end == "first" else columns[-count:]
