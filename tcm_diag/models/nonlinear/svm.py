"""A support vector machine with a radial kernel, fitted by LIBSVM."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from tcm_diag.arrays import Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.kernels.regression.radial import radial_sums
from tcm_diag.messages import Message
from tcm_diag.models.base import Predictor, fit_each_label
from tcm_diag.models.prevalence import fit_prevalence
from tcm_diag.models.scaling import Scaling, nothing_to_learn
from tcm_diag.options import Settings
from tcm_diag.problems import InputError
from tcm_diag.selection.censoring import known_outcomes

MOST_PATIENTS = 30_000  # the time to fit grows faster than their square
_MOST_STEPS = 10_000_000


@dataclass(frozen=True, eq=False)
class SupportVectors(Predictor):
    """The score is the sigmoid of the margin: 0.5 on the boundary, and no probability until calibrated."""

    scaling: Scaling
    vectors: Floats
    weights: Floats
    intercept: float
    gamma: float

    @property
    def used(self) -> Ints:
        return self.scaling.design.used

    def predict(self, X: Floats) -> Floats:
        rows = np.ascontiguousarray(self.scaling.columns(X).T)
        return expit(self.intercept + radial_sums(rows, self.vectors, self.weights, self.gamma))[:, None]


def fit_svm(study: Study, settings: Settings) -> Predictor:
    if len(study) > MOST_PATIENTS:
        raise InputError(
            "The svm model takes at most {most} training patients, and there are {patients}. Leave it out.",
            most=MOST_PATIENTS,
            patients=len(study),
        )
    return fit_each_label(_fit_one_label, known_outcomes(study), settings)


def _fit_one_label(study: Study, settings: Settings) -> Predictor:
    from sklearn.svm import SVC

    if nothing_to_learn(study):
        return replace(fit_prevalence(study, settings), training_scores=None)  # they lack the censored rows
    scaling = Scaling.standard(study)
    gamma = float(settings.svm_gamma or 1 / len(scaling.design))
    machine = SVC(C=settings.svm_c, gamma=gamma, max_iter=_MOST_STEPS, random_state=0)
    machine.fit(scaling.columns(study.X).T, study.Y[:, 0], sample_weight=study.weights)
    notes = (Message("The SVM did not converge. Lower --svm-c."),) if machine.fit_status_ else ()
    weights, intercept = machine.dual_coef_[0].copy(), float(machine.intercept_[0])
    return SupportVectors(scaling, machine.support_vectors_, weights, intercept, gamma, notes=notes)
