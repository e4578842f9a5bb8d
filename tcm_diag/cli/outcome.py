"""The commands that screen and validate one outcome."""

from typing import Any

import click

from tcm_diag.cli import options
from tcm_diag.cli.running import run_analysis
from tcm_diag.models.catalogue import MODELS
from tcm_diag.settings import FOLDS


@click.command()
@options.data
@options.outcome
@options.screening
@options.ties
@options.seed
@options.reading
@options.workers
@options.output
def screen(**flags: Any) -> None:
    """Screen items against one outcome, then fit stepwise logistic or Cox.

    Gives the baseline table, a test of each item, and odds ratios with intervals. With --time and --horizon
    the models are Cox's and the ratios are hazard ratios.
    """
    run_analysis("screen", flags)


@click.command()
@options.data
@options.outcome
@click.option("--model", type=click.Choice(MODELS), help="The model. [default: stepwise]")
@click.option(
    "--folds", metavar="LIST", help=f"Numbers of folds, loo, holdout, bootstrap: 5,10,loo. [default: {FOLDS}]"
)
@click.option("--repeats", type=int, help="Seeds to draw the folds with. [default: 10]")
@click.option("--bootstraps", type=int, help="Resamples for --folds bootstrap. [default: 200]")
@options.protocol
@options.screening
@options.method
@options.k
@options.neighbors
@options.trees
@options.seed
@options.reading
@options.workers
@options.output
def crossval(**flags: Any) -> None:
    """Cross-validate a model of one outcome.

    The screen, the choice of items and the cut-off are redone inside every fold.
    """
    run_analysis("crossval", flags)
