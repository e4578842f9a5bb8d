"""The `form` command."""

from tcm_diag import options
from tcm_diag.messages import Message
from tcm_diag.option import Option
from tcm_diag.values import Text
from tcm_diag.workflows.command import Command
from tcm_diag.workflows.prediction.predict import MODEL_FILE

COMMAND = Command(
    "form",
    __name__,
    question=Message("How can a clinic use the model without this program?"),
    help=Message(
        "Write a model as one offline page, for a phone, a desk or paper.\nIt takes a points scale or a "
        "regression. The page holds no patient, stores nothing and makes no request."
    ),
    title=Message("Diagnostic form"),
    arguments=(MODEL_FILE,),
    options=(
        Option("title", Text("TEXT"), Message("Title"), Message("The heading of the page.")),
        Option(
            "population",
            Text("TEXT"),
            Message("Whom the model is from"),
            Message("Who the study's patients were, such as their illness, hospital and years."),
        ),
        options.OUT_FILE.but(help=Message("The .html file to write.")),
    ),
    reading=(),
    report=None,
    output=(options.FORCE, options.LANG),
    has_tables=False,
    returns="str",
    tables="The page's HTML.",
    example=">>> model = tcm_diag.fit(tcm_diag.simulate(200)).model\n"
    '>>> tcm_diag.form(model, out="form.html")[:15]\n'
    "'<!DOCTYPE html>'",
)
