"""The baseline table of a paper: each item among the patients with and without the outcome."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from tcm_diag.arrays import deviation
from tcm_diag.data.study import Study
from tcm_diag.selection.univariate import univariate_tests

_SIDES = ("with_label", "without_label")
_COLUMNS = [
    *("item", "level", "patients"),
    *(f"{side}{part}" for side in _SIDES for part in ("_count", "", "_mean", "_sd")),
    *("missing", "test", "statistic", "p"),
]


def baseline_table(study: Study, seed: int = 0) -> pd.DataFrame:
    """A row for each answer, or one for a numeric item. Nothing is imputed: it shows the answers given.

    `with_label` is the answer's share of the patients with the outcome, and `without_label` of the rest.
    """
    rows = []
    for column, item in enumerate(study.items):
        answered = study.with_items([column]).take(~np.isnan(study.X[:, column]))
        tests = univariate_tests(answered, seed)
        whole = {
            "item": item.name,
            "missing": len(study) - len(answered),
            "test": tests.test[0],
            "statistic": tests.statistic[0],
            "p": tests.p[0],
        }
        rows += [whole | part for part in _described(answered)]
    return pd.DataFrame(rows, columns=_COLUMNS)


def _described(study: Study) -> Iterator[dict[str, Any]]:
    (item,), answers, y = study.items, study.X[:, 0], study.Y[:, 0]
    sides = dict(zip(_SIDES, (pd.Series(answers[y]), pd.Series(answers[~y])), strict=True))
    if not item.values:
        row: dict[str, Any] = {"level": None, "patients": len(study)}
        for side, given in sides.items():
            row |= {
                f"{side}_count": len(given),
                f"{side}_mean": given.mean(),
                f"{side}_sd": deviation(given.to_numpy(), ddof=1),
            }
        yield row
    for value in item.values:
        row = {"level": item.answer(value), "patients": int((answers == value).sum())}
        for side, given in sides.items():
            row |= {f"{side}_count": int((given == value).sum()), side: (given == value).mean()}
        yield row
