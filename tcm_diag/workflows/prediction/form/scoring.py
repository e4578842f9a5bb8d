"""A model's arithmetic as plain data, for the page's script."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tcm_diag.data.item import Item
from tcm_diag.models.model import Model
from tcm_diag.models.points.scale import PARTS, PointsScale, ScoredItem, scales_of
from tcm_diag.models.regression.linear import CoxRisk, Linear
from tcm_diag.workflows.prediction.printed import (
    contributions,
    equations_of,
    gap_contributions,
    items_by_column,
)

_SUREST = 1e-12  # a cut-off of 0 or 1 would be an infinite score, which JSON cannot hold


def scoring(model: Model, places: dict[str, int]) -> Iterator[dict[str, Any]]:
    """For each label, its terms, its threshold, and the line that turns a total into a probability.

    `places` gives each item's position among the questions.
    """
    items, scales = items_by_column(model), scales_of(model.predictor)
    for scale, cutoff in zip(scales, model.cutoffs, strict=False):
        yield _scale(scale, cutoff, items, places)
    for equation, cutoff in zip(equations_of(model).values(), model.cutoffs, strict=False):
        gaps = gap_contributions(equation)
        terms = [
            {"question": places[items[column].name], "unanswered": gap}
            | _slope_or_worth(equation, column, items[column])
            for column, gap in gaps.items()
        ]
        threshold = equation.total_at(np.clip(cutoff, _SUREST, 1 - _SUREST))
        line = {"intercept": 0, "slope": 1, "survival": isinstance(equation, CoxRisk)}
        yield {
            "terms": terms,
            "parts": 1,
            "constant": equation.intercept,
            "threshold": float(threshold),
            **line,
        }


def _scale(
    scale: PointsScale, cutoff: float, items: dict[int, Item], places: dict[str, int]
) -> dict[str, Any]:
    terms = [
        {"question": places[items[scored.column].name], "unanswered": round(PARTS * scored.unanswered)}
        | _bands_or_worth(scored, items[scored.column])
        for scored in scale.items
    ]
    line = {"intercept": scale.intercept, "slope": scale.slope, "survival": False}
    return {"terms": terms, "parts": PARTS, "constant": 0, "threshold": scale.threshold(cutoff), **line}


def _bands_or_worth(scored: ScoredItem, item: Item) -> dict[str, Any]:
    if item.kind == "numeric":
        return {"edges": scored.bands.edges, "worth": [PARTS * points for points in scored.points]}
    return {"worth": scored.parts(np.array(item.values)).tolist()}


def _slope_or_worth(equation: Linear, column: int, item: Item) -> dict[str, Any]:
    if item.kind == "numeric":
        return {"slope": contributions(equation, column, [1])[0]}
    return {"worth": contributions(equation, column, item.values)}
