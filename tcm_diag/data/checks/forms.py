"""Faults that show on a single patient's form."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from tcm_diag.arrays import Bools
from tcm_diag.data.checks.twins import near_twins
from tcm_diag.data.decisions import problem_of
from tcm_diag.data.inspection import Inspection
from tcm_diag.data.table import Column, few
from tcm_diag.data.variable import Variable
from tcm_diag.data.words import MISSING, normal
from tcm_diag.messages import Message
from tcm_diag.problems import Problem


def form_problems(found: Inspection) -> list[Problem]:
    return [
        *(problem_of([decision]) for decision in found.decisions if decision.status == "open"),
        *_off_scale(found),
        *_exclusive_answers(found),
        *_inapplicable_answers(found),
        *near_twins(found.codebook),
        *identifier_problems(found),
    ]


def _off_scale(found: Inspection) -> Iterator[Problem]:
    """Answers that a recognised scale does not have. The column is read by its own."""
    for decision in (decision for decision in found.decisions if decision.code == "off_scale"):
        values = few([value[:20] for value in decision.values], 5)
        sentence = Message(
            "Answers that {column} does not allow: {values} (rows {rows}). Correct them, or name missing "
            "codes with --na.",
            column=decision.column,
            values=values,
            rows=few(np.asarray(decision.rows).tolist()),
        )
        yield Problem("outside_scale", sentence, decision.column, ", ".join(map(str, values)), decision.rows)


def _present(variable: Variable, found: Inspection) -> Bools:
    """Who gave a readable answer other than the item's first, which is no."""
    assert variable.item is not None
    values = variable.values
    readable = ~np.isnan(values) & (variable.name not in found.unclear)
    return readable & (values != (*variable.item.values, 0.0)[0])


def _exclusive_answers(found: Inspection) -> Iterator[Problem]:
    items = {
        entry.code: v
        for v in found.having("item")
        if v.item and v.item.kind != "categorical" and (entry := found.entry(v)) and v.item.values[:1] == (0,)
    }
    groups = (
        [code for code in items if code in group] for group in (found.scale.exclusive if found.scale else ())
    )
    for pair in dict.fromkeys(pair for group in groups for pair in combinations(group, 2)):
        first, second = (items[code] for code in pair)
        if len(rows := found.table.rows[_present(first, found) & _present(second, found)]):
            sentence = Message(
                "{first} and {second} exclude each other, but both are present (rows {rows}).",
                first=first.name,
                second=second.name,
                rows=few(rows.tolist()),
            )
            yield Problem("exclusive_answers", sentence, first.name, second.name, rows)


def _inapplicable_answers(found: Inspection) -> Iterator[Problem]:
    for variable in found.having("item"):
        if variable.exempt is None or variable.item is None:
            continue
        if len(rows := found.table.rows[variable.exempt & _present(variable, found)]):
            other = variable.item.depends_on[0]
            sentence = Message(
                "{item} is present in patients to whom, by {other}, it does not apply (rows {rows}).",
                item=variable.name,
                other=other,
                rows=few(rows.tolist()),
            )
            yield Problem("does_not_apply", sentence, variable.name, other, rows)


def identifier_keys(column: Column) -> pd.Series:
    """Each row's identifier without its case and width; empty where there is none."""
    words = ["" if (word := normal(text)) in MISSING else word for text in column.texts]
    return pd.Series(np.array(words, object)[column.codes], dtype=object)


def identifier_problems(found: Inspection) -> Iterator[Problem]:
    for column in filter(None, [found.identifier]):
        ids, where = identifier_keys(column), {"column": column.name, "file": found.table.source}
        expected = found.codebook.row_a_syndrome or found.codebook.numbered_within
        if not expected and len(
            rows := found.table.rows[(ids.duplicated(keep=False) & (ids != "")).to_numpy()]
        ):
            sentence = Message(
                "{column} repeats in {file} (rows {rows}). Unless these are repeat visits, correct it.",
                rows=few(rows.tolist()),
                **where,
            )
            yield Problem("repeated_identifier", sentence, column.name, found.table.source, rows)
        if not found.codebook.row_a_syndrome and len(rows := found.table.rows[(ids == "").to_numpy()]):
            sentence = Message("{column} is blank in {file} (rows {rows}).", rows=few(rows.tolist()), **where)
            yield Problem("missing_identifier", sentence, column.name, found.table.source, rows)
