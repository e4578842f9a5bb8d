"""What every fitted model is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TypeAlias

import numpy as np

from tcm_diag.arrays import Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.options import Settings
from tcm_diag.validation.loop import pooled, resample
from tcm_diag.validation.splits import inner_folds


@dataclass(frozen=True, eq=False)
class Predictor(ABC):
    """A fitted model.

    Subclasses are frozen dataclasses of arrays, numbers, text, tuples and other such dataclasses. A model
    file stores the fields that `file/schema.py` lists.
    """

    # Left by the fit for whoever called it, and never stored.
    notes: tuple[Message, ...] = field(default=(), kw_only=True)
    # Scores of the training rows that the fit got for free and that are fit to choose a cut-off on.
    training_scores: Floats | None = field(default=None, kw_only=True)

    @property
    @abstractmethod
    def used(self) -> Ints:
        """The columns that `predict` reads, rising."""

    def used_for(self, label: int) -> Ints:
        """The columns that one label's score depends on."""
        return self.used

    def cutoff_choices(self, label: int) -> Floats | None:
        """The rising scores that one label's cut-off must be among, if it cannot be just any."""
        return None

    @property
    def takes_gaps(self) -> bool:
        """Whether `predict` accepts missing answers. If not, the caller fills in the used columns."""
        return False

    @abstractmethod
    def predict(self, X: Floats) -> Floats:
        """(patients, labels) scores in [0, 1]. X has every training column."""


# A learner's study is in canonical order. A regression deals with missing answers itself; any other learner
# gets complete answers, or goes through `filling`.
Learner: TypeAlias = Callable[[Study, Settings], Predictor]


@dataclass(frozen=True, eq=False)
class Filled(Predictor):
    """A model that needs complete answers, with what stands in for a missing one."""

    typical: Floats  # for each used column
    model: Predictor

    @property
    def used(self) -> Ints:
        return self.model.used

    def used_for(self, label: int) -> Ints:
        return self.model.used_for(label)

    @property
    def takes_gaps(self) -> bool:
        return True

    def predict(self, X: Floats) -> Floats:
        return self.model.predict(self.filled(X))

    def filled(self, X: Floats) -> Floats:
        if (missing := np.isnan(X)).any():
            typical = np.zeros(X.shape[1])
            typical[self.used] = self.typical
            X = np.where(missing, typical, X)
        return X


def filling(learner: Learner) -> Learner:
    """A learner of complete answers as one that accepts gaps, in training and in prediction."""
    return partial(_fit_filled, learner)


def _fit_filled(learner: Learner, study: Study, settings: Settings) -> Filled:
    typical = study.typical_answers()
    model = learner(study.imputed(typical), settings)
    return Filled(typical[model.used], model, notes=model.notes, training_scores=model.training_scores)


@dataclass(frozen=True, eq=False)
class EachLabel(Predictor):
    """One model a label, side by side."""

    parts: tuple[Predictor, ...]

    @property
    def used(self) -> Ints:
        return np.unique(np.concatenate([part.used for part in self.parts]))

    def used_for(self, label: int) -> Ints:
        return self.parts[label].used

    def cutoff_choices(self, label: int) -> Floats | None:
        return self.parts[label].cutoff_choices(0)

    @property
    def takes_gaps(self) -> bool:
        return all(part.takes_gaps or not len(part.used) for part in self.parts)

    def predict(self, X: Floats) -> Floats:
        return np.hstack([part.predict(X) for part in self.parts])


def fit_each_label(learner: Learner, study: Study, settings: Settings) -> EachLabel:
    """Apply a learner of one label to every label of the study."""
    labels = range(len(study.labels))
    return side_by_side(study, [learner(study.with_label(label), settings) for label in labels])


def side_by_side(study: Study, parts: list[Predictor]) -> EachLabel:
    scores = [part.training_scores for part in parts if part.training_scores is not None]
    return EachLabel(
        tuple(parts),
        notes=tuple(note for label, part in enumerate(parts) for note in for_label(study, label, part.notes)),
        training_scores=np.hstack(scores) if len(scores) == len(parts) else None,
    )


def for_label(study: Study, label: int, notes: Sequence[Message]) -> tuple[Message, ...]:
    """The notes, naming their label if the study has several."""
    if len(study.labels) == 1:
        return tuple(notes)
    return tuple(Message("For {label}: {note}", label=study.labels[label], note=note) for note in notes)


def held_out_scores(learner: Learner, fitted: Predictor, study: Study, settings: Settings) -> Floats:
    """The training scores that the fit gave for free or, if it gave none, out-of-fold ones."""
    free = fitted.training_scores
    return out_of_fold_scores(learner, study, settings) if free is None else free


def out_of_fold_scores(learner: Learner, study: Study, settings: Settings) -> Floats:
    """Each training row's scores from a model that was fitted without it, in five folds."""
    splits = inner_folds(study, settings.seed)
    return pooled(splits, resample(partial(_fit_and_predict, learner, settings), study, splits, gaps=True))


def _fit_and_predict(learner: Learner, settings: Settings, train: Study, test: Floats) -> Floats:
    return learner(train, settings).predict(test)
