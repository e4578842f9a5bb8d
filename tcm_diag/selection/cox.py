"""The lymphoma study's screen (Fan et al.): Cox models of each item alone, then of those that pass."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from tcm_diag.arrays import Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.kernels.regression.algebra import cholesky
from tcm_diag.kernels.regression.cox import newton
from tcm_diag.messages import Message
from tcm_diag.options import Settings
from tcm_diag.selection.choice import Selection, room_for, strongest
from tcm_diag.selection.contingency import Tests
from tcm_diag.selection.design import Design, design_notes
from tcm_diag.selection.fitting.likelihoods import Cox
from tcm_diag.selection.fitting.regression import Regression
from tcm_diag.selection.univariate import SCREEN_LEVEL, item_effects, named

STAY_LEVEL = 0.05
_EVENTS_A_TERM = 2  # with fewer, the multivariable model fits its events exactly and its tests mean nothing
_ALWAYS_ROOM = 10  # terms


@dataclass(frozen=True, eq=False)
class CoxScreen(Selection):
    """`near` is the multivariable model of all the offered items."""

    @property
    def kept(self) -> Ints:
        """The items that stay, rising."""
        return self.design.used


def cox_screen(study: Study, settings: Settings) -> CoxScreen:
    """Items with p < 0.10 alone enter one model, and those with p < 0.05 there stay; by likelihood ratio.

    The study has follow-up and at least one event.
    """
    whole, outcome, forced = Design.of(study), Cox.of(study, settings.ties), named(study, settings.keep)
    tests = _univariate_tests(study, outcome, whole)
    invited = (forced | named(study, settings.candidates)) & (tests.df > 0)
    events, widths = outcome.events.sum(), np.nan_to_num(tests.df).astype(np.int64)
    room = room_for(len(study.items), SCREEN_LEVEL, outcome.rarer_count)
    room = min(room, max(int(events) // _EVENTS_A_TERM, _ALWAYS_ROOM))
    offered, notes = strongest(tests.p, SCREEN_LEVEL, invited, room, widths)
    regression = Regression.of(study, outcome, whole.with_items(offered), settings.seed)

    # The order decides which of two collinear items is left out: a forced one never, else the weaker.
    order = sorted(offered.tolist(), key=lambda item: (not forced[item], tests.p[item]))
    model = regression.fit(np.sort(regression.independent(regression.columns_of(order))))
    owners = regression.owners[model.columns]
    members = np.unique(owners).tolist()
    doubtful = regression.doubtful(model, [item for item in members if not forced[item]], STAY_LEVEL)
    removal = regression.removal_tests(model, doubtful) if model.converged else {}
    stays = np.ones(len(study.items), bool)
    stays[[item for item, test in removal.items() if not test.p < STAY_LEVEL]] = False

    notes += design_notes(study, whole, members)
    left_out = {item for item in whole.used.tolist() if not tests.df[item] > 0}
    if left_out := left_out | set(np.delete(regression.owners, model.columns).tolist()):
        notes.append(
            Message(
                "Left out of the Cox model, wholly or in part, as constant or collinear among the patients "
                "at risk: {items}.",
                items=[study.items[item].name for item in sorted(left_out)],
            )
        )
    if len(removal) < len(doubtful):
        notes.append(Message("The multivariable Cox model did not converge, so untested items stayed in."))
    return CoxScreen(
        whole, forced, STAY_LEVEL, tests, offered, regression, model.columns[stays[owners]], model, notes
    )


def _univariate_tests(study: Study, outcome: Cox, design: Design) -> Tests:
    """Each item's likelihood-ratio test among the patients who answered it."""
    statistics, df = np.full((2, len(study.items)), np.nan)
    columns = design.matrix(study.X).T.take(outcome.rows, axis=1)
    columns -= np.fmin.reduce(columns, axis=1, keepdims=True)
    ranges = np.fmax.reduce(columns, axis=1, keepdims=True)
    columns /= np.where(ranges > 0, ranges, 1)
    is_simple = (ranges[:, 0] > 0) & ~np.isnan(columns).any(axis=1)
    null = outcome.null_log_likelihood()
    for own in design.spans():
        table, among, baseline = columns[own], outcome, null
        if len(table) > 1 or not is_simple[own.start]:
            if not (answered := ~np.isnan(table[0])).all():
                table, among = table.compress(answered, axis=1), outcome.among(answered)
                baseline = among.null_log_likelihood()
            table = table[_independent(table, among)]
        if len(table):
            item, likelihood = design.items[own.start], newton(table, among.sets, np.zeros(len(table)))[1]
            statistics[item], df[item] = max(2 * (likelihood - baseline), 0), len(table)
    if not outcome.is_exact:
        statistics /= item_effects(study, outcome, design)
    return Tests(
        np.where(df > 0, "likelihood-ratio", "none").astype(object), statistics, df, chdtrc(df, statistics)
    )


def _independent(table: Floats, outcome: Cox) -> Ints:
    if not outcome.events.any():
        return np.arange(0)
    # Less a row that is always at risk, a constant column is exactly 0.
    return cholesky(outcome.information(table - table[:, :1], np.zeros(len(table)))).diagonal().nonzero()[0]
