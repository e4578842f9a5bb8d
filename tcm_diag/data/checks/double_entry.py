"""Two independent entries of the same forms, matched by identifier."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tcm_diag.arrays import Array, Ints
from tcm_diag.data.checks.cells import differing
from tcm_diag.data.checks.forms import identifier_keys
from tcm_diag.data.headers import scale_entry
from tcm_diag.data.inspection import Inspection
from tcm_diag.data.scales.scale import Scale
from tcm_diag.data.table import Column, few
from tcm_diag.data.variable import Variable
from tcm_diag.data.words import loose_name
from tcm_diag.messages import Message
from tcm_diag.problems import InputError, Problem

_COLUMNS = ["id", "column", "first", "second", "kind", "first_row", "second_row"]


@dataclass(frozen=True, eq=False)
class Comparison:
    differences: pd.DataFrame
    problems: list[Problem]  # the patients and columns that one entry lacks
    patients: int  # in both
    columns: int


def compare_entries(first: Inspection, second: Inspection) -> Comparison:
    ids = [_identifier(found) for found in (first, second)]
    rows, other_rows = _match(*ids)
    pairs, lone_columns = _pair_columns(first, second)
    shown_ids, parts = ids[0].cells, []
    for ours, theirs in pairs:
        if (differs := differing(ours, theirs, rows, other_rows)).any():
            here, there = rows[differs], other_rows[differs]
            cells = (_typed(ours.column, here), _typed(theirs.column, there))
            places = (first.table.rows[here], second.table.rows[there])
            parts.append(_lines(shown_ids[here], ours.name, *cells, "answer", *places))
    parts = [pd.concat(parts).sort_values("first_row", kind="stable")] if parts else []
    problems = []
    for side, (found, matched) in enumerate([(first, rows), (second, other_rows)]):
        for problem, lines in _unmatched(found, side, matched, lone_columns[side]):
            problems.append(problem)
            parts.append(lines)
    differences = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=_COLUMNS)
    return Comparison(differences, problems, len(rows), len(pairs))


def _lines(*columns: object) -> pd.DataFrame:
    lines = pd.DataFrame(dict(zip(_COLUMNS, columns, strict=True)))
    return lines.astype({"first_row": "Int64", "second_row": "Int64"})


def _typed(column: Column, rows: Ints) -> list[str]:
    return [column.text(place) for place in column.codes[rows].tolist()]


def _identifier(found: Inspection) -> Column:
    if not found.identifier:
        raise InputError(
            "{file} has no identifier to match the two entries by. Name its column with --id.",
            file=found.table.source,
        )
    return found.identifier


def _match(first: Column, second: Column) -> tuple[Ints, Ints]:
    """The positions of the rows that pair up. Rows with one identifier pair in the order that they stand."""
    keys = [identifier_keys(column) for column in (first, second)]
    if set(keys[0]) != set(keys[1]):  # Excel turns 007 into 7
        bare = [ids.str.replace(r"^0+(?=\d+$)", "", regex=True) for ids in keys]
        if [ids.nunique() for ids in bare] == [ids.nunique() for ids in keys]:
            keys = bare
    ours, theirs = (pd.MultiIndex.from_arrays([ids, ids.groupby(ids, sort=False).cumcount()]) for ids in keys)
    partners = theirs.get_indexer(ours)
    return np.flatnonzero(partners >= 0), partners[partners >= 0]


def _pair_columns(
    first: Inspection, second: Inspection
) -> tuple[list[tuple[Variable, Variable]], list[list[str]]]:
    """The columns to compare, and for each entry the filled ones that the other lacks."""
    scale = first.scale or second.scale
    ours, theirs = _comparable(first, second, scale), _comparable(second, first, scale)
    for own, other, found, other_found in ((ours, theirs, first, second), (theirs, ours, second, first)):
        if _listed(other_found):  # a name that a list never mentions is absent, not unasked
            nobody, listed = np.zeros(len(other_found.table)), _listed(found)
            for name, variable in own.items():
                if variable.name in listed:
                    other.setdefault(name, Variable(Column.of(variable.name, nobody), "item"))
    pairs = [(variable, theirs[name]) for name, variable in ours.items() if name in theirs]
    lone = [
        [r.name for name, r in own.items() if name not in other and not r.column.blank.all()]
        for own, other in ((ours, theirs), (theirs, ours))
    ]
    return pairs, lone


def _listed(found: Inspection) -> set[str]:
    """The columns that came out of a list in one cell."""
    return {name for split in found.codebook.splits if not split.pair for name in split.parts}


def _comparable(found: Inspection, other: Inspection, scale: Scale | None) -> dict[tuple[str, int], Variable]:
    """By the name under which the other entry knows them. Names, dates and remarks are compared too."""
    variables: dict[tuple[str, int], Variable] = {}
    seen: Counter[str] = Counter()
    headers = {loose_name(variable.name) for variable in other.variables}
    for variable in found.variables:
        if (
            variable.column is found.identifier
            or variable.role in ("excluded", "list", "syndromes", "pair")
            or _counts_rows(variable)
        ):
            continue
        entry = scale_entry(scale, variable.column) if scale else None
        spellings = [loose_name(name) for name in (variable.name, variable.column.title) if name]
        name = entry.code if entry else next((name for name in spellings if name in headers), spellings[0])
        variables[name, seen[name]] = variable
        seen[name] += 1
    return variables


def _counts_rows(variable: Variable) -> bool:
    """A running number says only in what order the forms were typed."""
    if variable.role not in ("identifier", "serial", "unnamed"):
        return False
    return bool((np.diff(variable.column.parsed()[0][variable.column.codes]) == 1).all())


def _unmatched(
    found: Inspection, side: int, matched: Ints, columns: list[str]
) -> Iterator[tuple[Problem, pd.DataFrame]]:
    kind = ("only_in_first", "only_in_second")[side]
    entry = (Message("the first entry"), Message("the second entry"))[side]

    def sided(own: Array | list[str], blank: object) -> tuple[object, object]:
        return (blank, own) if side else (own, blank)

    if len(alone := np.setdiff1d(np.arange(len(found.table)), matched)):
        identifier, rows = _identifier(found), found.table.rows[alone]
        ids = _typed(identifier, alone)
        sentence = Message(
            "Patients only in {entry}: {count} (rows {rows}).",
            entry=entry,
            count=len(rows),
            rows=few(rows.tolist()),
        )
        lines = _lines(ids, identifier.name, *sided(ids, ""), kind, *sided(rows, None))
        yield Problem(kind, sentence, identifier.name, rows=rows), lines
    for name in columns:
        sentence = Message("The column {column} is only in {entry}.", column=name, entry=entry)
        yield Problem(kind, sentence, name), _lines("", name, *sided([name], ""), kind, None, None)
