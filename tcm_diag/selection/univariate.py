"""The univariate screen: each item alone against one outcome, on the answers that were given."""

from collections.abc import Sequence
from functools import lru_cache
from math import log

import numpy as np
from scipy.special import chdtrc

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.data.table import MAX_COLUMNS, few
from tcm_diag.data.words import bare, loose_name
from tcm_diag.kernels.regression.logistic import newton
from tcm_diag.kernels.regression.tables import tabulate
from tcm_diag.options import Settings
from tcm_diag.problems import InputError
from tcm_diag.selection.contingency import Tests, table_tests
from tcm_diag.selection.design import Design
from tcm_diag.selection.fitting.likelihoods import Likelihood, Logistic

SCREEN_LEVEL = 0.10


def univariate_tests(study: Study, seed: int = 0) -> Tests:
    """A test of each item's table of counts or, for a number, a logistic likelihood-ratio test.

    The study has one label. A number that takes two values is a yes/no item. With repeat visits or
    censoring weights, counts and likelihood ratios are divided by the item's design effect.
    """
    outcome = Logistic.of(study)
    most_levels = np.array([max(len(item.values), 2) for item in study.items], np.int64)
    answers = np.require(study.X, requirements=["C", "W"])
    counts, numeric = tabulate(answers, outcome.rows, outcome.events, outcome.weights, most_levels)
    counts[numeric] = 0
    effects: Floats = np.ones(len(study.items))
    patients = None
    if not outcome.is_exact:
        effects = item_effects(study, outcome, Design.of(study, tabulated=True))
        patients = outcome.patient_count * (~np.isnan(answers[outcome.rows])).mean(axis=0)
        counts /= effects[:, None, None]
    tests = table_tests(counts, seed, patients)
    for item in numeric.nonzero()[0]:
        if (statistic := _likelihood_ratio(answers[outcome.rows, item], outcome)) is not None:
            tests.test[item], tests.df[item] = "likelihood-ratio", 1
            tests.statistic[item] = statistic / effects[item]
    tests.p[numeric] = chdtrc(1, tests.statistic[numeric])
    return tests


def item_effects(study: Study, outcome: Likelihood, design: Design) -> Floats:
    """Each item's design effect as the only one in a model: the mean of its columns'."""
    effects = outcome.effects_alone(design.matrix(study.X).T[:, outcome.rows])
    sums, widths = (np.bincount(design.items, part, len(study.items)) for part in (effects, None))
    count = outcome.patient_count
    return np.where(widths, sums / np.maximum(widths, 1) * count / max(count - 1, 1), 1)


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


def _likelihood_ratio(answers: Floats, outcome: Logistic) -> float | None:
    """None if all who answered have the same outcome."""
    if (gaps := np.isnan(answers)).any():
        answers, outcome = answers[~gaps], outcome.among(~gaps)
    total = outcome.weights.sum()
    rate = outcome.weights @ outcome.events / total
    if not 1e-12 < rate < 1 - 1e-12:
        return None
    columns, start = np.ones((2, len(answers))), np.array([log(rate / (1 - rate)), 0])
    columns[1] = (answers - answers[len(answers) // 2]) / (np.ptp(answers) or 1)
    likelihood = newton(columns, outcome.events, outcome.weights, np.zeros(2), start)[1]
    return max(2 * (likelihood - total * (rate * log(rate) + (1 - rate) * log(1 - rate))), 0)
