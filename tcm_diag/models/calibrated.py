"""Any model with a calibration curve for each label, fitted to its out-of-fold scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

import numpy as np

from tcm_diag.arrays import Floats, Ints
from tcm_diag.calibration.catalogue import curve_notes, fit_curve
from tcm_diag.calibration.curve import Curve
from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.models.base import Predictor, for_label
from tcm_diag.models.classifiers import fit_models
from tcm_diag.options import CALIBRATORS, Settings
from tcm_diag.problems import InputError, require_one_of
from tcm_diag.selection.censoring import weighted
from tcm_diag.validation.loop import pooled, resample
from tcm_diag.validation.splits import inner_folds

LEAST_CASES = 5  # one for each fold

# Several models at once, by name, so that they can share a screen.
Learners: TypeAlias = Callable[[Study, Settings], dict[str, Predictor]]


@dataclass(frozen=True, eq=False)
class Calibrated(Predictor):
    model: Predictor
    curves: tuple[Curve, ...]  # one a label

    @property
    def used(self) -> Ints:
        return self.model.used

    def used_for(self, label: int) -> Ints:
        return self.model.used_for(label)

    @property
    def takes_gaps(self) -> bool:
        return self.model.takes_gaps

    def predict(self, X: Floats) -> Floats:
        return self.risks(self.model.predict(X))

    def risks(self, scores: Floats) -> Floats:
        """The model's (patients, labels) scores as probabilities."""
        return np.column_stack([curve.risk(own) for curve, own in zip(self.curves, scores.T, strict=True)])


def fit_calibrated(
    model: str, calibrator: str, study: Study, settings: Settings, screen: bool = True
) -> Calibrated:
    """One row of `calibrate`'s table, fitted on the whole study, which is in canonical order."""
    require_one_of("calibrator", calibrator, CALIBRATORS)
    scarce = scarce_labels(study)
    variants = fit_variants(partial(fit_models, [model], screen), [calibrator], study, settings)
    fitted = variants[model][calibrator]
    if not scarce:
        return fitted
    note = Message(
        "Too few cases or non-cases to calibrate well: {labels}. Do not rely on their risks.", labels=scarce
    )
    return replace(fitted, notes=(*fitted.notes, note))


def fit_variants(
    learners: Learners, calibrators: Sequence[str], study: Study, settings: Settings
) -> dict[str, dict[str, Calibrated]]:
    """Each model under each calibrator.

    The screen is repeated in every inner fold. Scores of patients who helped to choose the items would look
    better than they are, and teach the curves to be too sure.
    """
    study, splits = weighted(study), inner_folds(study, settings.seed)
    scores, notes = zip(*resample(partial(_score, learners, settings), study, splits, gaps=True), strict=True)
    held_out, variants = pooled(splits, scores), {}
    for place, (name, model) in enumerate(learners(study, settings).items()):
        inner = [note for fold in notes for note in fold[name] if note not in model.notes]
        in_folds = (Message("In a calibration fold: {note}", note=note) for note in dict.fromkeys(inner))
        model = replace(model, notes=(*model.notes, *in_folds))
        # An item-free model gives the event rate, which is on no scale that the folds' models share.
        reads_items = [len(model.used_for(label)) > 0 for label in range(len(study.labels))]
        own = np.where(reads_items, held_out[:, place], np.average(study.Y, axis=0, weights=study.weights))
        variants[name] = {
            calibrator: _calibrate(name, model, calibrator, own, study, settings)
            for calibrator in calibrators
        }
    return variants


def scarce_labels(study: Study) -> list[str]:
    """The labels with too few cases or non-cases to divide among folds. It is an error if all are."""
    known = study.Y[~study.censored]
    cases = known.sum(axis=0)
    fewer = np.minimum(cases, len(known) - cases)
    if fewer.max() < LEAST_CASES:
        best = int(fewer.argmax())
        raise InputError(
            "Calibration needs at least {least} patients with the event and {least} without, but {label} has "
            "{cases} and {others}. Add patients, or choose another outcome or --horizon.",
            least=LEAST_CASES,
            label=study.labels[best],
            cases=int(cases[best]),
            others=len(known) - int(cases[best]),
        )
    return [label for label, count in zip(study.labels, fewer, strict=True) if count < LEAST_CASES]


def _score(
    learners: Learners, settings: Settings, train: Study, test: Floats
) -> tuple[Floats, dict[str, tuple[Message, ...]]]:
    models = learners(train, settings)
    scores = np.stack([model.predict(test) for model in models.values()], axis=1)
    return scores, {name: model.notes for name, model in models.items()}


def _calibrate(
    name: str, model: Predictor, calibrator: str, held_out: Floats, study: Study, settings: Settings
) -> Calibrated:
    curves, notes = [], list(model.notes)
    for label, (scores, y) in enumerate(zip(held_out.T, study.Y.T, strict=True)):
        # A forest's score is a share of votes, which is often 0 or 1 and has no log-odds.
        curves.append(fit_curve(calibrator, scores, y, settings, name != "forest", study.weights))
        notes += for_label(study, label, curve_notes(calibrator, curves[-1], scores))
    fitted = Calibrated(model, tuple(curves), notes=tuple(notes))
    return replace(fitted, training_scores=fitted.risks(held_out))
