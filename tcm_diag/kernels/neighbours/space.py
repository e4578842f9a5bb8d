"""Answers as points, whose squared distance is the weighted sum of their squared differences."""

from typing import NamedTuple

import numpy as np

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.kernels.jit import callee, kernel

_FINEST_GRID = 12
_FARTHEST = 1e12


class Cloud(NamedTuple):
    """Points on nested sets of axes."""

    points: Floats  # (patterns and then new patients, axes); mostly zeros, where the answers allow
    patterns: int
    stops: Ints  # a subset is the axes before its stop
    weights: Floats
    reach: Floats  # on each axis, how far from 0 the patterns lie at most
    rounding: Floats  # how far rounding may have moved a point along it
    steps: Ints  # every point is at a multiple of 1 / steps on it; 0 if there is no such grid

    def part(self, rows: Ints | slice, patterns: int, stops: Ints) -> "Cloud":
        """These rows, of which so many are patterns, on these of the subsets."""
        by_axis = (part[: stops[-1]] for part in self[3:])
        return Cloud(np.ascontiguousarray(self.points[rows, : stops[-1]]), patterns, stops, *by_axis)


class Points:
    """Reference patterns and then queries, on items scaled by the reference's range.

    An unordered item has an axis for each category, of weight 1/2, so that two categories differ by 1.
    """

    def __init__(self, reference: Floats, queries: Floats, nominal: Bools, normalize: bool = True) -> None:
        categories = {item: np.unique(reference[:, item]) for item in np.flatnonzero(nominal).tolist()}
        self._widths = np.ones(len(nominal), np.int64)
        self._widths[nominal] = [len(values) for values in categories.values()]
        self._first_axes = np.cumsum(self._widths) - self._widths
        self._weights = np.where(nominal, 0.5, 1.0)
        if categories:
            reference, queries = (self._with_category_axes(X, categories) for X in (reference, queries))

        lowest, highest = reference.min(axis=0), reference.max(axis=0)
        ranges = highest - lowest
        # Measured from a typical answer, most are 0, which the kernel skips, and the rest are small.
        sample = np.sort(reference[:: len(reference) // 32 + 1], axis=0)
        origin = sample[len(sample) // 2]
        scale = np.where(ranges > 0, ranges if normalize else max(1.0, ranges.max() / 1e6), np.inf)
        rounding = 4 * np.finfo(float).eps * np.maximum(abs(lowest), abs(highest)) / scale
        self._points = np.ascontiguousarray(np.concatenate([reference, queries], dtype=float))
        self._patterns, steps = len(reference), np.ones(len(scale), np.int64)
        _place(self._points, origin, scale, rounding, steps)
        self._by_axis = np.maximum(highest - origin, origin - lowest) / scale, rounding, steps

    def _with_category_axes(self, X: Floats, categories: dict[int, Floats]) -> Floats:
        widened = X.repeat(self._widths, axis=1)
        for item, values in categories.items():
            first = self._first_axes[item]
            widened[:, first : first + len(values)] = X[:, [item]] == values
        return widened

    def cloud(self, items: Ints, sizes: Ints, weights: Floats | None = None) -> Cloud:
        """On the first so many `items`, for each of the rising `sizes`. Weights multiply squared gaps."""
        widths = self._widths[items]
        ends = np.cumsum(widths)
        axes = np.arange(ends[-1]) + np.repeat(self._first_axes[items] - ends + widths, widths)
        weights = np.repeat(self._weights[items] * (1.0 if weights is None else weights), widths)
        points, by_axis = np.take(self._points, axes, axis=1), (part[axes] for part in self._by_axis)
        return Cloud(points, self._patterns, ends[sizes - 1], weights, *by_axis)


@kernel
def _place(points: Floats, origin: Floats, scale: Floats, rounding: Floats, steps: Ints) -> None:
    """Scale the points in place, and refine each axis's `steps` until they lie on its grid."""
    for row in range(len(points)):
        off_grid = False
        for axis in range(points.shape[1]):
            value = min(max((points[row, axis] - origin[axis]) / scale[axis], -_FARTHEST), _FARTHEST)
            points[row, axis] = value
            off_grid |= not _on_grid(steps[axis], value, rounding[axis])
        for axis in range(points.shape[1] if off_grid else 0):
            steps[axis] = finer_grid(steps[axis], points[row, axis], rounding[axis])


@callee
def _on_grid(steps: int, value: float, rounding: float) -> bool:
    return abs(value * steps - np.rint(value * steps)) <= rounding * steps


@callee
def finer_grid(steps: int, value: float, rounding: float) -> int:
    """The least multiple of `steps` on whose grid the value lies, or 0."""
    finer = steps
    while 0 < finer <= _FINEST_GRID:
        if _on_grid(finer, value, rounding):
            return finer
        finer += steps
    return 0
