"""The one place where work is shared among workers."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TypeAlias, TypeVar

from joblib import Parallel, delayed, parallel_config
from joblib.parallel import get_active_backend
from threadpoolctl import threadpool_limits

from tcm_diag.problems import InputError, require_count

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")
Progress: TypeAlias = Callable[[int, int], None]  # (tasks done, tasks in all)

_PATIENCE = 3  # seconds to wait for a scheduler, and for its first worker


def run_all(
    work: Callable[[Task], Outcome],
    tasks: Sequence[Task],
    jobs: int | None,
    progress: Progress | None = None,
) -> list[Outcome]:
    """`work` on each task, in order. `jobs=None` is every core.

    Threads are the default because the kernels release the GIL; a caller's own joblib backend wins.
    """
    if jobs is not None and jobs >= 0:
        require_count("jobs", jobs)
    if jobs == 1:
        return _collect(map(work, tasks), len(tasks), progress)
    # With the multiprocessing backend, results come only at the end.
    streams = get_active_backend(prefer="threads")[0].supports_return_generator
    pool = Parallel(
        n_jobs=-1 if jobs is None else jobs,
        prefer="threads",
        return_as="generator" if streams else "list",
        max_nbytes=None,  # a read-only map of a large array would compile every kernel again
    )
    with _serial_blas():
        return _collect(pool(delayed(work)(task) for task in tasks), len(tasks), progress)


def _collect(finishing: Iterable[Outcome], total: int, progress: Progress | None) -> list[Outcome]:
    outcomes = []
    for outcome in finishing:
        outcomes.append(outcome)
        if progress:
            progress(len(outcomes), total)
    return outcomes


def _serial_blas() -> AbstractContextManager[object]:
    """OpenBLAS's threads compete with ours, and can crash on Windows when two callers share them."""
    if os.environ.get("OPENBLAS_NUM_THREADS") == "1":  # as the command sets it, which saves the search
        return nullcontext()
    return threadpool_limits(1, "blas")


@contextmanager
def cluster(address: str) -> Iterator[None]:
    """Inside, work goes to the Dask scheduler at `address`, and patients' answers go with it."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            '--scheduler needs Dask. In the project folder, run: pip install ".[dask]"'
        ) from None
    try:
        client = Client(address, timeout=_PATIENCE)
    except (OSError, ValueError):
        raise InputError(
            "No Dask scheduler answers at {address}. Start one with `dask scheduler`, or leave out "
            "--scheduler.",
            address=address,
        ) from None
    with client, parallel_config("dask", client=client):
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError:
            raise InputError(
                "The scheduler at {address} has no workers. Start one with `dask worker {address}`.",
                address=address,
            ) from None
        yield
