"""Labels as callers code them."""

from typing import Any

import numpy as np

from tcm_diag.arrays import Bools
from tcm_diag.problems import InputError


def as_labels(labels: Any) -> Bools:
    """Booleans from 0/1, -1/+1 or booleans, in an array, DataFrame or sparse matrix."""
    values = np.asarray(labels.toarray() if hasattr(labels, "toarray") else labels)
    if values.dtype == bool:
        return values
    present = values == 1
    absent = values[~present]
    if not ((absent == 0).all() or (absent == -1).all()):
        found = sorted({str(value) for value in values.ravel().tolist()})
        raise InputError("Labels must be coded 0/1, -1/+1 or as booleans, not {found}.", found=found[:6])
    return present
