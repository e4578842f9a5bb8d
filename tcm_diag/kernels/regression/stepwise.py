"""Forward stepwise logistic regression by likelihood ratio, without fitting most of the models it weighs.

Duality bounds a model's best log-likelihood by the negative entropy of any risks q that solve its score
equations. One linearised Newton step from the current risks p gives such q, and hence a ceiling on each
entry statistic and a floor under each removal statistic, at the cost of a few passes over the rows. Only
models whose bound leaves the decision open are fitted, so the path is exactly that of fitting them all.
"""

import math
from typing import NamedTuple

import numpy as np

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.kernels.jit import callee, kernel, summing_callee
from tcm_diag.kernels.regression.algebra import (
    cholesky,
    cholesky_solve,
    combine,
    dot,
    submatrix,
    weighted_gram,
)
from tcm_diag.kernels.regression.logistic import newton, residuals_and_variances

_SAME = 1e-7  # log p-values this close are equal, and the one tried first wins
_NO_VARIANCE = 1e-9  # of a row that is fitted with certainty


class Rows(NamedTuple):
    columns: Floats  # (columns, rows): the intercept, then each candidate's
    owners: Ints  # for each column its candidate, numbered from 1; 0 is the intercept
    targets: Floats
    weights: Floats
    gram: Floats  # of the columns, to tell which of them depend on others


class Model(NamedTuple):
    chosen: Ints  # its columns
    rank: int
    coefficients: Floats  # for all columns, 0 outside the model
    log_likelihood: float


class Slopes(NamedTuple):
    """The likelihood's shape at a model, along all columns."""

    risks: Floats
    variances: Floats
    gradient: Floats
    information: Floats


@kernel
def search(
    columns: Floats,
    owners: Ints,
    targets: Floats,
    weights: Floats,
    forced: Bools,
    log_entry: float,
    log_removal: float,
) -> tuple[Floats, Floats, Bools]:
    """The steps, the last model's coefficients, and which candidates outside it add no independent column.

    A step is (candidate, statistic, degrees of freedom), with the candidate negative if it leaves.
    """
    rows = Rows(columns, owners, targets, weights, weighted_gram(columns, weights))
    inside = forced.copy()
    nobody = len(inside)
    model = _fit(rows, _columns_of(owners, inside, nobody), np.zeros(len(owners)))
    # Entry is stricter than removal, so the search cannot cycle unless collinearity shifts the degrees.
    steps, taken = np.zeros((10 * len(forced), 3)), 0
    while taken < len(steps):
        slopes = _slopes(rows, model)
        mover, moved = _weakest_member(rows, model, slopes, inside, forced, log_removal)
        if not mover:
            mover, moved = _strongest_outsider(rows, model, slopes, inside, log_entry)
        if not mover:
            break
        steps[taken, 0] = -mover if inside[mover] else mover
        steps[taken, 1] = 2 * abs(moved.log_likelihood - model.log_likelihood)
        steps[taken, 2] = abs(moved.rank - model.rank)
        inside[mover], model, taken = not inside[mover], moved, taken + 1
    redundant = np.zeros(len(inside), np.bool_)
    for candidate in range(len(inside)):
        if not inside[candidate]:
            redundant[candidate] = _rank(rows.gram, _columns_of(owners, inside, candidate)) == model.rank
    return steps[:taken], model.coefficients, redundant


@callee
def _strongest_outsider(
    rows: Rows, model: Model, slopes: Slopes, inside: Bools, log_entry: float
) -> tuple[int, Model]:
    """The candidate with the least p below the entry level and the model with it; 0 if there is none."""
    least_log_p = np.zeros(len(inside))
    for candidate in range(len(inside)):
        if not inside[candidate]:
            chosen = _columns_of(rows.owners, inside, candidate)
            pull = np.zeros(len(rows.owners))
            for column in chosen:
                pull[column] = slopes.gradient[column] if rows.owners[column] == candidate else 0.0
            shifts = combine(rows.columns, _solve(slopes.information, chosen, pull))
            ceiling = _divergence_ceiling(slopes, shifts, 1.0)
            least_log_p[candidate] = log_chi_square_tail(ceiling, _rank(rows.gram, chosen) - model.rank)

    best, best_model, best_log_p = 0, model, log_entry
    while True:
        hopeful = 0
        for candidate in range(len(inside)):
            if least_log_p[candidate] < least_log_p[hopeful] - _SAME:
                hopeful = candidate
        if least_log_p[hopeful] >= best_log_p:
            return best, best_model
        least_log_p[hopeful] = 0
        larger = _fit(rows, _columns_of(rows.owners, inside, hopeful), model.coefficients)
        log_p = _log_p(model, larger)
        if log_p < best_log_p - _SAME:
            best, best_model, best_log_p = hopeful, larger, log_p


@callee
def _weakest_member(
    rows: Rows, model: Model, slopes: Slopes, inside: Bools, forced: Bools, log_removal: float
) -> tuple[int, Model]:
    """The member with the greatest p above the removal level and the model without it; 0 if there is none."""
    worst, worst_model, worst_log_p = 0, model, log_removal
    for member in range(len(inside)):
        if inside[member] and not forced[member]:
            chosen = _columns_of(rows.owners, inside, member)
            floor = _removal_floor(rows, model, slopes, member, chosen)
            if log_chi_square_tail(floor, model.rank - _rank(rows.gram, chosen)) > worst_log_p:
                smaller = _fit(rows, chosen, np.zeros(len(rows.owners)))
                log_p = _log_p(smaller, model)
                if log_p > worst_log_p + _SAME:
                    worst, worst_model, worst_log_p = member, smaller, log_p
    return worst, worst_model


@summing_callee
def _removal_floor(rows: Rows, model: Model, slopes: Slopes, member: int, others: Ints) -> float:
    """A floor under the likelihood-ratio statistic, from the step that Wald's test would take."""
    lost, pull = np.zeros(len(rows.owners)), np.zeros(len(rows.owners))
    for column in model.chosen:
        lost[column] = model.coefficients[column] if rows.owners[column] == member else 0.0
    for column in others:
        pull[column] = dot(slopes.information[column], lost)
    step = _solve(slopes.information, others, pull)
    for column in model.chosen:
        step[column] -= lost[column]
    shifts, wald, reach = combine(rows.columns, step), 0.0, 1.0
    for i in range(len(shifts)):
        wald += slopes.variances[i] * shifts[i] * shifts[i]
        if slopes.variances[i] > _NO_VARIANCE:
            reach = max(reach, abs(shifts[i]))
    return 2 * wald / reach - _divergence_ceiling(slopes, shifts, 1 / reach)  # shortened, q stays in [0, 1]


@summing_callee
def _divergence_ceiling(slopes: Slopes, shifts: Floats, length: float) -> float:
    """At least twice the divergence of q = p + p(1 - p) * length * shifts from p; infinite outside [0, 1]."""
    risks, variances = slopes.risks, slopes.variances
    ceiling, outside = 0.0, 0
    for i in range(len(shifts)):
        shift = length * shifts[i]
        spread = (1 + (1 - risks[i]) * shift) * (1 - risks[i] * shift)  # q(1 - q) / p(1 - p)
        outside += (spread < 0) & (variances[i] > _NO_VARIANCE)
        ceiling += variances[i] * shift * shift / min(max(spread, 0.5), 1.0)
    return math.inf if outside else ceiling


@callee
def _slopes(rows: Rows, model: Model) -> Slopes:
    logits = combine(rows.columns, model.coefficients)
    residuals, variances = residuals_and_variances(logits, rows.targets, rows.weights)
    risks, gradient = np.empty(len(logits)), np.empty(len(rows.owners))
    for i in range(len(risks)):
        risks[i] = rows.targets[i] - residuals[i] / rows.weights[i]
    for column in range(len(gradient)):
        gradient[column] = dot(rows.columns[column], residuals)
    return Slopes(risks, variances, gradient, weighted_gram(rows.columns, variances))


@callee
def _fit(rows: Rows, chosen: Ints, start: Floats) -> Model:
    columns, begin = np.empty((len(chosen), len(rows.targets))), np.empty(len(chosen))
    for j in range(len(chosen)):
        begin[j] = start[chosen[j]]
        for i in range(len(rows.targets)):
            columns[j, i] = rows.columns[chosen[j], i]
    found, log_likelihood, _, _ = newton(columns, rows.targets, rows.weights, np.zeros(len(chosen)), begin)
    return Model(chosen, _rank(rows.gram, chosen), _spread(found, chosen, len(start)), log_likelihood)


@callee
def _solve(information: Floats, chosen: Ints, pull: Floats) -> Floats:
    """The Newton step that moves the chosen columns only."""
    right = np.empty(len(chosen))
    for j in range(len(chosen)):
        right[j] = pull[chosen[j]]
    return _spread(cholesky_solve(cholesky(submatrix(information, chosen)), right), chosen, len(pull))


@callee
def _spread(values: Floats, chosen: Ints, size: int) -> Floats:
    spread = np.zeros(size)
    for j in range(len(chosen)):
        spread[chosen[j]] = values[j]
    return spread


@callee
def _columns_of(owners: Ints, inside: Bools, mover: int) -> Ints:
    """The model's columns once `mover` has entered or left."""
    chosen, count = np.empty(len(owners), np.int64), 0
    for column in range(len(owners)):
        if inside[owners[column]] != (owners[column] == mover):
            chosen[count] = column
            count += 1
    return chosen[:count]


@callee
def _rank(gram: Floats, chosen: Ints) -> int:
    factor, rank = cholesky(submatrix(gram, chosen)), 0
    for j in range(len(chosen)):
        rank += factor[j, j] > 0
    return rank


@callee
def _log_p(smaller: Model, larger: Model) -> float:
    statistic = 2 * (larger.log_likelihood - smaller.log_likelihood)
    return log_chi_square_tail(statistic, larger.rank - smaller.rank)


@kernel
def log_chi_square_tail(statistic: float, degrees: int) -> float:
    """log P(chi-square > statistic). The p-values of large studies underflow, and must still be ordered."""
    if degrees < 1 or not statistic > 0:
        return 0.0
    if statistic == math.inf:
        return -math.inf
    half = statistic / 2
    if degrees % 2 == 0:
        total = -half
    elif half < 700:
        total = math.log(math.erfc(math.sqrt(half)))
    else:
        total = -half - math.log(math.pi * half) / 2 - 0.5 / half
    for twice_power in range(degrees - 2, 0, -2):
        term = twice_power / 2 * math.log(half) - half - math.lgamma(twice_power / 2 + 1)
        total = max(total, term) + math.log1p(math.exp(-abs(total - term)))
    return total
