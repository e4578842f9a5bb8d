"""The `screen` command."""

from tcm_diag import options
from tcm_diag.messages import Message
from tcm_diag.models.catalogue import MODEL_TITLES
from tcm_diag.option import Option
from tcm_diag.values import Choice
from tcm_diag.workflows.command import Command

_MODELS = ("stepwise", "cox")

COMMAND = Command(
    "screen",
    __name__,
    question=Message("Which factors go with the outcome?"),
    help=Message(
        "Screen items against one outcome, then fit stepwise logistic or Cox.\nGives the baseline table, a "
        "test of each item, and odds ratios with intervals. With a follow-up time and a horizon, the models "
        "are Cox's and the ratios are hazard ratios."
    ),
    title=Message("Screening of risk factors"),
    studies=("outcome",),
    options=(
        Option(
            "model",
            Choice({name: MODEL_TITLES[name] for name in _MODELS}),
            Message("Model"),
            Message(
                "The model. By default, {cox} with follow-up and {stepwise} without.",
                cox="cox",
                stepwise="stepwise",
            ),
        ),
        options.SEED,
    ),
    models=_MODELS,
    tables="Its main tables are `univariate`, `unadjusted` and `model`.",
    example='>>> "stage" in set(tcm_diag.screen().model["item"])\nTrue',
)
