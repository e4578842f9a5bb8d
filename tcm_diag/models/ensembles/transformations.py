"""scikit-multilearn's classifier chain and label powerset over logistic regression.

It fits them. Only their coefficients are kept, so that a saved model outlives any library's version.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression
from skmultilearn.problem_transform import ClassifierChain, LabelPowerset

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.models.base import Predictor
from tcm_diag.models.prevalence import fit_prevalence
from tcm_diag.models.scaling import Scaling
from tcm_diag.options import Settings

_MOST_STEPS = 1000


@dataclass(frozen=True, eq=False)
class Chain(Predictor):
    """Each link reads the items and the diagnoses of the links before it."""

    scaling: Scaling
    shares: Floats  # each label's prevalence, which is all there is for a label that never varies
    order: Ints
    intercepts: Floats
    coefficients: tuple[Floats, ...]

    @property
    def used(self) -> Ints:
        return self.scaling.design.used

    def predict(self, X: Floats) -> Floats:
        table, scores = self.scaling.table(X), np.tile(self.shares, (len(X), 1))
        for label, intercept, coefficients in zip(
            self.order, self.intercepts, self.coefficients, strict=True
        ):
            scores[:, label] = expit(intercept + table @ coefficients).round(12)
            table = np.column_stack([table, scores[:, label] > 0.5])
        return scores


@dataclass(frozen=True, eq=False)
class Powerset(Predictor):
    """A label's probability is the sum over the combinations that hold it."""

    scaling: Scaling
    combinations: Bools  # (combinations, labels)
    intercepts: Floats
    coefficients: Floats

    @property
    def used(self) -> Ints:
        return self.scaling.design.used

    def predict(self, X: Floats) -> Floats:
        chances = softmax(self.intercepts + self.scaling.table(X) @ self.coefficients.T, axis=1)
        return (chances @ self.combinations).round(12)


def fit_chain(study: Study, settings: Settings) -> Predictor:
    scaling, shares = Scaling.unit_range(study), study.Y.mean(axis=0)
    order = np.array([label for label in np.argsort(-shares, kind="stable") if 0 < shares[label] < 1])
    if not len(order) or not len(scaling.design):
        return fit_prevalence(study, settings)
    chain = ClassifierChain(LogisticRegression(max_iter=_MOST_STEPS))
    links = chain.fit(scaling.table(study.X), study.Y[:, order].astype(int)).classifiers_
    intercepts = np.array([link.intercept_[0] for link in links])
    return Chain(scaling, shares, order, intercepts, tuple(link.coef_[0] for link in links))


def fit_powerset(study: Study, settings: Settings) -> Predictor:
    scaling = Scaling.unit_range(study)
    if (study.Y[0] == study.Y).all() or not len(scaling.design):
        return fit_prevalence(study, settings)
    powerset = LabelPowerset(LogisticRegression(max_iter=_MOST_STEPS))
    model = powerset.fit(scaling.table(study.X), study.Y.astype(int)).classifier
    combinations = np.array(
        [np.isin(range(len(study.labels)), held) for held in powerset.reverse_combinations_]
    )
    # With two classes scikit-learn keeps only the second's coefficients.
    missing = len(combinations) - len(model.coef_)
    intercepts, coefficients = (
        np.pad(model.intercept_, (missing, 0)),
        np.pad(model.coef_, ((missing, 0), (0, 0))),
    )
    return Powerset(scaling, combinations, intercepts, coefficients)
