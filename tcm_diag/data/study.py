"""The patients of a study as arrays: the one thing that every analysis takes."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

import numpy as np

from tcm_diag.arrays import Array, Bools, Floats, Ints
from tcm_diag.data.codebook import Codebook
from tcm_diag.data.item import Item
from tcm_diag.messages import Message
from tcm_diag.problems import InputError

_PER_PATIENT = (
    "X",
    "Y",
    "rows",
    "ids",
    "groups",
    "time",
    "patients",
    "weights",
    "follow_up",
    "events",
    "filled",
)
MANY_GROUPS = 20  # enough to draw samples of
_LARGEST = 1e302  # ranges and sums of larger answers overflow


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """Patients' answers and labels, as `read_study` returns them. Every analysis can take one.

    Attributes
    ----------
    X : ndarray of shape (rows, items)
        The answers as numbers. NaN is a missing answer.
    Y : ndarray of bool, of shape (rows, labels)
        The syndromes. One clinical outcome is a single column.
    items : tuple of Item
        Each has a `name`, a `kind`, its `values`, and the `levels` that name them.
    labels : tuple of str
        The names of the columns of `Y`.
    rows : ndarray of int
        Where each row stands in the file, as a spreadsheet numbers them.
    ids : ndarray of str, or None
        The patients' identifiers.
    patients : ndarray of int, or None
        Rows with one number are one patient's visits. None if no patient repeats.
    groups : ndarray of int, or None
        Rows with one number stay in one fold.
    time : ndarray, or None
        Follow-up, cut at `horizon`. `Y` is then the event by the horizon.
    notes : tuple of str
        What was set aside, assumed or left out in reading.

    Examples
    --------
    >>> from tcm_diag import read_study, simulate
    >>> study = read_study(simulate(200))
    >>> study.X.shape, study.labels[0]
    ((200, 113), '脾胃湿热')
    """

    X: Floats  # (patients, items), float64; NaN is a missing answer
    Y: Bools  # (patients, labels)
    items: tuple[Item, ...]
    labels: tuple[str, ...]
    rows: Ints  # where each patient stands in the file, as a spreadsheet numbers its rows
    ids: Array | None = None  # identifiers, as text
    groups: Ints | None = None  # rows with one number stay in one fold
    time: Floats | None = None  # follow-up, cut at the horizon; Y is then the event by the horizon
    horizon: float | None = None
    time_column: str | None = None
    source: str = ""  # the file's name, without its folder
    simulated: bool = False
    titles: dict[str, dict[str, str]] = field(default_factory=dict)  # item or label: {language: title}
    left_out: dict[Message, int] = field(default_factory=dict)  # reason: rows
    notes: tuple[Message, ...] = ()
    patients: Ints | None = None  # rows with one number are one patient's visits; None if none repeats
    weights: Floats | None = None  # how much each row counts; None if all count alike
    subgroups: dict[str, Array] = field(default_factory=dict)  # column: each row's answer as text, "" if none
    files: tuple[Path, ...] = ()  # every file that was read, so that no output replaces one
    subgroup_levels: dict[str, tuple[str, ...]] = field(default_factory=dict)  # their answers, in order
    label_levels: dict[str, tuple[str, ...]] = field(default_factory=dict)  # label: its words for no and yes
    follow_up: Floats | None = None  # the time column as it stands, with or without a horizon
    events: Bools | None = None  # whose follow-up ended in the event
    codebook: Codebook | None = None  # how its file was read
    assumptions: tuple[Message, ...] = ()  # what that reading took for granted; they are among the notes too
    filled: Bools | None = None  # the cells of X that `imputed` filled in

    @classmethod
    def from_arrays(
        cls, X: Floats, Y: Array, nominal: Sequence[int] = (), names: Sequence[str] | None = None
    ) -> Self:
        """A study of bare numbers. `nominal` lists the columns that hold unordered categories."""
        items = list(map(_number, range(X.shape[1]) if names is None else names))
        for column in nominal:
            if isinstance(column, bool | np.bool_) or column not in range(-len(items), len(items)):
                raise InputError(
                    "`categorical` takes column positions from 0 to {last}, not {value}.",
                    last=len(items) - 1,
                    value=str(column),
                )
            values = tuple(np.unique(X[~np.isnan(X[:, column]), column]).tolist())
            levels = tuple(f"{value:g}" for value in values)
            items[column] = Item(items[column].name, "categorical", values, levels, dummies=True)
        Y = np.asarray(Y, bool).reshape(len(X), -1)
        labels = tuple(f"y{label}" for label in range(Y.shape[1]))
        return cls(np.asarray(X, np.float64), Y, tuple(items), labels, np.arange(1, len(X) + 1))

    def __len__(self) -> int:
        return len(self.X)

    def __repr__(self) -> str:
        kind = "simulated patients" if self.simulated else "patients"
        return f"<Study of {len(self)} {kind}, {len(self.items)} items, {len(self.labels)} labels>"

    @property
    def item_names(self) -> list[str]:
        return [item.name for item in self.items]

    @cached_property
    def nominal(self) -> Bools:
        """Which items hold categories that have no order."""
        return np.array([item.kind == "categorical" for item in self.items], bool)

    @property
    def units(self) -> Ints:
        """For each row, the number (from 0) of the patient or group that it moves with."""
        return np.arange(len(self)) if self.groups is None else np.unique(self.groups, return_inverse=True)[1]

    @property
    def n_units(self) -> int:
        """How many parts the rows can be divided into, with each patient and group kept whole."""
        return len(self) if self.groups is None else len(np.unique(self.groups))

    @property
    def commonest_labels(self) -> Ints:
        """The labels' positions, from the one that most rows have."""
        return np.argsort(-self.Y.sum(axis=0), kind="stable")

    @property
    def n_patients(self) -> int:
        """How many people the rows are of."""
        return len(self) if self.patients is None else len(np.unique(self.patients))

    @property
    def censored(self) -> Bools:
        """Who left before the horizon without the event, so that their outcome is unknown."""
        if self.time is None or self.horizon is None:
            return np.zeros(len(self), bool)
        return (self.time < self.horizon) & ~self.Y[:, 0]

    def take(self, rows: Array) -> Self:
        """These patients only, by position or by mask."""
        parts = {name: getattr(self, name) for name in _PER_PATIENT}
        taken = {name: part[rows] for name, part in parts.items() if part is not None}
        return replace(self, subgroups={name: part[rows] for name, part in self.subgroups.items()}, **taken)

    def with_items(self, columns: Sequence[int] | Ints) -> Self:
        items = tuple(self.items[column] for column in columns)
        filled = None if self.filled is None else self.filled[:, columns]
        return replace(self, X=self.X[:, columns], items=items, filled=filled)

    def without_few_groups(self) -> Self:
        """For drawing samples, where a few hospitals must not be taken for a few patients."""
        return self if self.n_units >= MANY_GROUPS else replace(self, groups=self.patients)

    def with_label(self, label: int) -> Self:
        return replace(self, Y=self.Y[:, [label]], labels=(self.labels[label],))

    def in_canonical_order(self) -> Self:
        """The patients sorted by their answers and labels, so that the file's order cannot matter."""
        require_moderate(self.X, self.items)
        _require_spread(self.X, self.items)
        content = np.column_stack([self.X, self.Y] + ([] if self.time is None else [self.time]))
        rank = row_ranks(content)
        # Rows that answer alike may still differ in these.
        names: list[Array] = [part for part in (self.events, self.follow_up) if part is not None]
        names += [part.astype(str) for part in (*self.subgroups.values(), self.ids) if part is not None]
        patients = None if self.patients is None else _numbered_by_content(self.patients, rank)
        groups = None if self.groups is None else _numbered_by_content(self.groups, rank)
        ties = [numbers for numbers in (patients, groups) if numbers is not None]
        return replace(self, patients=patients, groups=groups).take(np.lexsort([*names, *ties, rank]))

    def typical_answers(self) -> Floats:
        """What stands in for a missing answer: the commonest category, else the lower median."""
        answered = (~np.isnan(self.X)).sum(axis=0)
        ordered = np.sort(self.X, axis=0)
        typical = np.nan_to_num(ordered[np.maximum(answered - 1, 0) // 2, np.arange(len(self.items))])
        for column in np.flatnonzero(self.nominal & (answered > 0)):
            values, counts = np.unique(ordered[: answered[column], column], return_counts=True)
            typical[column] = values[counts.argmax()]
        return typical

    def imputed(self, typical: Floats | None = None) -> Self:
        """With missing answers filled in, from these patients unless `typical` comes from others."""
        missing = np.isnan(self.X)
        if not missing.any():
            return self
        typical = self.typical_answers() if typical is None else typical
        return replace(self, X=np.where(missing, typical, self.X), filled=missing)

    def fingerprint(self) -> str:
        """A hash of the answers and labels. In canonical order it is the same for any row order."""
        digest = hashlib.sha256()
        for part in (self.X, self.Y, self.groups, self.time):
            if part is not None:
                digest.update(np.ascontiguousarray(part).data)
        return digest.hexdigest()[:16]


def _numbered_by_content(numbers: Ints, rank: Ints) -> Ints:
    """Groups or patients numbered by the rows that they hold, since their names and order are arbitrary."""
    in_order = np.lexsort([rank, numbers])
    members = np.split(in_order, np.flatnonzero(np.diff(numbers[in_order])) + 1)
    renumbered = np.empty(len(numbers), np.int64)
    for number, rows in enumerate(sorted(members, key=lambda rows: rank[rows].tolist())):
        renumbered[rows] = number
    return renumbered


def _require_spread(X: Floats, items: Sequence[Item]) -> None:
    ranges = np.fmax.reduce(X, initial=-np.inf) - np.fmin.reduce(X, initial=np.inf)
    if (narrow := (ranges > 0) & (ranges < 1 / _LARGEST)).any():  # a coefficient per unit would overflow
        raise InputError(
            "Column {column} holds numbers that are too small to compute with. Give them in another unit.",
            column=items[int(narrow.argmax())].name,
        )


def require_moderate(X: Floats, items: Sequence[Item]) -> None:
    if (beyond := ((X > _LARGEST) | (X < -_LARGEST)).any(axis=0)).any():
        raise InputError(
            "Column {column} holds a number that is infinite or too large to compute with. Correct it.",
            column=items[int(beyond.argmax())].name,
        )


@lru_cache(maxsize=4096)  # estimators are refitted on the same columns many times
def _number(name: object) -> Item:
    return Item(str(name), "numeric")


def row_ranks(table: Floats) -> Ints:
    """Each row's place among the table's distinct rows, in lexical order with NaN last."""
    with np.errstate(invalid="ignore"):
        bits = table.astype(np.uint8, order="C")
    if (bits != table).any():  # more than small whole numbers
        words = np.ascontiguousarray(np.where(np.isnan(table), np.inf, table + 0.0)).view(np.int64)
        words ^= (words >> 63) | np.int64(-(2**63))  # floats now sort as their big-endian bytes do
        bits = words.byteswap(inplace=True).view(np.uint8)
    keys = bits.view(f"V{bits.shape[1]}").ravel()
    order = np.argsort(keys, kind="stable")
    ordered = keys[order]
    ranks = np.zeros(len(table), np.int64)
    ranks[order[1:]] = np.cumsum(ordered[1:] != ordered[:-1])
    return ranks
