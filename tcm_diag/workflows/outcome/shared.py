"""What `screen`, `crossval` and `calibrate` share: opening a study, and describing screens and ratios."""

from typing import Any

import pandas as pd

from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.problems import InputError
from tcm_diag.selection.stepwise import ENTRY_LEVEL, REMOVAL_LEVEL
from tcm_diag.selection.univariate import SCREEN_LEVEL, require_items
from tcm_diag.settings import Settings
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


def rarer_count(study: Study) -> int:
    """The patients with the rarer of the two outcomes, who limit what can be learned."""
    return int(min(study.Y.sum(), (~study.Y).sum()))


def selection_methods(settings: Settings, stepwise: bool) -> list[Message]:
    """The sentences of a methods paragraph on how items were chosen."""
    methods = [
        Message(
            "Items were screened one at a time at p < {level:.2f}, by Pearson's chi-square test, by Fisher's "
            "exact test where an expected count was below 1, and by a logistic likelihood-ratio test for "
            "numeric items.",
            level=SCREEN_LEVEL,
        )
    ]
    if stepwise:
        methods.append(
            Message(
                "A logistic model was then built by forward stepwise selection on likelihood-ratio tests "
                "(entry at p < {entry:.2f}, removal at p > {removal:.2f}), with each categorical item as "
                "dummies against its first level.",
                entry=ENTRY_LEVEL,
                removal=REMOVAL_LEVEL,
            )
        )
    return methods + exemption_methods(settings)


def exemption_methods(settings: Settings) -> list[Message]:
    methods = []
    if settings.candidates:
        methods.append(
            Message("Known risk factors skipped the univariate screen: {items}.", items=settings.candidates)
        )
    if settings.keep:
        methods.append(Message("These items were kept whatever their tests: {items}.", items=settings.keep))
    return methods


def horizon_methods(study: Study) -> list[Message]:
    if study.horizon is None:
        return []
    return [
        Message(
            "The outcome was the event by time {horizon:g}; patients censored earlier were left out of the "
            "classifiers.",
            horizon=study.horizon,
        )
    ]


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
