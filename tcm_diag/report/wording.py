"""A result's names, headings and codes as a reader of one language sees them."""

import re
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from tcm_diag.durations import duration, time_unit
from tcm_diag.messages import Message, translate
from tcm_diag.report.analysis import Analysis, is_one_outcome
from tcm_diag.report.codes import CODES, INTERCEPT, NO, YES
from tcm_diag.report.headings import COLUMNS, OF_AN_OUTCOME, SPREADS

SIMULATED = Message("SIMULATED DATA: these are not real patients, and no figure here is clinical evidence.")

_SPACE_IN_CHINESE = re.compile("(?<=[\u4e00-\u9fff）]) (?=[\u4e00-\u9fff])")
_ASKING = re.compile(r"^(\d+[.、)] ?(?=\D))?(是否(?=.))?")  # what makes a question of a header
_DEATHS = ("死亡", "died", "dead", "death", "mortality")
_VAGUE = (
    "",
    "结局",
    "结果",
    "转归",
    "状态",
    "事件",
    "outcome",
    "event",
    "status",
    "y",
    "label",
    "class",
    "target",
)
# A questionnaire has items and answers; a study of an outcome has variables and values.
_VARIABLES = {
    "条目": "变量",
    "判为阳性": "判为高风险",
    "缺失的回答": "缺失值",
    "缺失回答": "缺失值",
    "an item": "a variable",
    "An item": "A variable",
    "item": "variable",
    "Item": "Variable",
    "issing answer": "issing value",
}
_NAMES = ("label", "other", "item", "column")  # columns that hold the user's headers
_NAMED_FIELDS = ("label", "labels", "outcome", "item", "items")
_CODED_FIELDS = {"model": "model", "models": "model", "calibrator": "calibrator"}


@dataclass(frozen=True)
class Wording:
    result: Analysis
    lang: str
    paper: bool = False  # for a journal's readers, who never see the user's file or flags
    plain: bool = False  # for a saved document, which calls flags and commands by their titles
    most_patients: int = 0  # to list, for a screen that has more room than a console

    @property
    def is_of_one_outcome(self) -> bool:
        run = self.result.run
        return is_one_outcome(run.get("labels", 0), run.get("settings", {}).get("labels"))

    def say(self, text: str) -> str:
        """A sentence in this language, calling models and calibrators what the tables call them."""
        of_variables = (self.lang == "zh" or self.paper) and self.is_of_one_outcome
        flags = self.result.plain_names if self.plain or self.paper else None
        said = str(translate(self._decoded(text), self.lang, flags, _VARIABLES if of_variables else None))
        # A Chinese template leaves room for a Latin name. If the English has such a gap, it is the user's.
        return said if _SPACE_IN_CHINESE.search(text) else _SPACE_IN_CHINESE.sub("", said)

    def _decoded(self, value: Any, field: str = "") -> Any:
        """A message, or one of its values, with codes in words; in a paper, with headers by their titles."""
        if isinstance(value, Message):
            value = copy(value)
            value.values = {name: self._decoded(part, name) for name, part in value.values.items()}
        elif isinstance(value, list | tuple):
            parts = [self._decoded(part, field) for part in value]
            return self._ended(parts) if self.paper and len(parts) > 1 else parts
        elif field in _CODED_FIELDS:
            return CODES[_CODED_FIELDS[field]].get(value, value)
        elif self.paper and field in _NAMED_FIELDS and isinstance(value, str):
            return self.title(value)
        return value

    def _ended(self, parts: list[Any]) -> list[Any]:
        """A list as prose has it: with "and" before its last part, or "and others" if it was cut short."""
        if parts[-1] == "…":
            return [*parts[:-2], Message("{last} and others", last=parts[-2])]
        return [*parts[:-2], Message("{first} and {last}", first=parts[-2], last=parts[-1])]

    def paragraph(self, sentences: Iterable[str]) -> str:
        return ("" if self.lang == "zh" else " ").join(map(self.say, sentences))

    def joined(self, names: Iterable[str]) -> str:
        return ("、" if self.lang == "zh" else ", ").join(names)

    @property
    def horizon(self) -> Message:
        """With its unit, such as "2 years"."""
        outcome = self.result.outcome
        return duration(outcome.horizon or 0, outcome.time_column)

    def timed(self, heading: Message) -> str:
        """The heading of a time, with the unit if it is known."""
        unit = time_unit(self.result.outcome.time_column)
        return self.say(Message("{figure}, {unit}", figure=heading, unit=unit) if unit else heading)

    def outcome_group(self, event: bool) -> str:
        """What a paper calls the patients with the outcome, or those without: 死亡组, 存活组."""
        outcome = self.result.outcome
        subject = self.subject(outcome.name)
        if outcome.answers:
            name = Message("{answer} group", answer=outcome.answers[event])
        elif subject.casefold() in _DEATHS:
            name = Message("Died") if event else Message("Survived")
        elif subject.casefold() in _VAGUE:
            name = Message("Event") if event else Message("No event")
        elif event:
            name = Message("With {outcome}", outcome=subject)
        else:
            name = Message("Without {outcome}", outcome=subject)
        return self.say(name)

    def subject(self, label: str) -> str:
        """A label's title without what makes a question of it: 复发 for 是否复发."""
        return _ASKING.sub("", replace(self, paper=False).title(label))

    def title(self, name: str) -> str:
        """What the scale calls an item or a label in this language, else the user's header."""
        outcome, title = self.result.outcome, self.result.titles.get(name, {}).get(self.lang) or name
        if not (self.paper and name == outcome.name and self.is_of_one_outcome):
            return title
        event = outcome.answers[1] if outcome.answers else _ASKING.sub("", title)  # 死亡 says more than 结局
        if event.casefold() in _DEATHS:
            return translate(Message("death"), self.lang)
        return translate(Message("the event"), self.lang) if event.casefold() in _VAGUE else event

    def answer(self, item: Any, level: Any) -> Any:
        """What the scale calls an item's answer in this language, else the file's own word."""
        return self.result.answers.get((item, level, self.lang), level)

    def both(self, name: str) -> str:
        """The user's header, which flags must use, followed by its title if that says more."""
        title = self.title(name)
        if self.paper:
            return title
        if title.casefold().replace("_", " ") in name.casefold().replace("_", " "):
            return name
        return f"{name}（{title}）" if self.lang == "zh" else f"{name} ({title})"

    def heading(self, column: str) -> str:
        if column in OF_AN_OUTCOME and column not in self.result.headings and self.is_of_one_outcome:
            return self.say(OF_AN_OUTCOME[column])
        known, (stem, _, end) = COLUMNS | self.result.headings, column.rpartition("_")
        if column not in known and stem in known and end in SPREADS:
            return self.say(Message("{figure} ({spread})", figure=known[stem], spread=SPREADS[end]))
        return self.say(known.get(column, column))

    def code(self, column: str, value: Any) -> Any:
        """A code or a boolean in words. Anything else is the user's own, and stays as it is."""
        if isinstance(value, bool):
            return self.say(YES if value else NO)
        if isinstance(value, Message):
            return self.say(value)
        if (column, value) == ("item", INTERCEPT):
            return self.say(Message("Intercept"))
        if column == "folds" and str(value).isdecimal():
            return self.say(Message("{count}-fold", count=value))
        names = self.result.codes.get(column) or CODES.get(column, {})
        return self.say(names[value]) if value in names else value

    def cell(self, column: str, value: Any) -> str:
        return self.both(value) if column in _NAMES else str(self.code(column, value))

    def term(self, row: pd.Series, alone: bool = False) -> str:
        """A regression's term. `alone` gives the item's title without the user's header."""
        if row["item"] == INTERCEPT:
            return self.code("item", INTERCEPT)
        item = self.title(row["item"]) if alone else self.both(row["item"])
        if pd.isna(row["level"]):
            return item
        if pd.isna(row.get("reference")):
            return f"{item}: {self.answer(row['item'], row['level'])}"
        level, reference = (self.answer(row["item"], row[name]) for name in ("level", "reference"))
        return self.say(
            Message("{item}: {level} vs {reference}", item=item, level=level, reference=reference)
        )
