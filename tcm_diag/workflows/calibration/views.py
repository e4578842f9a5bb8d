"""Tables of calibrated risks."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.report.table import View
from tcm_diag.report.wording import Wording

_KEYS = ["label", "model", "calibrator"]
_MAIN = ["auc", "hl_p", "ece", "mce"]
_FURTHER = ["ece_floor", "brier", "slope", "intercept"]
_LEAST_SHARE = 0.05


def views(words: Wording) -> Iterator[View]:
    """The report gives quartiles, in two tables; a screen has room for the medians in one."""
    summary = _unheaded_if_alone(words.result["summary"])
    errors = Message("H-L: Hosmer-Lemeshow test; ECE, MCE: expected and maximum calibration error.")
    floor = Message("ECE floor: the ECE that perfect probabilities would show on so few patients.")
    view = partial(View, keys=2, group="label", once=("model",))
    yield view(
        Message("Discrimination and calibration: medians over splits"),
        summary[_KEYS + _MAIN + _FURTHER],
        notes=[errors, floor],
        optional=("intercept", "slope"),
        screen_only=True,
    )
    title = Message("Discrimination and calibration: median (quartiles) over splits")
    yield view(title, _with_quartiles(summary, _MAIN), notes=[errors], detail=True)
    title = Message("Further measures of calibration: median (quartiles) over splits")
    yield view(title, _with_quartiles(summary, _FURTHER), notes=[floor], detail=True)
    if "selection" in words.result.tables:
        table = _unheaded_if_alone(words.result["selection"])
        frame = table[table["share"] >= _LEAST_SHARE]
        yield View(
            Message("How often the fits use each item (5% or more)"), frame, group="label", detail=True
        )


def _unheaded_if_alone(table: pd.DataFrame) -> pd.DataFrame:
    return table if table["label"].nunique() > 1 else table.assign(label="")


def _with_quartiles(summary: pd.DataFrame, figures: list[str]) -> pd.DataFrame:
    return summary[_KEYS + [figure + end for figure in figures for end in ("", "_q1", "_q3")]]
