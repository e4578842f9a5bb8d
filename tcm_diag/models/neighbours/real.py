"""REAL (Liu et al. 2012): ML-kNN for each syndrome on that syndrome's own best items."""

import numpy as np

from tcm_diag.arrays import Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.kernels.neighbours.space import Points
from tcm_diag.models.base import EachLabel, side_by_side
from tcm_diag.models.neighbours.mlknn import fit_mlknn, learn_evidence, posterior
from tcm_diag.models.neighbours.votes import require_neighbours, training_votes
from tcm_diag.options import Settings
from tcm_diag.selection.ranking import Ranking, ranking_of


def fit_real(study: Study, settings: Settings, ranking: Ranking | None = None) -> EachLabel:
    require_neighbours(settings.neighbors, len(study))
    best = (ranking or ranking_of(study, settings)).order[:, : settings.k]
    parts = [fit_mlknn(study.with_label(label), settings, items) for label, items in enumerate(best)]
    return side_by_side(study, list(parts))


def sweep(train: Study, test: Floats, orders: list[Ints], sizes: Ints, settings: Settings) -> Floats:
    """REAL's (order, size, patient, label) probabilities for every one of the rising sizes.

    The training patients come first, each scored by the votes of the others, and then the test patients.
    It equals refitting at each size, but distances are summed once, since the subsets are nested.
    """
    points = Points(train.X, test, train.nominal)
    n = len(train)
    scores = np.empty((len(orders), len(sizes), n + len(test), len(train.labels)))
    for number, order in enumerate(orders):
        for label, y in enumerate(train.Y.T):
            cloud = points.cloud(order[label, : sizes[-1]], sizes)
            votes = training_votes(cloud, train, y[:, None], settings.neighbors)[:, 0]
            scores[number, :, :, label] = posterior(learn_evidence(votes[:, :n], y, settings), votes)
    return scores
