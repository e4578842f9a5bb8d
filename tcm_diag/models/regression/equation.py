"""The equation inside a fitted model, for tables, nomograms and forms."""

from dataclasses import replace

from tcm_diag.models.base import EachLabel, Predictor
from tcm_diag.models.regression.linear import Linear
from tcm_diag.models.screened import Screened


def equation_of(predictor: Predictor, label: int = 0) -> Linear | None:
    """The regression that gives one label's risk, over the predictor's own columns; None if none does."""
    match predictor:
        case Linear():
            return predictor
        case EachLabel():
            return equation_of(predictor.parts[label])
        case Screened() if (inner := equation_of(predictor.model, label)) is not None:
            return replace(inner, design=replace(inner.design, items=predictor.columns[inner.design.items]))
    return None
