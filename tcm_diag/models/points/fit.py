"""Fitting a points scale for each label."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.data.table import few
from tcm_diag.messages import Message
from tcm_diag.models.base import EachLabel
from tcm_diag.models.points.choice import Reference
from tcm_diag.models.points.rounding import constant_scale, rounded_scale
from tcm_diag.models.points.terms import FEWEST_PATIENTS, Terms
from tcm_diag.options import Settings

_LEAST_EVIDENCE = np.log(3)  # a Bayes factor


def fit_points(study: Study, settings: Settings) -> EachLabel:
    """Scales of at most `k` items a label and `questions` in all. Training scores are the fitted ones."""
    return ScaleMaker(study, settings.keep).scales(settings.k, settings.questions)


def _design_effect(Y: Bools, weights: Floats, patient: Ints) -> float:
    """How many visits tell as much as one new patient: 1 if their labels are unrelated, all if the same."""
    residuals = weights[:, None] * (Y - np.average(Y, axis=0, weights=weights))
    together = sum((np.bincount(patient, own) ** 2).sum() for own in residuals.T)
    return max(together / max((residuals**2).sum(), 1e-12), 1.0)


class ScaleMaker:
    """What scales of every length share, so that trying several costs little more than one."""

    def __init__(self, study: Study, keep: Sequence[str] = ()) -> None:
        self.everyone = study
        if study.weights is not None:
            study = study.take(study.weights > 0)
        self.study, self.forced = study, np.flatnonzero([name in keep for name in study.item_names])
        patient: Ints = np.arange(len(study))
        if study.patients is not None:
            patient = np.unique(study.patients, return_inverse=True)[1]
        # Unequal weights and repeat visits tell less than as many separate patients (Kish's effective size).
        weights = np.ones(len(study)) if study.weights is None else study.weights
        self.weights = weights * weights.sum() / (weights**2).sum()
        if study.patients is not None:
            self.weights /= _design_effect(study.Y, weights, patient)

        sides = [[len(np.unique(patient[side])) for side in (y, ~y)] for y in study.Y.T]
        self.enough = np.min(sides, axis=1) >= FEWEST_PATIENTS
        terms = Terms.of(study, self.weights, 1 / np.bincount(patient)[patient])
        self.reference = None
        if terms.items and self.enough.any():
            self.reference = Reference.fit(terms, study.Y[:, self.enough], self.weights, self.forced)

    def scales(self, k: int, questions: int | None = None) -> EachLabel:
        study, reference = self.study, self.reference
        scales = [constant_scale(y, self.weights) for y in study.Y.T]
        if reference is not None:
            among: Ints = np.arange(len(reference.terms.items))
            if questions is not None and questions < len(among):
                among = reference.shared_items(questions, self.forced)
            for place, label in enumerate(np.flatnonzero(self.enough)):
                terms = reference.terms.take(reference.items_for(place, among, k, self.forced))
                y, penalty = study.Y[:, label], reference.penalties[place]
                scales[label] = rounded_scale(terms, study.X, y, self.weights, penalty, self.forced)
        fitted = EachLabel(tuple(scales), notes=self._notes())
        return replace(fitted, training_scores=fitted.predict(self.everyone.X))

    def _notes(self) -> tuple[Message, ...]:
        labels, notes = np.array(self.study.labels, object), []
        if rare := labels[~self.enough].tolist():
            notes.append(
                Message(
                    "A scale needs at least {least} patients with the diagnosis and {least} without, so "
                    "there is none for: {labels}.",
                    least=FEWEST_PATIENTS,
                    labels=few(rare),
                )
            )
        evidence = np.zeros(self.enough.sum()) if self.reference is None else self.reference.evidence
        if weak := labels[self.enough][evidence < _LEAST_EVIDENCE].tolist():
            notes.append(
                Message(
                    "The answers say little about {labels}, so those items may have been chosen by chance.",
                    labels=few(weak),
                )
            )
        return tuple(notes)
