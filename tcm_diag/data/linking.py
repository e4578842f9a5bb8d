"""Which rows are one patient, and which must stay in one fold."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from tcm_diag.arrays import Bools, Ints
from tcm_diag.data.codebook import Codebook
from tcm_diag.data.table import Column
from tcm_diag.data.words import MISSING, all_normal, vocabulary, words_of

PEOPLE = vocabulary("people")
_PLACEHOLDERS = MISSING | set(words_of(PEOPLE["placeholders"]))
_MASKED = re.compile(PEOPLE["masked"])
PRIVATE_TEXT = re.compile(PEOPLE["private"])
_VISIT_OF_NAME = re.compile(PEOPLE["visit_of_name"])
_VISIT_OF_NUMBER = re.compile(PEOPLE["visit_of_number"], re.IGNORECASE | re.MULTILINE)
_FILLER = re.compile(r"0+|-1|9{3,}")
_PAIRS_BY_CHANCE = 0.05
_MOST_COPIES = 6  # more rows alike are a common way to answer
_HASH = 0x1E3779B97F4A7C15


def people(column: Column, is_name: bool = False) -> Ints:
    """For each row, a number that those with its identifier or name share; -1 if it has no real one."""
    if column.distinct.dtype != object:
        places, distinct = np.arange(len(column.distinct)), column.distinct
    else:
        spellings = all_normal(column.texts)
        if is_name:
            spellings = [_VISIT_OF_NAME.sub("", word.replace(" ", "")) or word for word in spellings]
        if len(set(spellings)) == len(column.codes):
            return np.where(column.blank[column.codes], -1, np.arange(len(spellings)))
        places, distinct = pd.factorize(np.array(spellings, object))
    numbers = places[column.codes]
    counts = np.bincount(numbers)
    unreal = (counts >= 10) & ((counts > 15 * np.median(counts)) | (is_name & (counts > len(numbers) / 5)))
    unreal[places[column.blank]] = True
    for place in np.flatnonzero(counts > 1).tolist():
        word = distinct[place] if distinct.dtype == object else column.key(place)
        unreal[place] |= word in _PLACEHOLDERS or word in column.missing or bool(_MASKED.fullmatch(word))
        if _FILLER.fullmatch(word):  # unless the numbering really runs through it
            unreal[place] |= not (np.abs(column.parsed()[0] - float(word)) == 1).any()
    return np.where(unreal[numbers], -1, numbers)


def repeats(numbers: Ints) -> int:
    """How many rows have the number of an earlier one."""
    real = numbers[numbers >= 0]
    return len(real) - int(np.count_nonzero(np.bincount(real)))


def joined(links: Iterable[Ints], rows: int) -> Ints:
    """Numbers from 0 for the sets of rows that are linked, directly or through other rows."""
    links = [np.where(link < 0, link.max() + 1 + np.arange(rows), link) for link in links if repeats(link)]
    groups, before = np.arange(rows), None
    while links and (before is None or (groups != before).any()):
        before = groups
        for link in links:
            first = np.full(link.max() + 1, rows)
            np.minimum.at(first, link, groups)
            groups = first[link]
        groups = groups[groups]
    return np.unique(groups, return_inverse=True)[1] if links else groups


def together(first: Ints, second: Ints) -> Ints:
    """A number for each pair of numbers; -1 where the first is."""
    pairs = pd.factorize(first.astype(np.int64) * (int(second.max()) + 2) + second)[0]
    return np.where(first < 0, -1, pairs)


def row_above(skipped: Bools) -> Ints:
    """For each row, itself or the nearest row above that is not skipped."""
    return np.maximum.accumulate(np.where(skipped, 0, np.arange(len(skipped))))


def person_links(
    codebook: Codebook, columns: Mapping[str, Column]
) -> tuple[dict[str, Ints], dict[str, Ints]]:
    """By column, the links that make rows one patient, and those that only keep them in one fold."""
    defining = {name: people(columns[name]) for name in codebook.having("identifier")}
    if codebook.numbered_within:
        centres = columns[codebook.numbered_within].codes
        defining = {name: together(link, centres) for name, link in defining.items()}
    sharing = {name: people(columns[name]) for name in codebook.having("link")}
    for name in codebook.having("identifier"):
        if (stems := _stems(columns[name])) is not None:
            sharing[name] = stems
    unidentified = np.all([link < 0 for link in defining.values()], axis=0)
    for name in codebook.having("name"):
        sharing[name] = people(columns[name], is_name=True)
        defining[name] = np.where(unidentified, sharing[name], -1)
    return defining, sharing


def _stems(column: Column) -> Ints | None:
    """Links 101-1 with 101-2, which are visits or relatives, but not a centre's many patients."""
    if column.distinct.dtype != object or not _VISIT_OF_NUMBER.search("\n".join(column.texts)):
        return None
    stems = [_VISIT_OF_NUMBER.sub("", word) for word in all_normal(column.texts)]
    numbers = people(Column.of(column.name, stems))[column.codes]
    cut = {stem for stem, text in zip(stems, column.texts, strict=True) if len(stem) < len(text)}
    return (
        numbers if len(cut) >= max(10, len(set(stems)) / 10) and not _counts_past_nine(stems, cut) else None
    )


def _counts_past_nine(stems: list[str], cut: set[str]) -> bool:
    return sum(stem[-2:].isdigit() and stem[:-3] in cut for stem in stems) > len(cut) / 2


def alike_rows(columns: Sequence[Column], rows: int) -> Ints:
    """For each row, a number that the rows with all the same cells share; -1 if there is no other."""
    left, digests = np.arange(rows), np.zeros(rows, np.int64)
    room = -8 - math.log2(rows)  # rows are compared once the cells so far could tell most of them apart
    for count, column in enumerate(columns, 1):
        digests *= _HASH
        digests += column.codes if len(left) == rows else column.codes[left]
        room += math.log2(len(column.distinct))
        if room > 24 or count == len(columns):
            twins = pd.Series(digests).duplicated(keep=False).to_numpy()
            left, digests, room = left[twins], digests[twins], 0
            if not len(left):
                break
    alike = np.full(rows, -1)
    alike[left] = pd.factorize(digests)[0]
    return alike


def copies(columns: Sequence[Column], rows: int) -> Ints:
    """`alike_rows`, for those only that are too alike to be two patients."""
    alike = alike_rows(columns, rows)
    twins = np.flatnonzero(alike >= 0)
    if not len(twins):
        return alike
    sizes = np.bincount(alike[twins])
    log_pairs = log_agreeing = math.log(rows**2 / 2)
    log_chance = np.full(len(twins), log_pairs)
    for column in columns:
        shares = np.maximum(column.counts, 1) / rows
        log_chance += np.where(column.blank, 0, np.log(shares))[column.codes[twins]]  # gaps come together
        log_agreeing += math.log((shares**2).sum())
    few = sizes[alike[twins]] <= _MOST_COPIES
    # A block that was pasted twice shows even where no single pair would.
    pasted = few.sum() > rows / 2 and log_agreeing < math.log(few.sum() / 10)
    unexplained = few & (pasted | (log_chance < math.log(_PAIRS_BY_CHANCE)))
    alike[twins[~unexplained]] = -1
    return alike
