"""The `scale` commands."""

from tcm_diag import options
from tcm_diag.messages import Message
from tcm_diag.models.catalogue import CLASSIFIERS as CLASSIFIERS
from tcm_diag.models.catalogue import MODEL as MODEL
from tcm_diag.models.catalogue import MODELS as MODELS
from tcm_diag.models.catalogue import SEVERAL_MODELS as SEVERAL_MODELS
from tcm_diag.option import Option as Option
from tcm_diag.options import SETTINGS as SETTINGS
from tcm_diag.values import Choice as Choice
from tcm_diag.values import ColumnName as ColumnName
from tcm_diag.values import Either as Either
from tcm_diag.values import Input as Input
from tcm_diag.values import Several as Several
from tcm_diag.values import Switch as Switch
from tcm_diag.values import Text as Text
from tcm_diag.values import Whole as Whole
from tcm_diag.workflows.command import Command

_SCALE = options.SCALE.but(default="gastritis", help=Message("A bundled scale's name, or a scale file."))

SHOW = Command(
    "scale show",
    __name__,
    question=Message("What does a scale hold?"),
    help=Message("List a scale's items, choices and syndromes."),
    title=Message("A questionnaire"),
    arguments=(_SCALE,),
    reading=(),
    report=None,
    output=(options.LANG,),
    runner="show",
    returns="",
)
TEMPLATE = Command(
    "scale template",
    __name__,
    question=Message("What should the forms be entered into?"),
    help=Message("Write an Excel sheet with drop-down choices to enter forms into."),
    title=Message("A questionnaire"),
    arguments=(_SCALE,),
    options=(options.OUT_FILE.but(help=Message("The .xlsx file to write.")),),
    reading=(),
    report=None,
    output=(
        options.FORCE,
        options.LANG.but(default="zh", help=Message("Language of the headers and choices.")),
    ),
    runner="template",
    has_tables=False,
    returns="",
)
DRAFT = Command(
    "scale draft",
    __name__,
    question=Message("How can I keep the way that my file is read?"),
    help=Message("Draft a scale file from your data, for you to edit."),
    title=Message("A questionnaire"),
    arguments=(options.DATA.but(help=Message("The patients' file."), required=True),),
    options=(
        options.OUT_FILE.but(
            help=Message("The .toml file to write. By default, it is printed."), required=False
        ),
    ),
    report=None,
    output=(options.FORCE, options.LANG),
    runner="draft",
    has_tables=False,
    returns="",
)
