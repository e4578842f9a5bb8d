"""The one list of models. A model's module is imported only when it is asked for."""

from importlib import import_module
from typing import TYPE_CHECKING

from tcm_diag.settings import require_one_of

if TYPE_CHECKING:
    from tcm_diag.models.base import Learner

_LEARNERS = {
    "prevalence": ("prevalence", "fit_prevalence"),
    "mlknn": ("neighbours.mlknn", "fit_mlknn"),
    "real": ("neighbours.real", "fit_real"),
    "real-tuned": ("neighbours.real_tuned", "fit_real_tuned"),
    "logistic": ("regression.logistic", "fit_logistic"),
    "stepwise": ("regression.stepwise", "fit_stepwise"),
    "forest": ("nonlinear.forest", "fit_forest"),
    "svm": ("nonlinear.svm", "fit_svm"),
    "mlp": ("nonlinear.mlp", "fit_mlp"),
    "stack": ("ensembles.stack", "fit_stack"),
    "chain": ("ensembles.transformations", "fit_chain"),
    "powerset": ("ensembles.transformations", "fit_powerset"),
}
MODELS = tuple(_LEARNERS)
COMPARED = ("prevalence", "mlknn", "real", "real-tuned", "logistic", "forest", "stack")  # by default
RANKING_MODELS = ("real", "real-tuned", "stack")  # those that `method` and `k` concern


def learner(model: str) -> "Learner":
    require_one_of("model", model, MODELS)
    module, function = _LEARNERS[model]
    return getattr(import_module(f"tcm_diag.models.{module}"), function)
