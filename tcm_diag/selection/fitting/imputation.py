"""Multiple imputation by chained equations, with predictive mean matching.

All the sets advance together, as the first axis of one array. Each set weights the patients by a Bayesian
bootstrap of its own, which carries the uncertainty of the regressions and of the donors alike.
"""

from math import ceil, log

import numpy as np

from tcm_diag.arrays import Bools, Floats, Ints

IMPUTATIONS = 20
_MOST_PREDICTORS = 25
_ROWS_A_PREDICTOR = 5
_MOST_CYCLES = 10
_FORGOTTEN = 0.02  # the share of the starting values' influence that may remain
_DONORS = 5
_RIDGE = 1e-5
_JITTER = 1e-7  # parts equal predictions at random, and is far above their rounding


def imputed_sets(columns: Floats, owners: Ints, outcome: Floats, patients: Ints | None, seed: int) -> Floats:
    """(sets, columns, rows) completed copies of a design's (columns, rows); one copy if none is missing.

    `owners` gives each column's item. The `outcome` columns are predictors of every item.
    """
    missing = np.isnan(columns)
    if not missing.any():
        return columns[None]
    random, n_rows = np.random.default_rng([seed, IMPUTATIONS]), columns.shape[1]
    patients = np.arange(n_rows) if patients is None else _in_order_of_appearance(patients)
    weights = random.exponential(size=(IMPUTATIONS, patients.max() + 1))[:, patients]
    jitter = _JITTER * random.random(weights.shape)

    standard = _standardised(np.vstack([columns, outcome]))
    state = np.tile(np.vstack([standard, np.ones(n_rows)]), (IMPUTATIONS, 1, 1))
    sets = np.tile(columns, (IMPUTATIONS, 1, 1))
    always = np.arange(len(columns), state.shape[1])
    chain = []
    for item in np.unique(owners[missing.any(axis=1)]):
        own = np.flatnonzero(owners == item)
        gaps = missing[own[0]]
        others = _closest(standard[: len(columns)], own, int((~gaps).sum()))
        chain.append((own, gaps, np.append(always, others)))
        if not gaps.all():
            state[:, own[:, None], gaps] = np.moveaxis(
                standard[own][:, random.choice(np.flatnonzero(~gaps), (IMPUTATIONS, gaps.sum()))], 0, 1
            )

    for _ in range(_cycles([float(gaps.mean()) for _, gaps, _ in chain])):
        for own, gaps, predictors in chain:
            # An item's dummies are drawn in turn, each among those who have none of the earlier levels.
            eligible, donors = ~gaps, np.zeros((IMPUTATIONS, gaps.sum()), np.int64)
            undecided = np.ones(donors.shape, bool)
            for column in own:
                if eligible.any():
                    predicted = _predictions(state[:, np.append(predictors, column)], weights * eligible)
                    drawn = _match(predicted + jitter, weights * eligible, gaps, random)
                    donors = np.where(undecided, drawn, donors)
                    undecided &= columns[column, donors] == 0
                    eligible = eligible & (columns[column] == 0)
            for column in own:
                state[:, column, gaps] = standard[column, donors]
                sets[:, column, gaps] = np.nan_to_num(columns[column, donors])
    return sets


def _in_order_of_appearance(patients: Ints) -> Ints:
    """Patients renumbered, since their numbers may follow the file's order."""
    _, firsts, places = np.unique(patients, return_index=True, return_inverse=True)
    return firsts.argsort().argsort()[places]


def _standardised(columns: Floats) -> Floats:
    """With 0, the mean, for a missing answer."""
    answered = ~np.isnan(columns)
    counts = np.maximum(answered.sum(axis=1, keepdims=True), 1)
    values = np.where(answered, columns, 0)
    values /= np.abs(values).max(axis=1, keepdims=True) + 1e-300
    values = answered * (values - values.sum(axis=1, keepdims=True) / counts)
    return values / np.maximum(np.sqrt((values**2).sum(axis=1, keepdims=True) / counts), 1e-12)


def _closest(standard: Floats, own: Ints, answered: int) -> Ints:
    """The other items' columns that correlate most with these, as many as the answers can support."""
    closeness = np.abs(standard @ standard[own].T).max(axis=1).round(6)
    closeness[own] = -1
    count = min(_MOST_PREDICTORS, answered // _ROWS_A_PREDICTOR, len(standard) - len(own))
    return np.argsort(-closeness, kind="stable")[:count]


def _cycles(shares_missing: list[float]) -> int:
    """Each cycle cuts the influence of the starting values by about the share of answers that is missing."""
    if len(shares_missing) == 1:
        return 1
    return min(max(ceil(log(_FORGOTTEN) / log(min(max(shares_missing), 0.99))), 2), _MOST_CYCLES)


def _predictions(table: Floats, weights: Floats) -> Floats:
    """For each set, every row's prediction from the weighted regression of the last column on the others."""
    gram = (table * weights[:, None]) @ table.transpose(0, 2, 1)
    ridge = _RIDGE * weights.sum(axis=1)[:, None, None] * np.eye(table.shape[1] - 1)
    coefficients = np.linalg.solve(gram[:, :-1, :-1] + ridge, gram[:, :-1, -1:])
    return (coefficients.transpose(0, 2, 1) @ table[:, :-1])[:, 0]


def _match(predicted: Floats, weights: Floats, gaps: Bools, random: np.random.Generator) -> Ints:
    """For each set and gap, a row drawn by weight from those whose predictions are nearest."""
    order = predicted.argsort(axis=1)
    flat = (order + order.shape[1] * np.arange(len(order))[:, None]).ravel()
    running = np.cumsum(weights.ravel()[flat])  # through all the sets, so that one search serves them
    places = np.empty(len(flat))
    places[flat] = running
    ends = running[order.shape[1] - 1 :: order.shape[1], None]
    starts = np.vstack([[0], ends[:-1]])
    wanted = places.reshape(order.shape)[:, gaps]
    wanted += _DONORS * (random.random(wanted.shape) - 0.5)
    margin = 1e-6 * (ends - starts)
    return order.ravel()[running.searchsorted(np.clip(wanted, starts + margin, ends - margin))]
