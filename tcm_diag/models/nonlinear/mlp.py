"""A feed-forward network: one hidden layer of logistic units, with weight decay."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from tcm_diag.arrays import Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.kernels.regression.network import train
from tcm_diag.messages import Message
from tcm_diag.models.base import Predictor, fit_each_label
from tcm_diag.models.prevalence import fit_prevalence
from tcm_diag.models.scaling import Scaling, nothing_to_learn
from tcm_diag.options import Settings
from tcm_diag.selection.censoring import known_outcomes


@dataclass(frozen=True, eq=False)
class Network(Predictor):
    scaling: Scaling
    hidden: Floats  # a row a unit: its bias, then its weight for each column
    output: Floats  # one row: the bias, then a weight for each unit

    @property
    def used(self) -> Ints:
        return self.scaling.design.used

    def predict(self, X: Floats) -> Floats:
        return _layer(self.output, _layer(self.hidden, self.scaling.columns(X))).T


def fit_mlp(study: Study, settings: Settings) -> Predictor:
    return fit_each_label(_fit_one_label, known_outcomes(study), settings)


def _fit_one_label(study: Study, settings: Settings) -> Predictor:
    if nothing_to_learn(study):
        return replace(fit_prevalence(study, settings), training_scores=None)  # they lack the censored rows
    scaling = Scaling.standard(study)
    columns = np.vstack([np.ones(len(study)), scaling.columns(study.X)])
    inner = settings.hidden * len(columns)
    reach = np.sqrt(2 / np.repeat([len(columns), settings.hidden + 1], [inner, settings.hidden + 1]))
    start = np.random.default_rng(settings.seed).uniform(-reach, reach)
    counts = np.ones(len(study)) if study.weights is None else study.weights
    weights, converged = train(
        columns, study.Y[:, 0].astype(float), counts, float(settings.weight_decay), start
    )
    notes = () if converged else (Message("The network did not converge. Raise --weight-decay."),)
    return Network(scaling, weights[:inner].reshape(settings.hidden, -1), weights[None, inner:], notes=notes)


def _layer(weights: Floats, inputs: Floats) -> Floats:
    """(units, patients). It adds input by input, so that equal answers are rounded alike."""
    sums = np.repeat(weights[:, :1], inputs.shape[1], axis=1)
    for weight, values in zip(weights.T[1:], inputs, strict=True):
        sums += weight[:, None] * values
    return expit(sums)
