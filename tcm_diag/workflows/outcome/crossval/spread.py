"""Means and spreads of figures over folds and seeds. One that a fold cannot give is NaN, and left out."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from tcm_diag.arrays import Floats


@contextmanager
def _allowing_undefined() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # NumPy's, for a mean of nothing
        yield


@_allowing_undefined()
def fold_means(values: Floats) -> Floats:
    """(seeds, figures) from (seeds, folds, figures)."""
    return np.nanmean(values, axis=1)


@_allowing_undefined()
def summary(values: Floats, names: list[str], seconds: float) -> pd.DataFrame:
    """One row from (seeds or resamples, figures): each figure's mean, and its standard error."""
    row = np.concatenate([np.nanmean(values, axis=0), _standard_errors(values, axis=0), [seconds]])
    return pd.DataFrame([row], columns=[*names, *(f"{name}_se" for name in names), "seconds"])


@_allowing_undefined()
def spread(values: Floats, names: list[str], of_hold_outs: bool) -> pd.DataFrame:
    """How one seed's folds differ, averaged over the seeds. For hold-outs, how the seeds differ."""
    values = values.swapaxes(0, 1) if of_hold_outs else values
    quantile = np.nanquantile if np.isnan(values).any() else np.quantile  # which is far quicker
    mean, (least, q1, q3, most) = fold_means(values), quantile(values, [0, 0.25, 0.75, 1], axis=1)
    margin = stdtrit(np.isfinite(values).sum(axis=1) - 1.0, 0.975) * _standard_errors(values, axis=1)
    if of_hold_outs:  # they share test patients, so an interval over them would shrink with every seed
        margin[:] = np.nan
    figures = {
        "mean": mean,
        "low": (mean - margin).clip(0, 1),
        "high": (mean + margin).clip(0, 1),
        "min": least,
        "max": most,
        "range": most - least,
        "q1": q1,
        "q3": q3,
        "iqr": q3 - q1,
    }
    return pd.DataFrame(
        {"metric": names} | {name: np.nanmean(part, axis=0) for name, part in figures.items()}
    )


def _standard_errors(values: Floats, axis: int) -> Floats:
    return np.nanstd(values, axis=axis, ddof=1) / np.sqrt(np.isfinite(values).sum(axis=axis))
