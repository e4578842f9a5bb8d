"""The lymphoma study's screen (Fan et al.): Cox models of each item alone, then of those that pass."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.special import chdtrc

from tcm_diag.arrays import Array, Bools, Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.kernels.regression.algebra import cholesky, cholesky_inverse
from tcm_diag.kernels.regression.cox import RiskSets, newton, partial_likelihood, score_and_information
from tcm_diag.messages import Message
from tcm_diag.selection.design import Design, design_notes
from tcm_diag.selection.univariate import SCREEN_LEVEL, named
from tcm_diag.settings import Settings

STAY_LEVEL = 0.05
_LONG_STEP = 0.02  # in log hazard ratio across a column's range; an infinite estimate steps by about 1


class CoxFit(NamedTuple):
    columns: Ints  # positions in the design
    coefficients: Floats  # of columns scaled to a range of 1
    log_likelihood: float
    infinite: Bools  # all of them, if the fit did not converge
    converged: bool


class RatioTest(NamedTuple):
    statistic: float
    df: int

    @property
    def p(self) -> float:
        return float(chdtrc(self.df, self.statistic))


@dataclass(frozen=True, eq=False)
class CoxData:
    """A study's follow-up and design columns, sorted and scaled once for all the models of a screen."""

    design: Design
    columns: Floats  # (design columns, rows)
    ranges: Floats  # what each column was divided by
    sets: RiskSets

    @classmethod
    def of(cls, study: Study, ties: str) -> Self:
        """The study has follow-up, at least one event and no missing answers."""
        assert study.time is not None
        rows = np.flatnonzero(study.time >= study.time[study.Y[:, 0]].min())  # no other is ever at risk
        rows = rows[np.lexsort([study.Y[rows, 0], -study.time[rows]])]
        design = Design.of(study)
        columns = design.matrix(study.X[rows]).T
        ranges = np.ptp(columns, axis=1)
        ranges[ranges == 0] = 1
        scaled = (columns - np.median(columns, axis=1, keepdims=True)) / ranges[:, None]
        return cls(design, scaled, ranges, _risk_sets(study.time[rows], study.Y[rows, 0], ties))

    def fit(self, columns: Ints, start: Floats | None = None) -> CoxFit:
        start = np.zeros(len(columns)) if start is None else start
        coefficients, likelihood, step, converged = newton(self.columns[columns], self.sets, start)
        return CoxFit(
            columns, coefficients, likelihood, (np.abs(step) > _LONG_STEP) | (not converged), converged
        )

    def derivatives(
        self, columns: Ints, coefficients: Floats, weights: Floats | None = None
    ) -> tuple[Floats, Floats]:
        """The score and the information, with each event's term times its weight."""
        weights = np.ones(len(self.sets.row)) if weights is None else weights
        _, hazards, totals = partial_likelihood(self.columns[columns], self.sets, coefficients)
        return score_and_information(self.columns[columns], self.sets, hazards, totals, weights)

    def independent(self, columns: Ints) -> Ints:
        """Without the columns that those before them determine."""
        _, information = self.derivatives(columns, np.zeros(len(columns)))
        return columns[cholesky(information).diagonal() > 0]

    def estimates(self, fit: CoxFit) -> tuple[Floats, Floats]:
        """Coefficients and standard errors in the items' own units; NaN where there is no finite estimate."""
        _, information = self.derivatives(fit.columns, fit.coefficients)
        errors = np.sqrt(cholesky_inverse(cholesky(information)).diagonal())
        ranges = np.where(fit.infinite, np.nan, self.ranges[fit.columns])
        return fit.coefficients / ranges, errors / ranges


@dataclass(frozen=True, eq=False)
class CoxScreen:
    """Dictionaries are keyed by item, and lack the items that could not be tested."""

    data: CoxData
    alone: dict[int, CoxFit]
    univariate: dict[int, RatioTest]
    entered: list[int]
    model: CoxFit
    removal: dict[int, RatioTest]  # of leaving each item out of the multivariable model
    kept: Ints  # rising
    notes: list[Message]


def cox_screen(study: Study, settings: Settings) -> CoxScreen:
    """Items with p < 0.10 alone enter one model, and those with p < 0.05 there stay; by likelihood ratio."""
    data = CoxData.of(study, settings.ties)
    owners, forced = data.design.items, named(study, settings.keep)
    null = data.fit(np.arange(0))
    usable = {item: data.independent(np.flatnonzero(owners == item)) for item in data.design.used.tolist()}
    alone = {item: data.fit(columns) for item, columns in usable.items() if len(columns)}
    univariate = {item: _ratio_test(fit, null) for item, fit in alone.items()}

    # The order decides which of two collinear items is left out: a forced one never, else the weaker.
    invited = forced | named(study, settings.candidates)
    entering = [item for item, test in univariate.items() if invited[item] or test.p < SCREEN_LEVEL]
    entering.sort(key=lambda item: (not forced[item], univariate[item].p))
    offered = np.array([column for item in entering for column in usable[item]], np.int64)
    model = data.fit(np.sort(data.independent(offered)))
    members = np.unique(owners[model.columns]).tolist()
    reduced = {item: _without(data, model, item) for item in members}
    removal = {
        item: _ratio_test(model, fit) for item, fit in reduced.items() if model.converged and fit.converged
    }
    kept = [item for item in members if forced[item] or item not in removal or removal[item].p < STAY_LEVEL]

    unusable = [column for item in usable.keys() - alone.keys() for column in np.flatnonzero(owners == item)]
    dropped = np.setdiff1d([*offered, *unusable], model.columns).astype(np.int64)
    notes = design_notes(study, data.design, members) + _fit_notes(
        study, data, [*alone.values(), model], dropped
    )
    if len(removal) < len(members):
        notes.append(Message("The multivariable Cox model did not converge, so untested items stayed in."))
    return CoxScreen(data, alone, univariate, entering, model, removal, np.array(kept, np.int64), notes)


def _risk_sets(falling_time: Floats, event: Bools, ties: str) -> RiskSets:
    row, rising = np.flatnonzero(event), -falling_time
    start = row[rising[row].searchsorted(rising[row], "left")]
    stop = rising.searchsorted(rising[row], "right")
    return RiskSets(row, start, stop, (row - start) / (stop - start) * (ties == "efron"))


def _without(data: CoxData, model: CoxFit, item: int) -> CoxFit:
    others = data.design.items[model.columns] != item
    is_good_start = not model.infinite.any()
    return data.fit(model.columns[others], model.coefficients[others] if is_good_start else None)


def _ratio_test(larger: CoxFit, smaller: CoxFit) -> RatioTest:
    gain = larger.log_likelihood - smaller.log_likelihood
    return RatioTest(max(2 * gain, 0.0), len(larger.columns) - len(smaller.columns))


def _fit_notes(study: Study, data: CoxData, fits: list[CoxFit], dropped: Ints) -> list[Message]:
    def names(columns: Array) -> list[str]:
        return [study.items[item].name for item in data.design.take(columns).used]

    notes = []
    if len(dropped):
        notes.append(
            Message(
                "Left out of the Cox model, wholly or in part, as constant or collinear among the patients "
                "at risk: {items}.",
                items=names(dropped),
            )
        )
    if len(infinite := np.concatenate([fit.columns[fit.infinite] for fit in fits])):
        notes.append(
            Message(
                "No finite hazard ratio for {items}, as when no patient with some answer had the event. "
                "Likelihood-ratio tests still hold.",
                items=names(infinite),
            )
        )
    return notes
