"""Every command and public Python call, with its peak memory, on small and large tables.

A command is timed as a whole process on every core. A Python call is timed in a warm process, on one thread
beside its peer. The outcome is the first label. Resampling studies run fewer repeats than their
defaults, as the job's name shows.
"""

import argparse
import tempfile
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import peers
from harness import TCM_DIAG, best_time, print_table, public_data, run_process
from sklearn import metrics as sk
from sklearn.ensemble import RandomForestClassifier
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV
from sklearn.preprocessing import MinMaxScaler, minmax_scale
from tables import KINDS, as_frame, simulated_table
from threadpoolctl import threadpool_limits

import tcm_diag
from tcm_diag import calibration, metrics, selection

COMMANDS = [
    "check {data} {labels}",
    "describe {data} {labels}",
    "scale draft {data} {labels} --out {folder}/scale.toml --force",
    "select {data} {labels}",
    "evaluate {data} {labels}",
    "compare {data} {labels} --folds 2",
    "fit {data} {labels} --out {folder}/model --force",
    "fit {data} {labels} --report {folder}/report --out {folder}/other --force",
    "fit {data} {labels} --model lasso --out {folder}/other --force",
    "fit {data} {labels} --model real-tuned --out {folder}/other --force",
    "form {folder}/model --out {folder}/form.html --force",
    "predict {folder}/model {data}",
    "predict {folder}/model {data} --explain",
    "manuscript {data} {labels} --out {folder}/syndromes --force",
    "manuscript {data} {outcome} --folds 5 --out {folder}/outcome --force",
    "screen {data} {outcome}",
    "crossval {data} {outcome} --repeats 1",
    "screen {followed} {outcome} --time years --horizon 2",
    "crossval {followed} {outcome} --time years --horizon 2 --folds 5 --repeats 1",
    "fit {followed} {outcome} --time years --horizon 2 --report {folder}/cox --out {folder}/other --force",
    "calibrate {data} {outcome} --repeats 2",
    "simulate --patients {patients} --out {folder}/simulated.csv --force",
]
Job = Callable[[], object]


def tables(sizes: list[int], kinds: list[str], seed: int) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    for kind in kinds:
        if kind == "medical":
            study = tcm_diag.read_study(public_data() / "mulan/medical.arff")
            yield kind, study.X, study.Y[:, np.argsort(-study.Y.sum(axis=0), kind="stable")]
        else:
            yield from ((f"{size:,} {kind}", *simulated_table(kind, size, seed)) for size in sizes)


def with_follow_up(X: np.ndarray, Y: np.ndarray) -> pd.DataFrame:
    """With a made-up follow-up time in `years`, which is shorter for the cases of the first label."""
    years = np.random.default_rng(0).exponential(np.where(Y[:, 0], 0.6, 5)).round(2) + 0.01
    return as_frame(X, Y).assign(years=years)


def commands(X: np.ndarray, Y: np.ndarray, only: str) -> Iterator[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        data, followed = Path(folder, "data.csv"), Path(folder, "followed.csv")
        as_frame(X, Y).to_csv(data, index=False)
        with_follow_up(X, Y).to_csv(followed, index=False)
        tcm_diag.fit(data, labels=f"last:{Y.shape[1]}", out=Path(folder, "model"))  # for `form` and `predict`
        others = ",".join(f"y{label}" for label in range(1, Y.shape[1]))
        words = {"data": data, "followed": followed, "folder": folder, "patients": len(X)}
        words["labels"] = f"--labels=last:{Y.shape[1]}"
        for command in filter(lambda command: only in command, COMMANDS):
            parts = command.replace("{outcome}", f"--outcome=y0 --exclude={others}").split()
            run = run_process([*TCM_DIAG, *(part.format(**words) for part in parts)])
            shown = command.replace("{outcome}", "--outcome").split(" --out ")[0]
            name = " ".join(part for part in shown.split() if "{" not in part)
            yield f"`{name.removesuffix(' --patients')}`", f"{run.seconds:.2f} s, {run.peak_mb:.0f} MB"


def calls(X: np.ndarray, Y: np.ndarray, file: Path) -> dict[str, tuple[Job, Job | None]]:
    """Each call, and its peer if it has one. Models are fitted, and then predict a tenth of the rows."""
    y, some, unit = Y[:, 0], X[: len(X) // 10], minmax_scale(X)
    scores = np.random.default_rng(0).random(Y.shape) * 0.7 + 0.3 * Y
    p, study = scores[:, 0], tcm_diag.Study.from_arrays(X, Y[:, :2])

    outcome = {"outcome": "y0", "exclude": [f"y{label}" for label in range(1, Y.shape[1])]}
    whole = tcm_diag.read_study(file, labels=f"last:{Y.shape[1]}")
    followed = tcm_diag.read_study(with_follow_up(X, Y), time="years", horizon=2, **outcome)
    scale, saving = tcm_diag.fit(whole, jobs=1).model, {"force": True, "jobs": 1}

    def use(estimator: object, labels: np.ndarray = Y) -> Job:
        return lambda: estimator.fit(X, labels).predict_proba(some)

    def named(model: str) -> Job:
        return lambda: tcm_diag.fit(study, model=model, jobs=1).model.predict_proba(some)

    def each(estimator: object) -> Job:
        return lambda: [estimator.fit(unit, label).predict_proba(unit[: len(some)]) for label in study.Y.T]

    def mlknn_by_peers() -> object:
        scaler = MinMaxScaler().fit(X)
        return peers.mlknn(scaler.transform(X), Y.astype(int), scaler.transform(some))

    def real_by_peers() -> object:
        gains = np.array([peers.information_gain(X, label) for label in Y.T])
        return peers.real(unit, Y.astype(int), unit[: len(some)], gains, 15)

    tuned = LogisticRegressionCV(Cs=np.logspace(-3, 2, 11), scoring="neg_log_loss", max_iter=1000)
    return {
        "`read_study`": (partial(tcm_diag.read_study, file, labels=f"last:{Y.shape[1]}"), None),
        "`information_gain`": (
            partial(selection.information_gain, X, y),
            partial(peers.information_gain, X, y),
        ),
        "`forest_importance`": (partial(selection.forest_importance, X, y), None),
        "`MLkNN`": (use(tcm_diag.MLkNN()), mlknn_by_peers),
        '`REAL("ig")`': (use(tcm_diag.REAL("ig")), real_by_peers),
        "`REAL`": (use(tcm_diag.REAL()), None),
        "`REALCV`": (use(tcm_diag.REALCV()), None),
        "`StackedClassifier`": (use(tcm_diag.StackedClassifier()), None),
        "`fit`, forest, 2 labels": (named("forest"), each(RandomForestClassifier(500))),
        "`fit`, logistic, 2 labels": (named("logistic"), each(tuned)),
        "`fit`, lasso, 2 labels": (named("lasso"), None),
        "`fit`, points, 2 labels": (named("points"), None),
        "`fit`, cox": (partial(tcm_diag.fit, followed, model="cox", jobs=1), None),
        "`fit`, with its report": (
            partial(tcm_diag.fit, whole, report=file.with_name("fit"), **saving),
            None,
        ),
        "`PointsClassifier`": (use(tcm_diag.PointsClassifier()), None),
        "`form`": (partial(tcm_diag.form, scale), None),
        "`describe`": (partial(tcm_diag.describe, whole), None),
        "`manuscript`, cox": (
            partial(tcm_diag.manuscript, followed, folds=5, out=file.with_name("paper"), **saving),
            None,
        ),
        "`UnivariateScreen`": (partial(tcm_diag.UnivariateScreen().fit, X, y), None),
        "`StepwiseLogistic`": (use(tcm_diag.StepwiseLogistic(), y), None),
        "`CalibratedClassifier`": (use(tcm_diag.CalibratedClassifier("real", "rpr"), y), None),
        "`PlattCalibrator`": (
            partial(calibration.PlattCalibrator().fit, p, y),
            partial(LogisticRegression().fit, p[:, None], y),
        ),
        "`IsotonicCalibrator`": (
            partial(calibration.IsotonicCalibrator().fit, p, y),
            partial(IsotonicRegression().fit, p, y),
        ),
        "`PolynomialCalibrator`": (partial(calibration.PolynomialCalibrator().fit, p, y), None),
        "`hamming_loss`": (
            partial(metrics.hamming_loss, Y, scores),
            partial(sk.hamming_loss, Y, scores >= 0.5),
        ),
        "`one_error`": (partial(metrics.one_error, Y, scores), None),
        "`coverage`": (partial(metrics.coverage, Y, scores), partial(sk.coverage_error, Y, scores)),
        "`ranking_loss`": (
            partial(metrics.ranking_loss, Y, scores),
            partial(sk.label_ranking_loss, Y, scores),
        ),
        "`average_precision`": (
            partial(metrics.average_precision, Y, scores),
            partial(sk.label_ranking_average_precision_score, Y, scores),
        ),
        "`auc`": (partial(metrics.auc, y, p), partial(sk.roc_auc_score, y, p)),
        "`ece`, `mce`, `hosmer_lemeshow`": (
            lambda: [f(y, p) for f in (metrics.ece, metrics.mce, metrics.hosmer_lemeshow)],
            None,
        ),
    }


def python(X: np.ndarray, Y: np.ndarray, only: str) -> Iterator[tuple[str, str]]:
    with (
        tempfile.TemporaryDirectory() as folder,
        threadpool_limits(1),
        warnings.catch_warnings(action="ignore"),
    ):
        as_frame(X, Y).to_csv(file := Path(folder, "data.csv"), index=False)
        for name, (ours, peer) in calls(X, Y, file).items():
            if only in name:
                tracemalloc.start()
                ours()
                peak = tracemalloc.get_traced_memory()[1] / 1e6
                tracemalloc.stop()
                seconds = _timed(ours)
                against = f", {_timed(peer) / seconds:.1f}×" if peer else ""
                decimals = int(seconds < 0.01) + int(seconds < 0.001)
                yield name, f"{1000 * seconds:,.{decimals}f} ms, {peak:.0f} MB{against}"


def _timed(job: Job) -> float:
    once = best_time(job, 1)
    return once if once > 0.5 else best_time(job, 3)


def main() -> None:
    parts = {"commands": commands, "python": python}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--patients", nargs="+", type=int, default=[100, 919, 9190])
    parser.add_argument("--kinds", nargs="+", default=[*KINDS, "medical"])
    parser.add_argument("--only", default="", help="only the jobs with this in their name")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    print(f"`tcm-diag --help`: {min(run_process([*TCM_DIAG, '--help']) for _ in range(3)).seconds:.2f} s")
    for part in arguments.parts:
        for _ in parts[part](*simulated_table("mixed", 200), arguments.only):
            pass  # compiles the kernels
        inputs = tables(arguments.patients, arguments.kinds, arguments.seed)
        found = pd.DataFrame({name: dict(parts[part](X, Y, arguments.only)) for name, X, Y in inputs})
        print_table(found.reset_index(names="Job").to_dict("records"))


if __name__ == "__main__":
    main()
