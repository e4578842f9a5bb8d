"""Column widths and a type size with which a table fits the width of a page."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache

from rich.cells import cell_len

from tcm_diag.report.table import Printed
from tcm_diag.report.wrapping import hyphenated, pieces

PADDING = 7.0  # points, on both sides of a cell together
_SIZE, _SMALL = 9.0, 7.5  # 小五 and 六号
_ROUNDING = 0.01
_SHORT_TEXT = 7.0  # ems; longer text may wrap before anything else gives way
_NARROW, _WIDE = set(" .,:;()[]/'-iljtfrI"), set("%mwMW")


@dataclass(frozen=True)
class Band:
    """As many of a table's columns as fit the page. A table that is too wide goes on in further bands."""

    columns: list[int]
    widths: list[float]  # in points
    small: bool

    def lines(self, cell: str, place: int) -> list[str]:
        """A figure that is too wide for its column has its interval on a line of its own."""
        if _ems(cell) * (_SMALL if self.small else _SIZE) + PADDING <= self.widths[place] + _ROUNDING:
            return [cell]
        return re.split(r"(?<=\d )(?=[(±])", cell, maxsplit=1)


def bands(table: Printed, room: float) -> list[Band]:
    """The table in one piece if that is legible; else in several, each with the columns that name a row."""
    natural, unbroken, least = _needs(table)

    def fits(columns: list[int], needs: list[float], size: float) -> bool:
        return sum(needs[column] * size + PADDING for column in columns) <= room

    def band(columns: list[int]) -> Band:
        choices = [(unbroken, _SIZE), (unbroken, _SMALL), (least, _SIZE), (least, _SMALL)]
        needs, size = next((choice for choice in choices if fits(columns, *choice)), choices[-1])
        floor, ceiling = ([part[column] * size + PADDING for column in columns] for part in (needs, natural))
        return Band(columns, _shared(floor, ceiling, room), size == _SMALL)

    every = list(range(len(table.headings)))
    if fits(every, least, _SMALL):
        return [band(every)]
    keys, rest = every[: table.keys], every[table.keys :]
    for count in range(2, len(rest)):
        size = math.ceil(len(rest) / count)
        runs = [keys + rest[start : start + size] for start in range(0, len(rest), size)]
        if all(fits(run, unbroken, _SMALL) for run in runs):
            return list(map(band, runs))
    return [band([*keys, column]) for column in rest] or [band(every)]


def _needs(table: Printed) -> tuple[list[float], list[float], list[float]]:
    """Each column's ems: with nothing wrapped; with no figure wrapped; with intervals on a second line."""
    rows = [row for _, rows in table.groups for row in rows]
    natural, unbroken, least = [], [], []
    for column, heading in enumerate(table.headings):
        cells = {row[column] for row in rows} | {" "}
        widest = max(map(_ems, cells))
        words = (piece for text in (heading, *cells) for piece in pieces(text or " "))
        longest_word = max(_ems(part.rstrip()) for piece in words for part in hyphenated(piece))
        word = 1.04 * min(longest_word, 2 * _SHORT_TEXT)
        head = max(word, min(_ems(heading) / 2, _SHORT_TEXT))  # on two lines
        natural.append(max(widest, head, 1.08 * _ems(heading)))
        if table.numeric[column]:
            unbroken.append(max(head, widest))
            least.append(max(word, *(_ems(part) for cell in cells for part in _halves(cell))))
        else:
            unbroken.append(max(head, min(widest, 1.5 * _SHORT_TEXT)))
            least.append(max(word, min(widest, _SHORT_TEXT)))
    return natural, unbroken, least


def _halves(cell: str) -> list[str]:
    return re.split(r" (?=[(±])", cell)


def _shared(floor: list[float], ceiling: list[float], room: float) -> list[float]:
    """Widths that fill the room. The spare goes first to the columns that need least of it not to wrap."""
    widths, spare = list(floor), room - sum(floor)
    order = sorted(range(len(floor)), key=lambda column: ceiling[column] - floor[column])
    for done, column in enumerate(order):
        extra = max(0.0, min(ceiling[column] - floor[column], spare / (len(order) - done)))
        widths[column] += extra
        spare -= extra
    return [width * room / sum(widths) for width in widths]


@lru_cache(8192)
def _ems(text: str) -> float:
    """The width in Times New Roman and 宋体, erring a little on the wide side."""
    return sum(map(_em, text)) + 0.2


def _em(character: str) -> float:
    if cell_len(character) == 2:
        return 1.0
    if character in _NARROW:
        return 0.32
    return 0.9 if character in _WIDE else 0.7 if character.isupper() else 0.51
