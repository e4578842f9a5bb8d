"""Logistic estimates that are always finite: maximum likelihood, or Firth's when there is separation."""

from typing import NamedTuple

import numpy as np

from tcm_diag.arrays import Bools, Floats
from tcm_diag.data.study import Study
from tcm_diag.kernels.regression.algebra import cholesky, cholesky_inverse, weighted_gram
from tcm_diag.kernels.regression.firth import firth, separated_columns
from tcm_diag.kernels.regression.logistic import newton
from tcm_diag.messages import Message
from tcm_diag.selection.design import Design


class Estimates(NamedTuple):
    coefficients: Floats
    information: Floats
    separated: Bools  # the columns that have no finite maximum-likelihood estimate
    converged: bool

    @property
    def standard_errors(self) -> Floats:
        return np.sqrt(cholesky_inverse(cholesky(self.information)).diagonal())


def independent_columns(columns: Floats) -> Bools:
    """Which of the (columns, rows) are not determined by those before them."""
    return cholesky(weighted_gram(columns, np.ones(columns.shape[1]))).diagonal() > 0


def finite_estimates(columns: Floats, targets: Floats, weights: Floats, start: Floats) -> Estimates:
    """Fit independent (columns, rows). If any is separated, all the estimates are Firth's."""
    coefficients, _, information, converged = newton(columns, targets, weights, np.zeros(len(start)), start)
    separated = separated_columns(columns, weights, coefficients)
    if separated.any():
        coefficients, information, converged = firth(columns, targets, weights)
    return Estimates(coefficients, information, separated, converged)


def estimate_notes(study: Study, design: Design, estimates: Estimates) -> list[Message]:
    """What went wrong in estimating an intercept and the design's columns."""
    notes = []
    if separated := sorted(set(design.items[estimates.separated[1:]].tolist())):
        notes.append(
            Message(
                "Separation in {items}: some answers, alone or together, occur only with the event or only "
                "without it, so ordinary estimates are infinite. The model's estimates are Firth's.",
                items=[study.items[item].name for item in separated],
            )
        )
    if not estimates.converged:
        notes.append(Message("The logistic model did not converge. Do not rely on its coefficients."))
    return notes
