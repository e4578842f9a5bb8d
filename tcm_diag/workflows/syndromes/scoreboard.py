"""Out-of-fold scores of several syndrome models, turned into result tables."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from tcm_diag.arrays import Floats
from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.metrics.multilabel import METRICS, Scored, rankable
from tcm_diag.metrics.paired import Difference, paired_difference
from tcm_diag.metrics.roc import auc, diagnostic_rates
from tcm_diag.validation.splits import Split


class Entry(NamedTuple):
    """One row of a summary."""

    model: str
    method: str | None = None
    k: int | None = None
    protocol: str = "nested"


class Scoreboard:
    """`scores` holds an (entries, test patients, labels) array for each split."""

    def __init__(self, study: Study, entries: list[Entry], splits: list[Split], scores: list[Floats]) -> None:
        self.study, self.entries, self.splits, self.scores = study, entries, splits, scores
        scored = [Scored(study.Y[split.test], part) for split, part in zip(splits, scores, strict=True)]
        self.by_fold = {metric: np.array([getattr(fold, metric) for fold in scored]).T for metric in METRICS}
        # With one label there is nothing to rank.
        self.criterion = "average_precision" if rankable(study.Y).any() else "hamming_loss"

    def mean(self, entry: int, metric: str | None = None) -> float:
        return float(np.nanmean(self.by_fold[metric or self.criterion][entry]))

    def merit(self, value: float) -> float:
        """A figure of the criterion, signed so that more is better."""
        return value if self.criterion == "average_precision" else -value

    def best(self, among: Sequence[int]) -> int:
        """Of equals, the one with the fewest items."""
        return max(among, key=lambda entry: (self.merit(self.mean(entry)), -(self.entries[entry].k or 0)))

    def difference(self, first: int, second: int, metric: str | None = None, tried: int = 1) -> Difference:
        figures = self.by_fold[metric or self.criterion]
        return paired_difference(figures[first], figures[second], self.splits[-1].fold, tried)

    @property
    def criterion_name(self) -> Message:
        if self.criterion == "average_precision":
            return Message("average precision")
        return Message("Hamming loss")

    def summary(self) -> pd.DataFrame:
        figures = {}
        for metric, by_fold in self.by_fold.items():
            folds = pd.DataFrame(by_fold.T)
            figures[metric], figures[f"{metric}_sd"] = folds.mean().to_numpy(), folds.std().to_numpy()
        return self._table(range(len(self.entries)), 1, figures)

    def labels(self) -> pd.DataFrame:
        """AUC is the mean over folds, since pooling biases it; the rates are pooled."""
        n_entries = len(self.entries)
        truths = [np.tile(self.study.Y[split.test], n_entries) for split in self.splits]
        columns = [np.hstack(list(scores)) for scores in self.scores]
        aucs = pd.DataFrame([auc(truth, part) for truth, part in zip(truths, columns, strict=True)])
        rates = diagnostic_rates(np.vstack(truths), np.vstack(columns) >= 0.5)
        figures = {
            "label": self.study.labels * n_entries,
            "cases": np.tile(self.study.Y.sum(axis=0), n_entries),
            "auc": aucs.mean().to_numpy(),
            **{rate: rates[rate] for rate in ("sensitivity", "specificity", "ppv", "npv")},
        }
        return self._table(range(n_entries), len(self.study.labels), figures)

    def folds(self) -> pd.DataFrame:
        figures = {
            "repeat": [split.repeat for split in self.splits] * len(self.entries),
            "fold": [split.fold for split in self.splits] * len(self.entries),
            **{metric: by_fold.ravel() for metric, by_fold in self.by_fold.items()},
        }
        return self._table(range(len(self.entries)), len(self.splits), figures)

    def out_of_fold(self, entries: list[int]) -> pd.DataFrame:
        sizes, n_labels = [len(split.test) for split in self.splits], len(self.study.labels)
        tested = np.concatenate([split.test for split in self.splits])
        repeats, folds = np.repeat([(split.repeat, split.fold) for split in self.splits], sizes, 0).T
        order = np.lexsort([self.study.rows[tested], repeats])
        patients = {"row": self.study.rows[tested], "repeat": repeats, "fold": folds}
        figures = {
            **{name: np.tile(part[order].repeat(n_labels), len(entries)) for name, part in patients.items()},
            "label": np.tile(np.array(self.study.labels, object), len(entries) * len(tested)),
            "truth": np.tile(self.study.Y[tested[order]].ravel(), len(entries)),
            "probability": np.concatenate([scores[entries] for scores in self.scores], 1)[:, order].ravel(),
        }
        table = self._table(entries, len(tested) * n_labels, figures)
        return table[[*patients, *table.columns.drop(list(patients))]]

    def notes(self, headline: int) -> list[Message]:
        """What the figures leave out."""
        Y, notes = self.study.Y, []
        if left_out := int((~rankable(Y)).sum()):
            notes.append(
                Message(
                    "Patients with no syndrome or with all of them count in Hamming loss only: {count}.",
                    count=left_out,
                )
            )
        unranked = int(np.isnan(self.by_fold["average_precision"][0]).sum())
        if 0 < unranked < len(self.splits):
            notes.append(
                Message(
                    "Folds that hold only such patients, so that their ranking metrics are missing: {count}.",
                    count=unranked,
                )
            )
        one_sided = np.any([np.ptp(Y[split.test].astype(int), axis=0) == 0 for split in self.splits], axis=0)
        if one_sided.any():
            notes.append(
                Message(
                    "Some test folds have no case, or only cases, of {labels}. AUC is missing in those folds "
                    "and is the mean of the others.",
                    labels=[
                        label for label, lacks in zip(self.study.labels, one_sided, strict=True) if lacks
                    ],
                )
            )
        undiagnosed = np.concatenate([scores[headline].max(axis=1) < 0.5 for scores in self.scores])
        if undiagnosed.any():
            notes.append(
                Message(
                    "None reached the threshold of 0.5 in {count} of the {total} predictions by {model}.",
                    count=int(undiagnosed.sum()),
                    total=len(undiagnosed),
                    model=self.entries[headline].model,
                )
            )
        return notes

    def _table(self, entries: Sequence[int], rows_each: int, figures: dict) -> pd.DataFrame:
        names = pd.DataFrame([self.entries[entry] for entry in entries]).astype({"k": "Int64"})
        names = names.take(np.repeat(np.arange(len(entries)), rows_each)).reset_index(drop=True)
        return pd.concat([names[["model", "method", "k"]], pd.DataFrame(figures), names["protocol"]], axis=1)
