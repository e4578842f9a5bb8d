"""Names for the array types in annotations, and what NumPy lacks."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Array: TypeAlias = NDArray[Any]


def deviation(values: Floats, ddof: int = 0) -> Floats:
    """The standard deviation down each column, also of numbers whose squares a float cannot hold."""
    if len(values) <= ddof:
        return np.full(values.shape[1:], np.nan)[()]
    power = np.frexp(np.abs(values).max(axis=0))[1]  # scaling by a power of 2 rounds nothing
    return np.ldexp(np.ldexp(values, -power).std(axis=0, ddof=ddof), power)
