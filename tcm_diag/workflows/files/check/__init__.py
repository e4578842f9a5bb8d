"""The `check` command."""

from tcm_diag import options
from tcm_diag.messages import Message
from tcm_diag.models.catalogue import CLASSIFIERS as CLASSIFIERS
from tcm_diag.models.catalogue import MODEL as MODEL
from tcm_diag.models.catalogue import MODELS as MODELS
from tcm_diag.models.catalogue import SEVERAL_MODELS as SEVERAL_MODELS
from tcm_diag.option import Option
from tcm_diag.options import SETTINGS as SETTINGS
from tcm_diag.values import Choice as Choice
from tcm_diag.values import ColumnName as ColumnName
from tcm_diag.values import Either as Either
from tcm_diag.values import Input
from tcm_diag.values import Several as Several
from tcm_diag.values import Switch as Switch
from tcm_diag.values import Text as Text
from tcm_diag.values import Whole as Whole
from tcm_diag.workflows.command import Command

COMMAND = Command(
    "check",
    __name__,
    question=Message("How was my file read, and what is wrong with it?"),
    help=Message(
        "Show how a file is read and what is wrong with it.\nThe command exits 2 if the coding is ambiguous. "
        "Given two entries of the same forms, it compares them and exits 1 if they differ."
    ),
    title=Message("Data check"),
    arguments=(
        options.DATA,
        Option(
            "second",
            Input("SECOND", "Data"),
            Message("Second entry"),
            Message("The same forms, entered again."),
        ),
    ),
    output=(options.FORCE, options.LANG),
    tables="Its main tables are `overview`, `items`, `labels` and `problems`.",
    example='>>> int(tcm_diag.check(tcm_diag.simulate(200)).overview["patients"][0])\n200',
)
