"""The answers of an item that a scale tells apart: its categories, its grades, or bands of a measurement."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from tcm_diag.arrays import Floats, Ints
from tcm_diag.data.item import Item

MOST_BANDS = 4  # of a measurement
_LEEWAY = 0.07  # how far a cut may move from its quantile to reach a round number


@dataclass(frozen=True)
class Bands:
    """Band 0 holds the answers below the first edge or, for categories, those that are no edge."""

    edges: tuple[float, ...]  # rising: where each further band starts, or its category
    ordered: bool = True

    @classmethod
    def learn(cls, item: Item, answers: Floats) -> Self:
        """From the training answers to the item."""
        given = np.sort(answers[~np.isnan(answers)])
        distinct = np.unique(given).tolist()
        if item.kind != "numeric":
            return cls(tuple(distinct[1:]), item.kind != "categorical")
        if len(distinct) <= MOST_BANDS:
            return cls(tuple(map(_roundest, distinct[:-1], distinct[1:], distinct[1:])))
        return cls(_round_cuts(given))

    def __len__(self) -> int:
        return len(self.edges) + 1

    def of(self, answers: Floats) -> Ints:
        """Each answer's band; -1 for a missing answer."""
        edges = np.array(self.edges)
        bands = edges.searchsorted(answers, side="right")
        if not self.ordered:
            bands[edges[bands - 1] != answers] = 0
        bands[np.isnan(answers)] = -1
        return bands


def _round_cuts(given: Floats) -> tuple[float, ...]:
    """Cuts of sorted answers into equal shares. An answer that many gave takes one band, and no more."""
    cuts, start = [], 0
    for bands_left in range(MOST_BANDS, 1, -1):
        first = int(given.searchsorted(given[start], side="right"))  # the band must not be empty
        if first == len(given):
            break
        aim, leeway = start + (len(given) - start) // bands_left, int(_LEEWAY * len(given))
        low, middle, high = given[np.clip([aim - leeway, aim, aim + leeway], first, len(given) - 1)].tolist()
        below = float(given[given.searchsorted(low) - 1])
        cuts.append(_roundest(below, high, middle))
        start = int(given.searchsorted(cuts[-1]))
    return tuple(cuts)


def _roundest(above: float, up_to: float, near: float) -> float:
    """The roundest number in (above, up_to]: a multiple of 10 before one of 5, of 1, of 0.5 and so on."""
    largest = math.floor(math.log10(max(abs(above), abs(up_to))))
    for power in range(largest + 1, max(largest - 12, -300), -1):
        for digit in (10, 5):
            count = math.floor(near / (digit * 10.0 ** (power - 1)))
            multiples = (float(f"{(count + more) * digit}e{power - 1}") for more in (0, 1))
            if inside := [cut for cut in multiples if above < cut <= up_to]:
                return min(inside, key=lambda cut: abs(cut - near))
    return up_to
