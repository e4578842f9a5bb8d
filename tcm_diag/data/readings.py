"""What was made of a table: a `Reading` for each column. Faults are kept here, and raised by others."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from tcm_diag.arrays import Bools, Floats
from tcm_diag.data import roles
from tcm_diag.data.coding import Coded
from tcm_diag.data.item import Item
from tcm_diag.data.roles import Reason
from tcm_diag.data.scale import Entry, Scale
from tcm_diag.data.table import Column, Table, few
from tcm_diag.data.words import YES_NO, normal, number_text
from tcm_diag.messages import Message

Role: TypeAlias = Literal["item", "label", "id", "group", "time", "aside"]


@dataclass(frozen=True, eq=False)
class Reading:
    """What was made of one column. A fault is kept in `problem`, and is not raised."""

    column: Column
    role: Role
    reason: Reason | None = None  # why it is set aside
    entry: Entry | None = None  # what the scale says of it
    item: Item | None = None  # of an item or a label
    coded: Coded | None = None
    off_scale: Bools | None = None  # the distinct cells that are not among the scale's choices
    exempt: Bools | None = None  # the rows to which the item does not apply
    codes: tuple[float, ...] = ()  # numbers that probably mean missing
    problem: Message | None = None  # why no analysis can start

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def values(self) -> Floats:
        """Each row's number. It is NaN for an answer that is missing or cannot be read."""
        assert self.coded is not None and self.item is not None
        values = self.coded.values.take(self.column.codes, mode="clip")
        if self.exempt is not None:
            values[self.exempt & np.isnan(values) & ~self.outside] = (*self.item.values, 0.0)[0]
        return values

    @property
    def outside(self) -> Bools:
        """The rows whose answer is not among the scale's choices, or cannot be read."""
        assert self.coded is not None
        cells = self.coded.outside if self.off_scale is None else self.coded.outside | self.off_scale
        return cells[self.column.codes]

    @property
    def missing(self) -> int:
        assert self.coded is not None
        return int((np.isnan(self.values) & ~self.coded.outside[self.column.codes]).sum())

    @property
    def blank_is_no(self) -> bool:
        return self.coded is not None and not np.isnan(self.coded.values[self.column.blank]).all()

    @property
    def inapplicable(self) -> int:
        assert self.coded is not None
        rows = self.coded.inapplicable[self.column.codes]
        return int((rows if self.exempt is None else rows | self.exempt).sum())


@dataclass(frozen=True, eq=False)
class Inspection:
    """A table as it was understood."""

    table: Table
    scale: Scale | None
    readings: list[Reading]  # in the file's order; a column that lists names gives one for each name
    labels: list[Reading]  # in the order asked for; none if neither the options nor the file name any
    identifiers: list[Column]  # each tells patients apart; the first is the one shown

    def having(self, role: Role) -> list[Reading]:
        return [reading for reading in self.readings if reading.role == role]

    @property
    def problems(self) -> list[Message]:
        """What stops an analysis, the most telling first."""
        found = [reading.problem for reading in (*self.labels, *self.readings) if reading.problem]
        codes = {r.name: [number_text(code) for code in r.codes] for r in self.readings if r.codes}
        return list(dict.fromkeys([_undeclared(codes, self.table.source), *found] if codes else found))

    @property
    def notes(self) -> list[Message]:
        notes = list(self.table.notes)
        aside = [r for r in self.readings if r.role == "id" or r.reason not in (None, "excluded")]
        for reason in dict.fromkeys(r.reason or "identifier" for r in aside):
            notes.append(
                roles.set_aside_note(reason, [r.name for r in aside if (r.reason or "identifier") == reason])
            )
        if ticks := [r.name for r in self.readings if r.blank_is_no]:
            notes.append(Message("A blank was read as no in: {columns}.", columns=few(ticks)))
        if mixed := [r.name for r in self.having("item") if r.item and _has_third_answer(r.item)]:
            note = Message(
                "Read as categories, since they hold other words beside yes and no: {columns}.",
                columns=few(mixed),
            )
            notes.append(note)
        if self.scale and (odd := [r.name for r in self.readings if r.off_scale is not None]):
            notes.append(
                Message(
                    "Read by their own answers, which differ from those of the scale {scale}: {columns}.",
                    scale=self.scale.name,
                    columns=few(odd),
                )
            )
        return notes


def _has_third_answer(item: Item) -> bool:
    inferred = item.kind == "categorical" and not item.declared
    return inferred and {YES_NO.get(normal(level)) for level in item.levels} >= {0, 1, None}


def flag_value(column: str, value: str) -> str:
    """`COL=VALUE` as it must be typed in a shell."""
    text = f"{column}={value}"
    return f'"{text}"' if set(text) & set(" ()<>|&;*?'#") else text


def _undeclared(codes: dict[str, list[str]], source: str) -> Message:
    flags = [f"--na {flag_value(name, ','.join(values))}" for name, values in codes.items()]
    every = dict.fromkeys(value for values in codes.values() for value in values)
    return Message(
        "{file} holds numbers that look like codes for a missing answer: {found}. If they are real answers, "
        "add --na {real}; if they mean missing, add {flags}",
        file=source,
        found=few([f"{name} ({', '.join(values)})" for name, values in codes.items()]),
        real=flag_value(next(iter(codes)), "none") if len(codes) == 1 else "none",
        flags=" ".join(flags) if len(flags) <= 12 else f"--na {','.join(every)}",
    )
