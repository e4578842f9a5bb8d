"""Items as standardised columns, for the models that are sensitive to units."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tcm_diag.arrays import Floats
from tcm_diag.data.study import Study
from tcm_diag.selection.design import Design


@dataclass(frozen=True, eq=False)
class Standardised:
    """A design's columns, less their training mean and over their training standard deviation."""

    design: Design
    means: Floats
    deviations: Floats

    @classmethod
    def of(cls, study: Study) -> Self:
        design = Design.of(study)
        matrix = design.matrix(study.X)
        return cls(design, matrix.mean(axis=0), matrix.std(axis=0))

    def columns(self, X: Floats) -> Floats:
        """(columns, patients)."""
        return np.ascontiguousarray(((self.design.matrix(X) - self.means) / self.deviations).T)


def nothing_to_learn(study: Study) -> bool:
    """Whether the one label, or else every item, is the same for all patients."""
    return bool(study.Y.all() or not study.Y.any() or not np.ptp(study.X, axis=0).any())
