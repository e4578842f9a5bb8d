"""The complete `Item` for one column: as declared, or else as its cells show."""

from dataclasses import replace

from tcm_diag.data.decisions import Decision
from tcm_diag.data.infer.answers import Answers
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.items.blanks import Habit
from tcm_diag.data.infer.items.codes import ask_about_codes, likely_codes
from tcm_diag.data.infer.items.conditions import with_condition
from tcm_diag.data.infer.items.declared import as_declared
from tcm_diag.data.infer.items.findings import with_findings
from tcm_diag.data.infer.items.measurements import measured, with_zero
from tcm_diag.data.infer.items.numbers import of_numbers, with_span
from tcm_diag.data.infer.items.orders import natural_order
from tcm_diag.data.infer.items.positive import positive_of_item, with_positive
from tcm_diag.data.infer.items.scaled import of_scale
from tcm_diag.data.infer.items.spellings import spelled_for, with_skipped
from tcm_diag.data.infer.items.wordings import NEARLY_ALL, of_words
from tcm_diag.data.item import Item
from tcm_diag.data.scales.scale import ScaleItem
from tcm_diag.data.table import Column
from tcm_diag.data.words import CROSSES, INAPPLICABLE, KNOWN, NO, YES_NO, key
from tcm_diag.messages import Message
from tcm_diag.problems import Remedy


def infer_item(column: Column, context: Context, habit: Habit, rated: bool = False) -> Item:
    """`rated` says that its numbers have the range of its neighbours'."""
    entry, request = context.entry(column), context.request
    entry = entry if isinstance(entry, ScaleItem) else None
    answers = context.answers(column)
    if not (entry and context.known.chosen):
        answers = with_findings(answers, context)
    if positive := positive_of_item(answers, context, request.kind.get(column.name, entry and entry.kind)):
        context.decide(column, "kind", "declared", Message("An option says so"))
        ask_about_codes(answers, context)
        item = with_positive(answers, positive)
    elif entry and not request.describes(column.name) and (scaled := of_scale(answers, entry, context)):
        item = scaled
    else:
        item, answers = _of_cells(answers, context, habit, rated or bool(entry and entry.kind == "graded"))
        if entry and entry.kind == item.kind == "graded":
            item = replace(item, dummies=False)
    if entry:
        item = with_condition(replace(item, dimension=entry.dimension), entry, context)
    elif habit.crossed and item.kind == "binary" and answers.given <= CROSSES:  # the cross names yes
        item = replace(item, levels=("0", "1"))
    aliases = (
        name for name in (column.title, *(entry.names if entry else ())) if name not in ("", item.name)
    )
    item = replace(with_blanks(with_skipped(item), answers, context, habit), aliases=tuple(aliases))
    if item.kind == "numeric" and item.skipped is None and INAPPLICABLE.intersection(answers.words.values()):
        context.decide(
            column, "skipped", "assumed", Message("Where a measurement does not apply, it is missing")
        )
    if item.kind == "numeric" and context.has_real_codes(column) and likely_codes(answers):
        item = replace(item, real_codes=True)
    return spelled_for(item, answers, habit.crossed)


def with_blanks(item: Item, answers: Answers, context: Context, habit: Habit) -> Item:
    """With what a blank means in this column."""
    column = answers.column
    if column.name in context.listed:
        return item
    if said := context.blank_of(column):
        if answers.has_blank:
            no = Message("A blank means no") if said == "no" else Message("A blank is missing")
            context.decide(column, "blank", "declared", no)
        return replace(item, ticks=said == "no", blank=said)
    if not answers.has_blank or context.table.as_is:
        return (
            replace(item, ticks=True) if habit.ticked and item.is_yes_no and not answers.has_blank else item
        )
    starts_at_none = item.kind != "numeric" and key(item.levels[0]) in NO
    if habit.means_no(answers) if item.is_yes_no else starts_at_none and habit.means_none(answers):
        missing = Remedy(Message("A blank is missing"), {"blank": {column.name: "missing"}})
        context.decide(column, "blank", "assumed", Message("A blank was read as no"), missing)
        return replace(item, ticks=True)
    return item


def _of_cells(answers: Answers, context: Context, habit: Habit, rated: bool) -> tuple[Item, Answers]:
    """The item, and the answers with the words that stand for numbers as those numbers."""
    column, request = answers.column, context.request
    kind, start = request.kind.get(column.name), len(context.decisions)
    numeric = Item(column.name, "numeric")
    ladder = None if kind == "numeric" else natural_order(answers)
    if not ladder and kind != "categorical" and column.name not in request.levels:
        answers, numeric = measured(answers, context, kind == "numeric")
    ask_about_codes(answers, context)
    _ask_about_mark(answers, context)
    filled = _with_none(answers, context, habit)
    if kind == "numeric":
        item = with_span(numeric, with_zero(filled, declared=True).levels)
    elif not ladder and _is_numbers(filled):
        item = of_numbers(with_zero(filled), numeric, context, rated)
    else:
        item = of_words(filled, context)
    if request.describes(column.name):
        context.decisions[start:] = [d for d in context.decisions[start:] if d.code != "kind"]
        context.decide(column, "kind", "declared", Message("An option says so"))
        item = item if kind == "numeric" else as_declared(item, filled, context)
    return item, answers


def _with_none(answers: Answers, context: Context, habit: Habit) -> Answers:
    """With an answer for the blanks, if they mean none and the column has no word for that."""
    said = context.blank_of(answers.column)
    means_none = said == "no" or (not said and not context.table.as_is and habit.means_none(answers))
    if not (means_none and answers.has_blank) or answers.given & NO:
        return answers
    none = "0" if not answers.said else "none" if all(map(str.isascii, answers.said)) else "无"
    return answers.renamed("", none)


def _is_numbers(answers: Answers) -> bool:
    """Whether any words among its numbers are slips, or stand for 0."""
    levels, words = answers.levels, answers.said
    if not words or not len(levels):
        return not words
    if len(levels) > 10 or not answers.is_whole or words <= {"inf", "-inf"}:
        return True
    if len(levels) < 2 or answers.labelled:
        return False
    return (words <= NO and not answers.given <= YES_NO.keys()) or answers.share(words) < 1 - NEARLY_ALL


def _ask_about_mark(answers: Answers, context: Context) -> None:
    """One odd sign among blanks is probably a tick. Taken for a constant, the item would be lost."""
    if len(answers.given) != 1 or len(answers.levels) or not answers.has_blank:
        return
    (mark,), name = answers.given, answers.name
    if mark in KNOWN or mark.isalnum() or len(mark) > 3 or context.blank_of(answers.column):
        return
    question = Message(
        "Column {column} of {file} holds only {mark} and blanks. Is that a tick? If it is garbled, add "
        "--encoding gb18030 or another encoding.",
        file=context.table.source,
        column=name,
        mark=answers.title(mark),
    )
    tick = Remedy(Message("It is a tick"), {"positive": {name: [answers.title(mark)]}, "blank": {name: "no"}})
    context.decisions.append(Decision(name, "unknown_mark", "open", question, (tick,), values=(mark,)))
