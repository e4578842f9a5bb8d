"""How one column is read: as an item, as a label, or as a stored model's item."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tcm_diag.arrays import Bools, Floats
from tcm_diag.data.answers import FEW, Answers, Style, looks_like_code
from tcm_diag.data.coding import (
    NEARLY_ALL,
    Coded,
    code,
    infer_item,
    item_of_scale,
    with_positive,
    yes_no_item,
)
from tcm_diag.data.item import Item
from tcm_diag.data.options import PerColumn
from tcm_diag.data.readings import Reading, Role, flag_value
from tcm_diag.data.roles import is_sex
from tcm_diag.data.scale import Entry, ScaleItem
from tcm_diag.data.table import Column, Table, few
from tcm_diag.data.words import KNOWN, NO, YES_NO, key, number_text
from tcm_diag.messages import Message


@dataclass(frozen=True)
class Reader:
    """Reads columns under one table's habits and options."""

    table: Table
    style: Style
    na: PerColumn
    positive: PerColumn
    strict: bool = False  # the user chose the scale, so an answer outside it is a fault

    def item(self, answers: Answers, entry: Entry | None) -> Reading:
        column = answers.column
        declared = item_of_scale(column.name, entry) if isinstance(entry, ScaleItem) else None
        if chosen := self._positive_item(answers, declared):
            return replace(self._read(answers, chosen, "item"), entry=entry, codes=self.codes(answers))
        off_scale = None
        # A bundled scale that was only recognised must not refuse a study that grades its items otherwise.
        if declared:
            reading = replace(self._read(answers, declared, "item"), entry=entry)
            assert reading.coded is not None
            if declared.kind == "binary" and reading.problem and answers.given <= {"1", "2"}:
                return replace(reading, problem=self._which_is_yes(answers))
            if not reading.problem or (self.strict and not self.codes(answers)):
                return replace(reading, codes=self.codes(answers) if declared.kind == "numeric" else ())
            off_scale = reading.coded.outside
        filled = answers.with_blank_as("无") if self._blank_is_none(answers) else answers
        reading = self._read(answers, infer_item(filled, self.table.as_is), "item")
        problem = reading.problem or self._unknown_mark(answers)
        return replace(reading, entry=entry, off_scale=off_scale, codes=self.codes(answers), problem=problem)

    def label(self, answers: Answers, entry: Entry | None = None) -> Reading:
        if own := self.positive.get(answers.column):
            return replace(self._read_positive(answers, own), entry=entry)
        reading = self._read(answers, yes_no_item(answers.column.name), "label")
        if positive := self._plain_positive(answers, unclear=reading.problem is not None):
            reading = self._read(answers, with_positive(answers, positive), "label")
        elif reading.problem and len(answers.given) == 2 and not self.codes(answers):
            reading = replace(reading, problem=self._which_is_yes(answers))
        elif reading.problem and answers.share(YES_NO) < NEARLY_ALL:
            reading = replace(reading, problem=self._not_yes_no(answers))
        return replace(reading, entry=entry)

    def _plain_positive(self, answers: Answers, unclear: bool) -> Sequence[str]:
        """What means yes in a label: a plain --positive if it fits, or the code 1 behind 0/1 value labels."""
        positive, given = self.positive.get(None, ()), answers.given
        codes = {code for code, label in answers.column.value_labels.items() if key(label) in given}
        if len(given) == 2 and (given | codes) & set(positive):
            return positive
        if unclear and len(given) == 1 and positive:
            return positive
        return ["1"] if unclear and len(given) == 2 and codes == {"0", "1"} else []

    def time(self, answers: Answers) -> Reading:
        reading = self._read(answers, Item(answers.column.name, "numeric"), "time")
        return replace(reading, codes=tuple(code for code in self.codes(answers) if code > 0))

    def stored_item(self, answers: Answers, item: Item) -> Reading:
        """A new patient's answers, in the coding that a model was fitted with."""
        if item.kind == "binary" and (chosen := self._positive_item(answers, item)) and _is_yes_no(item):
            coded = code(answers, chosen, self.style)
            values = item.values[0] + coded.values * (item.values[1] - item.values[0])
            return Reading(answers.column, "item", item=item, coded=replace(coded, values=values))
        unsaid = not answers.given & NO or self.style.crossed
        ticks = item.ticks and unsaid and not self.style.says_no
        coded = code(answers, item, self.style, ticks or self._is_ticks(answers, item))
        numbers = answers.numbers
        if item.kind == "graded" and not (item.declared or item.dummies):
            step = float(np.diff(item.values).max())
            low = item.values[0] - step if item.values[0] < 0 else max(item.values[0] - step, 0)
            near = coded.outside & (numbers >= low) & (numbers <= item.values[-1] + step)
            coded = replace(
                coded, values=np.where(near, numbers, coded.values), outside=coded.outside & ~near
            )
        elif item.kind == "numeric" and item.span and "none" not in self._na(answers.column):
            wrong_unit = bool(item.unit and answers.unit and item.unit != answers.unit)
            coded = replace(coded, outside=coded.outside | _implausible(numbers, item.span) | wrong_unit)
        return Reading(
            answers.column, "item", item=item, coded=coded, problem=self._stray(answers, item, coded)
        )

    def codes(self, answers: Answers) -> tuple[float, ...]:
        settled = self.table.as_is or "none" in self._na(answers.column)
        return () if settled else tuple(answers.likely_codes())

    def _na(self, column: Column) -> tuple[str, ...]:
        return self.na.get(column, ()) + self.na.get(None, ())

    def _is_ticks(self, answers: Answers, item: Item) -> bool:
        if "" not in answers.words.values() or self.table.as_is:
            return False
        if _is_yes_no(item):
            return self.style.blank_means_no(answers)
        return self._blank_is_none(answers) and item.kind != "numeric" and key(item.levels[0]) in NO

    def _blank_is_none(self, answers: Answers) -> bool:
        """As it is among 轻, 中 and 重 in a table of ticks, or where most patients have no grade."""
        rows = len(answers.column.codes)
        return answers.lacks_none and (self.style.ticked or answers.count({""}) > max(rows / 2, 5))

    def _read(self, answers: Answers, item: Item, role: Role) -> Reading:
        ticks = self._is_ticks(answers, item)
        all_ticked = self.style.ticked and _is_yes_no(item) and not answers.column.blank.any()
        coded = code(answers, item, self.style, ticks)
        item = replace(item, ticks=ticks or all_ticked)
        return Reading(
            answers.column, role, item=item, coded=coded, problem=self._stray(answers, item, coded)
        )

    def _read_positive(self, answers: Answers, positive: Sequence[str]) -> Reading:
        reading = self._read(answers, with_positive(answers, positive), "label")
        assert reading.coded is not None
        if len(answers.given) > 1 and not (reading.coded.values == 1).any():
            return replace(reading, problem=self._which_is_yes(answers))
        return replace(reading, codes=self.codes(answers))

    def _positive_item(self, answers: Answers, declared: Item | None) -> Item | None:
        """A plain --positive reaches only the items whose two answers do not say which is yes."""
        if own := self.positive.get(answers.column):
            return with_positive(answers, own)
        positive, given = self.positive.get(None), answers.given
        if not positive or len(given) > 2 or given <= set(YES_NO) or given <= {"-1", "1"}:
            return None
        if is_sex(answers.column) or (declared and declared.kind != "binary"):
            return None
        fits = given & set(positive) or (given <= {"1", "2"} and set(positive) <= {"1", "2"})
        return with_positive(answers, positive) if fits else None

    def _stray(self, answers: Answers, item: Item, coded: Coded) -> Message | None:
        if not coded.outside.any():
            return None
        column = answers.column
        row = int(coded.outside[column.codes].argmax())
        return Message(
            "{file}, row {row}, column {column}: {value} is not {expected}. Correct it, or if it means "
            "missing add --na {flag}",
            file=self.table.source,
            row=int(self.table.rows[row]),
            column=column.name,
            value=(value := column.text(column.codes[row])[:FEW]),
            expected=_expected(item),
            flag=flag_value(column.name, value),
        )

    def _unknown_mark(self, answers: Answers) -> Message | None:
        """One odd sign among blanks is probably a tick. Taken for a constant, the item would be lost."""
        if len(answers.given) != 1 or len(answers.levels) or "" not in answers.words.values():
            return None
        (mark,) = answers.given
        if mark in KNOWN or mark.isalnum() or len(mark) > 3:
            return None
        return Message(
            "Column {column} of {file} holds only {mark} and blanks. If that is a tick, replace it with 1; "
            "if it is garbled, add --encoding gb18030 or another encoding.",
            file=self.table.source,
            column=answers.column.name,
            mark=answers.title(mark),
        )

    def _which_is_yes(self, answers: Answers) -> Message:
        values = [answers.title(word) for word in sorted(answers.given)]
        return Message(
            "Column {column} of {file} holds {values}. Which value means yes? Add --positive VALUE, or for "
            "this column alone --positive {flag}",
            file=self.table.source,
            column=answers.column.name,
            values=few(values),
            flag=flag_value(answers.column.name, "VALUE"),
        )

    def _not_yes_no(self, answers: Answers) -> Message:
        return Message(
            "Column {column} of {file} must be yes or no, but holds {values}. Choose another column, name "
            "missing codes with --na, or name the values that mean yes with --positive {flag}",
            file=self.table.source,
            column=answers.column.name,
            values=few([answers.title(word) for word in sorted(answers.given)], 8),
            flag=flag_value(answers.column.name, "VALUE"),
        )


def _is_yes_no(item: Item) -> bool:
    names = {key(level) for level in item.levels} | {word for word, _ in item.spellings}
    return item.kind == "binary" and (
        item.values == (-1, 1) or {YES_NO.get(name) for name in names} >= {0, 1}
    )


def _expected(item: Item) -> Message:
    if item.kind != "numeric":
        return Message("one of {choices}", choices=few(item.levels))
    if not item.span:
        return Message("a number")
    low, high = map(number_text, item.span)
    if item.declared:
        return Message("a number from {low} to {high}", low=low, high=high)
    return Message("a number like the others, which run from {low} to {high}", low=low, high=high)


def _implausible(numbers: Floats, span: Sequence[float]) -> Bools:
    """Far beyond the training answers, or beyond them and like a code for missing."""
    low, high = span
    width = max(high - low, abs(high), abs(low))
    beyond = np.fmax(numbers - high, low - numbers)
    wrong = (beyond > 100 * width) & (width > 0)
    for place in np.flatnonzero((beyond > width) | ((numbers < 0) & (low >= 0))):
        wrong[place] |= looks_like_code(numbers[place])
    return wrong
