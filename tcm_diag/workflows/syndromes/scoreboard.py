"""Out-of-fold scores of several syndrome models, turned into result tables."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tcm_diag.arrays import Bools, Floats
from tcm_diag.data.study import Study
from tcm_diag.data.table import few
from tcm_diag.messages import Message
from tcm_diag.metrics.multilabel import METRICS, Scored, rankable
from tcm_diag.metrics.paired import Difference, lead_over_chance, paired_difference
from tcm_diag.metrics.roc import auc, auc_influence
from tcm_diag.metrics.sample import count_patients, sandwich_variance
from tcm_diag.validation.splits import Split
from tcm_diag.workflows.common import outcome_counts
from tcm_diag.workflows.performance.predictions import CROSS_VALIDATED, Predictions
from tcm_diag.workflows.performance.refitting import FoldFit, fitting_variance
from tcm_diag.workflows.performance.tables import curve_tables, labels_table

CRITERIA = {
    "average_precision": Message("average precision"),
    "auc": Message("AUC"),
    "brier": Message("Brier score"),
}
_HANDFUL = 10


class SummaryRow(NamedTuple):
    """One row of a summary."""

    model: str
    method: str | None = None
    k: int | None = None
    protocol: str = "nested"


class Scoreboard:
    """For each split, `fits` holds each entry's fit.

    Models are judged by average precision. With one label there is nothing to rank, so they are judged by AUC
    or, if no fold holds both a case and a non-case, by the Brier score.
    """

    def __init__(
        self, study: Study, entries: list[SummaryRow], splits: list[Split], fits: Sequence[Sequence[FoldFit]]
    ) -> None:
        self.study, self.entries, self.splits, self.fits = study, entries, splits, fits
        scores = [np.array([fit.scores for fit in fold]) for fold in fits]
        weights = [None if study.weights is None else study.weights[split.test] for split in splits]
        folds = list(zip((study.Y[split.test] for split in splits), scores, weights, strict=True))
        scored = [Scored(*fold) for fold in folds]
        self.by_fold = {metric: np.array([getattr(fold, metric) for fold in scored]).T for metric in METRICS}
        self.criterion = "average_precision"
        if not rankable(study.Y).any():
            self.criterion, figures = "auc", np.array([_mean_aucs(*fold) for fold in folds]).T
            if (~np.isnan(figures[0])).sum() < 2:
                self.criterion, figures = "brier", np.array([fold.brier for fold in scored]).T
            self.by_fold[self.criterion] = figures

    @cached_property
    def predictions(self) -> list[Predictions]:
        found = []
        for entry, fits in zip(self.entries, zip(*self.fits, strict=True), strict=True):
            scores, cutoffs, in_training, _ = zip(*fits, strict=True)
            tested = Predictions.of_splits(self.study, self.splits, scores, cutoffs, **entry._asdict())
            found.append(replace(tested, fitting_variance=fitting_variance(in_training)))
        return found

    @property
    def compared_metrics(self) -> list[str]:
        """The criterion, then the others that these labels can give."""
        given = (metric for metric, figures in self.by_fold.items() if not np.isnan(figures).all())
        return [name for name in dict.fromkeys([self.criterion, *given]) if name != "coverage_normalized"]

    def mean(self, entry: int) -> float:
        return float(np.nanmean(self.by_fold[self.criterion][entry]))

    def merit(self, value: float) -> float:
        """A figure of the criterion, signed so that more is better."""
        return -value if self.criterion == "brier" else value

    def best(self, among: Sequence[int]) -> int:
        """Of equals, the one with the fewest items."""
        return max(among, key=lambda entry: (self.merit(self.mean(entry)), -(self.entries[entry].k or 0)))

    def difference(self, first: int, second: int, metric: str | None = None, tried: int = 1) -> Difference:
        metric = metric or self.criterion
        if metric == "auc" and self.entries[second].model == "prevalence":
            return lead_over_chance(self.mean(first), CROSS_VALIDATED * self._auc_variance(first), tried)
        figures = self.by_fold[metric]
        return paired_difference(figures[first], figures[second], self.splits[-1].fold, tried)

    def summary(self) -> pd.DataFrame:
        figures = {}
        for metric, by_fold in self.by_fold.items():
            folds = pd.DataFrame(by_fold.T)
            figures[metric], figures[f"{metric}_sd"] = folds.mean().to_numpy(), folds.std().to_numpy()
        return self._table(range(len(self.entries)), 1, figures)

    def details(self, shown: Collection[int]) -> dict[str, pd.DataFrame]:
        """`labels` and `folds` of every entry; calibration, curves and subgroups of those `shown`."""
        chosen = [self.predictions[entry] for entry in shown]
        labels = labels_table(self.predictions, calibration=chosen)
        figures = {
            "repeat": [split.repeat for split in self.splits] * len(self.entries),
            "fold": [split.fold for split in self.splits] * len(self.entries),
            "patients": [self.study.take(split.test).n_patients for split in self.splits] * len(self.entries),
            **{metric: by_fold.ravel() for metric, by_fold in self.by_fold.items()},
        }
        return {
            "labels": labels.assign(protocol=labels.pop("protocol")),
            "folds": self._table(range(len(self.entries)), len(self.splits), figures),
            **curve_tables(chosen),
        }

    def out_of_fold(self, entries: list[int]) -> pd.DataFrame:
        sizes, n_labels = [len(split.test) for split in self.splits], len(self.study.labels)
        tested = np.concatenate([split.test for split in self.splits])
        repeats, folds = np.repeat([(split.repeat, split.fold) for split in self.splits], sizes, 0).T
        order = np.lexsort([self.study.rows[tested], repeats])
        patients = {"row": self.study.rows[tested], "repeat": repeats, "fold": folds}
        chosen = [self.predictions[entry] for entry in entries]
        truth = np.tile(self.study.Y[tested[order]].ravel(), len(entries))
        figures: dict[str, Any] = {
            **{name: np.tile(part[order].repeat(n_labels), len(entries)) for name, part in patients.items()},
            "label": np.tile(np.array(self.study.labels, object), len(entries) * len(tested)),
            "truth": truth,
            "probability": np.ravel([one.scores[order] for one in chosen]),
            "cutoff": np.ravel([one.cutoffs[order] for one in chosen]),
        }
        figures["diagnosed"] = figures["probability"] >= figures["cutoff"]
        if self.study.weights is not None:
            figures["weight"] = np.tile(self.study.weights[tested[order]], len(entries))
            figures["truth"] = pd.arrays.BooleanArray(truth, figures["weight"] == 0)
        table = self._table(entries, len(tested) * n_labels, figures)
        return table[[*patients, *table.columns.drop(list(patients))]]

    def notes(self, headline: int) -> list[Message]:
        """What the figures leave out."""
        study, Y, notes = self.study, self.study.Y, []
        one_sided = np.any([np.ptp(Y[split.test].astype(int), axis=0) == 0 for split in self.splits], axis=0)
        if one_sided.any() and self.splits[-1].fold < study.n_patients:
            lacking = [label for label, lacks in zip(study.labels, one_sided, strict=True) if lacks]
            notes.append(
                Message(
                    "Some test folds have no case, or only cases, of {labels}. AUC is missing in those folds "
                    "and is the mean of the others.",
                    labels=few(lacking),
                )
            )
        if self.criterion != "average_precision":
            return notes
        if left_out := count_patients(~rankable(Y), study.patients):
            notes.append(
                Message(
                    "Patients with no syndrome or with all of them count in Hamming loss only: {count}.",
                    count=left_out,
                )
            )
        if unranked := int(np.isnan(self.by_fold["average_precision"][0]).sum()):
            notes.append(
                Message(
                    "Folds that hold only such patients, so that their ranking metrics are missing: {count}.",
                    count=unranked,
                )
            )
        if (undiagnosed := ~self.predictions[headline].diagnosed.any(axis=1)).any():
            notes.append(
                Message(
                    "None reached the threshold in {count} of the {total} predictions by {model}.",
                    count=int(undiagnosed.sum()),
                    total=undiagnosed.size,
                    model=self.entries[headline].model,
                )
            )
        return notes

    def _auc_variance(self, entry: int) -> float:
        """DeLong's, for one repeat. Labels that cannot be ranked are all alike, so the first will do."""
        variances = []
        for one in self.predictions[entry].each_repeat():
            _, influence = auc_influence(one.truth[:, 0], one.scores[:, 0], one.weights, one.folds)
            variances.append(sandwich_variance(influence, one.patients))
        # A handful of cases can all score alike by luck, so they get at least the variance of pure chance.
        rarer = min(outcome_counts(self.study))
        return max(float(np.mean(variances)), 1 / (12 * rarer) if 0 < rarer < _HANDFUL else 0)

    def _table(self, entries: Sequence[int], rows_each: int, figures: dict) -> pd.DataFrame:
        names = pd.DataFrame([self.entries[entry] for entry in entries]).astype({"k": "Int64"})
        names = names.take(np.repeat(np.arange(len(entries)), rows_each)).reset_index(drop=True)
        return pd.concat([names[["model", "method", "k"]], pd.DataFrame(figures), names["protocol"]], axis=1)


def _mean_aucs(Y: Bools, scores: Floats, weights: Floats | None) -> Floats:
    """Each entry's AUC in one fold, over its labels."""
    return np.array([auc(Y, part, weights).mean() for part in scores])
