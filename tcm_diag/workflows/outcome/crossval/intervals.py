"""How far the validated figures would move with other patients.

They would move for two reasons. Other patients would be tested, which the usual intervals measure. And the
model would be another, with other items and another cut-off, which those intervals miss.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from tcm_diag.data.study import Study
from tcm_diag.workflows.outcome.crossval.fits import SchemeRun
from tcm_diag.workflows.outcome.crossval.schemes import (
    BOOTSTRAP,
    HOLDOUT,
    HOLDOUT_PARTS,
    LOO,
    leading,
    shows_refitting,
)
from tcm_diag.workflows.performance.predictions import Predictions
from tcm_diag.workflows.performance.refitting import fitting_variance


@dataclass(frozen=True, eq=False)
class _HoldOuts(Predictions):
    """A mean over hold-outs is surer than any one of them, though never surer than testing everyone."""

    hold_outs: int = 1

    @property
    def inflation(self) -> float:
        return super().inflation * (1 + (HOLDOUT_PARTS - 1) / self.hold_outs) / HOLDOUT_PARTS


def held_out_predictions(study: Study, runs: Sequence[SchemeRun]) -> dict[str, Predictions]:
    """By scheme, for those of the nested runs that hold patients out."""
    nested = {run.folds: run for run in runs if run.protocol == "nested" and run.folds != BOOTSTRAP}
    lender, found = nested[lending(list(nested))], {}
    for name, run in nested.items():
        scores, cutoffs = [fit.scores for fit in run.tested], [fit.cutoff for fit in run.tested]
        tested = Predictions.of_splits(study, run.splits, scores, cutoffs, folds=name, protocol="nested")
        refitted = run if shows_refitting(name) else lender
        variance = fitting_variance([fit.in_training for fit in refitted.tested], run.apparent.in_training)
        folds = None if name == LOO else tested.folds
        found[name] = replace(tested, fitting_variance=variance, between_folds=False, folds=folds)
        if name == HOLDOUT:
            found[name] = _HoldOuts(**vars(found[name]), hold_outs=len(run.splits))
    return found


def lending(names: Sequence[str]) -> str:
    """The scheme that gives the others what they cannot measure for themselves."""
    return leading([name for name in names if shows_refitting(name)])


def with_intervals(summary: pd.DataFrame, labels: pd.DataFrame, figures: list[str]) -> pd.DataFrame:
    """The summary with the reach of the intervals in `labels`, set about its own means over folds.

    Leave-one-out and the bootstrap can be biased by more than that, so theirs also take in the lender's.
    """
    by_scheme = {row["folds"]: row for row in labels.to_dict("records")}
    lender = by_scheme[lending(list(by_scheme))]

    def ends(row: dict[Any, Any]) -> Iterator[tuple[str, float]]:
        source = by_scheme.get(row["folds"], lender)
        for name, (end, further) in product(figures, [("_low", np.fmin), ("_high", np.fmax)]):
            shift = 0 if source[name + end] in (0, 1) else row[name] - source[name]  # a limit stays reached
            reached = np.clip(source[name + end] + shift, 0, 1)
            is_biased = row["folds"] in (LOO, BOOTSTRAP)
            yield name + end, further(reached, lender[name + end]) if is_biased else reached

    rows = [dict(ends(row)) if row["protocol"] == "nested" else {} for row in summary.to_dict("records")]
    return pd.concat([summary, pd.DataFrame(rows)], axis=1)
