"""The columns of Table 1: who is in each, and which are compared."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from tcm_diag.arrays import Array, Bools
from tcm_diag.data.study import Study
from tcm_diag.problems import InputError

Role: TypeAlias = Literal[
    "total",
    "answer",
    "syndrome",
    "rare",
    "none",
    "event",
    "no_event",
    "censored",
    "unknown",
    "training",
    "test",
]

FEW_CASES = 5  # a syndrome with fewer is counted, and gets no column
_MOST_GROUPS = 60


@dataclass(frozen=True, eq=False)
class Groups:
    """Named sets of a study's rows. The first is everyone."""

    names: list[str]
    roles: list[Role]
    members: Bools  # (rows, groups)
    overlapping: bool = False  # each is then compared with the rest, and not with each other

    @classmethod
    def of(cls, rows: int, parts: Sequence[tuple[str, Role, Bools]], overlapping: bool = False) -> "Groups":
        filled = [part for part in parts if part[2].any()]
        names, roles, members = zip(("Total", "total", np.ones(rows, bool)), *filled, strict=True)
        # An answer may itself be "Total", and rows are found by their group's name.
        distinct = [name + "′" * names[:place].count(name) for place, name in enumerate(names)]
        return cls(distinct, list(roles), np.column_stack(members), overlapping)

    @property
    def compared(self) -> list[int]:
        return [
            place for place, role in enumerate(self.roles) if role not in ("total", "censored", "unknown")
        ]

    def table(self) -> pd.DataFrame:
        return pd.DataFrame({"group": self.names, "role": self.roles, "patients": self.members.sum(axis=0)})


def one_visit_each(study: Study, seed: int) -> Study:
    """A row a patient, drawn at random: neither the file's order nor the answers may choose it."""
    if study.patients is None:
        return study
    order = np.random.default_rng(seed).permutation(len(study))
    return study.take(np.sort(order[np.unique(study.patients[order], return_index=True)[1]]))


def by_outcome(study: Study) -> Groups:
    y, censored = study.Y[:, 0], study.censored
    return Groups.of(
        len(study),
        [("Event", "event", y), ("No event", "no_event", ~y & ~censored), ("Censored", "censored", censored)],
    )


def by_syndrome(study: Study) -> Groups:
    parts: list[tuple[str, Role, Bools]] = [
        (study.labels[label], "syndrome", study.Y[:, label]) for label in study.commonest_labels
    ]
    if not parts:
        return Groups.of(len(study), [])
    if (study.Y.sum(axis=1) > 1).any():
        return Groups.of(len(study), parts, overlapping=True)
    rare = [members for _, _, members in parts if 0 < members.sum() < FEW_CASES]
    if len(rare) > 1:
        parts = [part for part in parts if part[2].sum() >= FEW_CASES]
        parts.append(("Rare syndromes", "rare", np.any(rare, axis=0)))
    return Groups.of(len(study), [*parts, ("None of these", "none", study.Y.sum(axis=1) == 0)])


def by_answer(column: str, answers: Array, order: Sequence[str]) -> Groups:
    """A group for each answer, in this order. A blank answer is described, and not compared."""
    if len(order) > min(_MOST_GROUPS, max(10, len(answers) / 5)):
        raise InputError(
            "Column {column} has {count} different answers, too many for groups. Give --by a column of "
            "categories.",
            column=column,
            count=len(order),
        )
    parts: list[tuple[str, Role, Bools]] = [(answer, "answer", answers == answer) for answer in order]
    return Groups.of(len(answers), [*parts, ("Not recorded", "unknown", answers == "")])
