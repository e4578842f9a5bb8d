"""The one list of models. A model's module is imported only when it is asked for."""

from importlib import import_module
from typing import TYPE_CHECKING

from tcm_diag.settings import require_one_of

if TYPE_CHECKING:
    from tcm_diag.models.base import Learner

_LEARNERS = {
    "prevalence": ("prevalence", "fit_prevalence"),
    "mlknn": ("mlknn", "fit_mlknn"),
    "real": ("real", "fit_real"),
    "real-tuned": ("real_tuned", "fit_real_tuned"),
    "logistic": ("logistic", "fit_logistic"),
    "stepwise": ("stepwise", "fit_stepwise"),
    "forest": ("forest", "fit_forest"),
    "svm": ("svm", "fit_svm"),
    "mlp": ("mlp", "fit_mlp"),
    "stack": ("stack", "fit_stack"),
    "chain": ("transformations", "fit_chain"),
    "powerset": ("transformations", "fit_powerset"),
}
MODELS = tuple(_LEARNERS)
COMPARED = ("prevalence", "mlknn", "real", "real-tuned", "logistic", "forest", "stack")  # by default
RANKING_MODELS = ("real", "real-tuned", "stack")  # those that `method` and `k` concern


def learner(model: str) -> "Learner":
    require_one_of("model", model, MODELS)
    module, function = _LEARNERS[model]
    return getattr(import_module(f"tcm_diag.models.{module}"), function)
