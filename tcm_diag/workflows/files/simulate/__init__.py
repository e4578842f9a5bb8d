"""The `simulate` command."""

from tcm_diag import options
from tcm_diag.messages import Message
from tcm_diag.models.catalogue import CLASSIFIERS as CLASSIFIERS
from tcm_diag.models.catalogue import MODEL as MODEL
from tcm_diag.models.catalogue import MODELS as MODELS
from tcm_diag.models.catalogue import SEVERAL_MODELS as SEVERAL_MODELS
from tcm_diag.option import Option
from tcm_diag.options import SETTINGS as SETTINGS
from tcm_diag.values import Choice, Whole
from tcm_diag.values import ColumnName as ColumnName
from tcm_diag.values import Either as Either
from tcm_diag.values import Input as Input
from tcm_diag.values import Several as Several
from tcm_diag.values import Switch as Switch
from tcm_diag.values import Text as Text
from tcm_diag.workflows.command import Command

COMMAND = Command(
    "simulate",
    __name__,
    question=Message("What can I try the analyses on?"),
    help=Message("Write a simulated cohort, to try the commands on or to copy the layout of."),
    title=Message("Simulated data"),
    arguments=(),
    options=(
        Option(
            "patients",
            Whole(1, 1_048_576),
            Message("Patients"),
            Message("How many patients. By default 919, or 600 with one outcome."),
        ),
        Option(
            "cohort",
            Choice({"syndromes": Message("Syndromes"), "outcome": Message("Outcome")}),
            Message("Cohort"),
            Message("The gastritis questionnaire, or one outcome with follow-up."),
            "syndromes",
        ),
        options.SEED,
        options.OUT_FILE.but(
            help=Message("The .csv or .xlsx file to write. By default, CSV is printed."), required=False
        ),
    ),
    reading=(),
    report=None,
    output=(options.FORCE, options.LANG),
    has_tables=False,
    returns="",
)
