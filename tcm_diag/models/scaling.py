"""Items as regression columns on a common scale, for the models that are sensitive to units."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tcm_diag.arrays import Floats, deviation
from tcm_diag.data.study import Study
from tcm_diag.selection.design import Design

_FURTHEST = 1e100  # a new patient may lie any number of units away, and the square must stay finite


@dataclass(frozen=True, eq=False)
class Scaling:
    """A design's columns, each less its origin and over its unit, as learned from the training rows."""

    design: Design
    origins: Floats
    units: Floats

    @classmethod
    def standard(cls, study: Study) -> Self:
        """To a mean of 0 and a standard deviation of 1."""
        design = Design.of(study)
        matrix = design.matrix(study.X)
        return cls(design, matrix.mean(axis=0), deviation(matrix))

    @classmethod
    def unit_range(cls, study: Study) -> Self:
        """To [0, 1], so that one penalty suits all items and rare answers stay sparse.

        Grades enter linearly, whether the file has them as words or as numbers.
        """
        items = tuple(replace(item, dummies=False) if item.kind == "graded" else item for item in study.items)
        design = Design.of(replace(study, items=items))
        matrix = design.matrix(study.X)
        lowest = np.fmin.reduce(matrix)  # of the answers that were given
        return cls(design, lowest, np.fmax.reduce(matrix) - lowest)

    def table(self, X: Floats) -> Floats:
        """(patients, columns)."""
        with np.errstate(over="ignore"):
            table = (self.design.matrix(X) - self.origins) / self.units
        return np.clip(table, -_FURTHEST, _FURTHEST, out=table)

    def columns(self, X: Floats) -> Floats:
        """(columns, patients), as the kernels take them."""
        return np.ascontiguousarray(self.table(X).T)


def nothing_to_learn(study: Study) -> bool:
    """Whether the one label, or else every item, is the same for all patients."""
    return bool(study.Y.all() or not study.Y.any() or not np.ptp(study.X, axis=0).any())
