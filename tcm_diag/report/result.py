"""What every analysis returns."""

from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from tcm_diag.language import default_language
from tcm_diag.messages import LANGUAGES, Message
from tcm_diag.problems import InputError
from tcm_diag.report.files import Place
from tcm_diag.settings import require_one_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from tcm_diag.report.wording import Wording

BUILT_IN = "built-in cohort"  # what `run["data"]` is when no data was given
# Under the paper's protocol, the tables that hold the nested figures of these two.
NESTED = {"summary": "nested", "labels": "nested_labels"}


@dataclass(repr=False)
class Result:
    """Tables of figures, with the sentences and settings that go with them.

    A table is `result.tables["summary"]`, `result["summary"]` or `result.summary`.
    """

    tables: dict[str, pd.DataFrame]  # the first is the main one
    run: dict[str, Any]  # command, settings, data (size, hash, simulated) and versions
    findings: list[Message] = field(default_factory=list)  # the result in two or three sentences
    methods: list[Message] = field(default_factory=list)  # the methods paragraph, from the settings used
    notes: list[Message] = field(default_factory=list)
    left_out: dict[Message, int] = field(default_factory=dict)  # reason: patients
    titles: dict[str, dict[str, str]] = field(default_factory=dict)  # item or label: {language: title}

    def __getitem__(self, table: str) -> pd.DataFrame:
        return self.tables[table]

    def __getattr__(self, table: str) -> pd.DataFrame:
        try:
            return vars(self)["tables"][table]
        except KeyError:
            raise AttributeError(table) from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __repr__(self) -> str:
        from tcm_diag.report.text import as_text, console_width

        words = self._wording(None)
        return "\n".join([as_text(words, console_width()), *map(words.say, self.notes)])

    def _repr_html_(self) -> str:
        from tcm_diag.report.page import notebook_html

        return notebook_html(self._wording(None))

    def save(self, folder: Place, lang: str | None = None, force: bool = False) -> list[Message]:
        """Write report.html, tables.xlsx, a CSV file a table, and each figure as SVG and PNG.

        A folder that holds files needs `force`. Returns what the user should know, which is usually nothing.
        """
        from tcm_diag.report.contents import write_contents
        from tcm_diag.report.folder import fill

        return fill(folder, force, partial(write_contents, self._wording(lang)))

    def plot(self, name: str | None = None, lang: str | None = None) -> "Figure":
        """The main figure, or the one whose files `save` calls `name`, as a matplotlib Figure."""
        from tcm_diag.report.figures import plans

        named = {plan.name: plan for plan in plans(self._wording(lang))}
        if not named:
            raise InputError("This result has no figure. Its tables are {tables}.", tables=list(self.tables))
        name = next(iter(named)) if name is None else name
        require_one_of("figure", name, tuple(named))
        return named[name].draw()

    def _wording(self, lang: str | None) -> "Wording":
        from tcm_diag.report.wording import Wording

        lang = default_language() if lang is None else lang
        require_one_of("lang", lang, LANGUAGES)
        return Wording(self, lang)

    @property
    def simulated(self) -> bool:
        return bool(self.run.get("simulated"))

    def both_protocols(self, table: str) -> pd.DataFrame:
        """`summary` or `labels`; under the paper's protocol, its optimistic rows and then the nested ones."""
        own = self.tables[table]
        if NESTED[table] not in self.tables:
            return own
        return pd.concat([own[own["protocol"] == "paper"], self.tables[NESTED[table]]], ignore_index=True)

    def for_export(self, table: str) -> pd.DataFrame:
        """A table that will travel without the rest, and so must itself say that it is simulated."""
        return self.tables[table].assign(simulated=True) if self.simulated else self.tables[table]
