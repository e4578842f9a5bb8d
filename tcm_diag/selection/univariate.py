"""The univariate screen: each item alone against one outcome."""

from collections.abc import Sequence
from functools import lru_cache
from math import log, prod
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, gammaln

from tcm_diag.arrays import Array, Bools, Floats, Ints
from tcm_diag.data.scale import loose_name
from tcm_diag.data.study import Study
from tcm_diag.data.table import MAX_COLUMNS, few
from tcm_diag.data.words import bare
from tcm_diag.kernels.regression.logistic import solve_logistic
from tcm_diag.kernels.regression.tables import SAME_CHANCE, fisher_by_enumeration, tabulate
from tcm_diag.problems import InputError
from tcm_diag.settings import Settings

SCREEN_LEVEL = 0.10
_MOST_TABLES = 20_000_000  # beyond which Fisher's test samples tables instead of listing them
_SAMPLED_TABLES = 20_000


class Tests(NamedTuple):
    """One entry an item. A constant item, or a constant outcome, has the test 'none' and NaN."""

    test: Array  # 'chi-square', 'fisher', 'fisher-sampled', 'likelihood-ratio' or 'none'
    statistic: Floats  # NaN for Fisher's test, which has none
    df: Floats
    p: Floats


def univariate_tests(study: Study, seed: int = 0) -> Tests:
    """Pearson's chi-square, or Fisher's test if an expected count is below 1; for a number, a logistic fit.

    The study has one label and no missing answers. A number that takes two values is a yes/no item.
    """
    y = np.ascontiguousarray(study.Y[:, 0])
    tests = Tests(np.full(len(study.items), "none", object), *np.full((3, len(study.items)), np.nan))
    if y.all() or not y.any():
        return tests
    most_levels = np.array([max(len(item.values), 2) for item in study.items], np.int64)
    counts, numeric = tabulate(np.require(study.X, requirements=["C", "W"]), y, most_levels)
    sizes, rate = counts.sum(axis=2), y.mean()
    degrees = np.count_nonzero(sizes, axis=1) - 1
    counted = ~numeric & (degrees > 0)
    sparse = counted & ((sizes > 0) & (sizes * min(y.sum(), (~y).sum()) < len(y))).any(axis=1)
    pearson = counted & ~sparse

    excess = counts[pearson, :, 1] - sizes[pearson] * rate
    tests.statistic[pearson] = (excess**2 / np.maximum(sizes[pearson], 1)).sum(axis=1) / (rate * (1 - rate))
    tests.test[pearson], tests.df[pearson] = "chi-square", degrees[pearson]
    tests.test[numeric], tests.df[numeric] = "likelihood-ratio", 1
    for item in np.flatnonzero(numeric):
        tests.statistic[item] = _likelihood_ratio(study.X[:, item], y)
    chdtrc(tests.df, tests.statistic, out=tests.p)
    for item in np.flatnonzero(sparse):
        table = sorted(zip(sizes[item].tolist(), counts[item, :, 1].tolist(), strict=True))
        tests.test[item], tests.p[item] = _fisher(tuple(level for level in table if level[0]), seed)
    return tests


def screen_items(study: Study, settings: Settings, level: float = SCREEN_LEVEL) -> Ints:
    """The items that pass the screen or that the settings let skip it, rising."""
    passed = univariate_tests(study, settings.seed).p < level
    return np.flatnonzero(passed | named(study, settings.candidates + settings.keep))


def named(study: Study, names: Sequence[str], option: str = "--keep") -> Bools:
    """Which items have these names. A name that is no item's header may be any one item's other spelling."""
    mask, headers = np.zeros(len(study.items), bool), study.item_names if names else []
    for name in names:
        mask[headers.index(name) if name in headers else _respelled(study, name, option)] = True
    return mask


def require_items(study: Study, settings: Settings) -> None:
    """Refuse `candidates` and `keep` that name no item."""
    named(study, settings.candidates, "--candidates")
    named(study, settings.keep, "--keep")


def _respelled(study: Study, name: str, option: str) -> int:
    wanted = loose_name(name)
    places = [at for at, item in enumerate(study.items) if wanted in _spellings(item.name, item.aliases)]
    if len(places) != 1:
        raise InputError(
            "{option} names {unknown}, which is not among the items. Choose from {items}.",
            option=option,
            unknown=name,
            items=few([study.items[at].name for at in places] or study.item_names, 30),
        )
    return places[0]


@lru_cache(maxsize=MAX_COLUMNS)  # every fold asks again
def _spellings(header: str, aliases: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(loose_name, (header, bare(header), *aliases)))


def _likelihood_ratio(answers: Floats, y: Bools) -> float:
    rate = y.mean()
    design = np.array([np.ones(len(y)), answers - answers.mean()]).T
    fit = solve_logistic(design, y, start=np.array([log(rate / (1 - rate)), 0]))
    return max(2 * (fit.log_likelihood - len(y) * (rate * log(rate) + (1 - rate) * log(1 - rate))), 0)


@lru_cache(maxsize=4096)  # neighbouring folds often meet the same table
def _fisher(table: tuple[tuple[int, int], ...], seed: int) -> tuple[str, float]:
    """The test's name and two-sided p for each level's (patients, events), smallest level first."""
    sizes, events = (np.array(part, np.int64) for part in zip(*table, strict=True))
    if 2 * events.sum() > sizes.sum():
        events = sizes - events
    if prod(min(size, int(events.sum())) + 1 for size, _ in table[:-1]) <= _MOST_TABLES:
        return "fisher", fisher_by_enumeration(sizes, events)
    drawn = np.random.default_rng(seed).multivariate_hypergeometric(sizes, events.sum(), _SAMPLED_TABLES)
    log_factorials = gammaln(np.arange(sizes[-1] + 1) + 1)
    tables = np.vstack([events, drawn])  # the observed table counts too, so that p is never 0
    rarity = (log_factorials[tables] + log_factorials[sizes - tables]).sum(axis=1)
    return "fisher-sampled", float(np.mean(rarity >= rarity[0] - log(SAME_CHANCE)))
