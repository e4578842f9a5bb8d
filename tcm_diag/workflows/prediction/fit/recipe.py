"""How a model is fitted and given its cut-offs: on everyone, and alike in each training part."""

from dataclasses import dataclass
from functools import partial

from tcm_diag.arrays import Floats
from tcm_diag.data.study import Study
from tcm_diag.models.base import Learner, Predictor
from tcm_diag.models.calibrated import fit_calibrated
from tcm_diag.models.catalogue import learner
from tcm_diag.models.cutoffs import fit_with_cutoffs
from tcm_diag.models.outcome import outcome_learner
from tcm_diag.options import Settings


@dataclass(frozen=True)
class Recipe:
    name: str
    settings: Settings
    rule: str | float  # for the cut-offs
    one_outcome: bool
    calibrator: str | None
    screen: bool  # of a classifier that is calibrated, or of one outcome

    @property
    def learner(self) -> Learner:
        if self.calibrator is not None:
            return partial(fit_calibrated, self.name, self.calibrator, screen=self.screen)
        return outcome_learner(self.name) if self.one_outcome and self.screen else learner(self.name)

    def fit(self, study: Study) -> tuple[Predictor, Floats]:
        return fit_with_cutoffs(self.learner, study, self.settings, self.rule)
