"""One question of a questionnaire."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Kind: TypeAlias = Literal["binary", "graded", "categorical", "numeric"]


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
    spellings: tuple[tuple[str, float], ...] = ()  # other ways to write each value
    missing: tuple[str, ...] = ()  # codes that mean missing
    ticks: bool = False  # a blank meant no
    aliases: tuple[str, ...] = ()  # other headers for it
    depends_on: tuple[str, ...] = ()  # the headers of the column that says whom it applies to
    applies: tuple[tuple[str, bool], ...] = ()  # for each answer in that column

    def answer(self, value: float) -> str:
        """A stored number as the user knows it."""
        return self.levels[self.values.index(value)] if value in self.values else f"{value:g}"
