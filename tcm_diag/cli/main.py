"""The `tcm-diag` command."""

import gc
import os

from tcm_diag.cli.commands import command_group
from tcm_diag.workflows.catalogue import COMMANDS

main = command_group(COMMANDS.values())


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
