"""Which scale a table is read by, and how far that scale is believed."""

import os
from dataclasses import dataclass

from tcm_diag.data.headers import scale_entry
from tcm_diag.data.scales.scale import Scale, ScaleItem, Syndrome, bundled_scales, load_scale
from tcm_diag.data.table import Table

_LEAST_MATCHES = 5  # age, sex, smoking and alcohol do not make a table a bundled scale's
_WHOLE = 0.8


@dataclass(frozen=True)
class KnownScale:
    scale: Scale | None = None
    chosen: bool = False  # by the user, so that an answer outside it is a fault
    whole: bool = False  # the table is this very questionnaire, so its codes mean what the scale says
    same_disease: bool = False  # the table has one of its syndromes


def known_scale(table: Table, scale: Scale | str | os.PathLike[str] | None) -> KnownScale:
    if isinstance(scale, str) and scale.lower() == "none":
        return KnownScale()
    if scale is not None:
        return KnownScale(load_scale(scale), True, True, True)
    for bundled in map(load_scale, bundled_scales()):
        entries = [(column, scale_entry(bundled, column)) for column in table.columns]
        items = [(column, entry) for column, entry in entries if isinstance(entry, ScaleItem)]
        same_disease = any(isinstance(entry, Syndrome) for _, entry in entries)
        if same_disease or len(items) >= min(_LEAST_MATCHES, max(3, len(table.columns) / 2)):
            graded = any(entry.kind == "graded" and len(column.distinct) > 2 for column, entry in items)
            whole = table.simulated or (graded and len(items) >= _WHOLE * len(bundled.items))
            return KnownScale(bundled, False, whole, same_disease)
    return KnownScale()
