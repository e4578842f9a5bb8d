"""The `describe` command."""

from tcm_diag import options
from tcm_diag.messages import Message
from tcm_diag.workflows.command import Command

COMMAND = Command(
    "describe",
    __name__,
    question=Message("Who are the patients?"),
    help=Message(
        "Describe the patients, as a paper's first table does.\nBy syndrome, by outcome or by any column, "
        "with the test that fits each item. With a follow-up time, also its median and Kaplan-Meier curves."
    ),
    title=Message("Description of the patients"),
    options=(
        options.BY.but(
            title=Message("Groups"),
            help=Message(
                "The column whose answers are the groups. By default, the syndromes or the outcome."
            ),
        ),
        options.SEED,
    ),
    tables="Its main table is `characteristics`.",
    example='>>> table = tcm_diag.describe(outcome="outcome").characteristics\n'
    ">>> table.query(\"item == 'age'\")[\"test\"].unique().tolist()\n['t']",
)
