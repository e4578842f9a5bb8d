"""The points scale as a scikit-learn estimator."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tcm_diag.data.item import Item, Kind
from tcm_diag.data.study import Study
from tcm_diag.estimators.base import TableClassifier
from tcm_diag.models.base import Predictor
from tcm_diag.models.points.fit import fit_points
from tcm_diag.models.points.scale import scales_of
from tcm_diag.models.points.table import points_table
from tcm_diag.options import Settings


class PointsClassifier(TableClassifier):
    """A short scale for each syndrome, in which an answer is worth -5 to 5 whole points.

    Grades keep their order, and a measurement is cut into at most four bands at round numbers. A missing
    answer is worth the training patients' mean points. Nothing is random, and no patient is kept.

    Parameters
    ----------
    n_features : int, default 15
        The most items for a syndrome. Items that add little are left out.
    n_questions : int, optional
        The most items over all syndromes together.
    categorical : sequence of int, optional
        The positions of columns whose numbers have no order. A DataFrame's text columns need no listing.

    Attributes
    ----------
    selected_features_ : list of ndarray
        For each syndrome, column positions, the most telling first.
    points_ : DataFrame
        The scale: `label`, `item`, `level` and `points`, and what an `unanswered` item is worth.
    classes_ : ndarray
        The classes of 1-D labels; for a label matrix, 0 and 1 for each label.

    Examples
    --------
    >>> from sklearn.datasets import make_multilabel_classification
    >>> from tcm_diag import PointsClassifier
    >>> X, Y = make_multilabel_classification(n_samples=120, n_classes=3, random_state=0)  # simulated
    >>> model = PointsClassifier(n_questions=6).fit(X, Y)
    >>> model.predict_proba(X[:2]).shape
    (2, 3)
    >>> model.points_["item"].nunique() <= 6
    True
    """

    _takes_gaps = True

    def __init__(
        self,
        n_features: int = Settings.k,
        n_questions: int | None = None,
        categorical: Sequence[int] | None = None,
    ) -> None:
        self.n_features = n_features
        self.n_questions = n_questions
        self.categorical = categorical

    def _learn(self, study: Study) -> Predictor:
        study = replace(study, items=self._named(study))
        fitted = fit_points(study, Settings(k=self.n_features, questions=self.n_questions))
        scales = scales_of(fitted)
        self.selected_features_ = [np.array([item.column for item in own.items], int) for own in scales]
        self.points_ = points_table(scales, study.labels, dict(enumerate(study.items)))
        return replace(fitted, training_scores=None)

    def _named(self, study: Study) -> tuple[Item, ...]:
        """The items, with a DataFrame's categories under their own names."""
        items = list(study.items)
        for column, dtype in self.categories_.items():
            names = tuple(map(str, dtype.categories))
            kind: Kind = "graded" if dtype.ordered else "categorical"
            items[column] = Item(items[column].name, kind, tuple(map(float, range(len(names)))), names)
        return tuple(items)
