"""The logistic and the Cox likelihood behind one interface. Tables are held as (columns, rows)."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from math import log
from typing import ClassVar, NamedTuple, Self

import numpy as np

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.kernels.regression import cox, logistic
from tcm_diag.kernels.regression.algebra import cholesky, cholesky_inverse, combine, weighted_gram
from tcm_diag.kernels.regression.firth import firth, separated_columns
from tcm_diag.selection.fitting.firth import Penalised, maximise
from tcm_diag.selection.fitting.sandwich import design_effects

_LONG_STEP = 0.02  # in log hazard ratio across a column's range; an infinite estimate steps by about 1
_CELLS_AT_ONCE = 500_000


class Fit(NamedTuple):
    coefficients: Floats
    log_likelihood: float
    infinite: Bools  # the columns that have no finite estimate
    converged: bool


@dataclass(frozen=True, eq=False)
class Likelihood(ABC):
    """One outcome, in the rows that bear on it."""

    has_intercept: ClassVar[bool]

    rows: Ints  # of the study, in the order that columns must follow
    events: Floats
    patients: Ints | None

    @property
    def is_exact(self) -> bool:
        """Whether the rows are independent and count alike, so that no sandwich is needed."""
        return self.patients is None

    @cached_property
    def patient_count(self) -> int:
        return len(self.rows if self.patients is None else np.unique(self.patients))

    @property
    def rarer_count(self) -> float:
        """The patients who limit what can be learned: those with the event or, if fewer, those without."""
        events = self.events.sum()
        rows = min(events, len(self.rows) - events) if self.has_intercept else events
        return float(rows * self.patient_count / len(self.rows))

    @abstractmethod
    def among(self, answered: Bools) -> Self:
        """The likelihood of some of its rows."""

    @abstractmethod
    def outcome_columns(self) -> Floats:
        """The outcome as predictors of a missing answer."""

    @abstractmethod
    def fit(self, columns: Floats, start: Floats) -> Fit:
        """Maximum likelihood."""

    @abstractmethod
    def null_log_likelihood(self) -> float:
        """Of the model with no items."""

    @abstractmethod
    def firth(self, columns: Floats) -> tuple[Floats, bool]:
        """Firth's coefficients, and whether they converged."""

    @abstractmethod
    def penalised(self, columns: Floats, coefficients: Floats) -> Penalised:
        """Firth's penalised log-likelihood and its slopes."""

    @abstractmethod
    def information(self, columns: Floats, coefficients: Floats) -> Floats: ...

    @abstractmethod
    def residuals(self, totals: Floats) -> tuple[Floats, Floats]:
        """Each row's observed less expected events under these linear predictors, and its variance."""

    @abstractmethod
    def null_residuals(self, answered: Bools) -> tuple[Floats, Floats]:
        """`residuals` of a model with no items, for each row of the mask; 0 where it is False."""

    def effects_alone(self, columns: Floats) -> Floats:
        """Each column's design effect as the only one in a model. NaN is a missing answer."""
        effects, step = np.ones(len(columns)), _CELLS_AT_ONCE // len(self.rows) + 1
        for start in range(0, 0 if self.is_exact else len(columns), step):
            part = columns[start : start + step]
            answered = ~np.isnan(part)
            residuals, variances = self.null_residuals(answered[:1] if answered.all() else answered)
            part = np.where(answered, part, 0)
            part /= np.abs(part).max(axis=1, keepdims=True) + 1e-300
            part -= _ratio(part * variances, variances)
            effects[start : start + step] = design_effects(part, residuals, variances, self.patients)
        return effects


@dataclass(frozen=True, eq=False)
class Logistic(Likelihood):
    """The first column of a model is its intercept."""

    has_intercept = True

    weights: Floats
    is_weighted: bool = False  # by sampling weights, and not by counts of equal rows

    @classmethod
    def of(cls, study: Study) -> Self:
        """Of the patients whose outcome is known, with their censoring weights."""
        weights = np.where(study.censored, 0, 1.0 if study.weights is None else study.weights)
        rows = weights.nonzero()[0]
        is_weighted = study.weights is not None and bool((weights[rows] != 1).any())
        return cls(rows, study.Y[rows, 0].astype(float), _repeats(study, rows), weights[rows], is_weighted)

    @property
    def is_exact(self) -> bool:
        return self.patients is None and not self.is_weighted

    def among(self, answered: Bools) -> Self:
        patients = None if self.patients is None else self.patients[answered]
        parts = {name: getattr(self, name)[answered] for name in ("rows", "events", "weights")}
        return replace(self, patients=patients, **parts)

    def outcome_columns(self) -> Floats:
        return self.events[None]

    def fit(self, columns: Floats, start: Floats) -> Fit:
        no_ridge = np.zeros(len(start))
        found, likelihood, _, converged = logistic.newton(columns, self.events, self.weights, no_ridge, start)
        return Fit(found, likelihood, separated_columns(columns, self.weights, found), converged)

    def null_log_likelihood(self) -> float:
        counts = float(self.weights @ self.events), float(self.weights @ (1 - self.events))
        return sum(count * log(count / sum(counts)) for count in counts if count > 0)

    def firth(self, columns: Floats) -> tuple[Floats, bool]:
        coefficients, _, converged = firth(columns, self.events, self.weights)
        return coefficients, converged

    def penalised(self, columns: Floats, coefficients: Floats) -> Penalised:
        logits = combine(columns, coefficients)
        residuals, variances = self.residuals(logits)
        factor = cholesky(weighted_gram(columns, variances))
        leverages = variances * (cholesky_inverse(factor) @ columns * columns).sum(axis=0)
        risks = self.events - residuals / self.weights
        return Penalised(
            logistic.log_likelihood(logits, self.events, self.weights) + _log_product(factor.diagonal()),
            columns @ (residuals + leverages * (0.5 - risks)),
            weighted_gram(columns, variances * (1 + leverages / self.weights)),
        )

    def information(self, columns: Floats, coefficients: Floats) -> Floats:
        return weighted_gram(columns, self.residuals(combine(columns, coefficients))[1])

    def residuals(self, totals: Floats) -> tuple[Floats, Floats]:
        return logistic.residuals_and_variances(totals, self.events, self.weights)

    def null_residuals(self, answered: Bools) -> tuple[Floats, Floats]:
        weights = answered * self.weights
        rates = _ratio(weights * self.events, weights)
        return weights * (self.events - rates), weights * (rates * (1 - rates))


@dataclass(frozen=True, eq=False)
class Cox(Likelihood):
    """The partial likelihood. Columns have a range of about 1, by which an infinite estimate is told."""

    has_intercept = False

    time: Floats  # falling
    ties: str

    @classmethod
    def of(cls, study: Study, ties: str) -> Self:
        """The study has follow-up and at least one event."""
        assert study.time is not None
        rows = np.flatnonzero(study.time >= study.time[study.Y[:, 0]].min())  # no other is ever at risk
        rows = rows[np.lexsort([study.Y[rows, 0], -study.time[rows]])]
        return cls(rows, study.Y[rows, 0].astype(float), _repeats(study, rows), study.time[rows], ties)

    @cached_property
    def sets(self) -> cox.RiskSets:
        row, rising = np.flatnonzero(self.events), -self.time
        start = row[rising[row].searchsorted(rising[row], "left")]
        stop = rising.searchsorted(rising[row], "right")
        return cox.RiskSets(row, start, stop, (row - start) / (stop - start) * (self.ties == "efron"))

    def among(self, answered: Bools) -> Self:
        patients = None if self.patients is None else self.patients[answered]
        parts = {name: getattr(self, name)[answered] for name in ("rows", "events", "time")}
        return replace(self, patients=patients, **parts)

    def outcome_columns(self) -> Floats:
        """The event and the Nelson-Aalen hazard (White and Royston 2009)."""
        return np.array([self.events, self._exposures(1 / self.sets.stop, 0.0)])

    def fit(self, columns: Floats, start: Floats) -> Fit:
        found, likelihood, step, converged = cox.newton(columns, self.sets, start)
        return Fit(found, likelihood, (np.abs(step) > _LONG_STEP) | (not converged), converged)

    def null_log_likelihood(self) -> float:
        _, start, stop, gone = self.sets
        return -float(np.log(stop - gone * (stop - start)).sum())

    def firth(self, columns: Floats) -> tuple[Floats, bool]:
        """As Heinze and Schemper (2001) apply it."""
        return maximise(lambda at: self.penalised(columns, at), np.zeros(len(columns)))[::2]

    def penalised(self, columns: Floats, coefficients: Floats) -> Penalised:
        likelihood, hazards, at_risk = cox.partial_likelihood(columns, self.sets, coefficients)
        score, information = self.derivatives(columns, coefficients)
        if not at_risk.min() > 1e-200:  # hazards so far apart that the least have rounded to 0
            return Penalised(-np.inf, score, information)
        factor = cholesky(information)
        turned = cholesky_inverse(factor) @ columns
        distances = (turned * columns).sum(axis=0)

        def at_each_event(values: Floats) -> Floats:
            running = np.cumsum(np.insert(values * hazards, 0, 0, axis=-1), axis=-1)
            _, start, stop, gone = self.sets
            return ((1 - gone) * running[..., stop] + gone * running[..., start]) / at_risk

        # The penalty's slope is a third moment within each risk set, summed by row where that is cheaper.
        means, turned_means = at_each_event(columns), at_each_event(turned)
        by_row = distances * self._exposures(1 / at_risk, self.sets.gone)
        by_row -= 2 * (turned * self._exposures(means / at_risk, self.sets.gone)).sum(axis=0)
        by_event = 2 * (means * turned_means).sum(axis=0) - at_each_event(distances)
        slope = (columns @ (hazards * by_row) + means @ by_event) / 2
        return Penalised(likelihood + _log_product(factor.diagonal()), score + slope, information)

    def derivatives(
        self, columns: Floats, coefficients: Floats, weights: Floats | None = None
    ) -> tuple[Floats, Floats]:
        """The score and the information, with each event's term times its weight."""
        weights = np.ones(len(self.sets.row)) if weights is None else weights
        _, hazards, at_risk = cox.partial_likelihood(columns, self.sets, coefficients)
        return cox.score_and_information(columns, self.sets, hazards, at_risk, weights)

    def information(self, columns: Floats, coefficients: Floats) -> Floats:
        return self.derivatives(columns, coefficients)[1]

    def residuals(self, totals: Floats) -> tuple[Floats, Floats]:
        _, hazards, at_risk = cox.partial_likelihood(totals[None], self.sets, np.ones(1))
        expected = hazards * self._exposures(1 / at_risk, self.sets.gone)
        return self.events - expected, expected

    def null_residuals(self, answered: Bools) -> tuple[Floats, Floats]:
        events, expected = answered * self.events, answered * self.residuals(np.zeros(len(self.rows)))[1]
        expected *= _ratio(events, expected)
        return events - expected, expected

    def log_baseline_hazard(self, totals: Floats) -> float:
        """The logarithm of the cumulative hazard at the end of follow-up, for a linear predictor of 0."""
        at_risk = cox.partial_likelihood(totals[None], self.sets, np.ones(1))[2]
        return float(np.log((1 / at_risk).sum()) - totals.max())

    def _exposures(self, values: Floats, gone: Floats | float) -> Floats:
        """For each row, the sum of the events' values over the events at which it was at risk."""
        jumps = np.zeros((len(self.rows) + 1, *values.shape[:-1]))
        np.add.at(jumps, self.sets.stop, (values * (1 - gone)).T)
        np.add.at(jumps, self.sets.start, (values * gone).T)
        return np.cumsum(jumps[:0:-1], axis=0)[::-1].T


def _repeats(study: Study, rows: Ints) -> Ints | None:
    if study.patients is None:
        return None
    distinct, patients = np.unique(study.patients[rows], return_inverse=True)
    return None if len(distinct) == len(rows) else patients


def _ratio(above: Floats, below: Floats) -> Floats:
    return above.sum(axis=1, keepdims=True) / (below.sum(axis=1, keepdims=True) + 1e-300)


def _log_product(values: Floats) -> float:
    return float(np.log(values).sum()) if values.min(initial=1) > 0 else -np.inf
