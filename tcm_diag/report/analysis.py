"""What an analysis found, as plain data. The renderers read nothing else of it."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from tcm_diag.messages import Message

BUILT_IN = "built-in cohort"  # what `run["data"]` is when no data was given


class Outcome(NamedTuple):
    """The label of a study that has just one."""

    name: str = ""
    answers: tuple[str, ...] = ()  # the file's words for no and yes, where they say more than those
    time_column: str | None = None
    horizon: float | None = None


@dataclass(repr=False)
class Analysis:
    tables: dict[str, pd.DataFrame]  # the first is the main one
    run: dict[str, Any]  # command, settings, data (size, hash, simulated) and versions
    findings: list[Message] = field(default_factory=list)  # the result in two or three sentences
    methods: list[Message] = field(default_factory=list)  # the methods paragraph, from the settings used
    notes: list[Message] = field(default_factory=list)
    left_out: dict[Message, int] = field(default_factory=dict)  # reason: patients
    titles: dict[str, dict[str, str]] = field(default_factory=dict)  # item or label: {language: title}
    command: list[str] = field(default_factory=list)  # the words of the command that repeats it
    headings: dict[str, Message] = field(default_factory=dict)  # of columns that only this analysis has
    codes: dict[str, dict[str, Message]] = field(default_factory=dict)  # likewise, column: {code: its name}
    answers: dict[tuple[str, str, str], str] = field(default_factory=dict)  # (item, answer, language): title
    outcome: Outcome = field(default_factory=Outcome)
    plain_names: dict[str, str] = field(default_factory=dict)  # flag or command: what a document calls it

    def __getitem__(self, table: str) -> pd.DataFrame:
        return self.tables[table]

    @property
    def simulated(self) -> bool:
        return bool(self.run.get("simulated"))

    @property
    def data_file(self) -> str:
        """The name of the file that the patients came from, if they came from one."""
        return "" if self.run["data"] in ("DataFrame", BUILT_IN) else self.run["data"]

    def for_export(self, table: str) -> pd.DataFrame:
        """A table that will travel without the rest, and so must itself say that it is simulated."""
        return self.tables[table].assign(simulated=True) if self.simulated else self.tables[table]


def is_one_outcome(label_count: int, labels_option: object) -> bool:
    """A single label is an outcome, unless `--labels` named it as a syndrome."""
    return label_count == 1 and not labels_option
