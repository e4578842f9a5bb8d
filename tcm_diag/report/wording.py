"""A result's names, headings and codes as a reader of one language sees them."""

import re
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from typing import Any

import pandas as pd

from tcm_diag.messages import Message, translate
from tcm_diag.report.analysis import Analysis
from tcm_diag.report.codes import CODES, NO, YES
from tcm_diag.report.headings import COLUMNS, SPREADS

SIMULATED = Message("SIMULATED DATA: these are not real patients, and no figure here is clinical evidence.")

_SPACE_IN_CHINESE = re.compile("(?<=[\u4e00-\u9fff]) (?=[\u4e00-\u9fff])")
_INTERCEPT = "(Intercept)"
_NAMES = ("label", "other", "item", "column")  # columns that hold the user's headers
_CODED_FIELDS = {"model": "model", "models": "model", "calibrator": "calibrator"}


def _decoded(value: Any, field: str = "") -> Any:
    """A message, or one of its values, with the codes of models and calibrators in words."""
    if isinstance(value, Message):
        value = copy(value)
        value.values = {name: _decoded(part, name) for name, part in value.values.items()}
    elif isinstance(value, list | tuple):
        return [_decoded(part, field) for part in value]
    elif field in _CODED_FIELDS:
        return CODES[_CODED_FIELDS[field]].get(value, value)
    return value


@dataclass(frozen=True)
class Wording:
    result: Analysis
    lang: str

    @property
    def is_of_one_outcome(self) -> bool:
        run = self.result.run
        return run["labels"] == 1 and not run["settings"].get("labels")

    def say(self, text: str) -> str:
        """A sentence in this language, calling models and calibrators what the tables call them."""
        said = str(translate(_decoded(text), self.lang))
        # A Chinese template leaves room for a Latin name. If the English has such a gap, it is the user's.
        return said if _SPACE_IN_CHINESE.search(text) else _SPACE_IN_CHINESE.sub("", said)

    def paragraph(self, sentences: Iterable[str]) -> str:
        return ("" if self.lang == "zh" else " ").join(map(self.say, sentences))

    def joined(self, names: Iterable[str]) -> str:
        return ("、" if self.lang == "zh" else ", ").join(names)

    def numbered_table(self, number: int, title: str) -> str:
        return self.say(Message("Table {number}. {title}", number=number, title=self._marked(title)))

    def numbered_figure(self, number: int, title: str) -> str:
        return self.say(Message("Figure {number}. {title}", number=number, title=title))

    def _marked(self, title: str) -> str:
        """A table is pasted elsewhere by itself, so each one says if it is simulated."""
        return Message("{title} [simulated data]", title=title) if self.result.simulated else title

    def title(self, name: str) -> str:
        """What the scale calls an item or a label in this language, else the user's header."""
        return self.result.titles.get(name, {}).get(self.lang) or name

    def both(self, name: str) -> str:
        """The user's header, which flags must use, followed by its title if that says more."""
        title = self.title(name)
        if title.casefold().replace("_", " ") == name.casefold().replace("_", " "):
            return name
        return f"{name}（{title}）" if self.lang == "zh" else f"{name} ({title})"

    def heading(self, column: str) -> str:
        if column == "label" and self.is_of_one_outcome:
            return self.say(Message("Outcome"))
        stem, _, end = column.rpartition("_")
        if column not in COLUMNS and stem in COLUMNS and end in SPREADS:
            return self.say(Message("{figure} ({spread})", figure=COLUMNS[stem], spread=SPREADS[end]))
        return self.say(self.result.headings.get(column) or COLUMNS.get(column, column))

    def code(self, column: str, value: Any) -> Any:
        """A code or a boolean in words. Anything else is the user's own, and stays as it is."""
        if isinstance(value, bool):
            return self.say(YES if value else NO)
        if (column, value) == ("item", _INTERCEPT):
            return self.say(Message("Intercept"))
        if column == "folds" and str(value).isdecimal():
            return self.say(Message("{count}-fold", count=value))
        names = self.result.codes.get(column) or CODES.get(column, {})
        return self.say(names[value]) if value in names else value

    def cell(self, column: str, value: Any) -> str:
        return self.both(value) if column in _NAMES else str(self.code(column, value))

    def model(self, row: pd.Series, sized: bool = False, marked: bool = True) -> str:
        """The name of a summary's row, such as "REAL-RF, 15 items"."""
        name = self.cell("model", row["model"])
        if row["model"] == "real":
            name += f"-{row['method'].upper()}"
            if sized:
                name = self.say(Message("{model}, {k} items", model=name, k=row["k"]))
        if marked and row["protocol"] == "paper":
            return self.say(Message("{model}, chosen first (optimistic)", model=name))
        return name

    def pair(self, row: pd.Series) -> str:
        return f"{self.cell('model', row['model'])} − {self.cell('model', row['against'])}"

    def term(self, row: pd.Series, alone: bool = False) -> str:
        """A regression's term. `alone` gives the item's title without the user's header."""
        if row["item"] == _INTERCEPT:
            return self.code("item", _INTERCEPT)
        item = self.title(row["item"]) if alone else self.both(row["item"])
        if pd.isna(row["level"]):
            return item
        if pd.isna(row.get("reference")):
            return f"{item}: {row['level']}"
        return self.say(Message("{item}: {level} vs {reference}", item=item, **row[["level", "reference"]]))
