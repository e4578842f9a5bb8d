"""Counting patients by answer and outcome, and Fisher's exact test of the counts."""

import math

import numpy as np

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.kernels.jit import callee, kernel, summing_kernel

SAME_CHANCE = 1 + 1e-7  # tables whose chances differ by rounding alone count as equally likely, as in R


@kernel
def tabulate(X: Floats, rows: Ints, y: Floats, weights: Floats, most_levels: Ints) -> tuple[Floats, Bools]:
    """These rows' weights by (item, answer given, outcome); and the items with too many answers."""
    n_items = X.shape[1]
    width = 1
    for most in most_levels:
        width = max(width, most)
    counts, overflowed = np.zeros((n_items, width, 2)), np.zeros(n_items, np.bool_)
    answers = np.empty(width)
    for item in range(n_items):
        seen = 0
        for at in range(len(rows)):
            level, answer = seen, X[rows[at], item]
            if math.isnan(answer):
                continue
            for known in range(seen):
                level = known if answers[known] == answer else level
            if level == most_levels[item]:
                overflowed[item] = True
                break
            if level == seen:
                answers[level] = answer
                seen += 1
            counts[item, level, 1 if y[at] else 0] += weights[at]
    return counts, overflowed


@kernel
def collapse(columns: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
    """Each run of equal rows as one: its columns, its share of events and its number of patients."""
    size, n_rows = columns.shape
    opens_run = np.zeros(n_rows, np.bool_)
    opens_run[0] = True
    for j in range(size):
        for row in range(1, n_rows):
            opens_run[row] |= columns[j, row] != columns[j, row - 1]
    firsts, n_runs = np.empty(n_rows, np.int64), 0  # numba's own `flatnonzero` would import scipy.linalg
    for row in range(n_rows):
        firsts[n_runs] = row
        n_runs += opens_run[row]
    firsts = firsts[:n_runs]
    distinct, shares, patients = np.empty((size, len(firsts))), np.zeros(len(firsts)), np.zeros(len(firsts))
    run = -1
    for row in range(n_rows):
        run += opens_run[row]
        patients[run] += 1
        shares[run] += y[row]
    for run in range(len(firsts)):
        shares[run] /= patients[run]
        for j in range(size):
            distinct[j, run] = columns[j, firsts[run]]
    return distinct, shares, patients


@summing_kernel
def fisher_by_enumeration(sizes: Ints, events: Ints) -> float:
    """The chance of a table no likelier than this one, given its margins. `sizes` rise, and are 2 or more."""
    levels, all_events, patients = len(sizes), 0, 0
    for level in range(levels):
        all_events += events[level]
        patients += sizes[level]
    # A table's chance is proportional to a product of binomial chances, which neither overflow nor need exp.
    chances = np.zeros((levels, all_events + 1))
    observed = SAME_CHANCE
    for level in range(levels):
        for count in range(min(sizes[level], all_events) + 1):
            chances[level, count] = _binomial(count, sizes[level], all_events / patients)
        observed *= chances[level, events[level]]

    both = np.zeros(all_events + 1)  # the chance of each count in the two largest levels together
    for count in range(min(sizes[-2] + sizes[-1], all_events) + 1 if levels > 3 else 0):
        both[count] = _binomial(count, sizes[-2] + sizes[-1], all_events / patients)

    counts, tail = np.zeros(levels - 2, np.int64), 0.0  # of the small levels; the two largest share the rest
    while True:
        left, chance = all_events, 1.0
        for level in range(levels - 2):
            left -= counts[level]
            chance *= chances[level, counts[level]]
        if levels > 3 and left >= 0 and chance * both[left] <= observed:  # then so is each of its tables
            tail += chance * both[left]
        else:
            for count in range(min(left, sizes[-2]) + 1):
                table = chance * chances[-2, count] * chances[-1, left - count]
                tail += table if table <= observed else 0.0
        level = 0
        while level < levels - 2 and counts[level] == min(sizes[level], all_events):
            counts[level] = 0
            level += 1
        if level == levels - 2:
            return min(tail / _binomial(all_events, patients, all_events / patients), 1.0)
        counts[level] += 1


@callee
def _binomial(count: int, size: int, rate: float) -> float:
    ways = math.lgamma(size + 1.0) - math.lgamma(count + 1.0) - math.lgamma(size - count + 1.0)
    return math.exp(ways + count * math.log(rate) + (size - count) * math.log1p(-rate))
