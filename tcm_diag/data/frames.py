"""A DataFrame's text, category and nullable columns as numbers, for callers who bring no `Study`."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

Categories: TypeAlias = dict[int, pd.CategoricalDtype]  # by column position


def categories_of(X: Any) -> Categories:
    columns = (column.infer_objects() for _, column in X.items()) if isinstance(X, pd.DataFrame) else ()
    return {
        position: column.astype("category").dtype
        for position, column in enumerate(columns)
        if isinstance(column.dtype, pd.CategoricalDtype) or pd.api.types.infer_dtype(column) == "string"
    }


def unordered(categories: Categories, declared: Iterable[int] | None) -> list[int]:
    """The columns whose values have no order: those that the caller lists, and those that say so."""
    found = [column for column, levels in categories.items() if not levels.ordered]
    return [*(() if declared is None else declared), *found]


def coded(X: Any, categories: Categories) -> pd.DataFrame:
    frame = pd.DataFrame(X).copy()
    for position, levels in categories.items():
        answers = frame.iloc[:, position]
        codes = levels.categories.get_indexer(answers).astype(float)
        # A category that no training row has differs from all of them; an unknown grade has no place.
        codes[answers.isna().to_numpy() | ((codes < 0) & bool(levels.ordered))] = np.nan
        frame.isetitem(position, codes)
    return frame
