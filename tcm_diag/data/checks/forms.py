"""Faults that show on a single patient's form."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from tcm_diag.arrays import Bools
from tcm_diag.data.readings import Inspection, Reading
from tcm_diag.data.table import Column, few
from tcm_diag.data.words import MISSING, normal, number_text
from tcm_diag.messages import Message
from tcm_diag.problems import Problem


def form_problems(found: Inspection) -> list[Problem]:
    return [
        *_likely_codes(found),
        *_unreadable(found),
        *_exclusive_answers(found),
        *_inapplicable_answers(found),
        *identifier_problems(found),
    ]


def is_unclear(reading: Reading) -> bool:
    """Whether the column's whole coding is in doubt, as 1/2 is, rather than the cell in some row."""
    return reading.problem is not None and "row" not in reading.problem.values


def _likely_codes(found: Inspection) -> Iterator[Problem]:
    for reading in (reading for reading in found.readings if reading.codes):
        numbers, _ = reading.column.parsed()
        rows = found.table.rows[np.isin(numbers, reading.codes)[reading.column.codes]]
        codes = ", ".join(map(number_text, reading.codes))
        # The reader has one sentence for all such columns, and puts it first.
        yield Problem("undeclared_code", found.problems[0], reading.name, codes, rows, stops=True)


def _unreadable(found: Inspection) -> Iterator[Problem]:
    for reading in (reading for reading in found.readings if reading.coded and not reading.codes):
        column, outside = reading.column, reading.outside
        if reading.problem and is_unclear(reading):
            yield Problem("unclear_coding", reading.problem, reading.name, stops=True)
        elif outside.any():
            rows = found.table.rows[outside]
            values = few([column.text(place)[:20] for place in np.unique(column.codes[outside])[:6]], 5)
            sentence = Message(
                "Answers that {column} does not allow: {values} (rows {rows}). Correct them, or name missing "
                "codes with --na.",
                column=reading.name,
                values=values,
                rows=few(rows.tolist()),
            )
            shown = ", ".join(map(str, values))
            yield Problem("outside_scale", sentence, reading.name, shown, rows, reading.problem is not None)


def _present(reading: Reading) -> Bools:
    """Who gave a readable answer other than the item's first, which is no."""
    assert reading.item is not None
    values = reading.values
    readable = ~np.isnan(values) & ~reading.outside & (not is_unclear(reading))
    return readable & (values != (*reading.item.values, 0.0)[0])


def _exclusive_answers(found: Inspection) -> Iterator[Problem]:
    items = {
        r.entry.code: r for r in found.having("item") if r.entry and r.item and r.item.kind != "categorical"
    }
    groups = (
        [code for code in items if code in group] for group in (found.scale.exclusive if found.scale else ())
    )
    for pair in dict.fromkeys(pair for group in groups for pair in combinations(group, 2)):
        first, second = (items[code] for code in pair)
        if len(rows := found.table.rows[_present(first) & _present(second)]):
            sentence = Message(
                "{first} and {second} exclude each other, but both are present (rows {rows}).",
                first=first.name,
                second=second.name,
                rows=few(rows.tolist()),
            )
            yield Problem("exclusive_answers", sentence, first.name, second.name, rows)


def _inapplicable_answers(found: Inspection) -> Iterator[Problem]:
    names = {reading.entry.code: reading.name for reading in found.readings if reading.entry}
    for reading in found.having("item"):
        if reading.exempt is None or reading.item is None:
            continue
        if len(rows := found.table.rows[reading.exempt & _present(reading)]):
            other = names.get(asked := reading.item.depends_on[0], asked)
            sentence = Message(
                "{item} is present in patients to whom, by {other}, it does not apply (rows {rows}).",
                item=reading.name,
                other=other,
                rows=few(rows.tolist()),
            )
            yield Problem("does_not_apply", sentence, reading.name, other, rows)


def identifier_keys(column: Column) -> pd.Series:
    """Each row's identifier without its case and width; empty where there is none."""
    words = ["" if (word := normal(text)) in MISSING else word for text in column.texts]
    return pd.Series(np.array(words, object)[column.codes], dtype=object)


def identifier_problems(found: Inspection) -> Iterator[Problem]:
    for column in found.identifiers[:1]:
        ids, where = identifier_keys(column), {"column": column.name, "file": found.table.source}
        if len(rows := found.table.rows[(ids.duplicated(keep=False) & (ids != "")).to_numpy()]):
            sentence = Message(
                "{column} repeats in {file} (rows {rows}). Unless these are repeat visits, correct it.",
                rows=few(rows.tolist()),
                **where,
            )
            yield Problem("repeated_identifier", sentence, column.name, found.table.source, rows)
        if len(rows := found.table.rows[(ids == "").to_numpy()]):
            sentence = Message("{column} is blank in {file} (rows {rows}).", rows=few(rows.tolist()), **where)
            yield Problem("missing_identifier", sentence, column.name, found.table.source, rows)
