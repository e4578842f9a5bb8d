"""The tuberculosis study's selection (Liang et al.): a univariate screen, then forward stepwise logistic
regression by likelihood ratio. An item's dummies move together."""

from dataclasses import dataclass
from math import log
from typing import NamedTuple

import numpy as np

from tcm_diag.arrays import Bools
from tcm_diag.data.study import Study
from tcm_diag.kernels.regression.stepwise import log_chi_square_tail, search
from tcm_diag.messages import Message
from tcm_diag.options import Settings
from tcm_diag.selection.choice import (
    Selection,
    collinear_notes,
    estimate_notes,
    room_for,
    strongest,
    term_names,
)
from tcm_diag.selection.design import Design, design_notes
from tcm_diag.selection.fitting.likelihoods import Logistic
from tcm_diag.selection.fitting.regression import Fits, Regression
from tcm_diag.selection.fitting.significance import ChiSquare
from tcm_diag.selection.univariate import SCREEN_LEVEL, named, univariate_tests

ENTRY_LEVEL = 0.05
REMOVAL_LEVEL = 0.10
_HOPELESS = 5  # an item whose score test misses the entry level by this factor is not fitted


class Levels(NamedTuple):
    screen: float | None = SCREEN_LEVEL  # None offers every item
    entry: float = ENTRY_LEVEL
    removal: float = REMOVAL_LEVEL


class Step(NamedTuple):
    item: int
    entered: bool  # or else removed
    test: ChiSquare


@dataclass(frozen=True, eq=False)
class Stepwise(Selection):
    """Its model holds the forced items first, then the others in their order of entry."""

    steps: list[Step]


class _Path(NamedTuple):
    steps: list[Step]
    last: Fits  # perhaps with columns that others determine
    redundant: list[int]  # the items outside it that add no independent column


def stepwise(study: Study, settings: Settings, levels: Levels = Levels()) -> Stepwise:  # noqa: B008
    """Screen and search a study of one label."""
    whole, tests, forced = (
        Design.of(study),
        univariate_tests(study, settings.seed),
        named(study, settings.keep),
    )
    invited = forced | named(study, settings.candidates) | (levels.screen is None)
    outcome, level = Logistic.of(study), levels.screen or 0
    offered, notes = strongest(
        tests.p, level, invited, room_for(len(study.items), level, outcome.rarer_count)
    )
    regression = Regression.of(study, outcome, whole.with_items(offered), settings.seed)
    members = [item for item in regression.design.used.tolist() if forced[item]]
    if regression.is_plain:
        regression = regression.collapsed()
        path = _plain_search(regression, forced, levels)
    else:
        path = _adjusted_search(regression, members, levels)
    for step in path.steps:
        members = [*members, step.item] if step.entered else [item for item in members if item != step.item]

    wanted = regression.columns_of(members)
    chosen = regression.independent(wanted)
    collinear = [study.items[item].name for item in path.redundant]
    if is_aliased := len(chosen) < len(wanted):
        collinear += term_names(study, regression.design.take(np.setdiff1d(wanted, chosen) - 1))
    # A dropped column may have carried part of the search's fit, which is then no place to start from.
    model = regression.fit(chosen, None if is_aliased else path.last)
    found = Stepwise(
        whole, forced, levels.entry, tests, offered, regression, chosen, model, notes, path.steps
    )
    notes += design_notes(study, whole, members) + collinear_notes(collinear)
    notes += estimate_notes(study, regression, found.final)
    if not len(regression.design):
        notes.append(Message("No item passed the screen, so every patient gets the same risk."))
    elif not members:
        notes.append(Message("No item entered the stepwise model, so every patient gets the same risk."))
    return found


def _plain_search(regression: Regression, forced: Bools, levels: Levels) -> _Path:
    """The compiled search, for complete answers and independent rows."""
    outcome, items = regression.likelihood, np.unique(regression.owners)  # the first is the intercept
    assert isinstance(outcome, Logistic)
    path, coefficients, redundant = search(
        regression.sets[0],
        items.searchsorted(regression.owners),
        outcome.events,
        outcome.weights,
        np.append(True, forced[items[1:]]),
        log(levels.entry),
        log(levels.removal),
    )
    steps = [
        Step(int(items[abs(int(mover))]), mover > 0, ChiSquare(statistic, int(df)))
        for mover, statistic, df in path.tolist()
    ]
    every = np.arange(len(coefficients))
    last = Fits(every, coefficients[None], np.nan, np.zeros(len(every), bool), True)
    return _Path(steps, last, items[redundant].tolist())


def _adjusted_search(regression: Regression, forced: list[int], levels: Levels) -> _Path:
    """The search with pooled or sandwich tests. Score tests say in which order items are tried."""
    model, members = regression.fit(regression.independent(regression.columns_of(forced))), list[int]()
    steps: list[Step] = []
    visited = {frozenset(members)}  # adjusted tests are not nested exactly, so the search could cycle
    while True:
        earlier = members[:-1] if steps and steps[-1].entered else members
        tests = regression.removal_tests(model, regression.doubtful(model, earlier, levels.removal))
        weakest = max(tests, key=lambda item: np.nan_to_num(tests[item].p, nan=1), default=None)
        if weakest is not None and not tests[weakest].p <= levels.removal:
            model = regression.without(model, weakest)
            members.remove(weakest)
            visited.add(frozenset(members))
            steps.append(Step(weakest, False, tests[weakest]))
            continue
        outside = np.flatnonzero(~np.isin(regression.owners, regression.owners[model.columns]))
        scores = regression.score_tests(model, outside)
        tests = {item: score.adjusted() for item, score in scores.items()}
        for item in sorted(tests, key=lambda item: round(log_chi_square_tail(*tests[item][:2]), 7)):
            if tests[item].p < _HOPELESS * levels.entry and frozenset([*members, item]) not in visited:
                larger = regression.fit(np.append(model.columns, regression.columns_of([item])[1:]), model)
                if (test := regression.test(model, larger, scores[item])).p < levels.entry:
                    break
        else:
            return _Path(
                steps, model, [item for item in scores if not scores[item].df and item not in forced]
            )
        model = larger
        members.append(item)
        visited.add(frozenset(members))
        steps.append(Step(item, True, test))
