"""What `evaluate` fits in each fold."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from tcm_diag.arrays import Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.metrics.cutoffs import choose_cutoff
from tcm_diag.models.base import Learner
from tcm_diag.models.censored import scaling_odds
from tcm_diag.models.neighbours.mlknn import fit_mlknn
from tcm_diag.models.neighbours.real import fit_real, sweep
from tcm_diag.models.neighbours.real_tuned import fit_real_tuned
from tcm_diag.models.prevalence import fit_prevalence
from tcm_diag.options import Settings
from tcm_diag.selection.censoring import unweighted_sample
from tcm_diag.selection.ranking import Ranking, rank_items
from tcm_diag.workflows.performance.refitting import FoldFit, fit_fold, training_figures
from tcm_diag.workflows.syndromes.scoreboard import SummaryRow


@dataclass(frozen=True)
class FoldWork:
    settings: Settings
    methods: list[str]
    sizes: Ints  # rising
    ranked_first: list[Ranking]  # the paper's protocol: each method's ranking, from everyone
    tune: bool
    rule: str | float  # for cut-offs

    def entries(self, n_items: int) -> list[SummaryRow]:
        protocols = ["paper", "nested"] if self.ranked_first else ["nested"]
        return [
            *(
                SummaryRow("real", m, int(k), p)
                for p in protocols
                for m in self.methods
                for k in self.sizes[::-1]
            ),
            *[SummaryRow("real-tuned", self.settings.method, self.settings.k)] * self.tune,
            SummaryRow("mlknn", k=n_items),
            SummaryRow("prevalence"),
        ]

    def __call__(self, train: Study, test: Floats) -> list[FoldFit]:
        """Each entry's fit."""
        own = rank_items(unweighted_sample(train)[0], self.settings, self.methods)
        tuned = partial(fit_real_tuned, ranking=own[self.settings.method])
        others: list[Learner] = [*[scaling_odds(tuned)] * self.tune, scaling_odds(fit_mlknn), fit_prevalence]
        return [
            *self._every_size([*self.ranked_first, *own.values()], train, test),
            *(fit_fold(learner, self.settings, self.rule, train, test) for learner in others),
        ]

    def _every_size(self, rankings: list[Ranking], train: Study, test: Floats) -> list[FoldFit]:
        if train.censored.any():  # each size's odds are scaled by a factor of its own
            learners = [scaling_odds(partial(fit_real, ranking=ranking)) for ranking in rankings]
            sizes = [replace(self.settings, k=int(k)) for k in self.sizes[::-1]]
            return [fit_fold(learner, size, self.rule, train, test) for learner in learners for size in sizes]
        swept = sweep(train, test, [ranking.order for ranking in rankings], self.sizes, self.settings)
        return [self._with_cutoffs(train, scores) for by_size in swept for scores in by_size[::-1]]

    def _with_cutoffs(self, train: Study, scores: Floats) -> FoldFit:
        held_out, tested = scores[: len(train)], scores[len(train) :].copy()
        cutoffs = np.array(
            [choose_cutoff(self.rule, y, p) for y, p in zip(train.Y.T, held_out.T, strict=True)]
        )
        return FoldFit(tested, cutoffs, training_figures(train, held_out, cutoffs))
