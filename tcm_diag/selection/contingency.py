"""The test of a table of counts, by the rule that Chinese journals expect.

A 2 x 2 table gets Fisher's exact test below 40 patients or an expected count of 1, Yates' correction below an
expected count of 5, and otherwise Pearson's chi-square. A larger table gets Fisher's test if an expected
count is below 1 or over a fifth of them are below 5, and otherwise Pearson's.
"""

from functools import lru_cache
from math import log, prod
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, gammaln

from tcm_diag.arrays import Array, Floats
from tcm_diag.kernels.regression.tables import SAME_CHANCE, fisher_by_enumeration

_LEAST_PATIENTS = 40
_MOST_TABLES = 20_000_000  # beyond which Fisher's test samples tables instead of listing them
_SAMPLED_TABLES = 20_000
_ROUNDING = 1e-9


class Tests(NamedTuple):
    """One entry a table or an item. Where nothing varies, the test is 'none' and the figures are NaN."""

    test: Array  # 'chi-square', 'yates', 'fisher', 'fisher-sampled', 'likelihood-ratio' or 'none'
    statistic: Floats  # NaN for Fisher's test, which has none
    df: Floats
    p: Floats


def table_tests(counts: Floats, seed: int = 0, patients: Array | None = None) -> Tests:
    """Test (tables, rows, columns) counts. `patients` is each table's number, where that is not its sum."""
    rows, columns = counts.sum(axis=2), counts.sum(axis=1)
    totals = rows.sum(axis=1)
    expected = rows[:, :, None] * (columns / np.maximum(totals, _ROUNDING)[:, None])[:, None, :]
    cells = expected > 0
    df = np.maximum((rows > 0).sum(axis=1) - 1.0, 0) * ((columns > 0).sum(axis=1) - 1)
    small = (cells & (expected < 5 - _ROUNDING)).sum(axis=(1, 2))
    few = (totals if patients is None else patients) < _LEAST_PATIENTS
    exact = (cells & (expected < 1 - _ROUNDING)).any(axis=(1, 2))
    exact |= np.where(df == 1, few, 5 * small > cells.sum(axis=(1, 2)))
    corrected = (df == 1) & (small > 0)

    excess = np.maximum(np.abs(counts - expected) - corrected[:, None, None] / 2, 0)
    statistic = (excess**2 / (expected + ~cells)).sum(axis=(1, 2))
    names = np.array(["chi-square", "yates", "none"], object)[np.where(df > 0, corrected, 2)]
    unscored = exact | (df <= 0)
    exact &= df > 0
    statistic[unscored] = df[unscored] = np.nan
    p = chdtrc(df, statistic)
    for at, table in zip(exact.nonzero()[0], np.rint(counts[exact]).astype(int).tolist(), strict=True):
        names[at], p[at] = _fisher(tuple(sorted(tuple(row) for row in table if any(row))), seed)
    return Tests(names, statistic, df, p)


@lru_cache(maxsize=4096)  # neighbouring folds often meet the same table
def _fisher(rows: tuple[tuple[int, ...], ...], seed: int) -> tuple[str, float]:
    """The test's name and two-sided p."""
    columns = tuple(column for column in zip(*rows, strict=True) if any(column))
    if min(len(rows), len(columns)) < 2:
        return "fisher", 1.0
    if len(columns) > 2 and len(rows) > 2:
        from scipy.stats import random_table

        table = np.array(sorted(columns))
        margins = random_table(table.sum(axis=1), table.sum(axis=0), seed=seed)
        return _sampled(table, margins.rvs(_SAMPLED_TABLES))
    sides = columns if len(columns) == 2 else tuple(zip(*columns, strict=True))
    sizes, events = zip(
        *sorted(zip(map(sum, zip(*sides, strict=True)), min(sides, key=sum), strict=True)), strict=True
    )
    total, margin, observed = sum(events), np.array(sizes, np.int64), np.array(events, np.int64)
    if prod(min(size, total) + 1 for size in sizes[:-1]) <= _MOST_TABLES:
        return "fisher", fisher_by_enumeration(margin, observed)
    drawn = np.random.default_rng(seed).multivariate_hypergeometric(margin, total, _SAMPLED_TABLES)
    return _sampled(np.array([observed, margin - observed]), np.stack([drawn, margin - drawn], axis=1))


def _sampled(observed: Array, drawn: Array) -> tuple[str, float]:
    tables = np.concatenate([observed[None], drawn])  # the observed table counts too, so that p is never 0
    rarity = gammaln(np.arange(tables.max() + 1) + 1)[tables].sum(axis=(1, 2))
    return "fisher-sampled", float(np.mean(rarity >= rarity[0] - log(SAME_CHANCE)))
