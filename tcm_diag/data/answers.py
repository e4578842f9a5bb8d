"""One column's answers, as numbers and words. All the work is done once for each distinct answer."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from tcm_diag.arrays import Floats
from tcm_diag.data.table import Column
from tcm_diag.data.words import (
    CROSSES,
    INAPPLICABLE,
    KNOWN,
    MISSING,
    NA,
    NO,
    TICKS,
    YES,
    is_number,
    key,
    number_text,
)

FEW = 50  # no question has more choices
UNANSWERED = MISSING | INAPPLICABLE

_WITH_UNIT = re.compile(
    r"([-+]?\d+\.?\d*) ?(%|°c|[岁歲年月天次分斤度]|周岁|个月|公斤|厘米|[a-zμ]{2,}[a-zμ/2]*|[gu]/[a-z]+)"
)
_CODE = re.compile(r"-?(9{1,5}|8{1,5}|7{2,5}|9+[78])(\.9+|\.8+)?|-1")


@dataclass(frozen=True, eq=False)
class Answers:
    column: Column
    numbers: Floats  # of each distinct cell; NaN for a word
    words: dict[int, str]  # by place, for each distinct cell that is not a number
    labelled: bool = False  # the words are the file's value labels
    unit: str = ""

    @classmethod
    def of(cls, column: Column, missing: Collection[str] = ()) -> Self:
        """With codes replaced by their value labels, and the `missing` codes by NA."""
        numbers, words = column.parsed()
        unit = _take_off_unit(numbers, words)

        def put(code: str, word: str) -> None:
            places = np.flatnonzero(numbers == float(code)).tolist() if is_number(code) else []
            for place in places or [place for place, old in original.items() if old == code]:
                numbers[place], words[place] = np.nan, word

        original = dict(words)
        labels = {code: key(label) for code, label in column.value_labels.items()}
        for code in (*column.missing, *missing):
            put(code, NA)
        for code in (code for code, label in labels.items() if label in UNANSWERED):
            put(code, labels[code])
        names = {c: name for c, name in labels.items() if not is_number(name) and name not in UNANSWERED}
        unnamed = sum(number_text(number) not in names for number in numbers[~np.isnan(numbers)][: FEW + 1])
        # Labels on a few codes only, such as the ends of a rating, leave the column numbers.
        labelled = bool(names) and (not unnamed or (unnamed < len(names) and set(names.values()) <= KNOWN))
        for code in (code for code in names if labelled and code not in (*column.missing, *missing)):
            put(code, names[code])
        # A dash means no among pluses or ticks. Where no has its own word, it marks a gap.
        others = set(words.values()) - UNANSWERED - {"-"}
        if "-" in words.values() and (
            others & NO or others - KNOWN or (numbers[~np.isnan(numbers)] != 1).any()
        ):
            words = {place: NA if word == "-" else word for place, word in words.items()}
        return cls(column, numbers, words, labelled, unit)

    @cached_property
    def keys(self) -> list[str]:
        """Each distinct cell in its one spelling."""
        return [
            self.words.get(i, "") if x != x else number_text(x) for i, x in enumerate(self.numbers.tolist())
        ]

    @cached_property
    def given(self) -> set[str]:
        """The answers that say something. Of a measurement's many numbers it has only the first."""
        numbers = self.numbers[~np.isnan(self.numbers)][: FEW + 1].tolist()
        return {*map(number_text, numbers), *self.words.values()} - UNANSWERED

    @cached_property
    def levels(self) -> Floats:
        """The distinct numbers, rising."""
        return np.unique(self.numbers[~np.isnan(self.numbers)])

    def count(self, keys: Collection[str]) -> int:
        """How many rows hold one of these answers."""
        return int(self.column.counts[[word in keys for word in self.keys]].sum())

    def share(self, keys: Collection[str]) -> float:
        """The share of these among the rows that are answered."""
        return self.count(keys) / max(len(self.column.codes) - self.count(UNANSWERED), 1)

    def title(self, word: str) -> str:
        """An answer as the file spells it, in the same way for any row order."""
        if self.labelled:
            spellings = [label for label in self.column.value_labels.values() if key(label) == word]
        else:
            spellings = [self.column.text(place) for place, other in self.words.items() if other == word]
        return " ".join(min(spellings, default=word).split())

    def likely_codes(self) -> list[float]:
        """Numbers such as 9 or 999 that stand far from all the others."""
        levels = self.levels
        if len(levels) < 2 or (levels[0] >= 0 and levels[-1] < 7):
            return []
        low = levels[levels < 0][:4].tolist()
        low = low if all(map(looks_like_code, low)) and len(low) < 4 else []
        rest, high = levels[len(low) :], []
        while len(rest) > 1 and looks_like_code(rest[-1]):
            rest, high = rest[:-1], [float(rest[-1]), *high]
        while high and not self._stands_apart(high[0], rest):
            rest, high = np.append(rest, high[0]), high[1:]
        signed = len(rest) < 2 or not low or rest[0] - low[-1] <= 2 * _step(rest)
        return high if signed and not (low and low[-1] <= -9 and len(rest) == 1) else low + high

    def _stands_apart(self, code: float, rest: Floats) -> bool:
        gap, span = code - rest[-1], rest[-1] - rest[0]
        if len(rest) == 1:
            return rest[0] in (0, 1)
        repeats = self.column.counts[self.numbers == code].sum() >= 3
        far = gap >= span and (code < 10 or code >= 2 * rest[-1])
        return bool(gap > 2 * _step(rest) and (far or (repeats and code > 10 and gap > span / 2)))


@dataclass(frozen=True)
class Style:
    """How a whole table says no, which one column alone may not show."""

    ticked: bool = False  # most yes/no columns leave no blank
    crossed: bool = False  # a cross is used as a tick
    says_no: bool = False  # some yes/no column spells no out

    @classmethod
    def of(cls, columns: Iterable[Answers]) -> Self:
        kinds = [(answers.given, "" in answers.words.values()) for answers in columns if answers.given]
        has_yes = any(given & (YES - {"1"}) for given, _ in kinds)
        crossed = not has_yes and any(given <= CROSSES and blank for given, blank in kinds)
        yes, no = (YES | CROSSES, NO - CROSSES) if crossed else (YES, NO)
        spelt = sum(bool(given & no) and given <= yes | no for given, _ in kinds)
        ticked = sum(given <= yes and (blank or given <= TICKS) for given, blank in kinds)
        return cls(ticked > spelt, crossed, spelt > 0)

    def blank_means_no(self, answers: Answers) -> bool:
        """For a yes/no column. One gap among ones is a missing answer; many gaps are noes."""
        given, rows = answers.given, len(answers.column.codes)
        marks = TICKS | CROSSES if self.crossed else TICKS
        if not given <= YES | marks:
            return False
        many_gaps = rows >= 10 and answers.count({""}) >= rows / 5
        return self.ticked or (bool(given) and (given <= marks or many_gaps))


def looks_like_code(number: float) -> bool:
    return _CODE.fullmatch(number_text(number)) is not None


def _step(levels: Floats) -> float:
    steps = np.diff(levels)
    return float(steps.max() if len(levels) <= 10 else np.median(steps))


def _take_off_unit(numbers: Floats, words: dict[int, str]) -> str:
    """Turns 45岁 into 45, if all the column's words are numbers with one and the same unit."""
    matches = {}
    for place, word in words.items():
        if word not in UNANSWERED and word not in NO:
            if not (match := _WITH_UNIT.fullmatch(word)):
                return ""
            matches[place] = match
    units = {match[2] for match in matches.values()}
    if len(units) != 1:
        return ""
    for place, match in matches.items():
        numbers[place] = float(match[1])
        del words[place]
    return units.pop()
