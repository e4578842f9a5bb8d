"""The syndrome models as scikit-learn estimators.

All take `categorical`, the positions of columns whose numbers have no order. NaN is a missing answer.
"""

from collections.abc import Sequence
from typing import Any

from tcm_diag.data.study import Study
from tcm_diag.estimators.base import TableClassifier, seed_of
from tcm_diag.models.base import Predictor
from tcm_diag.models.ensembles.stack import fit_stack
from tcm_diag.models.neighbours.mlknn import fit_mlknn
from tcm_diag.models.neighbours.real import fit_real
from tcm_diag.models.neighbours.real_tuned import fit_real_tuned
from tcm_diag.selection.ranking import ranking_of
from tcm_diag.settings import Settings


class MLkNN(TableClassifier):
    """ML-kNN on all items. Neighbours at equal distance share their places, so row order cannot matter.

    With `normalize`, items are scaled to [0, 1] by their training range.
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
        return Settings(self.method, self.n_features, neighbors, self.smoothing, self.n_trees, seed, jobs)

    def _learn_on_ranking(self, learner: Any, study: Study) -> Predictor:
        settings = self._settings(study)
        ranking = ranking_of(study, settings)
        fitted = learner(study, settings, ranking)
        self.scores_ = ranking.scores
        self.selected_features_ = [part.patterns.columns for part in fitted.parts]
        return fitted


class REAL(_RanksItems):
    """ML-kNN for each syndrome on its own `n_features` best items, ranked by `method`: "rf" or "ig".

    After `fit`, `selected_features_` holds each syndrome's column positions, best first, and `scores_` the
    (syndromes, items) scores.
    """

    def _learn(self, study: Study) -> Predictor:
        return self._learn_on_ranking(fit_real, study)


class REALCV(_RanksItems):
    """REAL that tunes itself for each syndrome on the training rows, with at most `n_features` items.

    `n_neighbors` and `smoothing` are the least values that it tries. Its attributes are those of `REAL`.
    """

    def _learn(self, study: Study) -> Predictor:
        return self._learn_on_ranking(fit_real_tuned, study)


class StackedClassifier(_RanksItems):
    """Tuned REAL, a random forest and ridge logistic regression, joined on their held-out predictions."""

    def _learn(self, study: Study) -> Predictor:
        return fit_stack(study, self._settings(study))


def _neighbours(wanted: int, study: Study) -> int:
    """As many neighbours as rows means all the others, since a row is not its own neighbour."""
    return wanted - 1 if wanted == len(study) > 1 else wanted
