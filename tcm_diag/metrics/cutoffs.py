"""Where a score becomes a diagnosis. A score at the cut-off itself is positive.

`choices` are the rising scores that the cut-off must be among, such as those of a scale's whole totals.
"""

import numpy as np
from numpy.typing import ArrayLike

from tcm_diag.arrays import Floats
from tcm_diag.metrics.sample import Sample, as_sample

EVEN_ODDS = 0.5  # the cut-off where there is nothing to choose one from
_EQUAL = 1e-12  # figures that differ only by rounding


def choose_cutoff(
    rule: str | float,
    y: ArrayLike,
    p: ArrayLike,
    weights: ArrayLike | None = None,
    choices: Floats | None = None,
) -> float:
    """The cut-off by one of three rules; among equals, the lowest.

    `prevalence` diagnoses as nearly as it can as many patients as are cases, and never nobody. `youden`
    maximises sensitivity + specificity - 1. A number is itself the cut-off.
    """
    if rule not in ("prevalence", "youden"):
        return fixed_cutoff(float(rule), choices)
    sample = as_sample(y, p, weights)
    if sample.y.all() or not sample.y.any() or not np.ptp(sample.scores) > 0:
        return fixed_cutoff(EVEN_ODDS, choices)
    cutoffs, true, false = positives_by_cutoff(sample)
    cases, others = true[-1], false[-1]
    if choices is not None:
        falling = choices[::-1] * (1 - _EQUAL)
        reached = (-cutoffs).searchsorted(-falling, "right")
        last, cutoffs = reached[reached > 0] - 1, falling[reached > 0]
        true, false = true[last], false[last]
    if rule == "youden":
        merit = true / cases - false / others
    else:
        merit = -np.abs(true + false - cases) / (cases + others)
    best = int(np.flatnonzero(merit >= merit.max() - _EQUAL)[-1])
    return _just_below(cutoffs, best) if choices is None else float(cutoffs[best])


def youden_cutoff(y: ArrayLike, p: ArrayLike, weights: ArrayLike | None = None) -> float:
    return choose_cutoff("youden", y, p, weights)


def fixed_cutoff(probability: float, choices: Floats | None = None) -> float:
    """The probability, raised to the first of the choices that reaches it."""
    if choices is None or choices[-1] < probability:
        return probability
    return float(choices[choices.searchsorted(probability)] * (1 - _EQUAL))


def positives_by_cutoff(sample: Sample) -> tuple[Floats, Floats, Floats]:
    """The distinct scores, falling, with the cases and the non-cases that score as much or more."""
    falling = np.argsort(-sample.scores)
    y, scores, weights = sample.y[falling], sample.scores[falling], sample.weights[falling]
    last = np.append(scores[1:] != scores[:-1], True)[: len(scores)]
    return scores[last], (weights * y).cumsum()[last], (weights * ~y).cumsum()[last]


def _just_below(falling: Floats, place: int) -> float:
    """Midway to the next lower score, so that rounding cannot move a patient across; 0 takes everyone."""
    if place == len(falling) - 1:
        return float(min(falling[place], 0))
    midway = (falling[place] + falling[place + 1]) / 2
    return float(midway if midway > falling[place + 1] else falling[place])
