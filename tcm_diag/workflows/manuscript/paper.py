"""A manuscript while it is written: its document, and the workflows' results that it draws on."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.models.model import Model
from tcm_diag.report.blocks import NumberedFigure, NumberedTable
from tcm_diag.report.document import Document, Sentence
from tcm_diag.report.table import View, number
from tcm_diag.report.wording import Wording
from tcm_diag.result import Result
from tcm_diag.workflows.manuscript.tripod import SECTIONS

if TYPE_CHECKING:
    from tcm_diag.report.figures.plan import Plan

_LONGEST_IN_TEXT = 45  # rows; a longer table goes to the appendix


@dataclass(repr=False)
class Manuscript(Result):
    """A study's methods and results.

    Attributes
    ----------
    parts : dict of str to Result
        What each of the workflows that it joins returned.
    model : Model
        The model that it reports, fitted on the training patients.
    """

    parts: dict[str, Result] = field(default_factory=dict)
    model: Model | None = None
    codebook: str = ""  # as a scale file
    sections: dict[str, list[Message]] = field(default_factory=dict)  # the methods that no part gives


@dataclass(frozen=True)
class Part:
    """One workflow's result, as a paper shows it."""

    result: Result
    words: Wording

    @cached_property
    def views(self) -> dict[str, View]:
        readable = self.result.layout.views_to_read(self.words)
        return {view.name: view for view in readable if not view.per_patient}

    @cached_property
    def plans(self) -> dict[str, "Plan"]:
        return {plan.name: plan for plan in self.result.layout.figures(self.words)}


class Paper:
    """Adds sections to a document, and remembers where each is and what it shows."""

    def __init__(self, words: Wording, title: str) -> None:
        assert isinstance(words.result, Manuscript)
        self.result, self.words = words.result, replace(words, paper=True)
        self.document = Document(self.words, title)
        self.parts = {
            name: Part(result, replace(self.words, result=result))
            for name, result in self.result.parts.items()
        }
        self.places: dict[str, list[str]] = {}  # section: its name, then its tables and figures
        self._current = ""

    def section(self, key: str, title: Message | None = None, level: int = 2, numbered: bool = True) -> None:
        """Starts a section. Those that the checklist knows by `key` have their usual title."""
        title = title or SECTIONS[key]
        if numbered:
            name = f"{self.document.section(title, level)} {self.words.say(title)}"
        else:
            self.document.heading(title, level)
            name = self.words.say(title)
        self.places[key], self._current = [name], key

    def write(self, *sentences: Sentence) -> None:
        self.document.paragraph(sentences)

    def table(self, part: Part, name: str, appendix: bool = False, **changes: Any) -> NumberedTable | None:
        """The part's table of that name, if it has one. `changes` are to its view, such as another title."""
        if (view := part.views.get(name)) is None:
            return None
        appendix |= view.appendix or len(view.frame) > _LONGEST_IN_TEXT
        return self.document.table(replace(view, **changes), part.words, appendix)

    def figures(self, part: Part, name: str, appendix: bool = False) -> list[NumberedFigure]:
        """The part's figure of that name. If it runs to several pages, the later ones go to the appendix."""
        pages = [plan for key, plan in part.plans.items() if re.fullmatch(rf"{name}(-(label)?\d+)*", key)]
        return [self.document.figure(plan, appendix or page > 0) for page, plan in enumerate(pages)]

    def report(self, sentences: Sequence[Message], *blocks: NumberedTable | NumberedFigure | None) -> None:
        """A results paragraph, then the blocks that hold its figures; or nothing, if there are none."""
        if shown := [block for block in blocks if block]:
            self.document.paragraph(sentences, shown=[block.label for block in shown])
            self.document.place(*shown)
            self.places[self._current] += [str(block.label) for block in shown]


def estimate(row: Mapping[str, Any] | pd.Series, column: str, low: str = "", high: str = "") -> Message:
    """A figure for a sentence, rounded as in its table, with its interval or SD if it has one."""
    names = (column, low or f"{column}_low", high or f"{column}_high", f"{column}_sd")
    value, *ends, sd = (None if pd.isna(row.get(name)) else number(column, row[name]) for name in names)
    if value is None:
        return Message("not estimable")
    if all(ends):
        return Message("{value} (95% CI {low} to {high})", value=value, low=ends[0], high=ends[1])
    return Message("{value} ± {sd}", value=value, sd=sd) if sd else Message("{value}", value=value)


def counted(name: str, count: Any, share: float) -> Message:
    return Message("{name} ({count}, {share:.1%})", name=name, count=int(count), share=share)
