"""The result tables that describe a fitted model."""

import numpy as np
import pandas as pd

from tcm_diag.data.study import Study
from tcm_diag.models.model import Model
from tcm_diag.models.points.scale import scales_of
from tcm_diag.models.points.table import points_table, totals_table
from tcm_diag.workflows.common import case_counts
from tcm_diag.workflows.prediction.fit.nomogram import nomogram_tables
from tcm_diag.workflows.prediction.printed import equation_table, equations_of, items_by_column


def model_tables(model: Model, study: Study) -> dict[str, pd.DataFrame]:
    """The first is the scale, the equation or, for any other model, its items."""
    by_label = list(zip(model.labels, model.items_by_label(), strict=True))
    items = [(label, model.items[place].name) for label, places in by_label for place in places]
    labels = pd.DataFrame({"label": model.labels, "cases": case_counts(study), "cutoff": model.cutoffs})
    cutoffs = labels[["label", "cutoff"]].assign(probability=model.cutoffs, cases=labels["cases"])
    cutoffs["k"] = [len(places) for _, places in by_label]
    tables = {}
    if scales := scales_of(model.predictor):
        tables["points"] = points_table(scales, model.labels, items_by_column(model))
        tables["totals"] = totals_table(scales, model.labels, model.cutoffs.tolist())
        thresholds = [scale.threshold(cutoff) for scale, cutoff in zip(scales, model.cutoffs, strict=True)]
        cutoffs["cutoff"] = pd.array(thresholds, "Int64")
    elif equations := equations_of(model):
        tables = {"equation": equation_table(model), **nomogram_tables(equations, study)}
        cutoffs["shrinkage"] = np.array([equation.shrinkage for equation in equations.values()])
    return tables | {
        "items": pd.DataFrame(items, columns=["label", "item"]),
        "cutoffs": cutoffs,
        "labels": labels,
    }
