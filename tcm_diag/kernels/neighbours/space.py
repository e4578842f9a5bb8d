"""Answers as points, ready for the neighbour kernel."""

from math import prod
from typing import NamedTuple

import numpy as np

from tcm_diag.arrays import Array, Bools, Floats, Ints
from tcm_diag.kernels.jit import kernel
from tcm_diag.kernels.neighbours.kth import LANES

_FINEST_GRID = 12
_LEAST_TO_SKIP, _MOST_AXES_TO_SKIP = 3000, 30
_FARTHEST = 1e12  # keeps squares within single precision


class Space(NamedTuple):
    """Points whose squared distance is the weighted sum of their squared differences."""

    points: Floats  # (patterns and then new patients, axes); mostly zeros, where the answers allow
    by_axis: Floats  # the patterns in single precision, transposed and padded
    patterns: int
    rounding: Floats  # how far rounding may have moved a point along each axis
    steps: Ints  # every point is at a multiple of 1 / steps on the axis; 0 if there is no such grid


class Subsets(NamedTuple):
    """Nested sets of axes, with what is the same for every query."""

    axes: Ints
    weights: Floats
    stops: Ints  # a subset is the axes before its stop
    norms: Floats  # (subsets, padded patterns): squared lengths, and infinity in the padding
    longest: Floats  # the greatest of them
    gaps: Floats  # the least by which two unequal distances can differ; 0 if unknown
    rounding: Floats  # how far rounding may have moved a point
    boxes: Floats  # (lowest or highest, axis, block), where blocks are to be skipped; else empty


def aligned(shape: tuple[int, ...], kind: type) -> Array:
    """Four-byte zeros that start on a cache line. A vector that straddles two takes twice as long."""
    size = prod(shape)
    spacious: Array = np.zeros(size + 16, kind)
    start = -spacious.ctypes.data // 4 % 16
    return spacious[start : start + size].reshape(shape)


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
        # Measured from the commoner end, most answers are 0, and the kernel skips those.
        origin = np.where(reference.mean(axis=0) - lowest > ranges / 2, highest, lowest)
        scale = np.where(ranges > 0, ranges if normalize else max(1.0, ranges.max() / 1e6), np.inf)
        rounding = 4 * np.finfo(float).eps * np.maximum(abs(lowest), abs(highest)) / scale
        points, steps = np.concatenate([reference, queries], dtype=float), np.ones(len(scale), np.int64)
        points, n = np.ascontiguousarray(points), len(reference)
        _place(points, origin, scale, rounding, steps)
        by_axis = aligned((len(scale), -(-n // LANES) * LANES), np.float32)
        by_axis[:, :n] = points[:n].T
        self.space = Space(points, by_axis, n, rounding, steps)

    def _with_category_axes(self, X: Floats, categories: dict[int, Floats]) -> Floats:
        widened = X.repeat(self._widths, axis=1)
        for item, values in categories.items():
            first = self._first_axes[item]
            widened[:, first : first + len(values)] = X[:, [item]] == values
        return widened

    def subsets(self, items: Ints, sizes: Ints, weights: Floats | None = None) -> Subsets:
        """The first so many `items`, for each of the rising `sizes`. Weights multiply squared gaps."""
        widths = self._widths[items]
        ends = np.cumsum(widths)
        axes = np.arange(ends[-1]) + np.repeat(self._first_axes[items] - ends + widths, widths)
        factors = np.repeat(self._weights[items] * (1.0 if weights is None else weights), widths)
        stops = ends[sizes - 1]
        norms = aligned((len(stops), self.space.by_axis.shape[1]), np.float32)
        subsets = Subsets(
            axes, factors, stops, norms, *np.zeros((3, len(stops))), self._boxes(axes, len(stops))
        )
        _describe(self.space, subsets)
        return subsets

    def _boxes(self, axes: Ints, n_subsets: int) -> Floats:
        """Sorted grades make tight blocks. Skipping them pays for one short subset of a large table."""
        is_short = n_subsets == 1 and len(axes) <= _MOST_AXES_TO_SKIP
        if not is_short or self.space.patterns < _LEAST_TO_SKIP or not self.space.steps[axes].any():
            return np.empty((2, 0, 0), np.float32)
        points, starts = (
            self.space.by_axis[axes, : self.space.patterns],
            np.arange(0, self.space.patterns, LANES),
        )
        return np.array([extreme.reduceat(points, starts, axis=1) for extreme in (np.minimum, np.maximum)])

    def padded(self, counts: Ints) -> Ints:
        """(kinds of count, patterns) as the kernel takes them."""
        padded = aligned((len(counts), self.space.by_axis.shape[1]), np.int32)
        padded[:, : counts.shape[1]] = counts
        return padded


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
            steps[axis] = _finer_grid(steps[axis], points[row, axis], rounding[axis])


@kernel
def _on_grid(steps: int, value: float, rounding: float) -> bool:
    return abs(value * steps - np.rint(value * steps)) <= rounding * steps


@kernel
def _finer_grid(steps: int, value: float, rounding: float) -> int:
    """The least multiple of `steps` on whose grid the value lies, or 0."""
    finer = steps
    while 0 < finer <= _FINEST_GRID:
        if _on_grid(finer, value, rounding):
            return finer
        finer += steps
    return 0


@kernel
def _describe(space: Space, subsets: Subsets) -> None:
    """Fill in the subsets' norms, longest, gaps and rounding."""
    n, padded = space.patterns, space.by_axis.shape[1]
    lengths = np.zeros(n)
    axes, weights, stops, norms, longest, gaps, rounding, _ = subsets
    parts, moved, subset = 1, 0.0, 0  # every distance is a multiple of 1 / parts
    for position in range(len(axes)):
        axis, weight = axes[position], weights[position]
        for row in range(n):
            lengths[row] += weight * space.by_axis[axis, row] * space.by_axis[axis, row]
        own_parts = space.steps[axis] ** 2 * _finer_grid(1, weight, 0.0)
        parts = np.lcm(parts, own_parts) if parts < 2**30 else 0
        moved += weight * space.rounding[axis] ** 2
        while subset < len(stops) and stops[subset] == position + 1:
            for row in range(padded):
                norms[subset, row] = lengths[row] if row < n else np.inf
            for row in range(n):
                longest[subset] = max(longest[subset], lengths[row])
            gaps[subset], rounding[subset] = 1 / parts if parts else 0.0, np.sqrt(moved)
            subset += 1
