"""One column's answers, as numbers and words. All the work is done once for each distinct answer."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from tcm_diag.arrays import Bools, Floats
from tcm_diag.data.table import Column
from tcm_diag.data.words import INAPPLICABLE, KNOWN, MISSING, NO, is_number, key, number_text

FEW = 50  # no question has more choices
GAP = "<gap>"  # stands for every way to write a missing answer but a blank
UNANSWERED = {"", GAP} | INAPPLICABLE


@dataclass(frozen=True, eq=False)
class Answers:
    column: Column
    numbers: Floats  # of each distinct cell; NaN for a word
    words: dict[int, str]  # by place, for each distinct cell that is not a number
    missing: tuple[str, ...] = ()  # the codes that the file, the scale or the user calls missing
    labelled: bool = False  # the words are the file's value labels

    @classmethod
    def of(cls, column: Column, missing: Collection[str] = (), real: Collection[str] = ()) -> Self:
        """With codes replaced by their value labels. The `real` words are answers, whatever they may seem."""
        numbers, words = column.parsed()
        declared = tuple(dict.fromkeys((*column.missing, *missing)))
        if not (words or declared or column.value_labels):
            return cls(column, numbers, words)
        gaps = {word for word in words.values() if word and word in MISSING and word not in real}
        labels = {code: key(label) for code, label in column.value_labels.items()}
        labels = {code: word for code, word in labels.items() if word in KNOWN or _has_letters(word)}
        gaps |= {
            c for c, word in labels.items() if word in declared or (word in MISSING and word not in real)
        }
        skipped = {code: word for code, word in labels.items() if word in INAPPLICABLE}
        _rename(numbers, words, skipped | dict.fromkeys((*gaps, *declared), GAP))
        names = {c: word for c, word in labels.items() if not (is_number(word) or c in gaps or c in skipped)}
        present = numbers[~np.isnan(numbers)]
        if labelled := bool(names) and _names_the_answers(names, present):
            _rename(numbers, words, names)
        # A dash means no among pluses or ticks. Where no has its own word, it marks a gap.
        others = set(words.values()) - UNANSWERED - {"-"}
        is_gap = others & NO or others - KNOWN or (not labelled and (present != 1).any())
        if is_gap and "-" not in real:
            words = {place: GAP if word == "-" else word for place, word in words.items()}
        return cls(column, numbers, words, declared, labelled)

    def renamed(self, old: str, new: str) -> Self:
        numbers, words = self.numbers.copy(), {p: new if w == old else w for p, w in self.words.items()}
        return replace(self, numbers=numbers, words=words).with_numbers(
            {place: float(new) for place, word in words.items() if word == new and is_number(new)}
        )

    def with_numbers(self, read: dict[int, float]) -> Self:
        """With these numbers for the words at these places."""
        numbers = self.numbers.copy()
        numbers[list(read)] = list(read.values())
        return replace(self, numbers=numbers, words={p: w for p, w in self.words.items() if p not in read})

    @property
    def name(self) -> str:
        return self.column.name

    @cached_property
    def keys(self) -> list[str]:
        """Each distinct cell in its one spelling."""
        return [
            self.words.get(i, "") if x != x else number_text(x) for i, x in enumerate(self.numbers.tolist())
        ]

    @cached_property
    def said(self) -> set[str]:
        """The answers that are words."""
        return set(self.words.values()) - UNANSWERED

    @cached_property
    def given(self) -> set[str]:
        """The answers that say something. Of a measurement's many numbers it has only the lowest."""
        return {*map(number_text, self.levels[: FEW + 1].tolist()), *self.said}

    @cached_property
    def levels(self) -> Floats:
        """The distinct numbers, rising."""
        numbers = self.numbers[~np.isnan(self.numbers)] if self.words else self.numbers
        return np.unique(numbers) if self.column.distinct.dtype == object else np.sort(numbers)

    @cached_property
    def is_whole(self) -> bool:
        return bool((self.levels == np.floor(self.levels)).all())

    @cached_property
    def has_blank(self) -> bool:
        return "" in self.words.values()

    @cached_property
    def filled(self) -> int:
        """How many rows hold an answer."""
        return len(self.column.codes) - self.count(UNANSWERED)

    @property
    def is_often_blank(self) -> bool:
        rows = len(self.column.codes)
        return rows >= 10 and self.has_blank and self.count({""}) >= rows / 5

    def holding(self, keys: Collection[str]) -> Bools:
        """Which distinct cells are one of these answers."""
        found = np.zeros(len(self.numbers), bool)
        found[[place for place, word in self.words.items() if word in keys]] = True
        if len(self.levels) and keys is not UNANSWERED:
            found |= np.isin(self.numbers, [float(word) for word in keys if is_number(word)])
        return found

    def count(self, keys: Collection[str]) -> int:
        """How many rows hold one of these answers."""
        return int(self.column.counts[self.holding(keys)].sum())

    def share(self, keys: Collection[str]) -> float:
        """The share of these among the rows that are answered."""
        return self.count(keys) / max(self.filled, 1)

    def title(self, word: str) -> str:
        """An answer as the file spells it, in the same way for any row order."""
        return self._titles.get(word, word)

    @cached_property
    def _titles(self) -> dict[str, str]:
        spelt = [(self.column.text(place), word) for place, word in self.words.items()]
        labels = [(label, key(label)) for label in self.column.value_labels.values() if self.labelled]
        ranked = (*sorted(spelt, reverse=True), *sorted(labels, reverse=True))
        return {word: " ".join(text.split()) for text, word in ranked if text}


def _has_letters(word: str) -> bool:
    """A label such as `.` only holds a place between the named ends of a rating."""
    return any(map(str.isalnum, word))


def _names_the_answers(names: dict[str, str], numbers: Floats) -> bool:
    """Labels on a few codes only, or on the whole steps of a mean score, leave the column numbers."""
    unnamed = [number for number in numbers[: FEW + 1].tolist() if number_text(number) not in names]
    codes = [float(code) for code in names if is_number(code)] or [0.0]
    between = any(min(codes) < number < max(codes) for number in unnamed)
    return not unnamed or (len(unnamed) < len(names) and not between and set(names.values()) <= KNOWN)


def _rename(numbers: Floats, words: dict[int, str], names: dict[str, str]) -> None:
    if names:
        words.update({place: names.get(word, word) for place, word in words.items()})
    for code in filter(is_number, names):
        for place in np.flatnonzero(numbers == float(code)).tolist():
            numbers[place], words[place] = np.nan, names[code]
