"""What `evaluate` fits in each fold."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from tcm_diag.arrays import Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.metrics.cutoffs import choose_cutoff
from tcm_diag.models.base import Learner
from tcm_diag.models.censored import scaling_odds
from tcm_diag.models.cutoffs import learn_cutoffs
from tcm_diag.models.neighbours.mlknn import fit_mlknn
from tcm_diag.models.neighbours.real import fit_real, sweep
from tcm_diag.models.neighbours.real_tuned import fit_real_tuned
from tcm_diag.models.prevalence import fit_prevalence
from tcm_diag.options import Settings
from tcm_diag.selection.censoring import known_outcomes
from tcm_diag.selection.ranking import Ranking, rank_items
from tcm_diag.workflows.syndromes.scoreboard import Entry


@dataclass(frozen=True)
class FoldWork:
    settings: Settings
    methods: list[str]
    sizes: Ints  # rising
    ranked_first: list[Ranking]  # the paper's protocol: each method's ranking, from everyone
    tune: bool
    rule: str | float  # for cut-offs

    def entries(self, n_items: int) -> list[Entry]:
        protocols = ["paper", "nested"] if self.ranked_first else ["nested"]
        return [
            *(Entry("real", m, int(k), p) for p in protocols for m in self.methods for k in self.sizes[::-1]),
            *[Entry("real-tuned", self.settings.method, self.settings.k)] * self.tune,
            Entry("mlknn", k=n_items),
            Entry("prevalence"),
        ]

    def __call__(self, train: Study, test: Floats) -> tuple[Floats, Floats]:
        """Each entry's (test patients, labels) scores, and its cut-offs."""
        own = rank_items(known_outcomes(train), self.settings, self.methods)
        tuned = partial(fit_real_tuned, ranking=own[self.settings.method])
        others: list[Learner] = [*[scaling_odds(tuned)] * self.tune, scaling_odds(fit_mlknn), fit_prevalence]
        found = self._every_size([*self.ranked_first, *own.values()], train, test)
        found += [self._tested(learner, self.settings, train, test) for learner in others]
        scores, cutoffs = map(np.array, zip(*found, strict=True))
        return scores, cutoffs

    def _every_size(self, rankings: list[Ranking], train: Study, test: Floats) -> list[tuple[Floats, Floats]]:
        if train.censored.any():  # each size's odds are scaled by a factor of its own
            learners = [scaling_odds(partial(fit_real, ranking=ranking)) for ranking in rankings]
            sizes = [replace(self.settings, k=int(k)) for k in self.sizes[::-1]]
            return [self._tested(learner, size, train, test) for learner in learners for size in sizes]
        swept = sweep(train, test, [ranking.order for ranking in rankings], self.sizes, self.settings)
        return [
            (scores[len(train) :], self._cutoffs(train, scores[: len(train)]))
            for by_size in swept
            for scores in by_size[::-1]
        ]

    def _cutoffs(self, train: Study, held_out: Floats) -> Floats:
        return np.array([choose_cutoff(self.rule, y, p) for y, p in zip(train.Y.T, held_out.T, strict=True)])

    def _tested(
        self, learner: Learner, settings: Settings, train: Study, test: Floats
    ) -> tuple[Floats, Floats]:
        fitted = learner(train, settings)
        return fitted.predict(test), learn_cutoffs(learner, fitted, train, settings, self.rule)
