"""A study's items as the columns of a regression."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from tcm_diag.arrays import Array, Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.messages import Message

_LINE = (np.nan,)


@dataclass(frozen=True, eq=False)
class Design:
    """Numbers enter linearly; categories enter as dummies against the first level that training rows have.

    An item that is constant in the training rows has no column. A level that they lack counts as the first.
    """

    items: Ints  # for each column, its item's position in the study; an item's columns stand together
    levels: Floats  # the answer that a dummy marks; NaN where the item enters linearly

    @classmethod
    def of(cls, study: Study, tabulated: bool = False) -> Self:
        """The design for the answers that these training rows gave. `tabulated` gives grades dummies too."""
        values = [
            item.values if item.dummies or (tabulated and item.values) else _LINE for item in study.items
        ]
        items = np.repeat(np.arange(len(values)), [len(part) for part in values])
        levels = np.array([value for part in values for value in part], float)
        answers = study.X.T[items]
        given = (answers == levels[:, None]).any(axis=1) | np.isnan(levels)
        wanted = given & (np.fmin.reduce(answers, axis=1) < np.fmax.reduce(answers, axis=1))
        items, levels = items[wanted], levels[wanted]
        reference = (np.diff(items, prepend=-1) > 0) & ~np.isnan(levels)
        return cls(items[~reference], levels[~reference])

    def __len__(self) -> int:
        return len(self.items)

    @cached_property
    def used(self) -> Ints:
        """The items that have a column, rising."""
        return np.unique(self.items)

    def spans(self) -> list[slice]:
        """Each item's columns."""
        bounds = [*np.flatnonzero(np.diff(self.items, prepend=-1)).tolist(), len(self)]
        return [slice(start, stop) for start, stop in pairwise(bounds)]

    def take(self, columns: Array | slice) -> Self:
        """These columns only, by position or by mask."""
        return type(self)(self.items[columns], self.levels[columns])

    def with_items(self, items: Sequence[int] | Ints) -> Self:
        """The columns of these items only."""
        listed = np.bincount(np.asarray(items, np.int64), minlength=self.items.max(initial=0) + 1)
        return self.take(listed[self.items] > 0)

    def matrix(self, X: Floats, intercept: bool = False) -> Floats:
        """(patients, columns) in Fortran order, so its transpose suits the kernels. An intercept is first.

        A missing answer is NaN in all of its item's columns.
        """
        columns = np.empty((intercept + len(self), len(X)))
        columns[:1], terms = 1, columns[int(intercept) :]
        terms[:] = X.T[self.items]
        if (dummies := ~np.isnan(self.levels)).any():
            answers = terms[dummies]
            terms[dummies] = np.where(np.isnan(answers), np.nan, answers == self.levels[dummies, None])
        return columns.T

    def means(self, study: Study) -> Floats:
        """Each column's mean over the training rows that answered."""
        matrix = self.matrix(study.X)
        answered = ~np.isnan(matrix)
        return np.where(answered, matrix, 0).sum(axis=0) / np.maximum(answered.sum(axis=0), 1)

    def filled(self, X: Floats, means: Floats) -> Floats:
        """The matrix, with each column's training mean in place of a missing answer."""
        matrix = self.matrix(X)
        np.copyto(matrix, means, where=np.isnan(matrix))
        return matrix

    def terms(self, study: Study) -> list[tuple[str, str | None, str | None]]:
        """Each column's item, level and reference level by name; a linear column has no levels."""
        terms: list[tuple[str, str | None, str | None]] = []
        for column, level in zip(self.items, self.levels, strict=True):
            item = study.items[column]
            if np.isnan(level):
                terms.append((item.name, None, None))
            else:
                terms.append((item.name, item.answer(level), item.answer(np.nanmin(study.X[:, column]))))
        return terms


def design_notes(study: Study, design: Design, used: Iterable[int] | None = None) -> list[Message]:
    """What `Design.of(study)` left out: constant items, and absent levels of the `used` items (or of all)."""
    notes = []
    widths = np.bincount(design.items, minlength=len(study.items)).tolist()
    if constant := [item.name for item, width in zip(study.items, widths, strict=True) if not width]:
        notes.append(Message("Left out because every patient has the same answer: {items}.", items=constant))
    for column in range(len(widths)) if used is None else used:
        item = study.items[column]
        if item.dummies and 0 < widths[column] < len(item.values) - 1:
            given = np.unique(study.X[:, column]).tolist()
            notes.append(
                Message(
                    "No training patient has {item} = {levels}, so that answer counts as {reference}.",
                    item=item.name,
                    levels=[item.answer(value) for value in item.values if value not in given],
                    reference=item.answer(given[0]),
                )
            )
    return notes
