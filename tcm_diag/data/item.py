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

    def answer(self, value: float) -> str:
        """A stored number as the user knows it."""
        return self.levels[self.values.index(value)] if value in self.values else f"{value:g}"
