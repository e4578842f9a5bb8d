"""One column with its cells turned into numbers, exactly as its `Item` says."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tcm_diag.arrays import Array, Bools, Floats
from tcm_diag.data.item import Item
from tcm_diag.data.quantities import in_unit
from tcm_diag.data.table import Column
from tcm_diag.data.words import is_number, key


@dataclass(frozen=True, eq=False)
class Variable:
    """A column of the file, or one that came out of a list. Only items, labels and times have numbers."""

    column: Column
    role: str
    item: Item | None = None
    numbers: Floats | None = None  # of each distinct cell; NaN if it is missing or unreadable
    unreadable: Bools | None = None  # which distinct cells are none of the item's answers
    exempt: Bools | None = None  # the rows to which the item does not apply

    @classmethod
    def of(cls, column: Column, role: str, item: Item, gate: Column | None = None) -> Self:
        """`gate` is the column that says to whom the item applies."""
        known = dict.fromkeys(("", *item.missing), np.nan) | dict(item.spellings)
        if item.ticks:
            known[""] = (*item.values, 0.0)[0]
        read = _measurements if item.kind == "numeric" else _choices
        applies = dict(item.applies)
        exempt = np.array([not applies.get(word, True) for word in gate.keys])[gate.codes] if gate else None
        return cls(column, role, item, *read(column, item, known), exempt)

    @property
    def name(self) -> str:
        return self.item.name if self.item else self.column.name

    @property
    def values(self) -> Floats:
        """Each row's number. It is NaN for an answer that is missing or cannot be read."""
        assert self.numbers is not None and self.item is not None
        values = self.numbers.take(self.column.codes, mode="clip")
        if self.exempt is not None and self.item.skipped is not None:
            values[self.exempt & np.isnan(values) & ~self.outside] = self.item.skipped
        return values

    @property
    def compact(self) -> Array:
        """The `values`, as bytes where they fit: those are far quicker to gather into a matrix."""
        assert self.numbers is not None
        numbers = self.numbers[:257].tolist()
        if numbers == list(range(len(self.numbers))):
            return self.column.codes
        if len(numbers) < 257 and all(0 <= number < 256 and number % 1 == 0 for number in numbers):
            return self.numbers.astype(np.uint8).take(self.column.codes, mode="clip")
        return self.values

    @property
    def outside(self) -> Bools:
        """The rows whose answer cannot be read."""
        assert self.unreadable is not None
        return self.unreadable[self.column.codes]

    @property
    def missing(self) -> int:
        return int((np.isnan(self.values) & ~self.outside).sum())


def _choices(column: Column, item: Item, known: dict[str, float]) -> tuple[Floats, Bools]:
    numbers = np.array([known.get(word, np.nan) for word in column.keys], float)
    return numbers, np.array([word not in known for word in column.keys], bool)


def _measurements(column: Column, item: Item, known: dict[str, float]) -> tuple[Floats, Bools]:
    numbers, words = column.parsed()
    known |= {key(text): number for text, number in item.limits}
    unreadable = np.isinf(numbers) | (bool(item.refused) and np.isin(numbers, item.refused))
    for code in filter(is_number, known):
        numbers[numbers == float(code)] = known[code]
    for place, word in words.items():
        number = known[word] if word in known else in_unit(word, item.unit, item.comma)
        numbers[place], unreadable[place] = np.nan if number is None else number, number is None
    if item.declared:
        unreadable |= (numbers < item.span[0]) | (numbers > item.span[1])
        unreadable[[place for place, word in words.items() if word in known]] = False
    numbers[unreadable] = np.nan
    return numbers, unreadable
