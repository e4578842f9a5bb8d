"""How an item differs between the patients with a syndrome and those without."""

from typing import NamedTuple

import numpy as np

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.data.item import Item
from tcm_diag.metrics.roc import auc
from tcm_diag.metrics.sample import Z_95


class Contrast(NamedTuple):
    direction: str  # "+" where being present points to the syndrome, as an odds ratio above 1 does; "-"; "0"
    answer: str | None  # what counts as present, unless that is a plain yes
    with_label: float  # how often it is present
    without_label: float
    ratio: float  # the odds ratio and its 95% interval
    low: float
    high: float


def contrast(item: Item, answers: Floats, y: Bools, groups: Ints | None = None) -> Contrast:
    """From those who answered. The interval is Woolf's.

    Rows of one group are not independent, so with `groups` it is the cluster-robust one if that is wider.
    """
    answered = ~np.isnan(answers)
    answers, y = answers[answered], y[answered]
    if y.all() or not y.any() or not np.ptp(answers):
        return Contrast("0", None, *[np.nan] * 5)
    present, answer = _present(item, answers, y)
    counts = np.bincount(2 * y + present, minlength=4).astype(float)
    cells, direction = _without_zeros(counts), "0+-"[_sign(counts)]
    variance = (1 / cells).sum()
    if groups is not None:
        influence = np.where(y == present, 1, -1) / cells[2 * y + present]
        variance = max(variance, (np.bincount(groups[answered], influence) ** 2).sum())
    log_ratio, reach = np.log(cells[0] * cells[3] / (cells[1] * cells[2])), Z_95 * np.sqrt(variance)
    ratios = np.exp([log_ratio, log_ratio - reach, log_ratio + reach])
    return Contrast(direction, answer, present[y].mean(), present[~y].mean(), *ratios)


def _sign(cells: Floats) -> int:
    """Of the log odds ratio."""
    return int(np.sign(cells[0] * cells[3] - cells[1] * cells[2]))


def _without_zeros(counts: Floats) -> Floats:
    """With 0.5 added to every cell if one is empty.

    Where the cases are few, that can put the ratio on the wrong side of 1. Adding each group's share of the
    patients instead cannot.
    """
    if counts.all():
        return counts
    if _sign(counts + 0.5) == _sign(counts):
        return counts + 0.5
    return counts + counts.reshape(2, 2).sum(axis=1).repeat(2) / counts.sum()


def _present(item: Item, answers: Floats, y: Bools) -> tuple[Bools, str | None]:
    """Any grade above the lowest, a number above the median, or the category that differs most.

    Where that cut of an ordered item goes against its trend, the cut that differs most takes its place.
    """
    values = np.unique(answers)
    if item.kind == "categorical":
        leads = np.array([np.mean(answers[y] == value) - np.mean(answers[~y] == value) for value in values])
        category = values[np.lexsort([leads, abs(leads).round(12)])[-1]]
        return answers == category, f"= {item.answer(category)}"
    if item.kind == "binary":
        return answers > values[0], None
    edge = min(np.median(answers), values[-2]) if item.kind == "numeric" else values[0]
    cases, others = (np.sort(answers[group]).searchsorted(values, "right") / group.sum() for group in (y, ~y))
    leads = (others - cases).round(12)  # in the share above each value
    if leads[values.searchsorted(edge, "right") - 1] * (auc(y, answers) - 0.5) <= 0 and leads.any():
        edge = values[abs(leads).argmax()]
    return answers > edge, f"> {item.answer(float(edge))}"
