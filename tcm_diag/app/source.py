"""The patients' file, read by the options chosen so far."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self
from uuid import UUID, uuid4

from tcm_diag.data.apply import are_simulated
from tcm_diag.data.checks.review import Review
from tcm_diag.data.formats import list_sheets
from tcm_diag.data.inspection import Inspection, Summary
from tcm_diag.data.read import inspect, require_settled
from tcm_diag.data.request import given
from tcm_diag.data.scales.draft import codebook_text
from tcm_diag.data.table import few
from tcm_diag.durations import duration
from tcm_diag.messages import Message
from tcm_diag.problems import InputError, Problem

OPENING = ("sheet", "encoding")  # the options that decide the cells; the others decide what they mean
_TARGET = ("labels", "outcome", "time", "horizon")
_MOST_SUBGROUPS = _MOST_SHOWN = 12


@dataclass(frozen=True, eq=False)
class Source:
    """A change gives a new one, so a change that is refused loses nothing."""

    path: Path
    options: Mapping[str, Any]
    found: Inspection
    modified: int  # the file's time when its cells were read
    earlier: tuple[Mapping[str, Any], ...] = ()  # the options before each change, to undo it
    inherits: bool = False  # its options are those of the file before it, which the user must be told
    turn: UUID = field(default_factory=uuid4)  # tells a button on an older page from a current one

    @classmethod
    def open(cls, path: Path, options: Mapping[str, Any]) -> Self:
        return cls(path, options, inspect(path, **options), path.stat().st_mtime_ns)

    def with_options(self, options: Mapping[str, Any]) -> Self:
        options = given(options)
        same_cells = all(options.get(name) == self.options.get(name) for name in (*OPENING, "scale"))
        found = inspect(self.found.table if same_cells else self.path, **options)
        return type(self)(self.path, options, found, self.modified, (*self.earlier, self.options))

    def as_saved(self) -> Self:
        """A file that the command line named is the user's own, and may have been saved again since."""
        with suppress(OSError, InputError):
            if self.path.stat().st_mtime_ns != self.modified:
                return replace(self.open(self.path, self.options), earlier=self.earlier)
        return self

    def undone(self) -> Self:
        return (
            replace(self.with_options(self.earlier[-1]), earlier=self.earlier[:-1]) if self.earlier else self
        )

    def studying(self, target: Mapping[str, Any]) -> Self:
        """With other syndromes or another outcome, which are then no longer left out or split into items."""
        chosen = {*target.get("labels", ()), target.get("outcome"), target.get("time")}
        options = {name: value for name, value in self.options.items() if name not in _TARGET}
        for name in ("exclude", "split"):
            options[name] = [column for column in options.get(name, ()) if column not in chosen]
        return self.with_options(options | dict(target))

    def as_correction_of(self, old: "Source") -> Self | None:
        """Read as the old file was, if it has the same columns."""
        if self.headers == old.headers and _meaning(old.options) and not _meaning(self.options):
            with suppress(InputError):
                corrected = self.with_options({**self.options, **_meaning(old.options)})
                return replace(corrected, inherits=True)
        return None

    @cached_property
    def columns(self) -> dict[str, Summary]:
        return {column.name: column for column in self.found.columns}

    @property
    def headers(self) -> list[str]:
        return [name for name in self.columns if name]

    def title(self, name: str, lang: str) -> str:
        """A column's variable label, or what its scale calls it, if that says more than its header."""
        title = self.found.codebook.titles.get(name, {}).get(lang, "")
        return "" if title in name else title

    def missing_codes(self, column: Summary) -> str:
        said = self.options.get("na", {}).get(column.name, ())
        return ", ".join(column.item.missing if column.item else (code for code in said if code != "none"))

    def answers(self, column: Summary) -> Message:
        """A column's answers in their order, or else some of its cells."""
        if column.status == "open":
            return Message("{names}", names=column.samples)
        levels = few(column.item.levels if column.item else column.parts, _MOST_SHOWN)
        if column.kind == "graded":
            return Message("{names}", names=" < ".join(map(str, levels)))
        if column.kind == "binary" and len(levels) == 2:
            return Message("{names}", names=" / ".join(map(str, levels)))
        return Message("{names}", names=levels or [*column.samples, *["…"] * bool(column.samples)])

    @cached_property
    def problems(self) -> list[Problem]:
        """All that `check` finds."""
        try:
            return Review.of(self.found).problems
        except InputError as error:
            return list(error.problems)

    @property
    def simulated(self) -> bool:
        return are_simulated(self.found.identifier)

    def codebook(self) -> str:
        require_settled(self.found, labels_needed=False)
        return codebook_text(self.found.codebook, self.path.stem)

    def by_codebook(self, file: Path) -> Self:
        """Read as a saved codebook says, in place of what was chosen so far."""
        return self.with_options({name: self.options.get(name) for name in OPENING} | {"scale": file})

    @cached_property
    def sheets(self) -> dict[str, str]:
        return {name: name for name in list_sheets(self.path)}

    @cached_property
    def questions(self) -> Sequence[Problem]:
        """What must be settled before any analysis."""
        try:
            require_settled(self.found, labels_needed=False)
        except InputError as error:
            return error.problems
        return ()

    @property
    def size(self) -> Message:
        return Message(
            "{rows:,} rows, {columns:,} columns", rows=len(self.found.table), columns=len(self.columns)
        )

    def having(self, *roles: str) -> list[str]:
        return [name for name, column in self.columns.items() if column.role in roles]

    @property
    def labels(self) -> list[str]:
        """The columns of the syndromes, or of the outcome."""
        return self.having("label", "syndromes")

    @property
    def study(self) -> str:
        return "outcome" if self.target("outcome") else "syndromes"

    def target(self, option: str) -> Any:
        """What one of the options that name the syndromes or the outcome stands at."""
        if option == "labels":
            return self.labels if self.study == "syndromes" else None
        if option == "time":
            return next(iter(self.having("time") or self.having("follow_up")), None)
        return self.found.codebook.reading.get(option)

    @property
    def studied(self) -> Message:
        names = Message("{names}", names=few([label.name for label in self.found.labels] or self.labels))
        if horizon := self.target("horizon"):
            return Message(
                "{outcome} within {horizon}", outcome=names, horizon=duration(horizon, self.target("time"))
            )
        return names

    @property
    def subgroups(self) -> Iterator[tuple[str, str]]:
        """Each column and answer that could pick out some patients, the study centres first."""
        columns = [column for column in self.found.table.columns if column.name in self.columns]
        for column in sorted(columns, key=lambda column: self.columns[column.name].role != "centre"):
            if (
                self.columns[column.name].role in ("centre", "item", "group")
                and len(column.distinct) <= _MOST_SUBGROUPS
            ):
                item = self.columns[column.name].item
                yield from ((column.name, text) for text in (item.levels if item else column.texts) if text)


def _meaning(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name not in OPENING}
