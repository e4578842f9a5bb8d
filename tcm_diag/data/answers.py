"""One column's answers, as numbers and words. All the work is done once for each distinct answer."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from tcm_diag.arrays import Floats
from tcm_diag.data.table import Column
from tcm_diag.data.words import (
    CROSSES,
    INAPPLICABLE,
    KNOWN,
    LADDERS,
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

_QUANTITY = re.compile(
    r"([$¥€£]?) ?([-+]?(?:[1-9]\d{0,2}(?:[, ]\d{3})+|\d+)(?:\.\d+)?) ?"
    r"(|%|°c|[岁歲年月天次分斤度元]|周岁|个月|公斤|厘米|[a-zμ]{2,}[a-zμ/2]*|[gu]/[a-z]+)",
    re.ASCII,
)
_CODE = re.compile(r"-?(9{1,5}|8{1,5}|7{2,5}|9+[78])(\.9+|\.8+)?|-[123]")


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
        missing = dict.fromkeys((*column.missing, *missing), NA)
        labels = {code: key(label) for code, label in column.value_labels.items()}
        _rename(numbers, words, {code: word for code, word in labels.items() if word in UNANSWERED} | missing)
        names = {
            code: word for code, word in labels.items() if not is_number(word) and word not in UNANSWERED
        }
        present = numbers[~np.isnan(numbers)]
        unnamed = sum(number_text(number) not in names for number in present[: FEW + 1]) if names else 0
        # Labels on a few codes only, such as the ends of a rating, leave the column numbers.
        labelled = bool(names) and (not unnamed or (unnamed < len(names) and set(names.values()) <= KNOWN))
        if labelled:
            _rename(numbers, words, names)
        # A dash means no among pluses or ticks. Where no has its own word, it marks a gap.
        others = set(words.values()) - UNANSWERED - {"-"}
        if "-" in words.values() and (
            others & NO or others - KNOWN or (not labelled and (present != 1).any())
        ):
            _rename(numbers, words, {"-": NA})
        return cls(column, numbers, words, labelled, unit)

    def with_blank_as(self, word: str) -> Self:
        return replace(self, words={place: old or word for place, old in self.words.items()})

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

    @property
    def lacks_none(self) -> bool:
        """Whether it holds grades such as 轻 and 重, and blanks, but no 无."""
        given = self.given
        if not given or len(self.levels) or given & NO or "" not in self.words.values():
            return False
        return any(given | {"无"} <= set(ladder) for ladder in LADDERS[2:])

    @property
    def is_often_blank(self) -> bool:
        rows = len(self.column.codes)
        return rows >= 10 and self.count({""}) >= rows / 5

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
        return " ".join(min(filter(None, spellings), default=word).split())

    def likely_codes(self) -> list[float]:
        """Numbers such as 9 or 999 that stand far from all the others."""
        levels = self.levels
        if len(levels) < 2 or (levels[0] >= 0 and levels[-1] < 7):
            return []
        negative = levels[levels < 0]
        low = negative.tolist() if len(negative) < 4 and all(map(looks_like_code, negative)) else []
        end = len(levels)
        while end > len(low) + 1 and looks_like_code(levels[end - 1]):
            end -= 1
        while end < len(levels) and not self._stands_apart(levels[end], levels[len(low) : end]):
            end += 1
        rest = levels[len(low) : end]
        apart = low and len(rest) and rest[0] - low[-1] > 2 * _step(rest)
        return (low if apart else []) + levels[end:].tolist()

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

    ticked: bool = False  # in most yes/no columns a blank stands for no
    crossed: bool = False  # a cross is used as a tick
    says_no: bool = False  # some yes/no column spells no out

    @classmethod
    def of(cls, columns: Collection[Answers]) -> Self:
        kinds = [(answers.given, "" in answers.words.values()) for answers in columns if answers.given]
        graded = sum(answers.lacks_none and answers.is_often_blank for answers in columns)
        has_yes = any(given & (YES - {"1"}) for given, _ in kinds)
        crossed = not has_yes and any(given <= CROSSES and blank for given, blank in kinds)
        yes, no = (YES | CROSSES, NO - CROSSES) if crossed else (YES, NO)
        spelt = sum(bool(given & no) and given <= yes | no for given, _ in kinds)
        ticked = sum(given <= yes and (blank or given <= TICKS) for given, blank in kinds)
        return cls(ticked + (graded if graded > 1 else 0) > spelt, crossed, spelt > 0)

    def blank_means_no(self, answers: Answers) -> bool:
        """For a yes/no column. One gap among ones is a missing answer; many gaps are noes."""
        given = answers.given
        marks = TICKS | CROSSES if self.crossed else TICKS
        if not given <= YES | marks:
            return False
        return self.ticked or (bool(given) and (given <= marks or answers.is_often_blank))


def looks_like_code(number: float) -> bool:
    return _CODE.fullmatch(number_text(number)) is not None


def _rename(numbers: Floats, words: dict[int, str], names: dict[str, str]) -> None:
    if names:
        words.update({place: names.get(word, word) for place, word in words.items()})
    for code in filter(is_number, names):
        for place in np.flatnonzero(numbers == float(code)).tolist():
            numbers[place], words[place] = np.nan, names[code]


def _step(levels: Floats) -> float:
    steps = np.diff(levels)
    return float(steps.max(initial=1 if len(levels) < 2 else 0) if len(levels) <= 10 else np.median(steps))


def _take_off_unit(numbers: Floats, words: dict[int, str]) -> str:
    """Turns 45岁 and ¥1,200 into numbers, if all the column's words are numbers in one unit."""
    matches = {}
    for place, word in words.items():
        if word not in UNANSWERED and word not in NO:
            if not (match := _QUANTITY.fullmatch(word)):
                return ""
            matches[place] = match
    units = {match[1] + match[3] for match in matches.values()} - {""}
    if len(units) > 1:
        return ""
    for place, match in matches.items():
        numbers[place] = float(match[2].replace(",", "").replace(" ", ""))
        del words[place]
    return "".join(units)
