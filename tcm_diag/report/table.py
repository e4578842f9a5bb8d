"""A table as people read it: rounded, with each figure's spread beside it, in the reader's language."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.report.wording import Wording
from tcm_diag.report.wrapping import one_line

UNDEFINED = "–"
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SHORT = 24  # rows
_COUNTS = {"tp", "fp", "fn", "tn", "k", "cases", "patients", "df", "no_label", "several_labels"}
_DECIMALS = {
    "score": 4,
    "ratio": 2,
    "statistic": 2,
    "wald": 2,
    "seconds": 2,
    "jaccard": 2,
    "follow_up": 2,
    "median_survival": 2,
    "events_per_variable": 1,
    "events_per_candidate": 1,
}
_P_VALUES = {"p", "hl_p", "item_p"}
_PERCENTAGES = {"with_label", "without_label", "stability", "prevalence", "share"}


@dataclass(frozen=True)
class View:
    """The part of a result that one table shows.

    A column `x` takes `x_sd`, `x_se`, `x_q1` and `x_q3`, or `x_low` and `x_high`, into its own cells.
    """

    title: str
    frame: pd.DataFrame
    keys: int = 1  # the leading columns that say what a row is about
    group: str | None = None  # a column whose values head groups of rows
    notes: list[Message] = field(default_factory=list)
    headings: Mapping[str, str] = field(default_factory=dict)  # where a column's usual heading will not do
    once: tuple[str, ...] = ()  # columns left blank while the first column repeats
    optional: tuple[str, ...] = ()  # columns that a narrow console does without, in this order
    numeric: tuple[str, ...] = ()  # columns of text that are laid out as figures
    detail: bool = False  # for the report, and too long for a screen
    appendix: bool = False  # too long for the report's main text as well
    screen_only: bool = False  # stands in for such a table
    per_patient: bool = False  # never for a page
    name: str = ""  # by which another workflow can pick it


@dataclass(frozen=True)
class Printed:
    """A view as text, ready for any medium."""

    title: str
    headings: list[str]
    numeric: list[bool]
    groups: list[tuple[str, list[list[str]]]]  # (heading, rows); the heading may be empty
    keys: int
    notes: list[str]
    optional: list[int]
    footnote: str = ""  # the notes as one paragraph

    @property
    def is_short(self) -> bool:
        """Whether it is best kept on one page."""
        return sum(len(rows) + bool(heading) for heading, rows in self.groups) <= _SHORT


def defined(frame: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Those of the columns that the table has, and that hold something."""
    return frame[[name for name in columns if name in frame and frame[name].notna().any()]]


def filled(table: pd.DataFrame, always: tuple[str, ...] = ()) -> pd.DataFrame:
    """Without the columns that hold only zeros, noes or nothing."""
    return table[[name for name in table if name in always or any(table[name].dropna())]]


def first_only(shown: int, total: int) -> list[Message]:
    """The note, if one is needed, under a table that stops early."""
    note = Message(
        "These are the first {shown} of {total:,} rows. --out gives them all.",
        shown=shown,
        total=total,
    )
    return [note] if shown < total else []


def tabulate(view: View, words: Wording) -> Printed:
    frame = view.frame
    spreads = {f"{name}_{end}" for name in frame for end in ("sd", "se", "q1", "q3", "low", "high")}
    columns = [name for name in frame if name not in spreads and name != view.group]
    groups: dict[str, list[list[str]]] = {}
    # Figures are nested unless they say otherwise, so that heading is only for setting two protocols apart.
    group = None if view.group == "protocol" and set(frame["protocol"]) == {"nested"} else view.group
    if group == "protocol":  # in one order from table to table
        frame = frame.sort_values(group, key=lambda protocol: protocol != "paper", kind="stable")
    previous = None
    for record in frame.to_dict("records"):
        heading = one_line(words.cell(group, record[group])) if group else ""
        row = {name: _cell(words, name, record, place < view.keys) for place, name in enumerate(columns)}
        subject = heading, row[columns[0]]
        blank, previous = view.once if subject == previous else (), subject
        groups.setdefault(heading, []).append(["" if name in blank else row[name] for name in columns])
    return Printed(
        words.say(view.title),
        [_heading(view, name, words) for name in columns],
        [frame[name].dtype.kind in "fiu" or name in {*_PERCENTAGES, *view.numeric} for name in columns],
        list(groups.items()),
        view.keys,
        list(map(words.say, view.notes)),
        [columns.index(name) for name in view.optional if name in columns],
        words.paragraph(view.notes),
    )


def _heading(view: View, column: str, words: Wording) -> str:
    if column in view.headings:
        return one_line(words.say(view.headings[column]))
    if f"{column}_low" in view.frame:
        return words.say(Message("{figure} ({spread})", figure=words.heading(column), spread="95% CI"))
    return words.heading(column)


def _cell(words: Wording, column: str, record: dict[Any, Any], is_key: bool) -> str:
    def beside(*ends: str) -> list[str]:
        values = [record.get(f"{column}_{end}") for end in ends]
        return [] if any(map(pd.isna, values)) else [number(column, value) for value in values]

    value = record[column]
    if pd.isna(value):
        return "" if is_key else UNDEFINED
    if column == "level":
        value = words.answer(record.get("item"), value)
    if isinstance(value, bool | str):
        return one_line(words.cell(column, value))
    if spread := beside("sd") or beside("se"):
        return f"{number(column, value)} ± {spread[0]}"
    if ends := beside("q1", "q3") or beside("low", "high"):
        return f"{number(column, value)} ({ends[0]}, {ends[1]})"
    return number(column, value)


def number(column: str, value: Any) -> str:
    """A figure to the precision that journals print."""
    if not isinstance(value, float):
        return str(value)
    if column in _COUNTS:
        return f"{value:.0f}" if value.is_integer() else f"{value:.1f}"
    if column.partition(" ")[0] in _PERCENTAGES:
        return f"{value:.1%}"
    if column in _P_VALUES and value < 0.001:
        return "<0.001"
    if abs(value) >= 1e5 or (column == "ratio" and 0 < value < 0.01):
        return _two_digits(value)
    # An item in small units, such as platelets, has a real effect that would round to none.
    if column in ("coef", "se") and 1e-8 < abs(value) < 0.005:
        return _two_digits(value)
    if column == "ratio" and 1e-8 < abs(value - 1) < 0.005:
        return f"{value:.4f}"
    if column == "ratio" and value >= 100:
        return f"{value:.0f}"
    return f"{value:z.{_DECIMALS.get(column, 3)}f}"


def _two_digits(value: float) -> str:
    """A very large or small figure as a paper prints it: 0.00083, or 5.3×10⁵."""
    if not math.isfinite(value):
        return "∞" if value > 0 else "-∞"
    if 1e-4 <= abs(value) < 1:
        return f"{value:#.2g}"
    digits, power = f"{value:.1e}".split("e")
    return f"{digits}×10{str(int(power)).translate(_RAISED)}"


def p_text(p: float) -> Message:
    """A p value for a sentence."""
    return Message("p < 0.001") if p < 0.001 else Message("p = {p:.3f}", p=p)
