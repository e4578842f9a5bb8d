"""What every analysis returns."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from tcm_diag.messages import Message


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

    @property
    def simulated(self) -> bool:
        return bool(self.run.get("simulated"))

    def for_export(self, table: str) -> pd.DataFrame:
        """A table that will travel without the rest, and so must itself say that it is simulated."""
        return self.tables[table].assign(simulated=True) if self.simulated else self.tables[table]
