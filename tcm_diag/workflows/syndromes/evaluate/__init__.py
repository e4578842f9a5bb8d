"""The `evaluate` command."""

from tcm_diag import options
from tcm_diag.messages import Message
from tcm_diag.option import Option
from tcm_diag.options import SETTINGS
from tcm_diag.values import Several, Switch
from tcm_diag.workflows.command import Command

SIZES = (112, 100, 70, 60, 50, 40, 30, 20, 15, 10, 5)

COMMAND = Command(
    "evaluate",
    __name__,
    question=Message("How well does REAL diagnose, and how many symptoms does it need?"),
    help=Message(
        "Cross-validate REAL over subset sizes.\nPrevalence alone and ML-kNN on all items are the baselines."
    ),
    title=Message("Cross-validation of REAL"),
    studies=("syndromes",),
    options=(
        SETTINGS["method"].but(kind=Several(SETTINGS["method"].kind), default=tuple(options.METHODS)),
        SETTINGS["k"].but(
            kind=Several(SETTINGS["k"].kind),
            default=None,
            help=Message("Numbers of items a syndrome to try. By default, {sizes}.", sizes=SIZES),
        ),
        options.FOLDS,
        options.REPEATS,
        options.PROTOCOL,
        Option(
            "tune",
            Switch(),
            Message("Tuned REAL"),
            Message("Add REAL tuned on the training folds alone: an honest row."),
            False,
        ),
        options.CUTOFF,
        options.SEED,
    ),
    models=("real", "real-tuned", "mlknn", "prevalence"),
    reading=(*options.READING, options.BY),
    tables="Its main tables are `summary`, `labels` and `differences`.",
    example='>>> result = tcm_diag.evaluate(tcm_diag.simulate(200), method="ig", k=[5, 15], folds=3)\n'
    ">>> result.summary['model'].tolist()\n['real', 'real', 'mlknn', 'prevalence']",
)
