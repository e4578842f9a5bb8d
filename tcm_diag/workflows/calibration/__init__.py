"""The `calibrate` command."""

from tcm_diag import options
from tcm_diag.messages import Message
from tcm_diag.models.catalogue import CLASSIFIERS, MODELS, SEVERAL_MODELS
from tcm_diag.option import Option
from tcm_diag.options import SETTINGS
from tcm_diag.values import Choice, Several
from tcm_diag.workflows.command import Command

CALIBRATOR = Option(
    "calibrator", Choice(options.CALIBRATORS), Message("Calibrator"), Message("Calibrate the model's risks.")
)
# What a calibrated model reads besides its own settings: the screen's, and RPR's.
CALIBRATING = (
    options.NO_SCREEN,
    *(SETTINGS[name] for name in ("candidates", "keep", "ties", "degrees", "l1_bounds")),
)

COMMAND = Command(
    "calibrate",
    __name__,
    question=Message("Can the predicted risks be trusted?"),
    help=Message(
        "Test whether predicted risks can be trusted, raw and calibrated.\nName an outcome, with a time and "
        "a horizon if there is follow-up, or name syndromes to treat each."
    ),
    title=Message("Calibration of risks"),
    options=(
        SEVERAL_MODELS.but(default=CLASSIFIERS),
        Option(
            "calibrators",
            Several(CALIBRATOR.kind),
            Message("Calibrators"),
            Message("The calibrators to test."),
            tuple(options.CALIBRATORS),
        ),
        options.REPEATS.but(default=300, help=Message("Stratified 80/20 splits.")),
        *CALIBRATING,
        options.SEED,
    ),
    models=MODELS,
    tables="Its main table is `summary`.",
    example='>>> result = tcm_diag.calibrate(models="logistic", calibrators="none,platt", repeats=3)\n'
    ">>> result.summary['calibrator'].tolist()\n['none', 'platt']",
)
