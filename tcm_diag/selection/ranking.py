"""Each syndrome's items, best first."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tcm_diag.arrays import Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.options import Settings
from tcm_diag.selection.forest import permutation_importance
from tcm_diag.selection.gain import gain_in_bits

_DECIMALS = 13  # scores that differ only by the order of their sums are equal


@dataclass(frozen=True, eq=False)
class Ranking:
    scores: Floats  # (labels, items)
    gains: Floats

    @cached_property
    def order(self) -> Ints:
        """(labels, items) column positions. Equal scores go by information gain, then by column."""
        return np.lexsort([-self.gains.round(_DECIMALS), -self.scores.round(_DECIMALS)])


def rank_items(study: Study, settings: Settings, methods: list[str]) -> dict[str, Ranking]:
    """The ranking by each method, `rf` or `ig`."""
    gains = gain_in_bits(study)
    return {
        m: Ranking(permutation_importance(study, settings) if m == "rf" else gains, gains) for m in methods
    }


def ranking_of(study: Study, settings: Settings) -> Ranking:
    return rank_items(study, settings, [settings.method])[settings.method]
