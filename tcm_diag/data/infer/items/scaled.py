"""An item as the scale has it. A scale that was only recognised must change no answer's meaning."""

from dataclasses import replace

import numpy as np

from tcm_diag.data.decisions import Decision
from tcm_diag.data.infer.answers import Answers
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.items.codes import ask_about_codes, likely_codes
from tcm_diag.data.infer.items.measurements import measured, with_zero
from tcm_diag.data.infer.items.numbers import with_span
from tcm_diag.data.infer.items.positive import ask_which_is_yes
from tcm_diag.data.infer.items.spellings import unread
from tcm_diag.data.item import Item
from tcm_diag.data.quantities import in_unit
from tcm_diag.data.scales.entries import item_of_entry
from tcm_diag.data.scales.scale import ScaleItem
from tcm_diag.data.words import NO, YES_NO, key, number_text
from tcm_diag.messages import Message


def of_scale(answers: Answers, entry: ScaleItem, context: Context) -> Item | None:
    """None if the column is to be read by its own answers."""
    item, known, start = item_of_entry(answers.name, entry), context.known, len(context.decisions)
    if item.kind == "numeric":
        item, answers = _measurement(answers, item, context)
        low, high = item.span if item.declared else (-np.inf, np.inf)
        strays = answers.said | {number_text(x) for x in answers.levels.tolist() if not low <= x <= high}
    else:
        strays = unread(item, answers)
    coded = bool(strays and likely_codes(answers)) and not context.has_real_codes(answers.column)
    if strays and item.kind == "binary" and answers.given <= {"1", "2"} and known.same_disease:
        ask_which_is_yes(answers, context)
    elif coded or not (known.chosen or (not strays and _means_the_same(answers, item, context))):
        del context.decisions[start:]
        if strays and not coded and known.same_disease:
            _note_strays(answers, strays, context)
        return None
    elif item.kind == "numeric":
        ask_about_codes(answers, context)
    context.decide(
        answers.column, "kind", "declared" if known.chosen else "clear", Message("The scale says so")
    )
    return _in_own_words(item, answers)


def _in_own_words(item: Item, answers: Answers) -> Item:
    """A scale that gives a yes/no item no wording leaves it the file's: 吸烟 is 是, and not 有."""
    words = sorted(answers.given, key=lambda word: YES_NO.get(word, -1))
    if item.levels != ("0", "1") or [YES_NO.get(word) for word in words] != [0, 1]:
        return item
    return replace(item, levels=tuple(map(answers.title, words))) if "".join(words).isalpha() else item


def _note_strays(answers: Answers, strays: set[str], context: Context) -> None:
    assert context.scale is not None
    reason = Message(
        "Read by their own answers, which differ from those of the scale {scale}", scale=context.scale.name
    )
    rows, values = (
        context.rows_with(answers.column, answers.holding(strays)),
        tuple(map(answers.title, sorted(strays))),
    )
    context.decisions.append(Decision(answers.name, "off_scale", "assumed", reason, (), rows, values))


def _means_the_same(answers: Answers, item: Item, context: Context) -> bool:
    if context.known.whole or (item.kind == "binary" and item.is_yes_no):
        return True
    if item.kind == "numeric":  # a few numbers may be the codes of age groups
        return not answers.labelled and (len(answers.levels) > 9 or answers.filled < 30)
    if item.kind == "categorical" and len(answers.given) < len(item.values):  # it would add answers
        return False
    if not len(answers.levels):  # but 有 is not 轻
        return item.kind != "graded" or not answers.given <= NO | {"有"}
    return context.known.same_disease and item.kind == "graded" and len(answers.levels) == len(item.values)


def _measurement(answers: Answers, item: Item, context: Context) -> tuple[Item, Answers]:
    """The scale need not say how this file writes its numbers."""
    limits = {key(text): number for text, number in item.limits}
    if limits or item.unit or item.comma:
        read = {p: limits.get(w, in_unit(w, item.unit, item.comma)) for p, w in answers.words.items()}
        answers = answers.with_numbers(
            {place: number for place, number in read.items() if number is not None}
        )
    answers, own = measured(answers, context, declared=False)
    item = replace(
        item, unit=item.unit or own.unit, comma=item.comma or own.comma, limits=item.limits + own.limits
    )
    answers = with_zero(answers, declared=context.known.chosen and not item.span)
    return item if item.declared else with_span(item, answers.levels), answers
