"""The tables of `calibrate`, from the held-out risks of every split."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.metrics import calibration
from tcm_diag.metrics.roc import auc
from tcm_diag.parallel import run_all

FIGURES = ["auc", "hl_p", "ece", "mce", "ece_floor", "brier", "slope", "intercept"]
REJECTION_LEVEL = 0.05
_KEYS = ["label", "model", "calibrator"]
_THRESHOLDS = np.arange(1, 100) / 100


class HeldOut(NamedTuple):
    """One split's test patients whose outcome is known."""

    rows: Ints  # positions in the study
    risks: Floats  # (labels, models, calibrators, patients)


@dataclass(frozen=True)
class RiskTables:
    study: Study
    models: list[str]
    calibrators: list[str]
    splits: list[HeldOut]

    def figures(self, seed: int, jobs: int | None) -> pd.DataFrame:
        """Every figure of every split."""
        values = np.vstack(run_all(partial(_figures, self.study.Y, seed), self.splits, jobs))
        keys = product(range(1, len(self.splits) + 1), self.study.labels, self.models, self.calibrators)
        return pd.DataFrame(keys, columns=["repeat", *_KEYS]).join(pd.DataFrame(values, columns=FIGURES))

    def pooled(self) -> dict[str, pd.DataFrame]:
        """The tables that take all splits' predictions together."""
        rows = np.concatenate([split.rows for split in self.splits])
        tested, place, times = np.unique(rows, return_inverse=True, return_counts=True)
        reliability, decision, out_of_fold = [], [], []
        for keys, label, risks in self._predictions():
            y = self.study.Y[rows, label]
            reliability.append(pd.DataFrame(keys | _reliability(y, risks, len(tested))))
            decision.append(_decision(keys, y, risks))
            each = {"truth": self.study.Y[tested, label], "probability": np.bincount(place, risks) / times}
            out_of_fold.append(
                pd.DataFrame({"row": self.study.rows[tested], **keys, **each, "splits": times})
            )
        for (label, name), (policy, risk) in product(enumerate(self.study.labels), [("all", 1), ("none", 0)]):
            keys = {"label": name, "model": policy, "calibrator": "none"}
            decision.append(_decision(keys, self.study.Y[rows, label], np.full(len(rows), risk)))
        return {
            "reliability": pd.concat(reliability, ignore_index=True),
            "decision": pd.concat(decision, ignore_index=True),
            "out_of_fold": pd.concat(out_of_fold).sort_values("row", kind="stable", ignore_index=True),
        }

    def _predictions(self) -> Iterator[tuple[dict[str, object], int, Floats]]:
        names = self.study.labels, self.models, self.calibrators
        for at in np.ndindex(*map(len, names)):
            keys: dict[str, object] = {key: part[i] for key, part, i in zip(_KEYS, names, at, strict=True)}
            yield keys, at[0], np.concatenate([split.risks[at] for split in self.splits])


def summary(figures: pd.DataFrame) -> pd.DataFrame:
    """Medians and quartiles, over the splits that could give each figure."""
    rejected = (figures["hl_p"] < REJECTION_LEVEL).where(figures["hl_p"].notna()).astype(float)
    groups = figures.assign(hl_rejected=rejected).groupby(_KEYS, sort=False)
    quartiles = [groups[FIGURES].quantile(q).add_suffix(end) for q, end in ((0.25, "_q1"), (0.75, "_q3"))]
    table = groups[FIGURES].median().join([groups[["hl_rejected"]].mean(), *quartiles]).reset_index()
    spread = [figure + end for figure in FIGURES for end in ("_q1", "_q3")]
    return table[["model", "calibrator", *FIGURES, "hl_rejected", "label", *spread]]


def selection(study: Study, kept: Bools) -> pd.DataFrame:
    """How often the screen kept each item. `kept` is (splits, labels, items)."""
    rows = [
        (label, study.items[item].name, counts[item], counts[item] / len(kept))
        for label, counts in zip(study.labels, kept.sum(axis=0), strict=True)
        for item in np.argsort(-counts, kind="stable")
    ]
    return pd.DataFrame(rows, columns=["label", "item", "splits", "share"])


def _figures(Y: Bools, seed: int, split: HeldOut) -> Floats:
    values = np.full((*split.risks.shape[:-1], len(FIGURES)), np.nan)
    for at in np.ndindex(values.shape[:-1]) if len(split.rows) else ():
        y, p = Y[split.rows, at[0]], split.risks[at]
        bins = calibration.reliability_bins(y, p)
        values[at] = (
            auc(y, p),
            bins.hosmer_lemeshow().pvalue,
            bins.ece,
            bins.mce,
            calibration.ece_floor(y, p, seed=seed),
            calibration.brier(y, p),
            calibration.calibration_slope(y, p),
            calibration.calibration_intercept(y, p),
        )
    return values.reshape(-1, len(FIGURES))


def _reliability(y: Bools, risks: Floats, patients: int) -> dict[str, object]:
    """Each patient is tested many times, so a bin's `patients` is its share of the distinct ones."""
    bins = calibration.reliability_bins(y, risks)
    return {
        "bin": np.arange(1, len(bins.patients) + 1),
        "predicted": bins.expected / bins.patients,
        "observed": bins.events / bins.patients,
        "patients": np.rint(bins.patients * patients / len(y)).astype(int),
    }


def _decision(keys: dict[str, object], y: Bools, risks: Floats) -> pd.DataFrame:
    benefit = calibration.net_benefit(y, risks, _THRESHOLDS)
    return pd.DataFrame(keys | {"threshold": _THRESHOLDS, "net_benefit": benefit})
