"""What `fit` returns."""

from dataclasses import dataclass, field

from tcm_diag.models.model import Model
from tcm_diag.report.wording import Wording
from tcm_diag.result import Result


@dataclass(repr=False)
class Fitted(Result):
    """A model's tables, and the model itself."""

    model: Model = field(kw_only=True)


def model_of(words: Wording) -> Model:
    assert isinstance(words.result, Fitted)
    return words.result.model
