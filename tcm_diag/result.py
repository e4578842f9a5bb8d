"""What every analysis returns."""

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from tcm_diag.language import default_language
from tcm_diag.messages import Message
from tcm_diag.options import LANG, OUT_FOLDER
from tcm_diag.problems import InputError, require_one_of
from tcm_diag.report.analysis import Analysis
from tcm_diag.report.files import Place
from tcm_diag.report.folder import fill
from tcm_diag.report.layout import Layout
from tcm_diag.report.wording import Wording

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(repr=False)
class Result(Analysis):
    """Tables of figures, with the sentences and settings that go with them.

    A table is `result.tables["summary"]`, `result["summary"]` or `result.summary`.

    Attributes
    ----------
    tables : dict of str to DataFrame
        The result tables. The first is the main one.
    findings : list of str
        The result in two or three sentences.
    methods : list of str
        A methods paragraph, from the steps that ran.
    notes : list of str
        What was assumed or left out, and what to beware of.
    run : dict
        The settings, the libraries' versions and a hash of the data.
    command : list of str
        The words of the command that repeats the run.

    Examples
    --------
    >>> import tcm_diag
    >>> result = tcm_diag.select(tcm_diag.simulate(200), method="ig", k=3)
    >>> list(result.ranking.columns[:3])
    ['label', 'rank', 'item']
    >>> _ = result.save("results", lang="en")
    """

    layout: Layout = field(default_factory=Layout)
    inputs: tuple[Path, ...] = ()  # the files that were read, which `save` never replaces
    exit_code: int = 0  # for the command line

    def __getattr__(self, table: str) -> pd.DataFrame:
        try:
            return vars(self)["tables"][table]
        except KeyError:
            raise AttributeError(table) from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __repr__(self) -> str:
        from tcm_diag.report.text import as_text, console_width

        words = self.wording()
        return "\n".join([as_text(words, self.layout, console_width()), *map(words.say, self.notes)])

    def _repr_html_(self) -> str:
        from tcm_diag.report.page import notebook_html

        return notebook_html(self.wording(), self.layout)

    def save(self, folder: Place, lang: str | None = None, force: bool = False) -> list[Message]:
        """Write the report, a workbook, a CSV file a table, and each figure as SVG and PNG.

        Parameters
        ----------
        folder : str or path
            Where to write them.
        lang : {"en", "zh"}, optional
            The report's language. By default, your computer's.
        force : bool, default False
            Replace earlier results in that folder.

        Returns
        -------
        list of str
            What the user should know, which is usually nothing.
        """
        from tcm_diag.report.contents import write_contents

        write = partial(write_contents, replace(self.wording(lang), plain=True), self.layout)
        return fill(OUT_FOLDER.parse(folder), force, write, self.inputs)

    def plot(self, name: str | None = None, lang: str | None = None) -> "Figure":
        """Draw one of the report's figures.

        Parameters
        ----------
        name : str, optional
            What `save` calls the figure's files. By default, the main figure.
        lang : {"en", "zh"}, optional
            Its language. By default, your computer's.

        Returns
        -------
        matplotlib.figure.Figure
        """
        named = {plan.name: plan for plan in self.layout.figures(self.wording(lang))}
        if not named:
            raise InputError("This result has no figure. Its tables are {tables}.", tables=list(self.tables))
        name = next(iter(named)) if name is None else name
        require_one_of("figure", name, tuple(named))
        return named[name].draw()

    def wording(self, lang: str | None = None) -> Wording:
        """This result's names and sentences in one language, for a renderer."""
        return Wording(self, default_language() if lang is None else LANG.parse(lang))
