"""Firth's penalised likelihood: its maximum, and intervals and tests from its profile."""

from collections.abc import Callable, Sequence
from math import inf, sqrt
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.special import ndtr, ndtri

from tcm_diag.arrays import Floats
from tcm_diag.kernels.regression.algebra import cholesky, cholesky_solve

_MOST_STEPS = 100
_MOST_HALVINGS = 15
_LONGEST_STEP = 2.0  # times the largest coefficient: the curvature can be nearly 0
_SETTLED = 1e-8  # twice the gain that a further step promises


class Penalised(NamedTuple):
    value: float
    gradient: Floats
    curvature: Floats  # near the negative Hessian, and positive definite


Objective: TypeAlias = Callable[[Floats], Penalised]


@np.errstate(all="ignore")  # a trial step may overflow, and is then halved
def maximise(objective: Objective, start: Floats, fixed: int | None = None) -> tuple[Floats, float, bool]:
    """The best coefficients, the value there and whether it settled. The `fixed` one stays as it starts."""
    at, here = start, objective(start)
    for _ in range(_MOST_STEPS):
        if not np.isfinite(here.value + here.gradient.sum()):
            break
        if fixed is not None:
            here.curvature[fixed, :] = here.curvature[:, fixed] = 0
        step = cholesky_solve(cholesky(here.curvature), here.gradient)
        if (promised := step @ here.gradient) < _SETTLED:
            return at, here.value, True
        shortened = min(_LONGEST_STEP * (1 + np.abs(at).max()) / np.abs(step).max(), 1)
        step, promised = step * shortened, promised * shortened
        for _ in range(_MOST_HALVINGS):
            if (there := objective(at + step)).value > here.value + promised / 4:
                break
            step, promised = step / 2, promised / 2
        else:
            return at, here.value, bool(there.value > here.value - 1e-6)  # rounding hides any further gain
        at, here = at + step, there
    return at, here.value, False


def profile(
    objectives: Sequence[Objective],
    estimates: Floats,
    column: int,
    error: float,
    effect: float,
    deviate: float,
) -> tuple[float, float, float]:
    """A coefficient's limits where the profile's signed root reaches `deviate`, and that root at 0.

    There is an objective and a row of estimates for each imputed set, and their profiles are averaged as
    distributions (Heinze, Ploner and Beyea 2013). `effect` is the column's design effect.
    """
    from scipy.optimize import brentq

    peaks = [objective(own).value for objective, own in zip(objectives, estimates, strict=True)]

    def signed_root(value: float, starts: Floats) -> float:
        roots = np.empty(len(peaks))
        for at, objective in enumerate(objectives):
            starts[at, column] = value
            found, height, settled = maximise(objective, starts[at], column)
            starts[at] = found if settled else estimates[at]
            roots[at] = sqrt(max(2 * (peaks[at] - height) / effect, 0))
        roots *= np.sign(value - estimates[:, column])
        side = 1 if roots.sum() > 0 else -1  # small tails are exact, and those near 1 are not
        pooled = roots[0] if len(roots) == 1 else -side * ndtri(ndtr(-side * roots).mean())
        return float(np.clip(pooled, -1e3, 1e3))

    def limit(side: int) -> float:
        starts, centre = estimates.copy(), estimates[:, column].mean()
        known: dict[float, float] = {}

        def shortfall(distance: float) -> float:
            if distance not in known:
                known[distance] = deviate - side * signed_root(centre + side * distance * error, starts)
            return known[distance]

        near, far = 0.0, deviate
        while shortfall(far) > 0:
            near, far = far, 1.6 * far
            if far > 1e3:
                return side * inf
        return centre + side * error * brentq(shortfall, near, far, xtol=1e-4)

    return limit(-1), limit(1), -signed_root(0.0, estimates.copy())
