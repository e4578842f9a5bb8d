"""The one place where work is shared among workers."""

from collections.abc import Callable, Sequence
from typing import TypeAlias, TypeVar

from joblib import Parallel, delayed

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")
Progress: TypeAlias = Callable[[int, int], None]  # (tasks done, tasks in all)


def run_all(
    work: Callable[[Task], Outcome],
    tasks: Sequence[Task],
    jobs: int | None,
    progress: Progress | None = None,
) -> list[Outcome]:
    """`work` on each task, in order. `jobs=None` is every core.

    Threads are the default because the kernels release the GIL; a caller's own joblib backend wins.
    """
    pool = Parallel(n_jobs=-1 if jobs is None else jobs, prefer="threads", return_as="generator")
    outcomes = []
    for outcome in pool(delayed(work)(task) for task in tasks):
        outcomes.append(outcome)
        if progress:
            progress(len(outcomes), len(tasks))
    return outcomes
