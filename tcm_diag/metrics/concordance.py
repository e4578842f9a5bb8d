"""Harrell's C: how often, of two patients, the one who had the event first was given the higher risk."""

from typing import NamedTuple

import numpy as np

from tcm_diag.arrays import Bools, Floats, Ints


class Concordance(NamedTuple):
    value: float  # NaN if no pair can be compared
    influence: Floats  # each row's share of the error; the variance is the sum of their squares


def harrell_c(time: Floats, event: Bools, risks: Floats) -> Concordance:
    """Equal risks count half. Two events at one time are not compared, and an event precedes a censoring."""
    when = 2 * np.unique(time, return_inverse=True)[1] + ~event
    rank, everyone = np.unique(risks, return_inverse=True)[1], np.ones(len(time), bool)
    later, agreeing_later = _later_and_lower(when, rank, everyone) * event
    earlier, agreeing_earlier = _later_and_lower(when.max() - when, rank.max() - rank, event)
    if not (pairs := later.sum()):
        return Concordance(np.nan, np.full(len(time), np.nan))
    value = agreeing_later.sum() / pairs
    return Concordance(float(value), (agreeing_later + agreeing_earlier - value * (later + earlier)) / pairs)


def _later_and_lower(when: Ints, rank: Ints, counted: Bools) -> Floats:
    """For each row, the counted rows that are later, and those of them that rank lower, a tie being half.

    Two rows meet once, at the highest bit in which their times differ, so n rows cost n log² n steps.
    """
    counts, width = np.zeros((2, len(when))), rank.max() + 1
    for bit in range(int(when.max()).bit_length()):
        is_later, block = (when >> bit) % 2 == 1, (when >> (bit + 1)) * width
        keys, asking = np.sort((block + rank)[is_later & counted]), ~is_later
        start, own = keys.searchsorted(block[asking]), (block + rank)[asking]
        counts[0, asking] += keys.searchsorted(block[asking] + width) - start
        counts[1, asking] += (keys.searchsorted(own, "left") + keys.searchsorted(own, "right")) / 2 - start
    return counts
