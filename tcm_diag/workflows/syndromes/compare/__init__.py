"""The `compare` command."""

from tcm_diag import options
from tcm_diag.messages import Message
from tcm_diag.models.catalogue import MODELS, SEVERAL_MODELS
from tcm_diag.workflows.command import Command

COMPARED = ("prevalence", "mlknn", "real", "real-tuned", "points", "logistic", "forest", "stack")

COMMAND = Command(
    "compare",
    __name__,
    question=Message("Which model diagnoses the syndromes best?"),
    help=Message("Cross-validate several models on the same folds."),
    title=Message("Comparison of syndrome models"),
    studies=("syndromes",),
    options=(
        SEVERAL_MODELS.but(default=COMPARED),
        options.FOLDS,
        options.REPEATS,
        options.CUTOFF,
        options.SEED,
    ),
    models=MODELS,
    reading=(*options.READING, options.BY),
    tables="Its main tables are `summary`, `differences` and `labels`.",
    example='>>> result = tcm_diag.compare(tcm_diag.simulate(200), models="prevalence,logistic", folds=3)\n'
    ">>> result.differences['model'][0]\n'logistic'",
)
