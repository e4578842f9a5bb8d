"""The `tcm-diag` command. It imports the rest only when it is ready for Ctrl-C."""

import atexit
import gc
import os
import signal
import sys

STOPPED = 130  # the exit code after Ctrl-C


def run() -> None:
    """The process's entry point."""
    # Work is shared by --jobs; the matrix library's own threads would only compete with it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Collecting garbage among the libraries' long-lived objects takes a fifth of a short run.
    gc.set_threshold(400_000)
    # A worker that leaves a kernel would wait 5 ms for the other to give up the GIL.
    sys.setswitchinterval(0.0005)
    interruptions = []

    def interrupt(number: int, frame: object) -> None:
        interruptions.append(number)
        raise KeyboardInterrupt

    try:
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, interrupt)
        sys.unraisablehook = _stop_if_interrupted
        from tcm_diag.cli.commands import TCM_DIAG

        TCM_DIAG(prog_name="tcm-diag")
    except BaseException as ending:
        # A library that is interrupted while it loads or compiles may raise an error of any kind.
        is_clean = isinstance(ending, SystemExit) and not ending.code
        if (interruptions and not is_clean) or isinstance(ending, KeyboardInterrupt):
            sys.exit(STOPPED)
        if is_clean:
            _leave_at_once()
        raise
    finally:
        gc.freeze()


def _leave_at_once() -> None:
    """End without taking the libraries' modules apart, which takes a twentieth of a second."""
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)


def _stop_if_interrupted(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python would print a Ctrl-C that falls in a callback or a destructor, and carry on."""
    if unraisable.exc_type is KeyboardInterrupt:
        os._exit(STOPPED)
    sys.__unraisablehook__(unraisable)
