"""The scikit-learn face of a learner: input checks, label codings and tags, written once."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, MultiOutputMixin
from sklearn.utils import Tags, check_array, check_consistent_length, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from tcm_diag.arrays import Array, Bools, Floats
from tcm_diag.data.frames import categories_of, coded, unordered
from tcm_diag.data.study import Study
from tcm_diag.metrics.labels import as_labels
from tcm_diag.models.base import Predictor


class TableInput(BaseEstimator):
    """Reads arrays, sparse matrices and DataFrames. NaN is a missing answer.

    A DataFrame's text and unordered `category` columns are unordered categories, and so are the columns
    whose positions the `categorical` parameter lists.
    """

    _takes_gaps = False  # the learner deals with missing answers itself, so they stay NaN

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        return tags

    def _answers(self, X: Any, reset: bool = False) -> Floats:
        if reset:
            self.categories_ = categories_of(X)
        if self.categories_:
            validate_data(self, X, reset=reset, skip_check_array=True)
            X = coded(X, self.categories_)
        X = validate_data(
            self, X, reset=reset, accept_sparse="csr", dtype=np.float64, ensure_all_finite="allow-nan"
        )
        return X.toarray() if sparse.issparse(X) else X

    def _labels(self, y: Any) -> Bools:
        """(patients, labels): a label matrix as it is, two classes as one label, and more as one each."""
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        y = check_array(y.toarray() if sparse.issparse(y) else y, ensure_2d=False, dtype=None, input_name="y")
        self.multilabel_ = y.ndim == 2 and (y.shape[1] > 1 or set(y.ravel().tolist()) <= {-1, 0, 1})
        if self.multilabel_:
            labels = as_labels(y)
            # A pair for each label, or scikit-learn's scorers would take two labels for two classes.
            self.classes_ = np.tile([0, 1], (y.shape[1], 1))
            self.coding_ = np.array([min(y.min(), 0), 1]).astype(y.dtype)
            return labels
        check_classification_targets(y)
        self.classes_ = np.unique(y)
        return y.reshape(-1, 1) == (self.classes_[1:] if len(self.classes_) == 2 else self.classes_)

    def _study(self, answers: Floats, Y: Bools) -> Study:
        """The training rows, in canonical order and complete."""
        check_consistent_length(answers, Y)
        nominal = unordered(self.categories_, getattr(self, "categorical", None))
        names = getattr(self, "feature_names_in_", None)
        study = Study.from_arrays(answers, Y, nominal, names).in_canonical_order()
        self.typical_answers_ = np.where(self._takes_gaps, np.nan, study.typical_answers())
        return study.imputed(self.typical_answers_)


class TableClassifier(MultiOutputMixin, ClassifierMixin, TableInput):
    """A classifier of a label matrix or of 1-D classes. Subclasses say how to `_learn`."""

    def _learn(self, study: Study) -> Predictor:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from training patients.

        Parameters
        ----------
        X : array, DataFrame or sparse matrix of shape (patients, items)
            The answers. NaN is a missing one.
        y : array of shape (patients, syndromes) or (patients,)
            A label matrix coded 0/1, -1/+1 or as booleans, or one class a patient.

        Returns
        -------
        self
        """
        answers = self._answers(X, reset=True)
        self.predictor_ = self._learn(self._study(answers, self._labels(y)))
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """(patients, syndromes) for a label matrix; (patients, classes) for 1-D labels."""
        check_is_fitted(self, "predictor_")
        answers = self._answers(X)
        scores = self.predictor_.predict(np.where(np.isnan(answers), self.typical_answers_, answers))
        if self.multilabel_:
            return scores
        if len(self.classes_) == 2:
            return np.hstack([1 - scores, scores])
        scores = np.maximum(scores, np.finfo(float).tiny)
        return scores / scores.sum(axis=1, keepdims=True)

    def predict(self, X: ArrayLike) -> Array:
        """Diagnoses at a probability of 0.5 or more, in the coding of the training labels."""
        probabilities = self.predict_proba(X)
        if self.multilabel_:
            return self.coding_[(probabilities >= 0.5).astype(int)]
        if len(self.classes_) == 2:
            return self.classes_[(probabilities[:, 1] >= 0.5).astype(int)]
        return self.classes_[probabilities.argmax(axis=1)]


def seed_of(random_state: Any) -> int:
    """scikit-learn's `random_state` as the whole number that learners take."""
    if isinstance(random_state, int | np.integer):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31))
