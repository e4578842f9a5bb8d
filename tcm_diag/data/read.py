"""A file as a `Study`, in three stages that can also be called apart.

`read_table` gives the cells, `read_columns` says what each column is, and `read_study` raises the first
problem that it found, or joins the columns into arrays.
"""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from tcm_diag.data.assemble import assemble, at_horizon, leave_out, missing_notes, raise_first, with_subgroups
from tcm_diag.data.columns import read_columns
from tcm_diag.data.formats import Source, read_table
from tcm_diag.data.new_patients import read_patients
from tcm_diag.data.readings import Inspection
from tcm_diag.data.scale import Scale
from tcm_diag.data.study import Study
from tcm_diag.problems import InputError

__all__ = ["inspect", "read_columns", "read_patients", "read_study", "read_table"]

Names = str | Sequence[str] | None


def read_study(
    source: Source,
    *,
    labels: Names = None,
    outcome: str | None = None,
    time: str | None = None,
    horizon: float | None = None,
    items: Names = None,
    exclude: Names = None,
    id: str | None = None,
    group: str | None = None,
    split: Names = None,
    by: Names = None,
    positive: Any = None,
    na: Any = None,
    missing: str = "impute",
    scale: Scale | str | os.PathLike[str] | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> Study:
    """The patients of a file or a DataFrame. Each option is the flag of the same name (docs/data.md).

    `na` and `positive` take a value for all columns, `"COL=VALUE"`, a list of those, or `{COL: VALUE}`.
    Missing answers stay NaN, to be imputed from training rows.
    """
    if isinstance(source, pd.DataFrame) and labels is None and outcome is None:
        outcome = source.attrs.get("outcome")
    if isinstance(source, pd.DataFrame) and source.attrs.get("time") in source.columns:
        time = time or source.attrs["time"]
    if horizon is not None and (outcome is None or time is None):
        raise InputError("--horizon needs --outcome and --time.")
    found = inspect(
        source,
        labels=labels,
        outcome=outcome,
        time=time,
        items=items,
        exclude=exclude,
        id=id,
        group=group,
        split=split,
        positive=positive,
        na=na,
        scale=scale,
        sheet=sheet,
        encoding=encoding,
    )
    times = found.having("time")
    if horizon is None:  # the time is only kept from being an item
        found = replace(found, readings=[r for r in found.readings if r.role != "time"])
    _require_labels_and_items(found)
    raise_first(found.problems)
    study, known = assemble(found, source, missing)
    study = with_subgroups(study, found, by)
    if times and outcome is not None:
        study = replace(study, follow_up=times[0].values, events=study.Y[:, 0])
    timeless = np.zeros(len(study), bool)
    if horizon is not None:
        study = at_horizon(study, found.having("time")[0], horizon, known, drop=missing == "drop")
        timeless = np.isnan(found.having("time")[0].values)
    study, gaps = leave_out(study, known, missing == "drop", timeless)
    if not len(study):
        raise InputError(
            "No patient of {file} is left. {reason}", file=study.source, reason=gaps[-1].sentence
        )
    study = replace(study, notes=(*study.notes, *(gap.sentence for gap in gaps), *missing_notes(study)))
    if outcome is not None:
        _require_both_outcomes(study)
    return study


def inspect(
    source: Source, *, sheet: str | int | None = None, encoding: str | None = None, **options: Any
) -> Inspection:
    """How each column is read, with faults collected and labels optional. See `read_columns`."""
    return read_columns(read_table(source, sheet, encoding), **options)


def _require_labels_and_items(found: Inspection) -> None:
    if not found.labels:
        raise InputError(
            "Which columns of {file} are the syndromes or the outcome? Add --labels a,b,c or "
            "--labels last:6, or --outcome COL. Its last columns are {columns}.",
            file=found.table.source,
            columns=[reading.name for reading in found.readings[-8:]],
        )
    if not found.having("item"):
        raise InputError(
            "No column of {file} is left as an item. `tcm-diag check` shows how each was read.",
            file=found.table.source,
        )


def _require_both_outcomes(study: Study) -> None:
    if study.horizon is not None and not study.Y.any():
        raise InputError(
            "Nobody has the event by the horizon {horizon:g}. Give a later --horizon, "
            "in the time column's unit.",
            horizon=study.horizon,
        )
    if study.horizon is None and study.Y.all() == study.Y.any():
        raise InputError(
            "The outcome {column} is the same for every patient. Choose one that has both values.",
            column=study.labels[0],
        )
