"""Which syndromes a report shows: the commonest first, and the rare ones only as a count."""

from typing import NamedTuple

import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.report.wording import Wording

MOST_IN_A_TABLE, MOST_PANELS = 24, 12
_FEW_LABELS = 8
_LEAST_CASES, _LEAST_AMONG_FEW = 5, 3  # with fewer than 3, nothing can be fitted and tested


class Commonest(NamedTuple):
    cases: dict[str, int]  # of the labels that are shown, commonest first
    notes: list[Message]  # counts the others

    def rows_of(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table's rows for these labels, in their order."""
        place = table["label"].map({label: place for place, label in enumerate(self.cases)})
        return table.loc[place.dropna().sort_values(kind="stable").index]


def commonest(table: pd.DataFrame, most: int = MOST_IN_A_TABLE) -> Commonest:
    """From a table that has `label` and `cases`."""
    cases = table.groupby("label", sort=False)["cases"].max().sort_values(ascending=False, kind="stable")
    enough = int((cases >= (_LEAST_AMONG_FEW if len(cases) <= _FEW_LABELS else _LEAST_CASES)).sum())
    count = min(enough or _FEW_LABELS, len(cases), most)
    shown = {str(label): int(number) for label, number in cases.head(count).items()}
    if count == len(cases):
        return Commonest(shown, [])
    note = Message(
        "Rarer syndromes, with at most {cases} cases each, are not shown: {count}.",
        cases=int(cases.iloc[count]),
        count=len(cases) - count,
    )
    return Commonest(shown, [note])


def with_cases(words: Wording, title: str, cases: int) -> str:
    """A label's title with its number of cases, to head a panel or a group of rows."""
    return words.say(Message("{label} ({cases} cases)", label=title, cases=cases))
