"""Forward stepwise logistic regression by likelihood ratio. An item's dummies move together."""

from dataclasses import dataclass
from math import log
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from tcm_diag.arrays import Bools, Ints
from tcm_diag.data.study import Study
from tcm_diag.kernels.regression.logistic import solve_logistic
from tcm_diag.kernels.regression.stepwise import search
from tcm_diag.kernels.regression.tables import collapse
from tcm_diag.messages import Message
from tcm_diag.selection.design import Design, design_notes
from tcm_diag.selection.firth import Estimates, estimate_notes, finite_estimates, independent_columns

ENTRY_LEVEL = 0.05
REMOVAL_LEVEL = 0.10


class Step(NamedTuple):
    item: int
    entered: bool  # or else removed
    statistic: float
    df: int

    @property
    def p(self) -> float:
        return float(chdtrc(self.df, self.statistic))


@dataclass(frozen=True)
class Stepwise:
    """Where the search ended, and how it got there."""

    steps: list[Step]
    design: Design  # forced items first, then the others in their order of entry
    estimates: Estimates  # the intercept, then the design's columns
    notes: list[Message]


def stepwise(
    study: Study, candidates: Ints, forced: Bools, entry: float = ENTRY_LEVEL, removal: float = REMOVAL_LEVEL
) -> Stepwise:
    """Search among `candidates`, which rise and include the `forced` items (a mask over all items).

    The study has one label and no missing answers. In canonical order its equal rows are fitted as one.
    """
    whole = Design.of(study)
    offered = whole.with_items(candidates)
    items = np.append(-1, offered.used)  # the kernel's candidates; the first is the intercept
    owners = np.append(0, items.searchsorted(offered.items))
    always = np.append(True, forced[items[1:]])
    columns, targets, weights = collapse(offered.matrix(study.X, True).T, np.ascontiguousarray(study.Y[:, 0]))
    path, start, redundant = search(columns, owners, targets, weights, always, log(entry), log(removal))

    steps = [Step(int(items[abs(int(mover))]), mover > 0, lr, int(df)) for mover, lr, df in path.tolist()]
    members = _members(items[always].tolist(), steps)
    column_items = items[owners]
    chosen = np.concatenate([(column_items == item).nonzero()[0] for item in members])
    independent = independent_columns(columns[chosen])
    chosen, aliased = chosen[independent], chosen[~independent]
    design = offered.take(chosen[1:] - 1)
    # A dropped column may have carried part of the search's fit, which is then no place to start from.
    estimates = finite_estimates(columns[chosen], targets, weights, start[chosen] * independent.all())

    collinear = [study.items[item].name for item in items[redundant]]
    if len(aliased):
        collinear += _term_names(study, offered.take(aliased - 1))
    notes = design_notes(study, whole, members[1:])
    if collinear:
        notes.append(Message("Left out as collinear with the items in the model: {items}.", items=collinear))
    notes += estimate_notes(study, design, estimates)
    if not len(offered):
        notes.append(Message("No item passed the screen, so every patient gets the same risk."))
    elif not len(design):
        notes.append(Message("No item entered the stepwise model, so every patient gets the same risk."))
    return Stepwise(steps, design, estimates, notes)


def removal_tests(study: Study, design: Design) -> dict[int, float]:
    """For each item of a model, the likelihood-ratio p of leaving it out. Separation does not upset it."""

    def log_likelihood(part: Design) -> float:
        return solve_logistic(part.matrix(study.X, True), study.Y[:, 0]).log_likelihood

    full = log_likelihood(design)
    return {
        int(item): float(chdtrc(own.sum(), max(2 * (full - log_likelihood(design.take(~own))), 0)))
        for item in design.used
        for own in [design.items == item]
    }


def _members(forced: list[int], steps: list[Step]) -> list[int]:
    members = list(forced)
    for step in steps:
        if step.entered:
            members.append(step.item)
        else:
            members.remove(step.item)
    return members


def _term_names(study: Study, design: Design) -> list[str]:
    return [item if level is None else f"{item} = {level}" for item, level, _ in design.terms(study)]
