"""The `calibrate` command."""

from typing import Any

import click

from tcm_diag.cli import options as flags
from tcm_diag.cli.running import run_analysis
from tcm_diag.settings import CALIBRATORS, CLASSIFIERS, Settings


def _default(values: tuple[Any, ...]) -> str:
    return f"[default: {','.join(value if isinstance(value, str) else f'{value:g}' for value in values)}]"


no_screen = click.option("--no-screen", is_flag=True, default=None, help="Give the classifiers every item.")
tuning = flags.together(
    click.option("--svm-c", type=float, help=f"The SVM's cost. [default: {Settings.svm_c:g}]"),
    click.option("--svm-gamma", type=float, help="The SVM kernel's gamma. [default: 1 / columns]"),
    click.option("--hidden", type=int, help=f"The network's hidden units. [default: {Settings.hidden}]"),
    click.option(
        "--weight-decay", type=float, help=f"The network's penalty. [default: {Settings.weight_decay:g}]"
    ),
    click.option(
        "--degrees", metavar="LIST", help=f"RPR degrees to choose from. {_default(Settings.degrees)}"
    ),
    click.option(
        "--l1-bounds", metavar="LIST", help=f"RPR bounds to choose from. {_default(Settings.l1_bounds)}"
    ),
)


@click.command()
@flags.data
@flags.outcome
@flags.labels
@click.option("--models", metavar="NAMES", help=f"Models to test. {_default(CLASSIFIERS)}")
@click.option("--calibrators", metavar="NAMES", help=f"Calibrators to test. {_default(CALIBRATORS)}")
@click.option("--repeats", type=int, help="Stratified 80/20 splits. [default: 300]")
@no_screen
@flags.screening
@flags.ties
@flags.trees
@tuning
@flags.seed
@flags.reading
@flags.workers
@flags.output
def calibrate(**options: Any) -> None:
    """Test whether predicted risks can be trusted, raw and calibrated.

    Give --outcome, with --time and --horizon if there is follow-up, or --labels to treat each syndrome.
    """
    run_analysis("calibrate", options)
