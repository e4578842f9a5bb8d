"""What `screen`, `crossval` and `calibrate` share: opening a study, and cautions about it."""

from typing import Any

import pandas as pd

from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.options import Settings
from tcm_diag.problems import InputError
from tcm_diag.selection.univariate import require_items
from tcm_diag.workflows.common import Data, open_study

_SUSPECT_AUC = 0.99


def open_outcome(data: Data, reading: dict[str, Any], settings: Settings) -> Study:
    """The study, if it has one outcome with both of its values and the items that the settings name."""
    study = open_study(data, reading, one_outcome=True)
    if len(study.labels) != 1:
        raise InputError(
            "This analysis takes one outcome, and the data has {count}: {labels}. Name one with --outcome.",
            count=len(study.labels),
            labels=study.labels,
        )
    if study.time is None:  # a Cox model can learn from when the events came
        require_both_outcomes(study)
    require_items(study, settings)
    return study


def require_both_outcomes(study: Study) -> None:
    if study.Y.all() or not study.Y.any():
        raise InputError(
            "{events} of the {patients} patients have {outcome}, so there is nothing to tell apart. "
            "Check --outcome, --positive and --horizon.",
            events=int(study.Y.sum()),
            patients=len(study),
            outcome=study.labels[0],
        )


def unused_time_notes(study: Study, reading: dict[str, Any]) -> list[Message]:
    if study.horizon is not None or not reading.get("time"):
        return []
    return [Message("Without --horizon the follow-up time is not used. Add it to allow for censoring.")]


def giveaway_notes(summary: pd.DataFrame) -> list[Message]:
    if not summary["auc"].max() > _SUSPECT_AUC:
        return []
    return [
        Message(
            "An AUC above {auc:g} often means that an item gives the outcome away. Leave out, with "
            "--exclude, any that was recorded after it.",
            auc=_SUSPECT_AUC,
        )
    ]
