"""Changes to one or many columns, as the reading options that say the same."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_args

from tcm_diag.app.fields import Form
from tcm_diag.app.source import Source
from tcm_diag.data.decisions import KINDS, ROLES, merged
from tcm_diag.data.inspection import Summary
from tcm_diag.data.item import Kind
from tcm_diag.problems import InputError
from tcm_diag.values import as_list

# The option that gives each role. An item needs none.
_OPTION_OF = {
    "label": "labels",
    "list": "split",
    "identifier": "id",
    "group": "group",
    "time": "time",
    "frequency": "frequency",
    "excluded": "exclude",
}
_OF_ONE_COLUMN = ("group", "time", "frequency", "outcome")
_PER_COLUMN = ("kind", "levels", "na", "positive", "blank")
_MOST_ANSWERS = 40


@dataclass(frozen=True)
class Editor:
    """What these columns have in common, and the options that a filled form changes it to."""

    source: Source
    names: Sequence[str]

    @cached_property
    def columns(self) -> list[Summary]:
        return [self.source.columns[name] for name in self.names]

    @cached_property
    def now(self) -> dict[str, str]:
        """Each field's value, or "" where the columns differ."""
        reads: dict[str, Callable[[Summary], str]] = {
            "role": lambda column: column.role,
            "kind": lambda column: column.kind,
            "blank": lambda column: column.blank,
            "na": self.source.missing_codes,
            "positive": lambda c: (
                c.item.levels[-1] if c.item and c.item.levels and c.kind == "binary" else ""
            ),
        }
        values = {name: set(map(read, self.columns)) for name, read in reads.items()}
        return {name: found.pop() if len(found) == 1 else "" for name, found in values.items()}

    @property
    def roles(self) -> dict[str, str]:
        one = len(self.names) == 1
        offered = [
            "item",
            *(role for role, option in _OPTION_OF.items() if one or option not in _OF_ONE_COLUMN),
        ]
        return {role: ROLES[role] for role in (*offered, self.now["role"]) if role}

    @property
    def kinds(self) -> dict[str, str]:
        return {kind: KINDS[kind] for kind in (*get_args(Kind), self.now["kind"]) if kind}

    @cached_property
    def answers(self) -> list[str]:
        """Their answers in order, if they have few and the fullest column has them all."""
        each = [c.item.levels if c.item and c.status != "open" else () for c in self.columns]
        fullest = max(each, key=len)
        shared = all(levels and set(levels) <= set(fullest) for levels in each)
        return list(fullest) if shared and len(fullest) <= _MOST_ANSWERS else []

    @property
    def two_answers(self) -> dict[str, str]:
        return {answer: answer for answer in self.answers}

    def changed(self, form: Form) -> Source:
        """The file as it is read once the fields that the user altered are followed."""
        new = {name: value for name, now in self.now.items() if (value := form.get(name, now).strip()) != now}
        options = self._in_role(new["role"]) if new.get("role") else dict(self.source.options)
        values: dict[str, Any] = {name: new[name] for name in ("kind", "blank", "positive") if new.get(name)}
        if "na" in new:
            values["na"] = as_list(new["na"]) or ["none"]
        if (order := form.getlist("levels")) and order != self.answers:
            values["levels"] = order
        if "positive" in values or values.get("kind") == "numeric":  # an earlier order would overrule these
            options = self._without(options, ["levels"])
        options = self._without(options, list(values))
        changed = self.source.with_options(
            merged(options, {n: dict.fromkeys(self.names, v) for n, v in values.items()})
        )
        for before in self.columns:
            _require_effect(new, before, changed.columns[before.name])
        return changed

    def forgotten(self) -> Source:
        """The file as it is read with nothing said about these columns."""
        return self.source.with_options(
            self._without(self.source.options, [*_PER_COLUMN, *_OPTION_OF.values()])
        )

    def _in_role(self, role: str) -> dict[str, Any]:
        source, target = self.source, "outcome" if self.source.study == "outcome" else "labels"
        options = dict(source.options)
        if role == "label" or set(source.labels) & set(self.names):  # those that the file named must stay
            options[target] = source.labels[0] if target == "outcome" else source.labels
        options = self._without(
            options, [target, *_OPTION_OF.values(), *["kind", "levels"] * (role != "item")]
        )
        if role not in _OPTION_OF:
            return options
        option = target if role == "label" else _OPTION_OF[role]
        if option not in _OF_ONE_COLUMN:
            return options | {option: [*options.get(option, ()), *self.names]}
        if len(self.names) > 1:
            raise InputError("Only one column can be the outcome.")
        return options | {option: self.names[0]}

    def _without(self, options: Mapping[str, Any], which: Sequence[str]) -> dict[str, Any]:
        """With these columns taken out of some options."""
        kept, names = dict(options), set(self.names)
        for option in kept.keys() & which:
            value = kept[option]
            if isinstance(value, Mapping):
                kept[option] = {column: part for column, part in value.items() if column not in names}
            elif isinstance(value, list | tuple):
                kept[option] = [column for column in value if column not in names]
            elif value in names:
                del kept[option]
        if not (kept.get("time") and kept.get("outcome")):
            kept.pop("horizon", None)
        return kept


def _require_effect(new: Mapping[str, str], before: Summary, after: Summary) -> None:
    """A change that the reader does not follow must not pass in silence."""
    role = "label" if after.role == "syndromes" else after.role
    if new.get("role") == "item" and role not in ("item", "list", "pair"):
        raise InputError("To make {column} an item, choose its kind too.", column=after.name)
    same_role = new.get("role", "") not in ("", "item", role) and after.role == before.role
    if same_role or new.get("kind", "") not in ("", after.kind):
        raise InputError(
            "That does not apply to {column}, whose role stays: {role}.",
            column=after.name,
            role=ROLES[after.role],
        )
