"""Items as regression columns on [0, 1], so that one penalty suits them all and rare answers stay sparse."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tcm_diag.arrays import Floats
from tcm_diag.data.study import Study
from tcm_diag.selection.design import Design


@dataclass(frozen=True, eq=False)
class UnitColumns:
    design: Design
    lowest: Floats
    ranges: Floats

    @classmethod
    def of(cls, study: Study) -> Self:
        """Grades enter linearly, whether the file has them as words or as numbers."""
        items = tuple(replace(item, dummies=False) if item.kind == "graded" else item for item in study.items)
        design = Design.of(replace(study, items=items))
        matrix = design.matrix(study.X)
        return cls(design, matrix.min(axis=0), np.ptp(matrix, axis=0))

    def table(self, X: Floats) -> Floats:
        return (self.design.matrix(X) - self.lowest) / self.ranges
