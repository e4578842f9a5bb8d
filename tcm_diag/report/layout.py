"""How a workflow wants its result shown."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from tcm_diag.report.document import Document
from tcm_diag.report.table import View
from tcm_diag.report.wording import Wording

if TYPE_CHECKING:
    from tcm_diag.report.figures.plan import Plan


def _nothing(words: Wording) -> tuple[()]:
    return ()


@dataclass(frozen=True)
class Layout:
    title: str = ""
    views: Callable[[Wording], Iterable[View]] = _nothing
    figures: Callable[[Wording], Iterable["Plan"]] = _nothing  # the main one first
    document: Callable[[Wording], Document] | None = None  # in place of the usual one, in `outline.py`
    attach: Callable[[Wording, Path], None] | None = None  # writes further files into the report's folder

    def views_to_read(self, words: Wording, brief: bool = False) -> list[View]:
        """The tables to read, in order. `brief` is for a screen, where the main ones should stay in sight."""
        filled = (view for view in self.views(words) if len(view.frame))
        return [view for view in filled if not (view.detail if brief else view.screen_only)]
