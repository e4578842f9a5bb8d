"""A table as it was understood: its codebook, the decisions behind it, and each column's numbers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from tcm_diag.data.apply import code_columns
from tcm_diag.data.codebook import Codebook
from tcm_diag.data.decisions import (
    PRIVATE,
    ROLES,
    SET_ASIDE,
    STATUSES,
    Decision,
    Status,
    assumptions,
    open_problems,
)
from tcm_diag.data.headers import scale_entry
from tcm_diag.data.item import Item
from tcm_diag.data.quantities import quantity
from tcm_diag.data.scales.scale import Entry, Scale
from tcm_diag.data.table import Column, Table, few
from tcm_diag.data.variable import Variable
from tcm_diag.data.words import is_number, number_text
from tcm_diag.messages import Message
from tcm_diag.problems import Problem, Remedy

_SAMPLES = 5
_LONGEST = 30  # characters of a cell that a message quotes
_MOST_STRAYS = 20


@dataclass(frozen=True, eq=False)
class Summary:
    """How one column of the file was read."""

    name: str
    role: str
    kind: str
    decisions: tuple[Decision, ...]  # the least certain first
    item: Item | None
    blank: str  # "no" or "missing"
    parts: tuple[str, ...]  # the columns that a list or a pair gives
    samples: tuple[str, ...]  # a few of its cells, unless they may identify someone

    @property
    def status(self) -> Status:
        return self.decisions[0].status if self.decisions else "clear"

    @property
    def reason(self) -> Message:
        return self.decisions[0].reason if self.decisions else ROLES[self.role]


@dataclass(frozen=True, eq=False)
class Inspection:
    table: Table
    codebook: Codebook
    variables: list[Variable]  # in the file's order, each list followed by its parts
    decisions: list[Decision]

    @classmethod
    def of(cls, table: Table, codebook: Codebook, decisions: Sequence[Decision]) -> Self:
        """With an open decision for the cells that the codebook cannot read."""
        variables = code_columns(codebook, table)
        asked = {decision.column for decision in decisions if decision.status == "open"}
        needed = ("item", "label", *["time"] * ("horizon" in codebook.reading))
        unread = (v for v in variables if v.role in needed and v.column.name not in asked)
        return cls(table, codebook, variables, [*decisions, *(d for v in unread for d in _strays(v, table))])

    @property
    def scale(self) -> Scale | None:
        return self.codebook.scale

    def having(self, *roles: str) -> list[Variable]:
        return [variable for variable in self.variables if variable.role in roles]

    @property
    def labels(self) -> list[Variable]:
        """In the order asked for."""
        named = {variable.name: variable for variable in self.having("label")}
        return [named[label.name] for label in self.codebook.labels]

    @property
    def identifier(self) -> Column | None:
        return next((v.column for v in self.variables if v.column.name == self.codebook.id), None)

    @cached_property
    def unclear(self) -> set[str]:
        """The columns whose whole coding is in doubt, as 1/2 is, rather than the cell in some row."""
        return {decision.column for decision in self.decisions if decision.code == "unclear_coding"}

    def entry(self, variable: Variable) -> Entry | None:
        """What the scale says of a column."""
        return scale_entry(self.scale, variable.column) if self.scale else None

    @cached_property
    def problems(self) -> list[Problem]:
        """What stops an analysis."""
        return open_problems(self.decisions)

    @property
    def assumptions(self) -> list[Message]:
        return assumptions(self.decisions)

    @property
    def notes(self) -> list[Message]:
        aside = defaultdict(list)
        for name, role in self.codebook.roles.items():
            if role in SET_ASIDE and role != "excluded":
                aside[role].append(name)
        rare = aside.pop("rare", [])
        notes = [
            Message(
                "Columns set aside ({reason}): {columns}.", reason=SET_ASIDE[role], columns=few(names, 30)
            )
            for role, names in aside.items()
        ]
        counted = Message(
            "Listed names that fewer than {least} patients have were left out: {count} ({names}).",
            least=int(float(self.codebook.reading.get("min_count", 1))),
            count=len(rare),
            names=few(rare, 8),
        )
        return [*self.table.notes, *notes, *[counted] * bool(rare), *self.assumptions]

    @cached_property
    def columns(self) -> list[Summary]:
        """One for each column of the file."""
        splits = {name: split for split in self.codebook.splits for name in split.columns}
        parts = {part: split.columns[0] for split in self.codebook.splits for part in split.parts}
        decisions = defaultdict(list)
        for decision in sorted(self.decisions, key=lambda decision: -list(STATUSES).index(decision.status)):
            if decision.column not in parts or decision.status == "open":
                decisions[parts.get(decision.column, decision.column)].append(decision)
        summaries = []
        for variable in self.variables:
            if (name := variable.column.name) in parts:
                continue
            item, split = variable.item, splits.get(name)
            kind = item.kind if item else "" if not split else "pair" if split.pair else "list"
            blank = "no" if (item and item.ticks) or (split and split.blank == "no") else "missing"
            shown = () if variable.role in PRIVATE or not (item or split) else _samples(variable.column)
            own = tuple(decisions[name])
            summaries.append(
                Summary(name, variable.role, kind, own, item, blank, split.parts if split else (), shown)
            )
        return summaries


def _samples(column: Column) -> tuple[str, ...]:
    commonest = np.argsort(-column.counts, kind="stable")[: _SAMPLES + 1].tolist()
    return tuple(filter(None, (column.text(place)[:_LONGEST] for place in commonest)))[:_SAMPLES]


def _strays(variable: Variable, table: Table) -> Iterator[Decision]:
    item, column = variable.item, variable.column
    if item is None or variable.unreadable is None or not variable.unreadable.any():
        return
    rows = np.flatnonzero(variable.outside)
    values = tuple(sorted(column.text(place) for place in np.flatnonzero(variable.unreadable).tolist()))
    question = Message(
        "{file}, row {row}, column {column}: {value} is not {expected}. Correct it, or say how it is meant.",
        file=table.source,
        row=int(table.rows[rows[0]]),
        column=column.name,
        value=column.text(column.codes[rows[0]])[:_LONGEST],
        expected=_expected(item),
    )
    remedies = []
    if item.kind == "numeric" and not item.comma and any(quantity(v, True) and "," in v for v in values):
        remedies.append(Remedy(Message("A comma marks its decimals"), {"kind": {column.name: "numeric"}}))
    elif item.refused and all(map(is_number, values)):
        remedies.append(Remedy(Message("They are real answers"), {"na": {column.name: ["none"]}}))
    if len(values) <= _MOST_STRAYS:
        remedies.append(Remedy(Message("They mean missing"), {"na": {column.name: list(values)}}))
    elif variable.role == "item":
        remedies.append(Remedy(Message("Leave it out"), {"exclude": [column.name]}))
    yield Decision(column.name, "outside_scale", "open", question, tuple(remedies), table.rows[rows], values)


def _expected(item: Item) -> Message:
    if item.kind != "numeric":
        return Message("one of {choices}", choices=few(item.levels))
    if not item.span or item.span[0] == item.span[1]:
        return Message("a number")
    low, high = map(number_text, item.span)
    if item.declared:
        return Message("a number from {low} to {high}", low=low, high=high)
    return Message("a number like the others, which run from {low} to {high}", low=low, high=high)
