"""The syndrome models as scikit-learn estimators."""

from collections.abc import Sequence
from typing import Any

from tcm_diag.data.study import Study
from tcm_diag.estimators.base import TableClassifier, seed_of
from tcm_diag.models.base import Predictor
from tcm_diag.models.ensembles.stack import fit_stack
from tcm_diag.models.neighbours.mlknn import fit_mlknn
from tcm_diag.models.neighbours.real import fit_real
from tcm_diag.models.neighbours.real_tuned import fit_real_tuned
from tcm_diag.options import Settings
from tcm_diag.selection.ranking import ranking_of


class MLkNN(TableClassifier):
    """ML-kNN on all items (Zhang and Zhou 2007).

    Neighbours at equal distance share their places, so the order of the rows cannot matter.

    Parameters
    ----------
    n_neighbors : int, default 10
        The neighbours that vote.
    smoothing : float, default 1.0
        ML-kNN's smoothing constant, s.
    normalize : bool, default True
        Scale each item to [0, 1] by its training range.
    n_jobs : int, optional
        Cores to use; -1 is all. By default, one.
    categorical : sequence of int, optional
        The positions of columns whose numbers have no order. A DataFrame's text columns need no listing.

    Attributes
    ----------
    classes_ : ndarray
        The classes of 1-D labels; for a label matrix, 0 and 1 for each label.

    Examples
    --------
    >>> from sklearn.datasets import make_multilabel_classification
    >>> from tcm_diag import MLkNN
    >>> X, Y = make_multilabel_classification(n_samples=120, n_classes=3, random_state=0)  # simulated
    >>> model = MLkNN(n_neighbors=5).fit(X, Y)
    >>> model.predict_proba(X[:2]).shape
    (2, 3)
    """

    def __init__(
        self,
        n_neighbors: int = Settings.neighbors,
        smoothing: float = Settings.smoothing,
        normalize: bool = True,
        n_jobs: int | None = None,
        categorical: Sequence[int] | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.smoothing = smoothing
        self.normalize = normalize
        self.n_jobs = n_jobs
        self.categorical = categorical

    def _learn(self, study: Study) -> Predictor:
        neighbors = _neighbours(self.n_neighbors, study)
        settings = Settings(neighbors=neighbors, smoothing=self.smoothing, jobs=self.n_jobs or 1)
        return fit_mlknn(study, settings, normalize=self.normalize)


class _RanksItems(TableClassifier):
    def __init__(
        self,
        method: str = Settings.method,
        n_features: int = Settings.k,
        n_neighbors: int = Settings.neighbors,
        smoothing: float = Settings.smoothing,
        n_trees: int = Settings.trees,
        random_state: Any = Settings.seed,
        n_jobs: int | None = None,
        categorical: Sequence[int] | None = None,
    ) -> None:
        self.method = method
        self.n_features = n_features
        self.n_neighbors = n_neighbors
        self.smoothing = smoothing
        self.n_trees = n_trees
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.categorical = categorical

    def _settings(self, study: Study) -> Settings:
        seed, jobs = seed_of(self.random_state), self.n_jobs or 1
        neighbors = _neighbours(self.n_neighbors, study)
        return Settings(
            method=self.method,
            k=self.n_features,
            neighbors=neighbors,
            smoothing=self.smoothing,
            trees=self.n_trees,
            seed=seed,
            jobs=jobs,
        )

    def _learn_on_ranking(self, learner: Any, study: Study) -> Predictor:
        settings = self._settings(study)
        ranking = ranking_of(study, settings)
        fitted = learner(study, settings, ranking)
        self.scores_ = ranking.scores
        self.selected_features_ = [part.patterns.columns for part in fitted.parts]
        return fitted


class REAL(_RanksItems):
    """ML-kNN for each syndrome on that syndrome's own best items (Liu et al. 2012).

    Parameters
    ----------
    method : {"rf", "ig"}, default "rf"
        How items are ranked: by a random forest's permutation importance, or by information gain.
    n_features : int, default 15
        The items kept for each syndrome.
    n_neighbors : int, default 10
        The neighbours that vote.
    smoothing : float, default 1.0
        ML-kNN's smoothing constant, s.
    n_trees : int, default 500
        The trees of each forest.
    random_state : int, default 0
        The seed of everything random.
    n_jobs : int, optional
        Cores to use; -1 is all. By default, one.
    categorical : sequence of int, optional
        The positions of columns whose numbers have no order. A DataFrame's text columns need no listing.

    Attributes
    ----------
    selected_features_ : list of ndarray
        For each syndrome, the positions of its columns, best first.
    scores_ : ndarray of shape (syndromes, items)
        Each item's score by `method`.
    classes_ : ndarray
        The classes of 1-D labels; for a label matrix, 0 and 1 for each label.

    Examples
    --------
    >>> from sklearn.datasets import make_multilabel_classification
    >>> from tcm_diag import REAL
    >>> X, Y = make_multilabel_classification(n_samples=120, n_classes=3, random_state=0)  # simulated
    >>> model = REAL(n_features=4, n_trees=50).fit(X, Y)
    >>> [len(columns) for columns in model.selected_features_]
    [4, 4, 4]
    """

    def _learn(self, study: Study) -> Predictor:
        return self._learn_on_ranking(fit_real, study)


class REALCV(_RanksItems):
    """REAL that tunes itself for each syndrome, by cross-validation within the training rows.

    Parameters
    ----------
    method : {"rf", "ig"}, default "rf"
        How items are ranked: by a random forest's permutation importance, or by information gain.
    n_features : int, default 15
        The most items for each syndrome.
    n_neighbors : int, default 10
        The fewest neighbours that it tries.
    smoothing : float, default 1.0
        The least smoothing that it tries.
    n_trees : int, default 500
        The trees of each forest.
    random_state : int, default 0
        The seed of everything random.
    n_jobs : int, optional
        Cores to use; -1 is all. By default, one.
    categorical : sequence of int, optional
        The positions of columns whose numbers have no order. A DataFrame's text columns need no listing.

    Attributes
    ----------
    selected_features_ : list of ndarray
        For each syndrome, the positions of its columns, best first.
    scores_ : ndarray of shape (syndromes, items)
        Each item's score by `method`.
    classes_ : ndarray
        The classes of 1-D labels; for a label matrix, 0 and 1 for each label.

    Examples
    --------
    >>> from sklearn.datasets import make_multilabel_classification
    >>> from tcm_diag import REALCV
    >>> X, Y = make_multilabel_classification(n_samples=120, n_classes=3, random_state=0)  # simulated
    >>> model = REALCV(n_features=8, n_trees=50).fit(X, Y)
    >>> model.predict_proba(X[:2]).shape
    (2, 3)
    """

    def _learn(self, study: Study) -> Predictor:
        return self._learn_on_ranking(fit_real_tuned, study)


class StackedClassifier(_RanksItems):
    """Tuned REAL, a random forest and ridge logistic regression, joined on their held-out predictions.

    Parameters
    ----------
    method : {"rf", "ig"}, default "rf"
        How items are ranked: by a random forest's permutation importance, or by information gain.
    n_features : int, default 15
        Tuned REAL's most items for each syndrome.
    n_neighbors : int, default 10
        The fewest neighbours that it tries.
    smoothing : float, default 1.0
        The least smoothing that it tries.
    n_trees : int, default 500
        The trees of each forest.
    random_state : int, default 0
        The seed of everything random.
    n_jobs : int, optional
        Cores to use; -1 is all. By default, one.
    categorical : sequence of int, optional
        The positions of columns whose numbers have no order. A DataFrame's text columns need no listing.

    Attributes
    ----------
    classes_ : ndarray
        The classes of 1-D labels; for a label matrix, 0 and 1 for each label.

    Examples
    --------
    >>> from sklearn.datasets import make_multilabel_classification
    >>> from tcm_diag import StackedClassifier
    >>> X, Y = make_multilabel_classification(n_samples=120, n_classes=3, random_state=0)  # simulated
    >>> model = StackedClassifier(n_trees=50).fit(X, Y)
    >>> model.predict_proba(X[:2]).shape
    (2, 3)
    """

    def _learn(self, study: Study) -> Predictor:
        return fit_stack(study, self._settings(study))


def _neighbours(wanted: int, study: Study) -> int:
    """As many neighbours as rows means all the others, since a row is not its own neighbour."""
    return wanted - 1 if wanted == len(study) > 1 else wanted
