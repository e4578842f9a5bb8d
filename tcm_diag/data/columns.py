"""The role of every column in a table, and how each was read. Faults in cells are collected, not raised."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tcm_diag.arrays import Bools
from tcm_diag.data import roles
from tcm_diag.data.answers import Answers, Style
from tcm_diag.data.coding import item_of_scale
from tcm_diag.data.item import Item
from tcm_diag.data.lists import is_list, split_column
from tcm_diag.data.options import Headers, missing_codes, repeated_header, scale_entry
from tcm_diag.data.reader import Reader
from tcm_diag.data.readings import Inspection, Reading, Role
from tcm_diag.data.scale import Entry, Scale, ScaleItem, Syndrome, bundled_scales, load_scale
from tcm_diag.data.table import Column, Table
from tcm_diag.data.words import YES_NO, key
from tcm_diag.problems import InputError

_LEAST_MATCHES = 5  # age, sex, smoking and alcohol do not make a table a bundled scale's


def read_columns(
    table: Table, *, scale: Scale | str | os.PathLike[str] | None = None, **options: Any
) -> Inspection:
    """Takes `read_study`'s labels, outcome, time, items, exclude, id, group, split, positive and na.

    It raises only for a repeated header, and for an option that cannot be followed.
    """
    chosen = _choose_scale(table, scale)
    given = {name: value for name, value in options.items() if value is not None and not _is_empty(value)}
    defaults = dict(chosen.reading) if chosen else {}
    if "outcome" in given:
        defaults.pop("labels", None)
    return _Inspector(table, chosen, scale is not None, defaults | given).inspect()


def _is_empty(option: object) -> bool:
    return isinstance(option, list | tuple | str) and not option


def _choose_scale(table: Table, scale: Scale | str | os.PathLike[str] | None) -> Scale | None:
    if scale is not None:
        return None if isinstance(scale, str) and scale.lower() == "none" else load_scale(scale)

    def matches(candidate: Scale) -> int:
        entries = [scale_entry(candidate, column) for column in table.columns]
        return sum(isinstance(e, ScaleItem) + _LEAST_MATCHES * isinstance(e, Syndrome) for e in entries)

    best = max(map(load_scale, bundled_scales()), key=matches, default=None)
    return best if best and matches(best) >= min(_LEAST_MATCHES, max(3, len(table.columns) / 2)) else None


class _Inspector:
    def __init__(self, table: Table, scale: Scale | None, strict: bool, options: dict[str, Any]) -> None:
        self.table, self.scale, self.strict, self.options = table, scale, strict, options
        self.columns = [
            column if column.name else replace(column, name=f"Unnamed: {place}")
            for place, column in enumerate(table.columns)
        ]
        self.headers = Headers(self.columns, table.source, scale)
        self.na = self.headers.values(options.get("na"), "--na")
        self.positive = self.headers.values(options.get("positive"), "--positive")
        self.answers: dict[Column, Answers] = {}
        self.listed: set[Column] = set()  # the syndromes that came out of a list

    def inspect(self) -> Inspection:
        for column in self._named("split"):
            self._split(column)
        labels = self._labels()
        given = self._given_roles(labels)
        reasons = self._reasons(given)
        self._refuse_repeats([c for c in self.columns if c in given or not reasons[c]])
        used = [c for c in self.columns if given.get(c) == "label" or (c not in given and not reasons[c])]
        style = Style.of([self._answers(column) for column in used])
        reader = Reader(self.table, style, self.na, self.positive, self.strict)
        readings = {c: self._read(reader, c, given.get(c), reasons.get(c)) for c in self.columns}
        identifiers = self._identifiers(readings)
        if identifiers and readings[first := identifiers[0]].role == "aside":
            readings[first] = replace(readings[first], role="id", reason=None)
        ordered = [readings[column] for column in labels]
        return Inspection(self.table, self.scale, list(readings.values()), ordered, identifiers)

    def _named(self, option: str) -> list[Column]:
        return self.headers.many(self.options.get(option), f"--{option}")

    def _missing_codes(self, column: Column) -> tuple[str, ...]:
        entry = self.headers.entry(column)
        declared = (*getattr(entry, "missing", ()), *self.scale.missing) if entry and self.scale else ()
        return missing_codes(self.na, column, declared)

    def _answers(self, column: Column) -> Answers:
        if column not in self.answers:
            self.answers[column] = Answers.of(column, self._missing_codes(column))
        return self.answers[column]

    def _split(self, column: Column) -> list[Column]:
        parts = split_column(column, self._missing_codes(column), self.scale, self.table.source)
        self.answers |= {part: Answers.of(part) for part in parts}
        place = self.columns.index(column)
        self.columns = [*self.columns[:place], *parts, *self.columns[place + 1 :]]
        self.headers = Headers(self.columns, self.table.source, self.scale)
        return parts

    def _labels(self) -> list[Column]:
        lists = [column for column in self.columns if roles.lists_syndromes(column)]
        if "outcome" in self.options:
            if "labels" in self.options:
                raise InputError("Give --labels or --outcome, not both.")
            if len(found := self._named_or_listed("outcome", lists)) != 1:
                raise InputError("--outcome takes one column. Give several with --labels.")
            return found
        if (wanted := self.options.get("labels")) is None:
            declared = [column for column in self.columns if column.name in self.table.labels]
            # An entry template has a column for every syndrome, used or not.
            known = [c for c in self.columns if self._is_syndrome(c) and self._answers(c).given]
            found = self._opened(declared or known or lists[:1])
            return [column for column in found if column not in self._named("exclude")]
        if isinstance(wanted, str) and (end := re.fullmatch(r"(first|last)[:：] ?(\d+)", wanted.strip())):
            return self._opened(self._at_end(end[1], int(end[2])))
        return self._opened(self._named_or_listed("labels", lists))

    def _named_or_listed(self, option: str, lists: list[Column]) -> list[Column]:
        """The names may be of syndromes that have no column, but stand in a list."""
        try:
            return self._named(option)
        except InputError:
            if not lists:
                raise
        self.listed.update(self._split(lists[0]))
        return self._named(option)

    def _opened(self, labels: list[Column]) -> list[Column]:
        """One column that lists each patient's syndromes becomes a column for each syndrome."""
        if len(labels) > 1 and all(map(self._names_syndromes, labels)):  # as 主证 and 兼证 do
            joined = Column.of(
                labels[0].name, ["、".join(row) for row in zip(*map(self._cells, labels), strict=True)]
            )
            self.columns = [joined if c is labels[0] else c for c in self.columns if c not in labels[1:]]
            labels = [joined]
        if len(labels) != 1 or labels[0] in self.positive or self._is_syndrome(labels[0]):
            return labels
        answers = self._answers(labels[0])
        if len(answers.given) == 2 and answers.given & set(self.positive.get(None, ())):
            return labels
        if not is_list(answers, roles.lists_syndromes(labels[0])):
            return labels
        self.listed.update(parts := self._split(labels[0]))
        return parts

    def _names_syndromes(self, column: Column) -> bool:
        return (
            not self._is_syndrome(column)
            and roles.is_diagnosis(column)
            and is_list(self._answers(column), False)
        )

    def _cells(self, column: Column) -> list[str]:
        """Each row's words, and nothing for an answer that is missing."""
        answers = self._answers(column)
        words = [answers.title(word) if word in answers.given else "" for word in answers.keys]
        return [words[place] for place in column.codes]

    def _at_end(self, end: str, count: int) -> list[Column]:
        columns = [c for c in self.columns if roles.reason_by_header(c) in (None, "syndrome")]
        if not 0 < count < len(columns):
            raise InputError(
                "--labels asks for {count} columns. Give from 1 to {most}, so that items remain.",
                count=count,
                most=len(columns) - 1,
            )
        return columns[:count] if end == "first" else columns[-count:]

    def _is_syndrome(self, column: Column) -> bool:
        declared = column.name in self.table.labels or column in self.listed
        return declared or isinstance(self.headers.entry(column), Syndrome)

    def _given_roles(self, labels: list[Column]) -> dict[Column, Role]:
        given: dict[Column, Role] = dict.fromkeys(labels, "label")
        role: Role
        for role in ("time", "group", "id"):
            if role in self.options:
                column = self.headers.one(self.options[role], f"--{role}")
                if given.get(column, "group") != "group":
                    raise InputError(
                        "Column {column} is named for two roles. Choose one.", column=column.name
                    )
                given.setdefault(column, role)
        return given

    def _reasons(self, given: dict[Column, Role]) -> dict[Column, roles.Reason | None]:
        wanted, excluded = set(self._named("items")), {column.name for column in self._named("exclude")}

        labels = [column for column, role in given.items() if role == "label"]
        diagnosing = any(self._is_syndrome(label) or roles.is_diagnosis(label) for label in labels)

        def reason(column: Column) -> roles.Reason | None:
            entry = self.headers.entry(column)
            if column.name in excluded or (wanted and column not in wanted):
                return "excluded"
            if column in wanted or isinstance(entry, ScaleItem):
                return None
            if self._is_syndrome(column) or (diagnosing and roles.is_diagnosis(column)):
                return "syndrome"
            if entry:
                return "identifier"
            if "outcome" in self.options and roles.is_follow_up(column):
                return "follow_up"
            return roles.reason_by_header(column)

        return {column: reason(column) for column in self.columns if column not in given}

    def _refuse_repeats(self, columns: Sequence[Column]) -> None:
        """Among the columns in use. Two names for one of the scale's entries are a repeat too."""
        names = Counter(column.name for column in self.columns)
        entries = Counter(
            entry.code for column in columns if (entry := self.scale and self.scale.find(column.name))
        )
        for column in columns:
            entry = self.scale and self.scale.find(column.name)
            if names[column.name] > 1 or (entry and entries[entry.code] > 1):
                raise repeated_header(column.name, self.table.source)

    def _read(
        self, reader: Reader, column: Column, role: Role | None, reason: roles.Reason | None
    ) -> Reading:
        entry = self.headers.entry(column)
        if role == "label":
            return reader.label(self._answers(column), entry)
        if role == "time":
            return reader.time(self._answers(column))
        if role or reason:
            return Reading(column, role or "aside", reason, entry)
        answers = self._answers(column)
        reason = roles.reason_by_cells(answers)
        if reason == "empty":
            wanted = reader.style.ticked and bool(column.blank.all())  # nobody ticked it
        else:
            wanted = bool(entry) or (
                len(answers.levels) > 0 and (self.table.as_is or "items" in self.options)
            )
        if reason and not wanted:
            return Reading(column, "aside", reason, entry)
        return self._remembering(reader.item(answers, entry), entry)

    def _remembering(self, reading: Reading, entry: Entry | None) -> Reading:
        """With what the item needs, besides its coding, to be read again from another file."""
        assert reading.item is not None
        column = reading.column
        aliases = tuple(
            name for name in (column.title, *(entry.names if entry else ())) if name and name != column.name
        )
        item = replace(reading.item, aliases=aliases, missing=(*column.missing, *self._missing_codes(column)))
        if self.scale and isinstance(entry, ScaleItem) and entry.applies_to:
            parent = self.scale.item(entry.applies_to.item)
            assert parent is not None
            codes = dict(item_of_scale("", parent).spellings) or YES_NO
            chosen = {codes[key(answer)] for answer in entry.applies_to.answers}
            applies = tuple((word, value in chosen) for word, value in sorted(codes.items()))
            item = replace(item, depends_on=parent.names, applies=applies)
        return replace(reading, item=item, exempt=exempt_rows(item, self.headers))

    def _identifiers(self, readings: dict[Column, Reading]) -> list[Column]:
        if "id" in self.options:
            return [self.headers.one(self.options["id"], "--id")]
        unused = [column for column, reading in readings.items() if reading.role in ("aside", "group")]
        declared = [c for c in unused if self.scale and self.scale.is_identifier(c.name)]
        return roles.find_identifiers(unused, declared)


def exempt_rows(item: Item, headers: Headers) -> Bools | None:
    """The patients to whom an item does not apply, if the table says."""
    if not item.depends_on or not (column := headers.get(*item.depends_on)):
        return None
    answers, applies = Answers.of(column), dict(item.applies)
    if not answers.given <= set(applies):  # with 0/1 where the scale has 1/2, 1 may be either
        return None
    return np.array([not applies.get(word, True) for word in answers.keys])[column.codes]
