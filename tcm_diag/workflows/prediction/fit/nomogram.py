"""A regression as a nomogram's points, by the rules of `nomogram` in R's rms.

Each item's lowest-risk answer has 0 points, and the item with the widest effect spans 100.
"""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from tcm_diag.arrays import Floats
from tcm_diag.data.item import Item
from tcm_diag.data.study import Study
from tcm_diag.models.regression.linear import Linear
from tcm_diag.workflows.prediction.printed import contributions

FULL_SCALE = 100
_MOST_VALUES = 10  # a measurement with no more is marked at the values themselves
_RISKS = np.array([0.001, 0.01, 0.02, 0.05, *np.arange(1, 10) / 10, 0.95, 0.98, 0.99, 0.999])


def nomogram_tables(equations: dict[str, Linear], study: Study) -> dict[str, pd.DataFrame]:
    """`nomogram` has each answer's points, and `totals` the total points at round probabilities."""
    answers, totals = [], []
    marks = {
        column: _marks(study.items[column], study.X[:, column])
        for e in equations.values()
        for column in e.used.tolist()
    }
    for label, equation in equations.items():
        effects = {
            column: np.array(contributions(equation, column, marks[column]))
            for column in equation.used.tolist()
        }
        if not (widest := max(map(np.ptp, effects.values()), default=0)):
            continue
        per_unit = FULL_SCALE / widest
        for column, effect in effects.items():
            item, points = study.items[column], per_unit * (effect - effect.min())
            answers += [
                (label, item.name, item.answer(value), value, own)
                for value, own in zip(marks[column], points, strict=True)
            ]
        lowest = equation.intercept + sum(effect.min() for effect in effects.values())
        most = per_unit * sum(map(np.ptp, effects.values()))
        totals += [(label, total, risk) for total, risk in _round_risks(equation, lowest, per_unit, most)]
    return {
        "nomogram": pd.DataFrame(answers, columns=["label", "item", "level", "value", "points"]),
        "totals": pd.DataFrame(totals, columns=["label", "total", "probability"]),
    }


def pretty(low: float, high: float, intervals: int = 10) -> Floats:
    """Round, evenly spaced numbers that cover a range, as R's `pretty` gives them."""
    cell = (high - low) / intervals
    base, bias = 10.0 ** math.floor(math.log10(cell)), 1.5
    unit = base
    for factor, leaning in ((2, bias), (5, 0.5 + 1.5 * bias), (10, bias)):
        if factor * base - cell < leaning * (cell - unit):
            unit = factor * base
    steps = np.arange(math.floor(low / unit + 1e-7), math.ceil(high / unit - 1e-7) + 1)
    return np.array([float(f"{step * unit:.15g}") for step in steps])


def _marks(item: Item, answers: Floats) -> list[float]:
    given = np.unique(answers[~np.isnan(answers)])
    return (
        given if item.kind != "numeric" or len(given) <= _MOST_VALUES else pretty(given[0], given[-1])
    ).tolist()


def _round_risks(
    equation: Linear, lowest: float, per_unit: float, most: float
) -> Iterator[tuple[float, float]]:
    """The round risks that totals from 0 to `most` can give; finer ones if those are few."""
    ends = equation.risk(lowest + np.array([0, most / per_unit]))
    risks = _RISKS[(ends[0] <= _RISKS) & (ends[1] >= _RISKS)]
    if len(risks) < 4 and ends[0] < ends[1]:
        finer = pretty(ends[0], ends[1], 8)
        risks = finer[(finer >= ends[0]) & (finer <= ends[1]) & (finer > 0) & (finer < 1)]
    yield from zip((per_unit * (equation.total_at(risks) - lowest)).tolist(), risks.tolist(), strict=True)
