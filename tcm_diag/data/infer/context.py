"""What every rule may consult, and where it records what it decides."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from tcm_diag.arrays import Bools, Ints
from tcm_diag.data.decisions import Decision, Status
from tcm_diag.data.headers import Headers
from tcm_diag.data.infer.answers import Answers
from tcm_diag.data.infer.header_words import with_header_codes
from tcm_diag.data.infer.known_scale import KnownScale
from tcm_diag.data.linking import together
from tcm_diag.data.request import Request
from tcm_diag.data.scales.scale import Answered, Entry, OtherColumn
from tcm_diag.data.table import Column, Table
from tcm_diag.data.words import key
from tcm_diag.messages import Message
from tcm_diag.problems import Remedy

_MOST_CHOICES = 12
_COMPARED = 40  # columns that are enough to tell whether rows resemble each other


class Context:
    def __init__(self, table: Table, known: KnownScale, options: Mapping[str, Any]) -> None:
        self.table, self.known, self.scale, self.options = table, known, known.scale, options
        self.columns = [column if table.as_is else with_header_codes(column) for column in table.columns]
        self.headers = Headers(self.columns, table.source, self.scale, lenient=True)
        self.request = Request(options, self.headers)
        self.decisions: list[Decision] = []
        self.listed: dict[str, str] = {}  # each part of a list, and the list's column
        self.saved: dict[str, OtherColumn] = {c.name: c for c in self.scale.columns} if self.scale else {}
        self._answers: dict[Column, Answers] = {}
        self._entries: dict[Column, Entry | None] = {}

    @property
    def layout(self) -> str:
        """What the user or the scale says that a row is."""
        return self.request.layout or (self.scale.layout if self.scale and self.known.chosen else "")

    def add_parts(self, parts: Sequence[Column], optional: Collection[str] = ()) -> None:
        """Lets the options name these too. After this, a name that fits no column is an error."""
        self.headers = Headers([*self.columns, *parts], self.table.source, self.scale)
        self.request = Request(self.options, self.headers, optional)

    def entry(self, column: Column) -> Entry | None:
        if column not in self._entries:
            saved = column.name in self.saved and not (self.scale and self.scale.is_identifier(column.name))
            self._entries[column] = None if saved else self.headers.entry(column)
        return self._entries[column]

    def answers(self, column: Column) -> Answers:
        if column not in self._answers:
            self._answers[column] = self.answers_with(column)
        return self._answers[column]

    def answers_with(self, column: Column, real: Collection[str] = ()) -> Answers:
        """With the `real` words as answers, like those that the scale or `--levels` names."""
        if column.name in self.listed:
            return Answers.of(column)
        entry, real = self.entry(column), {*real, *map(key, self.request.levels.get(column.name, ()))}
        declared = self.saved[column.name].missing if column.name in self.saved else ()
        if isinstance(entry, Answered) and self.scale:
            declared = (*entry.missing, *self.scale.missing)
            real |= {key(name) for choice in entry.choices for name in choice.names}
        codes = (
            *self.request.missing_codes(column.name),
            *(c for c in map(key, declared) if c not in real and c != "none"),
        )
        return Answers.of(column, codes, real)

    def has_real_codes(self, column: Column) -> bool:
        """Whether the user or the scale says that its numbers that look like codes for missing are real."""
        said = getattr(self.saved.get(column.name) or self.entry(column), "missing", ())
        return self.table.as_is or self.request.says_no_codes(column.name) or "none" in said

    def blank_of(self, column: Column) -> str:
        """What the user or the scale says that a blank means."""
        said = self.saved.get(column.name) or self.entry(column)
        return self.request.blank_of(column.name) or getattr(said, "blank", "")

    def decide(self, column: Column, code: str, status: Status, reason: Message, *remedies: Remedy) -> None:
        self.decisions.append(Decision(column.name, code, status, reason, remedies))

    def rows_with(self, column: Column, cells: Bools) -> Ints:
        """As a spreadsheet numbers them."""
        return self.table.rows[cells[column.codes]]

    def resemblance(self, column: Column, numbers: Ints) -> float | None:
        """How far rows with one number agree in the other columns: 0 by chance, 1 wholly. None if unknown."""
        others = [other for other in self._choices if other.name != column.name][:_COMPARED]
        rows = np.flatnonzero(numbers >= 0)
        if len(others) < 3 or not len(rows) or (pairs := _pairs(numbers[rows])) < 5:
            return None
        seen = sum(_pairs(together(numbers[rows], other.codes[rows])) for other in others) / pairs
        chance = sum(float(((other.counts / len(numbers)) ** 2).sum()) for other in others)
        return (seen - chance) / (len(others) - chance)

    @cached_property
    def is_questionnaire(self) -> bool:
        """Whether several columns hold yes/no or grades, besides an outcome and the one in question."""
        return sum(len(column.distinct) <= 6 for column in self._choices) >= 4

    @cached_property
    def _choices(self) -> list[Column]:
        return [column for column in self.columns if 1 < len(column.distinct) <= _MOST_CHOICES]


def _pairs(numbers: Ints) -> int:
    counts = np.bincount(numbers)
    return int((counts * (counts - 1)).sum() // 2)
