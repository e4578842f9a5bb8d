"""The `manuscript` command."""

from tcm_diag import options
from tcm_diag.messages import Message
from tcm_diag.models.catalogue import MODEL, MODELS, SEVERAL_MODELS
from tcm_diag.option import Option
from tcm_diag.values import Input
from tcm_diag.workflows.command import Command

COMPARED = ("prevalence", "mlknn", "real", "logistic", "forest")
TEST = Option(
    "test",
    Input("FILE|COL=VALUE|SHARE", "Data | float"),
    Message("Validation patients"),
    Message(
        "Patients to keep for validation: another file, those with one answer such as a centre, or a share."
    ),
)

COMMAND = Command(
    "manuscript",
    __name__,
    question=Message("What do the methods and results of my paper say?"),
    help=Message(
        "Write a whole study's methods and results in Word.\nIt describes the patients, builds and validates "
        "a model, and saves the report with its tables, figures, model, form and codebook."
    ),
    title=Message("Methods and results"),
    options=(
        TEST,
        MODEL.but(
            help=Message(
                "The model to report. By default, {points}; for an outcome, {stepwise} or {cox}.",
                points="points",
                stepwise="stepwise",
                cox="cox",
            )
        ),
        SEVERAL_MODELS.but(
            default=COMPARED,
            title=Message("Models to compare"),
            help=Message("For syndromes: the models to compare it with."),
        ),
        options.CUTOFF,
        options.BY,
        options.FOLDS,
        options.SEED,
    ),
    models=MODELS,
    returns="Manuscript",
    tables="Its main table is `labels`, the validation. `parts` holds each workflow's result, and `model` "
    "the model.",
    example='>>> paper = tcm_diag.manuscript(outcome="outcome", test=0.3, folds=3)\n'
    ">>> paper.labels[\"set\"].tolist()\n['training', 'test']",
)
