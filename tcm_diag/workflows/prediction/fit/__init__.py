"""The `fit` command."""

from tcm_diag import options
from tcm_diag.messages import Message
from tcm_diag.models.catalogue import MODEL, MODELS
from tcm_diag.models.catalogue import SEVERAL_MODELS as SEVERAL_MODELS
from tcm_diag.option import Option as Option
from tcm_diag.options import SETTINGS as SETTINGS
from tcm_diag.settings import CLASSIFIERS as CLASSIFIERS
from tcm_diag.values import Choice as Choice
from tcm_diag.values import Column as Column
from tcm_diag.values import Either as Either
from tcm_diag.values import Input as Input
from tcm_diag.values import Several as Several
from tcm_diag.values import Switch as Switch
from tcm_diag.values import Text as Text
from tcm_diag.values import Whole as Whole
from tcm_diag.workflows.calibration import CALIBRATING, CALIBRATOR
from tcm_diag.workflows.command import Command

COMMAND = Command(
    "fit",
    __name__,
    question=Message("What model should the next patient be diagnosed by?"),
    help=Message(
        "Fit a model on all patients and save it.\nWith a calibrator the model is fitted as calibrate tests "
        "it; without, as compare or crossval does."
    ),
    title=Message("A fitted model"),
    options=(
        MODEL.but(help=Message("The model. By default, real-tuned, or stepwise for an outcome.")),
        CALIBRATOR,
        *CALIBRATING,
        options.SEED,
        options.OUT_FILE.but(help=Message("The model file to write.")),
    ),
    models=MODELS,
    report=options.OUT_FOLDER.but(name="report", help=Message("Save the model's own report here.")),
    returns="Fitted",
    tables="A Result whose `model` is the fitted model.",
    example='>>> model = tcm_diag.fit(tcm_diag.simulate(200), model="logistic").model\n'
    ">>> model.predict_proba(tcm_diag.simulate(2, seed=1)).shape\n(2, 6)",
)
