"""Models of one outcome on some items: fitted in each imputed set, then tested and pooled by Rubin's rules.

With no missing answers there is one set, and with independent rows every design effect is 1. The tests are
then plain likelihood ratios.
"""

from dataclasses import dataclass
from math import inf
from typing import NamedTuple, Self

import numpy as np

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.kernels.regression.algebra import cholesky, cholesky_inverse, weighted_gram
from tcm_diag.kernels.regression.tables import collapse
from tcm_diag.selection.design import Design
from tcm_diag.selection.fitting.imputation import imputed_sets
from tcm_diag.selection.fitting.likelihoods import Likelihood, Logistic
from tcm_diag.selection.fitting.sandwich import design_effects
from tcm_diag.selection.fitting.significance import ChiSquare, ScoreTest

INTERCEPT = -1  # in place of an item
_SURE = 10  # a Wald p this many times below a level means that the likelihood ratio's is below it too
_DEPENDENT = 1e-9  # the share of a column's variance that a model may leave by rounding alone


class Fits(NamedTuple):
    """One model in every imputed set."""

    columns: Ints
    coefficients: Floats  # (sets, columns), of the scaled columns
    log_likelihood: float  # the mean over the sets
    infinite: Bools  # the columns that have no finite maximum-likelihood estimate in some set
    converged: bool


class Spread(NamedTuple):
    """The uncertainty of pooled coefficients."""

    errors: Floats
    df: Floats
    effects: Floats  # design effects
    inflations: Floats  # each variance over that of complete answers in independent rows


@dataclass(frozen=True, eq=False)
class Regression:
    """The columns that models may choose from, ready to fit."""

    likelihood: Likelihood
    design: Design
    sets: Floats  # (sets, columns, rows): any intercept, then the design's columns
    owners: Ints  # each column's item
    scales: Floats  # what each column was divided by

    @classmethod
    def of(cls, study: Study, likelihood: Likelihood, design: Design, seed: int = 0) -> Self:
        columns = design.matrix(study.X).T.take(likelihood.rows, axis=1)
        if np.isnan(columns).any():
            outcome = likelihood.outcome_columns()
            sets = imputed_sets(columns, design.items, outcome, likelihood.patients, seed)
            return cls.of_sets(likelihood, design, sets)
        return cls.of_sets(likelihood, design, columns[None])

    @classmethod
    def of_sets(cls, likelihood: Likelihood, design: Design, sets: Floats) -> Self:
        """From complete columns, in the likelihood's rows."""
        scales = sets[0].max(axis=1) - sets[0].min(axis=1)
        scales[scales == 0] = 1
        if not likelihood.has_intercept:
            centred = np.ascontiguousarray(sets - sets[0, :, :1]) / scales[:, None]
            return cls(likelihood, design, centred, design.items, scales)
        whole = np.ones((len(sets), len(design) + 1, sets.shape[2]))
        np.divide(sets, scales[:, None], out=whole[:, 1:])
        return cls(
            likelihood,
            design,
            whole,
            np.concatenate([[INTERCEPT], design.items]),
            np.concatenate([[1], scales]),
        )

    def collapsed(self) -> Self:
        """With each run of equal rows as one weighted row, where that changes no test."""
        outcome = self.likelihood
        if not (self.is_plain and isinstance(outcome, Logistic)):
            return self
        columns, shares, patients = collapse(self.sets[0], outcome.events)
        merged = Logistic(np.arange(len(shares)), shares, None, patients)
        return type(self)(merged, self.design, columns[None], self.owners, self.scales)

    @property
    def is_plain(self) -> bool:
        """Whether likelihood ratios need no adjustment."""
        return len(self.sets) == 1 and self.likelihood.is_exact

    def columns_of(self, items: list[int]) -> Ints:
        """Any intercept, then these items' columns in the order given."""
        places = [(self.owners == item).nonzero()[0] for item in (INTERCEPT, *items)]
        return np.concatenate(places)

    def design_of(self, columns: Ints) -> Design:
        first = int(self.likelihood.has_intercept)
        return self.design.take(columns[first:] - first)

    def independent(self, columns: Ints) -> Ints:
        """Without the columns that those before them determine, in any set."""
        for table in self.sets:
            information = self.likelihood.information(table[columns], np.zeros(len(columns)))
            columns = columns[cholesky(information).diagonal() > 0]
        return columns

    def fit(self, columns: Ints, near: Fits | None = None) -> Fits:
        """Maximum likelihood. A model `near` this one gives the starting values."""
        starts = np.zeros((len(self.sets), len(self.owners)))
        if near is not None and not near.infinite.any():
            starts[:, near.columns] = near.coefficients
        fits = [
            self.likelihood.fit(table[columns], start[columns])
            for table, start in zip(self.sets, starts, strict=True)
        ]
        coefficients, likelihoods, infinite, converged = zip(*fits, strict=True)
        mean = sum(likelihoods) / len(fits)
        return Fits(columns, np.array(coefficients), mean, np.logical_or.reduce(infinite), all(converged))

    def without(self, model: Fits, item: int) -> Fits:
        return self.fit(model.columns[self.owners[model.columns] != item], model)

    def finite(self, model: Fits) -> Fits:
        """The model or, if any of its estimates is infinite, Firth's estimates of them all."""
        if not model.infinite.any():
            return model
        fits = [self.likelihood.firth(table[model.columns]) for table in self.sets]
        coefficients, converged = zip(*fits, strict=True)
        return model._replace(coefficients=np.array(coefficients), converged=all(converged))

    def coefficients(self, model: Fits) -> Floats:
        """Pooled, in the items' own units."""
        return model.coefficients.sum(axis=0) / (len(self.sets) * self.scales[model.columns])

    def spread(self, model: Fits) -> Spread:
        """Standard errors of the scaled coefficients, by Rubin's rules."""
        tables, count = self.sets[:, model.columns], len(self.sets)
        pairs = zip(tables, model.coefficients, strict=True)
        within = np.array(
            [
                cholesky_inverse(cholesky(self.likelihood.information(np.ascontiguousarray(table), own)))
                for table, own in pairs
            ]
        ).diagonal(axis1=1, axis2=2)
        effects: Floats = np.ones(within.shape)
        if not self.likelihood.is_exact:
            basis, residuals, variances, inverses = self._linearised(model)
            cleared = (inverses @ basis)[:, : len(model.columns)]
            effects = self._design_effects(cleared, residuals, variances, len(model.columns))
        variance = (within * effects).mean(axis=0)
        between = (1 + 1 / count) * model.coefficients.var(axis=0, ddof=1) if count > 1 else 0 * variance
        total = variance + between
        with np.errstate(divide="ignore", invalid="ignore"):
            df = 1 / ((between / total) ** 2 / max(count - 1, 1) + 1 / self.residual_df(len(model.columns)))
            inflations = np.nan_to_num(total / within.mean(axis=0), nan=1, posinf=1)
        return Spread(np.sqrt(total), df, effects.mean(axis=0), inflations)

    def test(self, smaller: Fits, larger: Fits, score: ScoreTest | None = None) -> ChiSquare:
        """The likelihood-ratio test of the one item that the larger model adds; `score` may be known."""
        ratio = max(2 * (larger.log_likelihood - smaller.log_likelihood), 0.0)
        if self.is_plain:
            return ChiSquare(ratio, len(larger.columns) - len(smaller.columns))
        if score is None:
            (score,) = self.score_tests(smaller, np.setdiff1d(larger.columns, smaller.columns)).values()
        return score.adjusted(ratio)

    def score_tests(self, model: Fits, columns: Ints) -> dict[int, ScoreTest]:
        """For each item of these columns, the test of adding it to the model."""
        basis, residuals, variances, inverses = self._linearised(model)
        cleared, owners, count = self.sets[:, columns], self.owners[columns], len(self.sets)
        negligible = _DEPENDENT * (cleared[0] ** 2 @ variances[0, 0])
        cleared -= cleared @ (basis * variances).transpose(0, 2, 1) @ inverses @ basis
        places = {item: (owners == item).nonzero()[0] for item in dict.fromkeys(owners.tolist())}
        for own in places.values():
            if len(own) > 1:  # an item's dummies become uncorrelated, so that their statistics add up
                part = cleared[:, own]
                information = ((part * variances) @ part.transpose(0, 2, 1)).sum(axis=0)
                cleared[:, own], negligible[own] = (
                    np.linalg.eigh(information)[1].T @ part,
                    negligible[own].max(),
                )
        information = (cleared**2 @ variances.transpose(0, 2, 1)).mean(axis=0)[:, 0]
        is_real = information > negligible
        scores = (cleared @ residuals.transpose(0, 2, 1))[:, :, 0] / np.sqrt(
            np.where(is_real, information, 1)
        )
        effects = self._design_effects(cleared, residuals, variances, len(model.columns)).mean(axis=0)
        figures = is_real * np.array(
            [np.ones(len(columns)), (scores**2).mean(axis=0), effects, scores.var(axis=0)]
        )
        tests = {}
        for item, own in places.items():
            df, statistic, effect, between = figures[:, own].sum(axis=1).tolist()
            left = self.residual_df(len(model.columns) + int(df))
            tests[item] = ScoreTest(statistic, int(df), effect / (df or 1), between, count, left)
        return tests

    def removal_tests(self, model: Fits, items: list[int] | None = None) -> dict[int, ChiSquare]:
        """The test of leaving each item, or each of these, out of the model. Separation does not upset it."""
        if items is None:
            items = self.design_of(model.columns).used.tolist()
        reduced = {item: self.without(model, item) for item in items}
        return {
            item: self.test(fit, model) for item, fit in reduced.items() if fit.converged and model.converged
        }

    def doubtful(self, model: Fits, items: list[int], level: float) -> list[int]:
        """Those of these items whose Wald p is not so far below `level` that they are sure to stay."""
        if not items or model.infinite.any():
            return items
        errors, df, *_ = self.spread(model)
        with np.errstate(divide="ignore", invalid="ignore"):
            statistics = np.nan_to_num((model.coefficients.mean(axis=0) / errors) ** 2, posinf=0)

        def is_certain(own: Bools) -> bool:
            return ChiSquare(statistics[own].max(), int(own.sum()), df[own].min()).p < level / _SURE

        return [item for item in items if not is_certain(self.owners[model.columns] == item)]

    def residual_df(self, terms: int) -> float:
        """How well the patients determine a sandwich variance."""
        return inf if self.likelihood.patients is None else max(self.likelihood.patient_count - terms, 1)

    def _linearised(self, model: Fits) -> tuple[Floats, Floats, Floats, Floats]:
        """For each set: the model's columns with a constant, residuals, variances, and inverse X'WX."""
        basis = np.ascontiguousarray(self.sets[:, model.columns])
        totals = (model.coefficients[:, None] @ basis)[:, 0]
        residuals, variances = map(np.array, zip(*map(self.likelihood.residuals, totals), strict=True))
        if not self.likelihood.has_intercept:
            basis = np.concatenate([basis, np.ones((len(basis), 1, basis.shape[2]))], axis=1)
        grams = map(weighted_gram, basis, variances)
        inverses = np.array([cholesky_inverse(cholesky(gram)) for gram in grams])
        return basis, residuals[:, None], variances[:, None], inverses

    def _design_effects(self, cleared: Floats, residuals: Floats, variances: Floats, terms: int) -> Floats:
        if self.likelihood.is_exact:
            return np.ones(cleared.shape[:2])
        count = self.likelihood.patient_count  # residuals are too small by the terms that were fitted to them
        effects = design_effects(cleared, residuals, variances, self.likelihood.patients)
        return effects * count / max(count - terms, 1)
