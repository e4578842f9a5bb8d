"""Each choice that was made in reading a file, with its reason and the options that would change it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, Literal, TypeAlias

from tcm_diag.arrays import Ints
from tcm_diag.data.table import few
from tcm_diag.messages import Message, lines
from tcm_diag.problems import Problem, Remedy

Status: TypeAlias = Literal["declared", "clear", "assumed", "open"]

STATUSES = {
    "declared": Message("declared"),
    "clear": Message("clear"),
    "assumed": Message("assumed"),
    "open": Message("to be settled"),
}
KINDS = {
    "binary": Message("two answers"),
    "graded": Message("grades"),
    "categorical": Message("categories"),
    "numeric": Message("measurement"),
    "list": Message("list of names"),
    "pair": Message("two measurements"),
}
SET_ASIDE = {
    "identifier": Message("identifiers"),
    "name": Message("patients' names"),
    "link": Message("numbers that keep rows in one fold"),
    "serial": Message("running numbers"),
    "personal": Message("may identify people"),
    "date": Message("dates"),
    "text": Message("free text"),
    "empty": Message("no answers"),
    "unnamed": Message("no header"),
    "syndrome": Message("other syndromes"),
    "follow_up": Message("follow-up time"),
    "centre": Message("study centres"),
    "software": Message("added by survey or statistics software"),
    "repeated": Message("repeated header"),
    "rare": Message("too few patients"),
    "excluded": Message("not asked for"),
}
ROLES = {
    "item": Message("item"),
    "label": Message("syndrome or outcome"),
    "list": Message("list of items"),
    "pair": Message("two measurements"),
    "syndromes": Message("list of syndromes"),
    "group": Message("groups for the folds"),
    "time": Message("follow-up time"),
    "frequency": Message("number of patients"),
    **SET_ASIDE,
}
LAYOUTS = ("visit", "syndrome", "symptom")  # what a row is
LINKING = ("identifier", "name", "link", "serial")  # they tell which rows are one patient's
PRIVATE = (*LINKING, "personal", "date", "text")  # their cells are never shown
_APART = 3  # this many questions of one kind are put as one, and more columns share one flag


@dataclass(frozen=True, eq=False)
class Decision:
    """One choice about one column."""

    column: str
    code: str  # what was decided, for logic to depend on
    status: Status
    reason: Message  # a phrase, or the whole question if it is open; it names no flag
    remedies: tuple[Remedy, ...] = ()  # the other readings
    rows: Ints | tuple[int, ...] = ()  # of the cells in question
    values: tuple[str, ...] = ()  # what those cells hold

    @property
    def role(self) -> str:
        """Of a decision about a column's role: the one that it has until any question is settled."""
        return {"may_identify": "personal", "may_count": "excluded", "may_list": "text"}.get(
            self.code, self.code
        )


def merged(options: Mapping[str, Any], more: Mapping[str, Any]) -> dict[str, Any]:
    """Reading options with more added: lists and per-column values grow, and others are replaced."""
    result = dict(options)
    for name, value in more.items():
        old = result.get(name)
        if old is None or name == "labels" or not isinstance(value, Mapping | list | tuple):
            result[name] = value
        elif isinstance(value, Mapping) and isinstance(old, Mapping):
            grown = {c: _parts(old[c]) + _parts(v) for c, v in value.items() if name == "na" and c in old}
            result[name] = {**old, **value, **grown}
        else:
            result[name] = _parts(old) + [part for part in _parts(value) if part not in _parts(old)]
    return result


def _parts(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def flags(options: Mapping[str, Any]) -> str:
    """Reading options as they are typed in a shell."""
    words = []
    for name, value in options.items():
        flag = f"--{name.replace('_', '-')}"
        if not isinstance(value, Mapping):
            words.append(_typed(flag, _joined(value)))
            continue
        columns = defaultdict(list)
        for column, part in value.items():
            columns[_joined(part)].append(column)
        for part, names in columns.items():
            targets = [",".join(names)] if len(names) > _APART else names
            words += [_typed(flag, f"{target}={part}") for target in targets]
    return " ".join(words)


def _joined(value: Any) -> str:
    return ",".join(map(str, _parts(value)))


def _typed(flag: str, text: str) -> str:
    if set(text) & set('$`"\\') and "'" not in text:
        return f"{flag} '{text}'"
    return f'{flag} "{text}"' if set(text) & set(" ()[]<>|&;*?'#^") else f"{flag} {text}"


def open_problems(decisions: Iterable[Decision]) -> list[Problem]:
    """The open decisions. Many with the same question and the same values become one problem."""
    alike = defaultdict(list)
    for decision in decisions:
        if decision.status == "open":
            alike[decision.code, decision.values, len(decision.remedies)].append(decision)
    return [
        problem_of(together)
        for group in alike.values()
        for together in ([group] if len(group) >= _APART else [[decision] for decision in group])
    ]


def problem_of(decisions: Sequence[Decision]) -> Problem:
    """One question for these decisions, followed by the flags for each answer."""
    first, *others = decisions
    question = first.reason
    if others:
        columns = few([decision.column for decision in others], 30)
        question = Message("{question} The same goes for {columns}.", question=question, columns=columns)
    remedies = tuple(
        Remedy(same[0].answer, reduce(merged, (remedy.options for remedy in same)))
        for same in zip(*(decision.remedies for decision in decisions), strict=True)
    )
    answers = [Message("  {answer}: {flags}", answer=r.answer, flags=flags(r.options)) for r in remedies]
    sentence, values = lines([question, *answers]), ", ".join(map(str, few(first.values, 5)))
    return Problem(first.code, sentence, first.column, values, first.rows, True, remedies, question=question)


def assumptions(decisions: Iterable[Decision]) -> list[Message]:
    """A sentence for each thing that was assumed, other than which columns to set aside."""
    columns = defaultdict(list)
    for decision in decisions:
        if decision.status == "assumed" and decision.code not in SET_ASIDE:
            columns[decision.reason].append(decision.column)
    return [
        Message("{reason}: {columns}.", reason=reason, columns=few(names))
        for reason, names in columns.items()
    ]
