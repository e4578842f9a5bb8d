"""One question of a questionnaire."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from tcm_diag.data.words import SIGNS, YES_NO, key

Kind: TypeAlias = Literal["binary", "graded", "categorical", "numeric"]

_NO_YES = {"zh": ("否", "是"), "en": ("No", "Yes")}
_ABSENT_PRESENT = _NO_YES | {"zh": ("无", "有")}  # for codes and ticks, which mostly record symptoms


@dataclass(frozen=True)
class Item:
    """How one column's answers became numbers. Model files store it, to read new patients alike."""

    name: str  # the header in the user's file
    kind: Kind
    values: tuple[float, ...] = ()  # the numbers that its answers can take, rising; none if numeric
    levels: tuple[str, ...] = ()  # what each value is called
    dummies: bool = False  # enters a regression as dummies against its first level
    declared: bool = False  # a scale fixes its values or span; otherwise they are only those seen
    span: tuple[float, ...] = ()  # a numeric item's lowest and highest answer
    unit: str = ""  # what followed a numeric item's numbers, as in 45岁
    spellings: tuple[tuple[str, float], ...] = ()  # the cells that stand for each value
    missing: tuple[str, ...] = ()  # the cells that mean missing
    ticks: bool = False  # a blank is the lowest answer
    aliases: tuple[str, ...] = ()  # other headers for it
    depends_on: tuple[str, ...] = ()  # the headers of the column that says whom it applies to
    applies: tuple[tuple[str, bool], ...] = ()  # for each answer in that column
    skipped: float | None = None  # the value of a patient to whom it does not apply; None is a gap
    blank: str = ""  # "no" or "missing", where the user said so
    comma: bool = False  # a comma in its numbers marks decimals
    limits: tuple[tuple[str, float], ...] = ()  # cells such as <5, and the number that stands for each
    real_codes: bool = False  # its numbers that look like codes for missing are real
    refused: tuple[float, ...] = field(default=(), kw_only=True)  # a new file's numbers that cannot be true
    dimension: str = ""  # the code of its part of the questionnaire
    translations: tuple[tuple[str, tuple[str, ...]], ...] = ()  # a language, and the levels in it

    @property
    def is_yes_no(self) -> bool:
        """Whether its two answers are no and yes, rather than two categories such as 女 and 男."""
        if self.kind != "binary":
            return False
        meanings = [YES_NO.get(word, SIGNS.get(word)) for word in map(key, self.levels)]
        return meanings == [0, 1] or ("yes", 1) in self.spellings

    def answer(self, value: float) -> str:
        """A stored number as the user knows it."""
        if value in self.values:
            return self.levels[self.values.index(value)]
        return next((text for text, number in self.limits if number == value), f"{value:g}")

    def answers_in(self, lang: str) -> tuple[str, ...]:
        """What each value is called in a language, as far as that is known."""
        if titles := dict(self.translations).get(lang):
            return titles
        if not self.is_yes_no or not all(key(x) in SIGNS or key(x).isdigit() for x in self.levels):
            return self.levels
        if not all(level.isalpha() for level in self.levels):
            return _ABSENT_PRESENT[lang]
        return self.levels if all(x.isascii() == (lang == "en") for x in self.levels) else _NO_YES[lang]
