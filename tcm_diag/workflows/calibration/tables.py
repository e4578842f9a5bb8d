"""The tables of `calibrate`, from the held-out risks of every split."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.metrics import bins, calibration
from tcm_diag.metrics.roc import auc
from tcm_diag.metrics.sample import count_patients
from tcm_diag.parallel import run_all
from tcm_diag.workflows.calibration.verdict import REJECTION_LEVEL, verdicts
from tcm_diag.workflows.follow_up import truth_column
from tcm_diag.workflows.performance.tables import THRESHOLDS

FIGURES = ["auc", "hl_p", "ece", "mce", "ece_floor", "brier", "slope", "intercept"]
KEYS = ["label", "model", "calibrator"]
_TESTS_A_PATIENT = 5  # are enough for a margin of error


class HeldOut(NamedTuple):
    """One split's test patients."""

    rows: Ints  # positions in the study
    risks: Floats  # (labels, models, calibrators, patients)


@dataclass(frozen=True)
class RiskTables:
    """Every figure counts a patient by the study's weights, if it has any."""

    study: Study
    models: list[str]
    calibrators: list[str]
    splits: list[HeldOut]

    def figures(self, seed: int, jobs: int | None) -> pd.DataFrame:
        """Every figure of every split."""
        outcomes = replace(self.study.with_items([]), ids=None, subgroups={}, files=())  # for the workers
        values = np.vstack(run_all(partial(_figures, outcomes, seed), self.splits, jobs))
        keys = product(range(1, len(self.splits) + 1), self.study.labels, self.models, self.calibrators)
        return pd.DataFrame(keys, columns=["repeat", *KEYS]).join(pd.DataFrame(values, columns=FIGURES))

    def summary(self, figures: pd.DataFrame) -> pd.DataFrame:
        """Medians and quartiles, over the splits that could give each figure, and each row's verdict."""
        rejected = (figures["hl_p"] < REJECTION_LEVEL).where(figures["hl_p"].notna()).astype(float)
        groups = figures.assign(hl_rejected=rejected).groupby(KEYS, sort=False)
        quartiles = [groups[FIGURES].quantile(q).add_suffix(end) for q, end in ((0.25, "_q1"), (0.75, "_q3"))]
        table = groups[FIGURES].median().join([groups[["hl_rejected"]].mean(), *quartiles]).reset_index()
        table[["cases", "slope_margin", "intercept_margin"]] = pd.DataFrame(self._precision())
        table["verdict"] = verdicts(table)
        spread = [figure + end for figure in FIGURES for end in ("_q1", "_q3")]
        return table[["model", "calibrator", *FIGURES, "hl_rejected", "label", *spread, "cases", "verdict"]]

    def pooled(self) -> dict[str, pd.DataFrame]:
        """The tables that take all splits' predictions together."""
        tested, place, times = np.unique(self._rows, return_inverse=True, return_counts=True)
        reliability, decision, out_of_fold = [], [], []
        for keys, label, risks in self._predictions():
            reliability.append(pd.DataFrame(keys | self._reliability(label, risks, len(tested))))
            decision.append(self._decision(keys, label, risks))
            each = {"truth": truth_column(self.study, tested, label)}
            each |= {"probability": np.bincount(place, risks) / times, "splits": times}
            out_of_fold.append(pd.DataFrame({"row": self.study.rows[tested], **keys, **each}))
        for (label, name), (policy, risk) in product(enumerate(self.study.labels), [("all", 1), ("none", 0)]):
            keys = {"label": name, "model": policy, "calibrator": "none"}
            decision.append(self._decision(keys, label, np.full(len(self._rows), risk)))
        return {
            "reliability": pd.concat(reliability, ignore_index=True),
            "decision": pd.concat(decision, ignore_index=True),
            "out_of_fold": pd.concat(out_of_fold).sort_values("row", kind="stable", ignore_index=True),
        }

    @cached_property
    def _rows(self) -> Ints:
        return np.concatenate([split.rows for split in self.splits])

    @cached_property
    def _weights(self) -> Floats | None:
        return None if self.study.weights is None else self.study.weights[self._rows]

    def _predictions(self) -> Iterator[tuple[dict[str, object], int, Floats]]:
        names = self.study.labels, self.models, self.calibrators
        for at in np.ndindex(*map(len, names)):
            keys: dict[str, object] = {key: part[i] for key, part, i in zip(KEYS, names, at, strict=True)}
            yield keys, at[0], np.concatenate([split.risks[at] for split in self.splits])

    def _precision(self) -> Iterator[tuple[int, float, float]]:
        """Each row's cases, and how far chance could move its slope and its intercept with so few patients.

        Testing a patient again adds nothing to what is known of them, so their tests count as visits.
        """
        study, enough = self.study, slice(_TESTS_A_PATIENT * len(self.study))
        rows = self._rows[enough]
        patients = rows if study.patients is None else study.patients[rows]
        weights = None if study.weights is None else study.weights[rows]
        for _, label, risks in self._predictions():
            slope, intercept = (
                interval(study.Y[rows, label], risks[enough], weights, patients)
                for interval in (calibration.slope_interval, calibration.intercept_interval)
            )
            cases = count_patients(study.Y[:, label], study.patients)
            yield cases, slope.high - slope.value, intercept.high - intercept.value

    def _reliability(self, label: int, risks: Floats, patients: int) -> dict[str, object]:
        """Each patient is tested many times, so a bin's `patients` is its share of the distinct ones."""
        found = bins.reliability_bins(self.study.Y[self._rows, label], risks, weights=self._weights)
        return {
            "bin": np.arange(1, len(found.patients) + 1),
            "predicted": found.expected / found.patients,
            "observed": found.events / found.patients,
            "patients": np.rint(found.patients * patients / found.patients.sum()).astype(int),
        }

    def _decision(self, keys: dict[str, object], label: int, risks: Floats) -> pd.DataFrame:
        benefit = calibration.net_benefit(self.study.Y[self._rows, label], risks, THRESHOLDS, self._weights)
        return pd.DataFrame(keys | {"threshold": THRESHOLDS, "net_benefit": benefit})


def selection(study: Study, kept: Bools) -> pd.DataFrame:
    """How often the screen kept each item. `kept` is (splits, labels, items)."""
    rows = [
        (label, study.items[item].name, counts[item], counts[item] / len(kept))
        for label, counts in zip(study.labels, kept.sum(axis=0), strict=True)
        for item in np.argsort(-counts, kind="stable")
    ]
    return pd.DataFrame(rows, columns=["label", "item", "splits", "share"])


def _figures(study: Study, seed: int, split: HeldOut) -> Floats:
    test, values = study.take(split.rows), np.full((*split.risks.shape[:-1], len(FIGURES)), np.nan)
    for at in () if test.censored.all() else np.ndindex(values.shape[:-1]):
        y, p, weights = test.Y[:, at[0]], split.risks[at], test.weights
        found = bins.reliability_bins(y, p, weights=weights)
        values[at] = (
            auc(y, p, weights),
            _test_of_fit(test, y, p, found).pvalue,
            found.ece,
            found.mce,
            bins.ece_floor(y, p, seed=seed, weights=weights),
            calibration.brier(y, p, weights),
            calibration.calibration_slope(y, p, weights),
            calibration.calibration_intercept(y, p, weights),
        )
    return values.reshape(-1, len(FIGURES))


def _test_of_fit(test: Study, y: Bools, p: Floats, found: bins.Bins) -> bins.HosmerLemeshow:
    if test.weights is not None and test.time is not None and test.horizon is not None:
        return bins.greenwood_nam_dagostino(y, p, test.time, test.horizon, patients=test.patients)
    if test.patients is not None:
        return bins.hosmer_lemeshow(y, p, patients=test.patients)
    return found.hosmer_lemeshow()
