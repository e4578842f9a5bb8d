"""The `tcm-diag` command."""

import gc
import os

import click

from tcm_diag import __version__
from tcm_diag.cli import calibrate, files, outcome, syndromes
from tcm_diag.cli.running import Commands


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="tcm-diag")
def main() -> None:
    """Find the symptoms that mark each syndrome, build a diagnostic model and validate it.

    Without DATA a command runs on a built-in simulated cohort.
    """


for module in (syndromes, files, outcome, calibrate):
    for command in vars(module).values():
        if isinstance(command, click.Command):
            main.add_command(command)


def run() -> None:
    """The process's entry point."""
    # Work is shared by --jobs; the matrix library's own threads would only compete with it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Collecting garbage among the libraries' long-lived objects takes a fifth of a short run.
    gc.set_threshold(200_000)
    try:
        main(prog_name="tcm-diag")
    finally:
        gc.freeze()
