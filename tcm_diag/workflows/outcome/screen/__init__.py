"""The `screen` command."""

from tcm_diag import options
from tcm_diag.messages import Message
from tcm_diag.models.catalogue import MODEL as MODEL
from tcm_diag.models.catalogue import MODELS as MODELS
from tcm_diag.models.catalogue import SEVERAL_MODELS as SEVERAL_MODELS
from tcm_diag.option import Option as Option
from tcm_diag.options import SETTINGS
from tcm_diag.settings import CLASSIFIERS as CLASSIFIERS
from tcm_diag.values import Choice as Choice
from tcm_diag.values import Column as Column
from tcm_diag.values import Either as Either
from tcm_diag.values import Input as Input
from tcm_diag.values import Several as Several
from tcm_diag.values import Switch as Switch
from tcm_diag.values import Text as Text
from tcm_diag.values import Whole as Whole
from tcm_diag.workflows.command import Command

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
    options=(SETTINGS["candidates"], SETTINGS["keep"], SETTINGS["ties"], options.SEED),
    tables="Its main tables are `univariate` and `model`.",
    example='>>> "stage" in set(tcm_diag.screen().model["item"])\nTrue',
)
