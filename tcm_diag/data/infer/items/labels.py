"""A syndrome's or an outcome's column as yes and no, and a follow-up time as numbers."""

from collections.abc import Sequence
from dataclasses import replace

from tcm_diag.data.codebook import yes_no_item
from tcm_diag.data.infer.answers import Answers
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.items.blanks import Habit
from tcm_diag.data.infer.items.choose import with_blanks
from tcm_diag.data.infer.items.codes import ask_about_codes
from tcm_diag.data.infer.items.measurements import measured
from tcm_diag.data.infer.items.orders import is_negation, natural_order
from tcm_diag.data.infer.items.positive import ask_which_is_yes, with_positive
from tcm_diag.data.infer.items.spellings import spelled_for, unread
from tcm_diag.data.infer.items.wordings import NEARLY_ALL
from tcm_diag.data.item import Item
from tcm_diag.data.scales.entries import item_of_entry
from tcm_diag.data.scales.scale import Syndrome
from tcm_diag.data.table import Column
from tcm_diag.data.words import YES_NO, key
from tcm_diag.messages import Message
from tcm_diag.problems import Remedy


def infer_label(column: Column, context: Context, habit: Habit, stored: Item | None = None) -> Item:
    """`stored` is the coding that a model was fitted with."""
    answers, entry = context.answers(column), context.entry(column)
    if not stored and isinstance(entry, Syndrome) and entry.choices:
        stored = item_of_entry(column.name, entry)
    item = replace(stored or yes_no_item(column.name), name=column.name, skipped=0.0)
    unclear = bool(unread(item, answers)) and not (habit.crossed and len(answers.given) == 1)
    if positive := _positive(answers, context, unclear):
        item = replace(with_positive(answers, positive), skipped=0.0)
        if len(answers.given) > 1 and not any(dict(item.spellings)[word] for word in answers.given):
            ask_which_is_yes(answers, context)
        elif len(answers.given) > 2:
            ask_about_codes(answers, context)
    elif unclear and not ask_about_codes(answers, context) and not _has_slips(item, answers):
        listed = Remedy(Message("Each code is a syndrome"), {"split": [column.name]})
        alone = context.headers.many(context.options.get("labels"), "--labels") == [column]
        ask_which_is_yes(answers, context, *[listed] * (alone and not stored))
    return spelled_for(with_blanks(item, answers, context, habit), answers, habit.crossed)


def _has_slips(item: Item, answers: Answers) -> bool:
    """Whether it is yes and no but for a few cells, which are then asked about by their rows."""
    strays = unread(item, answers)
    return len(answers.given - strays) > 1 and (
        answers.share(strays) < 1 - NEARLY_ALL or item.levels != ("0", "1")
    )


def _positive(answers: Answers, context: Context, unclear: bool) -> Sequence[str]:
    """What means yes: `--positive` if it fits, the code 1 behind 0/1 labels, or 复发 beside 未复发."""
    if own := context.request.positive.get(answers.name):
        return own
    positive, given = context.request.positive.get(None, ()), answers.given
    codes = {code for code, label in answers.column.value_labels.items() if key(label) in given}
    if answers.name in context.listed:
        return ()
    if positive and ((len(given) == 2 and (given | codes) & set(positive)) or (unclear and len(given) == 1)):
        return positive
    if not unclear or len(given) != 2:
        return ()
    order = natural_order(answers) or {}
    if is_negation(answers) or (order.keys() >= YES_NO.keys() and {order[word] for word in given} == {0, 1}):
        return [max(given, key=order.__getitem__)]
    return ["1"] if codes == {"0", "1"} else []


def infer_time(column: Column, context: Context) -> Item:
    answers, item = measured(context.answers(column), context, declared=False)
    if "horizon" in context.options:
        ask_about_codes(answers, context, above=0)
    return spelled_for(replace(item, span=(1.0, 1.0), real_codes=context.has_real_codes(column)), answers)
