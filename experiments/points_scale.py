"""The points scale against its peers. `accuracy.py --points` prints the accuracy; this script, the speed.

python experiments/points_scale.py .venv-fasterrisk/bin/python
"""

import argparse
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from harness import best_time, print_table, public_data
from threadpoolctl import threadpool_limits

from tcm_diag import PointsClassifier, Study, compare, fit, read_study, simulate
from tcm_diag.arrays import Bools, Floats
from tcm_diag.metrics import auc, average_precision
from tcm_diag.metrics.calibration import calibration_slope
from tcm_diag.models.catalogue import learner
from tcm_diag.options import Settings
from tcm_diag.validation.splits import k_fold

ITEMS = 8  # a syndrome, against FasterRisk
SEEDS = range(5)


def studies() -> dict[str, Study]:
    sources = {"CHD_49": public_data() / "chd49/CHD_49.arff", "simulated cohort": simulate()}
    return {name: read_study(source).in_canonical_order() for name, source in sources.items()}


def accuracy() -> Iterator[dict]:
    """Ten folds: CHD_49 at each seed, and the simulated cohort at the first."""
    for name, study in studies().items():
        seeds = SEEDS if name == "CHD_49" else SEEDS[:1]
        for model, questions in (("real-tuned", None), ("points", None), ("points", 10)):
            results = [compare(study, models=model, questions=questions, seed=seed) for seed in seeds]
            precisions = [result.summary["average_precision"][0] for result in results]
            yield {
                "data": name,
                "model": model + (f" --questions {questions}" if questions else ""),
                "average precision": f"{np.mean(precisions):.4f}",
                "by seed": " ".join(f"{precision:.4f}" for precision in precisions),
                "mean AUC": f"{np.mean([result.labels['auc'].mean() for result in results]):.4f}",
            }


def for_fasterrisk(train: Study, X: Floats) -> Floats:
    """Columns that suit whole points: grades by rank, and all else as 0 and 1."""
    columns = []
    for item, known, answers in zip(train.items, train.X.T, X.T, strict=True):
        if item.kind == "numeric":
            columns += [answers >= cut for cut in np.quantile(known, [0.25, 0.5, 0.75])]
        elif item.kind == "categorical":
            columns += [answers == value for value in item.values[1:]]
        else:
            columns.append(np.searchsorted(item.values, answers))
    return np.column_stack(columns).astype(float)


def fasterrisk(python: str, X: Floats, Y: Bools, test: Floats) -> tuple[Floats, float]:
    """The test patients' probabilities, and the seconds that fitting took."""
    with tempfile.TemporaryDirectory() as folder:
        fold, out = Path(folder, "fold.npz"), Path(folder, "out.npz")
        np.savez(fold, X=X, Y=Y, test=test)
        subprocess.run(
            [python, Path(__file__).with_name("fasterrisk_peer.py"), fold, out, str(ITEMS)], check=True
        )
        with np.load(out) as found:
            return found["scores"], float(found["seconds"])


def against_fasterrisk(peer: Callable[[Floats, Bools, Floats], tuple[Floats, float]]) -> Iterator[dict]:
    for name, study in studies().items():
        splits, scores = k_fold(study, 10, 0), {"points": [], "FasterRisk": []}
        for split in splits:
            train, test = study.take(split.train), study.X[split.test]
            scores["points"].append(learner("points")(train, Settings(k=ITEMS)).predict(test))
            scores["FasterRisk"].append(
                peer(for_fasterrisk(train, train.X), train.Y, for_fasterrisk(train, test))[0]
            )
        for model, by_fold in scores.items():
            pairs = [(study.Y[split.test], own) for split, own in zip(splits, by_fold, strict=True)]
            yield {
                "data": name,
                "model": f"{model}, {ITEMS} items a syndrome",
                "average precision": f"{np.mean([average_precision(*pair) for pair in pairs]):.4f}",
                "mean AUC": f"{np.nanmean([auc(*pair) for pair in pairs], axis=0).mean():.4f}",
            }


def calibration(cohorts: int = 10) -> Iterator[dict]:
    """Slopes on 20,000 fresh simulated patients, for each syndrome of several simulated training cohorts."""
    fresh = read_study(simulate(20_000, seed=1000))
    for patients in (300, 919, 3000):
        risks = [fit(simulate(patients, seed=seed)).model.predict_proba(fresh.X) for seed in range(cohorts)]
        slopes = np.array([list(map(calibration_slope, fresh.Y.T, own.T)) for own in risks])
        yield {
            "simulated training patients": patients,
            "median slope": np.median(slopes),
            "share from .85 to 1.15": np.mean(abs(slopes - 1) <= 0.15),
            "lowest": slopes.min(),
            "highest": slopes.max(),
            "first cohort": " ".join(f"{slope:.2f}" for slope in slopes[0]),
        }


def speed(python: str) -> Iterator[dict]:
    """One fit of all six syndromes on all patients."""
    for name, study in studies().items():
        model, table = (
            PointsClassifier(ITEMS, categorical=np.flatnonzero(study.nominal)),
            for_fasterrisk(study, study.X),
        )
        with threadpool_limits(1):
            ours = best_time(lambda model=model, study=study: model.fit(study.X, study.Y))
        theirs = fasterrisk(python, table, study.Y, table[:1])[1]
        yield {"data": name, "points, s": ours, "FasterRisk, s": theirs, "times as fast": theirs / ours}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("python", help="a Python that has fasterrisk")
    print_table(speed(parser.parse_args().python))


if __name__ == "__main__":
    main()
