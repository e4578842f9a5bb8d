"""Flags that several commands share. Each has the name of the Python argument that it sets.

A flag that is not given is not passed on, so every default lives with the Python call.
"""

from collections.abc import Callable
from typing import Any

import click

from tcm_diag.messages import LANGUAGES
from tcm_diag.settings import FOLDS, METHODS, PROTOCOLS, TIES, Settings

Decorator = Callable[[Any], Any]


def together(*options: Decorator) -> Decorator:
    def apply(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


data = click.argument("data", required=False)
file_format = together(
    click.option("--sheet", help="The workbook's sheet."),
    click.option("--encoding", help="The text file's encoding, such as gb18030."),
    click.option("--na", multiple=True, metavar="[COL=]CODES", help="Codes that mean missing, or 'none'."),
    click.option("--id", metavar="COL", help="The column that identifies a patient."),
    click.option("--split", metavar="COL", multiple=True, help="A column that lists symptoms in one cell."),
    click.option("--positive", metavar="[COL=]VALUE", multiple=True, help="The value that means yes."),
)
missing = click.option(
    "--missing", type=click.Choice(["impute", "drop", "error"]), help="Missing answers. [default: impute]"
)
reading = together(
    click.option("--items", metavar="COLS", help="Use only these columns as items."),
    click.option("--exclude", metavar="COLS", help="Leave these columns out."),
    click.option("--group", metavar="COL", help="Rows with one value here stay in one fold."),
    click.option("--scale", help="A scale's name or file, or 'none'."),
    missing,
    file_format,
)
labels = click.option(
    "--labels", metavar="COLS", help="Syndrome columns: a,b,c or last:6 or first:6, or one that lists them."
)
outcome = together(
    click.option("--outcome", metavar="COL", help="The outcome's column."),
    click.option("--time", metavar="COL", help="The follow-up time's column."),
    click.option("--horizon", type=float, help="The outcome is the event by this time."),
)
screening = together(
    click.option("--candidates", metavar="COLS", help="Items that skip the univariate screen."),
    click.option("--keep", metavar="COLS", help="Items forced into the model."),
)
ties = click.option("--ties", type=click.Choice(TIES), help=f"Cox tie rule. [default: {Settings.ties}]")
folds = click.option("--folds", type=int, help=f"Cross-validation folds. [default: {FOLDS}]")
protocol = click.option(
    "--protocol",
    type=click.Choice(PROTOCOLS),
    help="'paper' also chooses items on everyone first, which is optimistic. [default: nested]",
)
method = click.option(
    "--method", type=click.Choice(METHODS), help="Rank by forest or by information gain. [default: rf]"
)
k = click.option("--k", type=int, help=f"Items kept for each syndrome. [default: {Settings.k}]")
neighbors = click.option(
    "--neighbors", type=int, help=f"Neighbours that vote. [default: {Settings.neighbors}]"
)
trees = click.option("--trees", type=int, help=f"Trees in a forest. [default: {Settings.trees}]")
seed = click.option("--seed", type=int, help=f"Seed of everything random. [default: {Settings.seed}]")
workers = together(
    click.option("--jobs", type=int, help="Cores to use. [default: all]"),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster; the data goes there."),
)
language = click.option("--lang", type=click.Choice(LANGUAGES), help="Language. [default: your locale's]")
force = click.option("--force", is_flag=True, help="Replace earlier results.")
printing = together(
    click.option(
        "--format", type=click.Choice(["table", "json", "csv"]), default="table", help="What to print."
    ),
    language,
)
output = together(printing, click.option("--out", metavar="FOLDER", help="Save tables and a report."), force)
