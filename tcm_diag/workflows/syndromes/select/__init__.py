"""The `select` command."""

from tcm_diag import options
from tcm_diag.messages import Message
from tcm_diag.option import Option
from tcm_diag.options import SETTINGS
from tcm_diag.values import Several, Whole
from tcm_diag.workflows.command import Command

COMMAND = Command(
    "select",
    __name__,
    question=Message("Which symptoms mark each syndrome?"),
    help=Message("List the items that best mark each syndrome."),
    title=Message("The items that mark each syndrome"),
    studies=("syndromes",),
    options=(
        SETTINGS["method"].but(kind=Several(SETTINGS["method"].kind), default=("rf",)),
        SETTINGS["k"],
        Option(
            "resamples",
            Whole(0, 10_000),
            Message("Resamples"),
            Message(
                "Random halves that give each item's stability, and shuffles that show chance; 0 for none."
            ),
            20,
        ),
        SETTINGS["trees"],
        options.SEED,
    ),
    tables="Its main table is `ranking`.",
    example='>>> tcm_diag.select(tcm_diag.simulate(200), method="ig", k=3).ranking.shape[0]\n18',
)
