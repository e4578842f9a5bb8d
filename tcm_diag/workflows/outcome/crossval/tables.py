"""The tables of `crossval`, from the test scores of its fits."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from tcm_diag.arrays import Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.metrics.concordance import harrell_c
from tcm_diag.metrics.cutoffs import choose_cutoff
from tcm_diag.metrics.diagnosis import diagnostic_rates
from tcm_diag.metrics.roc import auc, auc_interval, roc_curve
from tcm_diag.metrics.sample import count_patients
from tcm_diag.workflows.follow_up import truth_column
from tcm_diag.workflows.outcome.crossval.fits import SchemeRun
from tcm_diag.workflows.outcome.crossval.intervals import held_out_predictions, with_intervals
from tcm_diag.workflows.outcome.crossval.schemes import BOOTSTRAP, HOLDOUT, LOO, SPARE
from tcm_diag.workflows.outcome.crossval.spread import fold_means, spread, summary
from tcm_diag.workflows.performance.tables import curve_tables, labels_table

METRICS = ["accuracy", "sensitivity", "specificity", "auc"]


def crossval_tables(study: Study, runs: Sequence[SchemeRun], rule: str | float) -> dict[str, pd.DataFrame]:
    """Each table has the same columns whichever schemes ran, and is empty if none of them fills it."""
    parts, outcomes = defaultdict(list), _Outcomes(study)
    for run in runs:
        for name, table in () if run.folds == SPARE else _tables_of(outcomes, run, rule):
            parts[name].append(table.assign(folds=run.folds, protocol=run.protocol))
    tables = {
        name: (pd.concat(parts[name], ignore_index=True) if parts[name] else pd.DataFrame()).reindex(
            columns=columns
        )
        for name, columns in _columns(outcomes.metrics).items()
    }
    predictions = list(held_out_predictions(study, runs).values())
    shared = {"labels": labels_table(predictions), **curve_tables(predictions)}
    del shared["roc"]  # this command's own has each fold's curve too
    tables["summary"] = with_intervals(tables["summary"], shared["labels"], outcomes.metrics)
    return tables | {name: table[table["folds"] != SPARE] for name, table in shared.items()}


def _columns(metrics: list[str]) -> dict[str, list[str]]:
    keys, further = ["folds", "protocol"], metrics[len(METRICS) :]
    errors = [f"{name}_se" for name in METRICS]
    first = ["folds", *METRICS, *errors, "youden", "youden_se", "seconds", "protocol"]
    return {
        "summary": first + [name + end for name in further for end in ("", "_se")],
        "folds": [*keys, "repeat", "fold", "patients", "events", "cutoff", *METRICS, "youden", *further],
        "spread": [*keys, "metric", "mean", "low", "high", "min", "max", "range", "q1", "q3", "iqr"],
        "pooled": [*keys, "patients", *METRICS, "auc_low", "auc_high", "ppv", "npv", *further],
        "optimism": [*keys, "metric", "apparent", "optimism", "corrected"],
        "selection": [*keys, "item", "share"],
        "roc": [*keys, "fold", "fpr", "tpr"],
        "out_of_fold": [*keys, "row", "repeat", "fold", "truth", "probability", "diagnosed"],
    }


class _Outcomes:
    """A study's outcome, against which the scores of any of its rows are judged."""

    def __init__(self, study: Study) -> None:
        self.study, self.y = study, study.Y[:, 0]
        self.metrics = METRICS if study.time is None else [*METRICS, "c_index"]
        self.summarised = [*self.metrics, "youden"]

    def weights(self, rows: Ints) -> Floats | None:
        return None if self.study.weights is None else self.study.weights[rows]

    def patients(self, rows: Ints) -> Ints | None:
        return None if self.study.patients is None else self.study.patients[rows]

    def counts(self, rows: Ints) -> dict[str, int]:
        kinds = {"patients": np.ones(len(rows), bool), "events": self.y[rows]}
        return {name: count_patients(chosen, self.patients(rows)) for name, chosen in kinds.items()}

    def figures(self, rows: Ints, scores: Floats, cutoff: float | Floats) -> dict[str, Any]:
        y, weights = self.y[rows], self.weights(rows)
        found = diagnostic_rates(y, scores >= cutoff, weights)
        found |= {"auc": auc(y, scores, weights), "youden": found["sensitivity"] + found["specificity"] - 1}
        if self.study.time is not None:
            found["c_index"] = harrell_c(self.study.time[rows], y, scores).value
        return found


def _tables_of(outcomes: _Outcomes, run: SchemeRun, rule: str | float) -> Iterator[tuple[str, pd.DataFrame]]:
    figures = outcomes.summarised
    yield "selection", _selection(outcomes.study, run)
    if run.folds == BOOTSTRAP:
        everyone = run.splits[0].test
        apparent = pd.Series(outcomes.figures(everyone, run.apparent.scores, run.apparent.cutoff))[figures]
        optimism = _optimism(outcomes, run)[figures]
        found = summary((apparent - optimism).to_numpy(), figures, run.seconds)
        found[outcomes.metrics] = found[outcomes.metrics].clip(0, 1)
        yield "summary", found
        both = {"apparent": apparent, "optimism": optimism.mean(), "corrected": found[figures].iloc[0]}
        yield "optimism", pd.DataFrame(both).reset_index(names="metric")
        return

    cutoffs = _cutoffs(outcomes, run, rule)
    tested = _tested(run, cutoffs)
    first = {name: column[tested["repeat"] == 1] for name, column in tested.items()}
    pooled = _pooled(outcomes, first["place"], first["probability"], first["cutoff"])
    yield "pooled", pooled
    yield "roc", _roc(outcomes, first, each_fold=run.folds.isdecimal())
    yield "out_of_fold", _out_of_fold(outcomes.study, tested)
    if run.folds == LOO:
        yield "summary", summary(pooled[figures].to_numpy(), figures, run.seconds)
        return
    folds = pd.DataFrame(
        {"repeat": split.repeat, "fold": split.fold, "cutoff": cutoff}
        | outcomes.counts(split.test)
        | outcomes.figures(split.test, fit.scores, cutoff)
        for split, fit, cutoff in zip(run.splits, run.tested, cutoffs, strict=True)
    )
    yield "folds", folds
    values = folds[figures].to_numpy(float).reshape(run.splits[-1].repeat, -1, len(figures))
    yield "summary", summary(fold_means(values), figures, run.seconds)
    yield "spread", spread(values[..., : len(outcomes.metrics)], outcomes.metrics, run.folds == HOLDOUT)


def _cutoffs(outcomes: _Outcomes, run: SchemeRun, rule: str | float) -> list[float]:
    """Each fit's own cut-off; under the paper's protocol, the one that suits its test patients best."""
    if run.protocol == "nested" or not isinstance(rule, str):
        return [fit.cutoff for fit in run.tested]

    def best(rows: Ints, scores: Floats, otherwise: float) -> float:
        known = outcomes.y[rows[~outcomes.study.censored[rows]]]
        if known.all() or not known.any():
            return otherwise
        return choose_cutoff(rule, outcomes.y[rows], scores, outcomes.weights(rows))

    if run.folds == LOO:
        rows = np.concatenate([split.test for split in run.splits])
        return [best(rows, np.concatenate([fit.scores for fit in run.tested]), np.nan)] * len(run.tested)
    return [
        best(split.test, fit.scores, fit.cutoff) for split, fit in zip(run.splits, run.tested, strict=True)
    ]


def _tested(run: SchemeRun, cutoffs: list[float]) -> dict[str, Any]:
    """Columns with a row for each time that a patient was tested. `place` is their position in the study."""
    sizes = [len(split.test) for split in run.splits]
    return {
        "place": np.concatenate([split.test for split in run.splits]),
        "repeat": np.repeat([split.repeat for split in run.splits], sizes),
        "fold": np.repeat([split.fold for split in run.splits], sizes),
        "probability": np.concatenate([fit.scores for fit in run.tested]),
        "cutoff": np.repeat(cutoffs, sizes),
    }


def _out_of_fold(study: Study, tested: dict[str, Any]) -> pd.DataFrame:
    order = np.lexsort([study.rows[tested["place"]], tested["repeat"]])
    columns = {name: column[order] for name, column in tested.items()}
    columns |= {"row": study.rows[columns["place"]], "truth": truth_column(study, columns["place"])}
    return pd.DataFrame(columns | {"diagnosed": columns["probability"] >= columns["cutoff"]})


def _pooled(outcomes: _Outcomes, rows: Ints, scores: Floats, cutoffs: Floats) -> pd.DataFrame:
    area = auc_interval(outcomes.y[rows], scores, outcomes.weights(rows), outcomes.patients(rows))
    return pd.DataFrame([outcomes.counts(rows) | area.named("auc") | outcomes.figures(rows, scores, cutoffs)])


def _roc(outcomes: _Outcomes, tested: dict[str, Any], each_fold: bool) -> pd.DataFrame:
    parts = {str(fold): tested["fold"] == fold for fold in np.unique(tested["fold"])} if each_fold else {}
    curves = {
        fold: roc_curve(outcomes.y[rows], tested["probability"][within], outcomes.weights(rows))
        for fold, within in (parts | {"pooled": tested["fold"] > 0}).items()
        for rows in [tested["place"][within]]
    }
    fpr, tpr, _ = map(np.concatenate, zip(*curves.values(), strict=True))
    folds = np.repeat(list(curves), [len(curve.fpr) for curve in curves.values()])
    return pd.DataFrame({"fold": folds, "fpr": fpr, "tpr": tpr}).dropna()


def _optimism(outcomes: _Outcomes, run: SchemeRun) -> pd.DataFrame:
    """For each resample, how much better its model does on it than on the study (Harrell et al. 1996)."""
    fits = list(zip(run.splits, run.tested, strict=True))
    own = (outcomes.figures(split.train, fit.scores[split.train], fit.cutoff) for split, fit in fits)
    whole = (outcomes.figures(split.test, fit.scores, fit.cutoff) for split, fit in fits)
    return pd.DataFrame(own) - pd.DataFrame(whole)


def _selection(study: Study, run: SchemeRun) -> pd.DataFrame:
    """The share of fits that use each item, commonest first."""
    uses = np.bincount(np.concatenate([fit.used for fit in run.tested]), minlength=len(study.items))
    table = pd.DataFrame({"item": study.item_names, "share": uses / len(run.tested)})
    return table.sort_values("share", ascending=False, kind="stable")
