"""The `fit` command."""

from tcm_diag import options
from tcm_diag.messages import Message
from tcm_diag.models.catalogue import MODEL, MODELS
from tcm_diag.option import Option
from tcm_diag.values import Switch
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
        MODEL.but(
            help=Message(
                "The model. By default, {points} for syndromes, {stepwise} for an outcome, and {cox} with "
                "follow-up.",
                points="points",
                stepwise="stepwise",
                cox="cox",
            )
        ),
        options.CUTOFF,
        CALIBRATOR,
        *CALIBRATING,
        Option(
            "validate",
            Switch(),
            Message("Cross-validate"),
            Message("Cross-validate the model too, as its report always does."),
            False,
        ),
        options.FOLDS,
        options.SEED,
        options.OUT_FILE.but(help=Message("The model file to write.")),
    ),
    models=MODELS,
    report=options.OUT_FOLDER.but(
        name="report",
        help=Message(
            "Save the model's own report here: its scale or nomogram, its cross-validation and its form."
        ),
    ),
    returns="Fitted",
    tables="A Result whose `model` is the fitted model. Its main tables are `points` or `equation`, and "
    "`cutoffs`.",
    example=">>> model = tcm_diag.fit(tcm_diag.simulate(200), questions=12).model\n"
    ">>> model.predict_proba(tcm_diag.simulate(2, seed=1)).shape\n(2, 6)",
)
