"""The `crossval` command."""

from tcm_diag import options
from tcm_diag.messages import Message
from tcm_diag.models.catalogue import MODEL, MODELS
from tcm_diag.option import Option
from tcm_diag.options import SETTINGS
from tcm_diag.values import Choice, Either, Several, Whole
from tcm_diag.workflows.command import Command

SCHEMES = {
    "loo": Message("Leave-one-out"),
    "holdout": Message("Hold-out"),
    "bootstrap": Message("Bootstrap"),
}

COMMAND = Command(
    "crossval",
    __name__,
    question=Message("How well will the outcome be predicted in new patients?"),
    help=Message(
        "Cross-validate a model of one outcome.\nThe screen, the choice of items and the cut-off are redone "
        "inside every fold."
    ),
    title=Message("Validation of an outcome model"),
    studies=("outcome",),
    options=(
        MODEL.but(
            help=Message(
                "The model. By default, {cox} with follow-up and {stepwise} without.",
                cox="cox",
                stepwise="stepwise",
            )
        ),
        options.FOLDS.but(
            kind=Several(Either(options.FOLDS.kind, Choice(SCHEMES))),
            default=(options.FOLDS.default,),
            help=Message("One or more of {schemes} and numbers of folds, as in 5,10.", schemes=list(SCHEMES)),
        ),
        options.REPEATS.but(default=10, help=Message("Seeds to draw the folds with.")),
        Option(
            "bootstraps",
            Whole(1, 100_000),
            Message("Resamples"),
            Message("Resamples for the bootstrap."),
            200,
        ),
        options.CUTOFF.but(help=Message("Where a risk becomes high. By default, {rule}.", rule="youden")),
        options.BY,
        options.PROTOCOL,
        SETTINGS["candidates"],
        SETTINGS["keep"],
        options.SEED,
    ),
    models=MODELS,
    tables="Its main tables are `summary`, `folds` and `labels`.",
    example=">>> tcm_diag.crossval(folds=\"3,5\", repeats=2).summary[\"folds\"].tolist()\n['3', '5']",
)
