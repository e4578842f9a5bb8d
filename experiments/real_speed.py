"""The forest, the neighbours and the whole REAL study, beside ranger and scikit-learn.

It needs R with ranger (Debian: r-cran-ranger).
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import peers
from harness import TCM_DIAG, best_time, print_table, run_process
from sklearn.preprocessing import minmax_scale
from tables import KINDS, simulated_table
from threadpoolctl import threadpool_limits

from tcm_diag import REAL, REALCV, Study, evaluate, fit, read_study, simulate
from tcm_diag.models.neighbours.mlknn import fit_mlknn
from tcm_diag.models.neighbours.real import sweep
from tcm_diag.options import Settings
from tcm_diag.selection import forest_importance, information_gain


def forest(seed: int) -> Iterator[dict]:
    """One thread. Our time includes sorting and binning the table; ranger's leaves out starting R."""
    cases = [(kind, 827, 500) for kind in KINDS] + [("yes/no", 9_190, 500), ("yes/no", 91_900, 50)]
    for kind, patients, trees in cases:
        X, Y = simulated_table(kind, patients, seed)
        ours = best_time(partial(forest_importance, X, Y[:, 0], n_trees=trees), 5 if patients < 1000 else 2)
        runs = [peers.ranger(X, Y[:, :1], trees) for _ in range(3 if patients < 1000 else 1)]
        theirs = min(seconds for _, seconds in runs)
        agreement = np.corrcoef(forest_importance(X, Y[:, 0], n_trees=trees), runs[0][0].ravel())[0, 1]
        shape = {"Items": kind, "Patients": patients, "Trees": trees}
        yield shape | {"Ours, s": ours, "ranger, s": theirs, "Times": theirs / ours, "Correlation": agreement}


def neighbours(seed: int) -> Iterator[dict]:
    """One thread and one syndrome: votes for the training patients and for a tenth as many new ones."""
    cases = [(kind, 827, peers.SIZES) for kind in KINDS] + [(kind, 100_000, (15,)) for kind in KINDS]
    for kind, patients, sizes in cases:
        X, Y = simulated_table(kind, patients + patients // 9, seed)
        train, y, test = (
            *(part[:patients] for part in (minmax_scale(X), Y[:, :1])),
            minmax_scale(X)[patients:],
        )
        scores = information_gain(train, y)
        ours = partial(_our_votes, Study.from_arrays(train, y), test, np.argsort(-scores), sizes)
        with threadpool_limits(1):
            mine = best_time(ours, 20 if patients < 1000 else 2)
            theirs = sum(
                best_time(partial(peers.real, train, y, test, scores, size), 5 if patients < 1000 else 1)
                for size in sizes
            )
        shape = {"Items": kind, "Patients": patients, "Sizes": len(sizes)}
        yield shape | {"Ours, s": mine, "scikit-learn, s": theirs, "Times": theirs / mine}


def _our_votes(train: Study, test: np.ndarray, order: np.ndarray, sizes: tuple[int, ...]) -> object:
    if len(sizes) > 1:
        return sweep(train, test, [order], np.sort(sizes), Settings())[:, :, len(train) :]
    return fit_mlknn(train, Settings(), order[0, : sizes[0]]).predict(test)


def study(seed: int) -> Iterator[dict]:
    """Whole processes on every core, on the simulated gastritis cohort."""
    with tempfile.TemporaryDirectory() as folder:
        file, cache = Path(folder, "cohort.csv"), {"NUMBA_CACHE_DIR": str(Path(folder, "cache"))}
        simulate(seed=seed).to_csv(file, index=False)
        runs = {
            "`tcm-diag evaluate`, first run": run_process([*TCM_DIAG, "evaluate", file], cache),
            "`tcm-diag evaluate`": min(run_process([*TCM_DIAG, "evaluate", file], cache) for _ in range(5)),
            "ranger and scikit-learn": (peer := run_process([sys.executable, peers.__file__, file, 6])),
        }
    for job, run in runs.items():
        yield {
            "Job": job,
            "Seconds": run.seconds,
            "Peak MB": run.peak_mb,
            "Times": peer.seconds / run.seconds,
        }


def warm(seed: int) -> Iterator[dict]:
    """In one Python process, on the simulated gastritis cohort."""
    cohort, many = read_study(simulate(seed=seed)), simulate(10_000, seed=seed + 1)
    model = fit(cohort, model="real-tuned").model
    patient = many.iloc[0].to_dict()
    jobs = {
        "`evaluate`, one core": partial(evaluate, cohort, jobs=1),
        "`evaluate`, two cores": partial(evaluate, cohort, jobs=2),
        "`REAL().fit`": partial(REAL().fit, cohort.X, cohort.Y),
        "`REALCV().fit`": partial(REALCV().fit, cohort.X, cohort.Y),
        "`fit`, tuned REAL on one core": partial(fit, cohort, model="real-tuned", jobs=1),
        "`model.predict_proba`, one patient": partial(model.predict_proba, patient),
        "`model.predict_proba`, 10,000 patients": partial(model.predict_proba, many),
    }
    for name, job in jobs.items():
        yield {"Job": name, "Seconds": best_time(job, 5)}


def memory(seed: int) -> Iterator[dict]:
    """A whole process on every core, which also simulates and reads the gastritis cohort."""
    for patients in (25_000, 50_000, 100_000):
        study = f"study = tcm_diag.read_study(tcm_diag.simulate({patients}, {seed}))"
        run = run_process(
            [
                sys.executable,
                "-c",
                f"import tcm_diag; {study}; tcm_diag.REAL(n_jobs=-1).fit(study.X, study.Y)",
            ]
        )
        yield {"`REAL().fit`, patients": patients, "Seconds": run.seconds, "Peak MB": run.peak_mb}


def main() -> None:
    parts = {part.__name__: part for part in (forest, neighbours, study, warm, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for name in arguments.parts:
        print_table(parts[name](arguments.seed))


if __name__ == "__main__":
    main()
