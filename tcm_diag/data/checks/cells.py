"""Whether two entries of one column say the same, however each writes it."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from tcm_diag.arrays import Bools, Ints
from tcm_diag.data.variable import Variable
from tcm_diag.data.words import LADDERS, MISSING, is_number, key, normal, number_text

_EXACT_DIGITS = 15  # a float keeps no more, so longer numbers are compared as text


def differing(first: Variable, second: Variable, rows: Ints, other_rows: Ints) -> Bools:
    """For each pair of rows. The work is done once for each distinct pair of cells."""
    (states, meanings), (other_states, other_meanings) = _meanings(first), _meanings(second)
    ladder = _commonest_ladder([(states, meanings), (other_states, other_meanings)])

    def widened(words: set[str]) -> set[str | float]:
        return {*words, *(ladder[word] for word in words if word in ladder)}

    ours, theirs = list(map(widened, meanings)), list(map(widened, other_meanings))
    places, pairs = pd.factorize(states[rows] * len(theirs) + other_states[other_rows])
    differs = [ours[pair // len(theirs)].isdisjoint(theirs[pair % len(theirs)]) for pair in pairs.tolist()]
    return np.array(differs, bool)[places]


def _meanings(variable: Variable) -> tuple[Ints, list[set[str]]]:
    """Each row's state, and for each state the ways to write it.

    Words stand for an answer, not its number: each file numbers its own categories.
    """
    column, item = variable.column, variable.item
    if item is None:
        return column.codes.astype(np.int64), [{_spelling(text, variable)} for text in column.texts]
    values, outside = variable.values, variable.outside
    # A blank is no in one row and missing in another, by whom the item applies to.
    states, _ = pd.factorize(2 * column.codes.astype(np.int64) + np.isnan(values))
    meanings = []
    for row in np.unique(states, return_index=True)[1].tolist():
        words, value = {_spelling(column.text(column.codes[row]), variable)}, values[row]
        if value in item.values:
            words |= {key(item.answer(value)), *(word for word, means in item.spellings if means == value)}
        elif not np.isnan(value):
            words.add(number_text(value))
        elif not outside[row]:
            words.add("")
        meanings.append(words)
    return states, meanings


def _spelling(text: str, variable: Variable) -> str:
    word = normal(text)
    if variable.role == "date" and not re.search("[a-z]{3}", word):
        return "-".join(part.lstrip("0") for part in re.findall(r"\d+", word)) or word
    if variable.item is None and (word in MISSING or variable.role in ("identifier", "link", "serial")):
        return "" if word in MISSING else word
    return key(word) if is_number(word) and len(word) <= _EXACT_DIGITS else word


def _commonest_ladder(entries: list[tuple[Ints, list[set[str]]]]) -> dict[str, float]:
    """One ladder for both, since 中 is the second grade on one and 正常 on another."""
    rows: Counter[str] = Counter()
    for states, meanings in entries:
        for count, words in zip(np.bincount(states).tolist(), meanings, strict=False):
            rows.update(dict.fromkeys(words, count))
    return max(LADDERS, key=lambda ladder: sum(rows[word] for word in ladder))
