"""Points scales as tables that can be added up by hand."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from tcm_diag.data.item import Item
from tcm_diag.models.points.scale import PointsScale, ScoredItem

ROLES = ("main", "secondary", "against")
_MAIN_SHARE = 0.7  # of the most points that any answer of the scale gives
_COLUMNS = ["label", "item", "level", "points", "role", "unanswered", "at_least", "below"]


def points_table(
    scales: Sequence[PointsScale], labels: Sequence[str], items: Mapping[int, Item]
) -> pd.DataFrame:
    """A row for each answer, or each band of a measurement. `items` goes by training column."""
    rows = [
        (label, items[scored.column].name, level, points, role, scored.unanswered, at_least, below)
        for label, scale in zip(labels, scales, strict=True)
        for role, scored in by_role(scale)
        for level, points, at_least, below in _levels(scored, items[scored.column])
    ]
    return pd.DataFrame(rows, columns=_COLUMNS)


def totals_table(
    scales: Sequence[PointsScale], labels: Sequence[str], cutoffs: Sequence[float]
) -> pd.DataFrame:
    """Each whole total's probability, and whether it diagnoses."""
    rows = [
        (label, total, risk, risk >= cutoff)
        for label, scale, cutoff in zip(labels, scales, cutoffs, strict=True)
        for total, risk in zip(
            scale.whole_totals.tolist(), scale.risk(scale.whole_totals).tolist(), strict=True
        )
    ]
    return pd.DataFrame(rows, columns=["label", "total", "probability", "diagnosed"])


def by_role(scale: PointsScale) -> list[tuple[str, ScoredItem]]:
    """Main signs, secondary signs and signs against, each with the weightiest first."""
    top = max((max(scored.points) for scored in scale.items), default=0)

    def role(scored: ScoredItem) -> str:
        most = max(scored.points)
        return (
            "against" if most < -min(scored.points) else "main" if most >= _MAIN_SHARE * top else "secondary"
        )

    ordered = sorted(scale.items, key=lambda scored: (ROLES.index(role(scored)), -np.ptp(scored.points)))
    return [(role(scored), scored) for scored in ordered]


def _levels(scored: ScoredItem, item: Item) -> Iterator[tuple[str, int, float, float]]:
    if item.kind != "numeric":
        for value, band in zip(item.values, scored.bands.of(np.array(item.values)), strict=True):
            yield item.answer(value), scored.points[band], np.nan, np.nan
        return
    ends = [np.nan, *scored.bands.edges, np.nan]
    for points, at_least, below in zip(scored.points, ends, ends[1:], strict=False):
        low, high = f"{at_least:.12g}", f"{below:.12g}"
        level = f"<{high}" if np.isnan(at_least) else f"≥{low}" if np.isnan(below) else f"≥{low}, <{high}"
        yield level, points, at_least, below
