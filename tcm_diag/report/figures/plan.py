"""A figure that has a name and a caption, and is drawn only when it is wanted."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from tcm_diag.report.figures.canvas import Canvas, styled

Part = TypeVar("Part")


@dataclass(frozen=True)
class Plan:
    name: str  # of its files
    caption: str
    drawing: Callable[[], Canvas]

    def draw(self) -> Canvas:
        with styled():
            return self.drawing()


def pages(name: str, parts: Sequence[Part], most: int) -> Iterator[tuple[str, Sequence[Part]]]:
    """The parts in runs that each fit a printed page, with a name for each run's figure."""
    for start in range(0, len(parts), most):
        yield name if len(parts) <= most else f"{name}-{start // most + 1}", parts[start : start + most]
