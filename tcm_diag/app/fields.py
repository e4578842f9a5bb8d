"""An option's declaration as a field of a form, and a filled form as options."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from werkzeug.datastructures import MultiDict

from tcm_diag import options
from tcm_diag.messages import Message
from tcm_diag.models.catalogue import MODEL_TITLES
from tcm_diag.option import Option
from tcm_diag.values import Choice, ColumnName, ColumnNames, Either, Kind, Several, Switch, as_list

Form = MultiDict[str, str]
SENT = "sent"  # is in every filled form, in which an absent tick is one that was cleared
ENCODINGS = {
    "gb18030": Message("Simplified Chinese (GBK)"),
    "big5": Message("Traditional Chinese (Big5)"),
    "utf-8": Message("Unicode (UTF-8)"),
    "utf-16": Message("Unicode (UTF-16)"),
    "cp1252": Message("Western European"),
}
ENCODING = options.ENCODING.but(
    kind=Choice(ENCODINGS), help=Message("Choose another if the file's text looks garbled.")
)


@dataclass(frozen=True)
class Field:
    """Choices to pick from, a box to type in, or both."""

    option: Option
    choices: Mapping[str, str]  # code: title
    typed: bool
    several: bool
    picked: Sequence[str]
    text: str

    @property
    def titles(self) -> Mapping[str, str]:
        """Of the codes that its help may name, which include models that this study is not offered."""
        return {**MODEL_TITLES, **self.choices}

    @property
    def is_switch(self) -> bool:
        return isinstance(self.option.kind, Switch)

    @property
    def is_column(self) -> bool:
        return isinstance(self.option.kind, ColumnName)

    @property
    def value(self) -> Any:
        """What was entered, for the option to check. None if it is nothing."""
        if self.is_switch:
            return bool(self.picked)
        if self.several:
            return [*self.picked, *as_list(self.text)]
        return self.text or next(iter(self.picked), None)


def field(
    option: Option, form: Form | None, columns: Sequence[str] | None = None, value: Any = None
) -> Field:
    """As `form` has it filled, or else with `value` or the default. Without `columns`, a header is typed."""
    several = isinstance(option.kind, Several | ColumnNames)
    parts = _alternatives(option.kind.each if isinstance(option.kind, Several) else option.kind)
    choices: dict[str, str] = {}
    for part in parts:
        if isinstance(part, Choice):
            choices |= part.titles
        elif isinstance(part, ColumnName | ColumnNames):
            choices |= {name: name for name in columns or ()}
    listed = Choice | Switch if columns is None else Choice | Switch | ColumnName | ColumnNames
    typed = not all(isinstance(part, listed) for part in parts)
    if form and SENT in form:
        picked = [code for code in form.getlist(option.name) if code]
        if option.name in ("model", "models"):  # one that was picked for an earlier study may not suit this
            picked = [code for code in picked if code in choices]
        return Field(option, choices, typed, several, picked, form.get(f"{option.name}.text", "").strip())
    value = option.default if value is None else value
    given = value if isinstance(value, list | tuple) else [] if value is None or value is False else [value]
    texts = [Kind().spelled(part)[0] for part in given]
    picked = [text for text in texts if text in choices or not typed]
    return Field(option, choices, typed, several, picked, ", ".join(t for t in texts if t not in picked))


def changed(options: Iterable[Option], form: Form | None) -> dict[str, Any]:
    """The options to which the form gives another value than their default."""
    values = ((option, field(option, form).value) for option in options if form and SENT in form)
    return {
        option.name: value
        for option, value in values
        if value is not None and _plain(value) != _plain(field(option, None).value)
    }


def _plain(value: Any) -> Any:
    return sorted(value) if isinstance(value, list) else value


def _alternatives(kind: Kind) -> list[Kind]:
    return [*_alternatives(kind.first), *_alternatives(kind.second)] if isinstance(kind, Either) else [kind]
