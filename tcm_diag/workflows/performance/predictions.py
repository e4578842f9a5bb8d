"""What one model said of patients whom it had not seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.validation.splits import Split

# Each patient helps to fit the models that score the others, which can as much as double a figure's variance.
# Halfway there, a 95% interval covers at least 91% whichever holds.
CROSS_VALIDATED = 1.5


@dataclass(frozen=True, eq=False)
class Predictions:
    """A row for each time that a patient was tested. The study gives the truth, weights and subgroups."""

    study: Study
    rows: Ints  # positions in the study
    scores: Floats  # (rows, labels)
    cutoffs: Floats  # likewise
    keys: dict[str, Any] = field(default_factory=dict)  # the leading columns of its tables
    repeats: Ints | None = None  # None unless cross-validated
    folds: Ints | None = None  # None if the AUC is to be pooled
    # For some figures, each label's further variance from fitting the model on these patients and not others.
    fitting_variance: dict[str, Floats] = field(default_factory=dict)
    between_folds: bool = True  # whether a rate's spread over the test folds may raise that

    @classmethod
    def of_new_patients(cls, study: Study, scores: Floats, cutoffs: Floats, **keys: Any) -> Self:
        """From one model's scores of every row, and its cut-off for each label."""
        return cls(study, np.arange(len(study)), scores, np.broadcast_to(cutoffs, scores.shape), keys)

    @classmethod
    def of_splits(
        cls,
        study: Study,
        splits: Sequence[Split],
        scores: Sequence[Floats],
        cutoffs: Sequence[Floats | float],
        /,
        **keys: Any,
    ) -> Self:
        """From each split's (test rows, labels) scores, and its cut-off for each label."""
        sizes, shape = [len(split.test) for split in splits], (-1, len(study.labels))
        repeats, folds = np.repeat([(split.repeat, split.fold) for split in splits], sizes, axis=0).T
        leaves_one_out = folds.max() == study.n_patients
        return cls(
            study,
            np.concatenate([split.test for split in splits]),
            np.concatenate(scores).reshape(shape),
            np.array(cutoffs, float).reshape(shape).repeat(sizes, axis=0),
            keys,
            repeats,
            None if leaves_one_out else folds,
        )

    @property
    def truth(self) -> Bools:
        return self.study.Y[self.rows]

    @property
    def diagnosed(self) -> Bools:
        return self.scores >= self.cutoffs

    @property
    def weights(self) -> Floats | None:
        return None if self.study.weights is None else self.study.weights[self.rows]

    @property
    def patients(self) -> Ints | None:
        """Which rows are of one person, by visits or by repeats; None if each is of another."""
        if self.study.patients is not None:
            return self.study.patients[self.rows]
        return self.rows if self.repeats is not None and np.ptp(self.repeats) else None

    @property
    def inflation(self) -> float:
        """The factor on each figure's variance."""
        return 1.0 if self.repeats is None else CROSS_VALIDATED

    def take(self, chosen: Bools) -> Self:
        parts = {name: getattr(self, name) for name in ("rows", "scores", "cutoffs", "repeats", "folds")}
        return replace(self, **{name: part[chosen] for name, part in parts.items() if part is not None})

    def each_repeat(self) -> Iterator[Self]:
        """Parts in which no row of the study is tested twice."""
        if self.repeats is None or not np.ptp(self.repeats):
            yield self
        else:
            yield from (self.take(self.repeats == repeat) for repeat in np.unique(self.repeats))
