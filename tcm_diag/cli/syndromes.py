"""The commands for syndromes, and for saving and using a model."""

from typing import Any

import click

from tcm_diag.cli import calibrate, options
from tcm_diag.cli.running import run_analysis
from tcm_diag.models.catalogue import COMPARED, MODELS
from tcm_diag.settings import CALIBRATORS, RESAMPLES, SIZES, Settings

_study = options.together(options.data, options.labels, options.reading)
_smoothing = click.option("--smoothing", type=float, help=f"ML-kNN's s. [default: {Settings.smoothing:g}]")
_models = options.together(options.neighbors, _smoothing, options.trees, options.seed)
_repeats = click.option("--repeats", type=int, help="Times to repeat with other folds. [default: 1]")


@click.command()
@click.option("--method", help="rf (forest), ig (information gain) or rf,ig. [default: rf]")
@options.k
@click.option("--resamples", type=int, help=f"Resamples for stability; 0 for none. [default: {RESAMPLES}]")
@options.together(options.trees, options.seed, _study, options.workers, options.output)
def select(**flags: Any) -> None:
    """List the items that best mark each syndrome."""
    run_analysis("select", flags)


@click.command()
@click.option("--method", help="rf (forest), ig (information gain) or both. [default: rf,ig]")
@click.option("--k", help=f"Numbers of items a syndrome to try. [default: {','.join(map(str, SIZES))}]")
@click.option("--tune", is_flag=True, help="Add REAL tuned on the training folds alone: an honest row.")
@options.together(options.folds, _repeats, options.protocol, _models, _study, options.workers, options.output)
def evaluate(**flags: Any) -> None:
    """Cross-validate REAL over subset sizes."""
    run_analysis("evaluate", flags)


@click.command()
@click.option("--models", help=f"Any of {', '.join(MODELS)}. [default: {','.join(COMPARED)}]")
@options.together(
    options.method, options.k, options.folds, _repeats, _models, _study, options.workers, options.output
)
def compare(**flags: Any) -> None:
    """Cross-validate several models on the same folds."""
    run_analysis("compare", flags)


@click.command()
@click.option("--model", type=click.Choice(MODELS), help="[default: real-tuned, or stepwise for an outcome]")
@click.option("--calibrator", type=click.Choice(CALIBRATORS), help="Calibrate, as `calibrate` tests it.")
@click.option("--out", "model_file", required=True, metavar="FILE", help="The model file to write.")
@options.together(
    options.force, options.method, options.k, _models, options.outcome, options.screening, options.ties
)
@options.together(calibrate.no_screen, calibrate.tuning, _study, options.workers, options.printing)
def fit(model_file: str, force: bool, **flags: Any) -> None:
    """Fit a model on all patients and save it."""
    run_analysis("fit", flags, out=model_file, force=force)


@click.command()
@click.argument("model", metavar="FILE")
@click.argument("data")
@click.option("--explain", is_flag=True, help="Show the answers that raised and lowered each probability.")
@click.option("--labels", metavar="COL", help="One column that lists each patient's true syndromes.")
@options.together(options.file_format, options.missing, options.workers, options.output)
def predict(**flags: Any) -> None:
    """Diagnose new patients with a saved model, and validate it if their true labels are there."""
    run_analysis("predict", flags)
