"""The commands that check and make files: check, scale and simulate."""

import sys
from typing import Any

import click

from tcm_diag.cli import options as flags
from tcm_diag.cli.running import run_analysis, user_errors
from tcm_diag.cli.scale import force_file, outcome_columns, scale, tell
from tcm_diag.messages import Message

__all__ = ["check", "scale", "simulate"]


@click.command(short_help="Show how a file is read and what is wrong with it.")
@flags.data
@click.argument("second", required=False)
@flags.labels
@outcome_columns
@flags.reading
@flags.output
def check(**options: Any) -> None:
    """Show how DATA is read and what is wrong with it. Exits 2 if its coding is ambiguous.

    With SECOND, compare two independent entries of the same forms, and exit 1 if they differ.
    """
    result = run_analysis("check", options)
    from tcm_diag.workflows.check import AMBIGUOUS

    if "differences" in result.tables:
        sys.exit(0 if result["differences"].empty else 1)
    sys.exit(2 if result["problems"]["problem"].isin(AMBIGUOUS).any() else 0)


@click.command(short_help="Write a simulated cohort.")
@click.option("--patients", type=int, help="How many. [default: 919, or 600 with one outcome]")
@click.option(
    "--cohort",
    type=click.Choice(["syndromes", "outcome"]),
    default="syndromes",
    help="The gastritis questionnaire, or one outcome with follow-up. [default: syndromes]",
)
@flags.seed
@click.option("--out", metavar="FILE", help="The .csv or .xlsx file to write. [default: print CSV]")
@force_file
@flags.language
def simulate(lang: str | None, **options: Any) -> None:
    """Write a simulated cohort, to try the commands on or to copy the layout of."""
    with user_errors(lang) as lang:
        from tcm_diag.report.files import csv_text
        from tcm_diag.workflows.simulate import write_cohort

        out = options.pop("out")
        cohort = write_cohort(out, **{flag: value for flag, value in options.items() if value is not None})
        if out is None:
            click.echo(csv_text(cohort).encode(), nl=False)
        tell(Message("Wrote {count} simulated patients. They are not real.", count=len(cohort)), lang)
