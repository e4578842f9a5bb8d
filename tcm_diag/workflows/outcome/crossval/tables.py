"""The tables of `crossval`, from the test scores of its fits."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from tcm_diag.arrays import Bools, Floats
from tcm_diag.data.study import Study
from tcm_diag.metrics.roc import auc, delong_interval, diagnostic_rates, roc_curve, youden_cutoff
from tcm_diag.workflows.outcome.crossval.schemes import BOOTSTRAP, HOLDOUT, LOO, Run

METRICS = ["accuracy", "sensitivity", "specificity", "auc"]
_FIGURES = [*METRICS, "youden"]
_COLUMNS = {
    "summary": [*METRICS, *(f"{name}_se" for name in METRICS), "youden", "youden_se", "seconds"],
    "folds": ["repeat", "fold", "patients", "events", "cutoff", *_FIGURES],
    "spread": ["metric", "mean", "low", "high", "min", "max", "range", "q1", "q3", "iqr"],
    "pooled": ["patients", *METRICS, "auc_low", "auc_high", "ppv", "npv"],
    "optimism": ["metric", "apparent", "optimism", "corrected"],
    "selection": ["item", "share"],
    "roc": ["fold", "fpr", "tpr"],
    "out_of_fold": ["row", "repeat", "fold", "truth", "probability", "diagnosed"],
}


def crossval_tables(study: Study, runs: Sequence[Run]) -> dict[str, pd.DataFrame]:
    """Each table has the same columns whichever schemes ran, and is empty if none of them fills it."""
    parts = defaultdict(list)
    for run in runs:
        for name, table in _tables_of(study, run):
            parts[name].append(table.assign(folds=run.folds, protocol=run.protocol))
    tables = {}
    for name, own in _COLUMNS.items():
        table = pd.concat(parts[name], ignore_index=True) if parts[name] else pd.DataFrame()
        last = name == "summary"  # its first columns are fixed for users' scripts
        tables[name] = table.reindex(
            columns=["folds", *own, "protocol"] if last else ["folds", "protocol", *own]
        )
    return tables


def _tables_of(study: Study, run: Run) -> Iterator[tuple[str, pd.DataFrame]]:
    y = study.Y[:, 0]
    yield "selection", _selection(study, run)
    if run.folds == BOOTSTRAP:
        apparent = pd.Series(_figures(y, run.apparent.scores, run.apparent.cutoff))[_FIGURES]
        optimism = _optimism(y, run)
        yield "summary", _summary(apparent - optimism, run)
        both = {"apparent": apparent, "optimism": optimism.mean(), "corrected": apparent - optimism.mean()}
        yield "optimism", pd.DataFrame(both).reset_index(names="metric")
        return

    cutoffs = _cutoffs(y, run)
    predictions = _predictions(study, run, cutoffs)
    first = predictions[predictions["repeat"] == 1]
    pooled = _pooled(first)
    yield "pooled", pooled
    yield "roc", _roc(first, each_fold=run.folds.isdecimal())
    yield "out_of_fold", predictions.sort_values(["repeat", "row"], kind="stable")
    if run.folds == LOO:
        yield "summary", _summary(pooled, run)
        return
    folds = _folds(y, run, cutoffs)
    yield "folds", folds
    yield "summary", _summary(folds.groupby("repeat")[_FIGURES].mean(), run)
    yield "spread", _spread(folds, run)


def _cutoffs(y: Bools, run: Run) -> list[float]:
    """Each fit's own cut-off; under the paper's protocol, the one that suits its test patients best."""
    if run.protocol == "nested":
        return [fit.cutoff for fit in run.tested]
    if run.folds == LOO:
        truth = y[np.concatenate([split.test for split in run.splits])]
        return [youden_cutoff(truth, np.concatenate([fit.scores for fit in run.tested]))] * len(run.tested)
    return [
        youden_cutoff(truth, fit.scores) if truth.any() and not truth.all() else fit.cutoff
        for split, fit in zip(run.splits, run.tested, strict=True)
        for truth in [y[split.test]]
    ]


def _figures(y: Bools, scores: Floats, cutoff: float | Floats) -> dict[str, Any]:
    rates = diagnostic_rates(y, scores >= cutoff)
    return rates | {"auc": auc(y, scores), "youden": rates["sensitivity"] + rates["specificity"] - 1}


def _predictions(study: Study, run: Run, cutoffs: list[float]) -> pd.DataFrame:
    sizes = [len(split.test) for split in run.splits]
    tested = np.concatenate([split.test for split in run.splits])
    scores, cutoff = np.concatenate([fit.scores for fit in run.tested]), np.repeat(cutoffs, sizes)
    return pd.DataFrame(
        {
            "row": study.rows[tested],
            "repeat": np.repeat([split.repeat for split in run.splits], sizes),
            "fold": np.repeat([split.fold for split in run.splits], sizes),
            "truth": study.Y[tested, 0],
            "probability": scores,
            "cutoff": cutoff,
            "diagnosed": scores >= cutoff,
        }
    )


def _folds(y: Bools, run: Run, cutoffs: list[float]) -> pd.DataFrame:
    return pd.DataFrame(
        {"repeat": split.repeat, "fold": split.fold, "patients": len(split.test), "cutoff": cutoff}
        | {"events": int(y[split.test].sum())}
        | _figures(y[split.test], fit.scores, cutoff)
        for split, fit, cutoff in zip(run.splits, run.tested, cutoffs, strict=True)
    )


def _pooled(predictions: pd.DataFrame) -> pd.DataFrame:
    y, scores, cutoffs = (predictions[name].to_numpy() for name in ("truth", "probability", "cutoff"))
    low, high = delong_interval(y, scores)
    return pd.DataFrame(
        [{"patients": len(y), "auc_low": low, "auc_high": high} | _figures(y, scores, cutoffs)]
    )


def _roc(predictions: pd.DataFrame, each_fold: bool) -> pd.DataFrame:
    parts = [*predictions.groupby("fold")] if each_fold else []
    curves = [
        pd.DataFrame({"fold": str(fold), "fpr": curve.fpr, "tpr": curve.tpr})
        for fold, part in [*parts, ("pooled", predictions)]
        for curve in [roc_curve(part["truth"], part["probability"])]
    ]
    return pd.concat(curves).dropna()


def _summary(by_repeat: pd.DataFrame, run: Run) -> pd.DataFrame:
    """The mean over seeds or resamples, with its standard error."""
    figures = by_repeat[_FIGURES]
    return pd.DataFrame([{**figures.mean(), **figures.sem().add_suffix("_se"), "seconds": run.seconds}])


def _spread(folds: pd.DataFrame, run: Run) -> pd.DataFrame:
    """How one seed's folds differ, averaged over the seeds. For hold-outs, how the seeds differ."""
    groups = folds.assign(repeat=0) if run.folds == HOLDOUT else folds
    by_seed = groups.groupby("repeat")[METRICS]
    mean, least, most = by_seed.mean(), by_seed.min(), by_seed.max()
    q1, q3 = by_seed.quantile(0.25), by_seed.quantile(0.75)
    # Hold-outs share test patients, so an interval over them would shrink with every seed.
    margin = np.nan if run.folds == HOLDOUT else stdtrit(by_seed.count() - 1.0, 0.975) * by_seed.sem()
    figures = {
        "mean": mean,
        "low": (mean - margin).clip(0, 1),
        "high": (mean + margin).clip(0, 1),
        "min": least,
        "max": most,
        "range": most - least,
        "q1": q1,
        "q3": q3,
        "iqr": q3 - q1,
    }
    return pd.DataFrame({name: part.mean() for name, part in figures.items()}).reset_index(names="metric")


def _optimism(y: Bools, run: Run) -> pd.DataFrame:
    """For each resample, how much better its model does on it than on the study (Harrell et al. 1996)."""
    fits = list(zip(run.splits, run.tested, strict=True))
    own = pd.DataFrame(_figures(y[split.train], fit.scores[split.train], fit.cutoff) for split, fit in fits)
    return (own - pd.DataFrame(_figures(y, fit.scores, fit.cutoff) for _, fit in fits))[_FIGURES]


def _selection(study: Study, run: Run) -> pd.DataFrame:
    """The share of fits that use each item, commonest first."""
    uses = np.bincount(np.concatenate([fit.used for fit in run.tested]), minlength=len(study.items))
    table = pd.DataFrame({"item": study.item_names, "share": uses / len(run.tested)})
    return table.sort_values("share", ascending=False, kind="stable")
