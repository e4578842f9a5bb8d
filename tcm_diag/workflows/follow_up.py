"""What any command says and checks when some patients' follow-up ended before the horizon."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from tcm_diag.arrays import Ints
from tcm_diag.data.study import Study
from tcm_diag.durations import duration
from tcm_diag.messages import Message
from tcm_diag.models.catalogue import CATALOGUE
from tcm_diag.problems import InputError
from tcm_diag.selection.censoring import model_censoring

_ENOUGH_AT_THE_HORIZON = 10
_HEAVY_WEIGHT = 10


def allowing_for_censoring(study: Study) -> Study:
    """The study with its censoring weights and with notes on them. No patient is left out."""
    if not (censored := study.censored).any():
        return study
    weights, items = model_censoring(study)
    followed, horizon = int((~censored & ~study.Y[:, 0]).sum()), _horizon(study)
    if not followed:
        assert study.time is not None
        raise InputError(
            "No patient was followed up without the event as far as the horizon ({horizon}), so the risk by "
            "then cannot be estimated. The longest follow-up is {longest:g}. Give an earlier --horizon, in "
            "the unit of the time column.",
            horizon=horizon,
            longest=study.time.max(),
        )
    notes = [
        Message(
            "Follow-up ended before the horizon in {count} of {total} rows. They are not dropped: weights "
            "let the others stand for them.",
            count=int(censored.sum()),
            total=len(study),
        )
    ]
    if len(items):
        notes.append(
            Message(
                "The length of follow-up depends on {items}, so the weights come from a model of censoring. "
                "The cox model needs no weights, and is the safest choice here.",
                items=[study.items[item].name for item in items],
            )
        )
    if followed < _ENOUGH_AT_THE_HORIZON or weights.max() > _HEAVY_WEIGHT:
        notes.append(
            Message(
                "Patients followed up without the event as far as the horizon: {count}. One patient can "
                "stand for {weight:.0f}, so the figures are unsteady. An earlier --horizon is safer.",
                count=followed,
                weight=np.ceil(weights.max()),
            )
        )
    return replace(study, weights=weights, notes=(*study.notes, *notes))


def cases_and_controls(study: Study) -> Study:
    """The patients of known outcome, for comparing those with the event to those without.

    Such a comparison needs no weights, as in a case-control study, unless an item predicts censoring.
    """
    if not (count := int(study.censored.sum())):
        return study
    if len(items := model_censoring(study).items):
        raise InputError(
            "The length of follow-up depends on {items}, which would then seem to bear on the outcome. Use "
            "`tcm-diag screen`, whose Cox models allow for that, or give an earlier --horizon.",
            items=[study.items[item].name for item in items],
        )
    note = Message(
        "Follow-up ended before the horizon in {count} rows. No item predicts that, so the others are "
        "compared as cases and controls. Their share of cases overstates the risk.",
        count=count,
    )
    left_out = {**study.left_out, Message("Follow-up ended before the horizon"): count}
    return replace(study.take(~study.censored), left_out=left_out, notes=(*study.notes, note))


def describe_follow_up(study: Study, models: Iterable[str] = ()) -> list[Message]:
    """Methods sentences on the horizon and the weights, and on those of the models that cannot use them."""
    if study.horizon is None:
        return []
    sentences = [Message("The outcome was the event by the horizon ({horizon}).", horizon=_horizon(study))]
    if not study.censored.any():
        return sentences
    items = [study.items[item].name for item in model_censoring(study).items]
    sentences.append(
        Message(
            "To allow for follow-up that ended earlier (n = {count}), patients of known outcome were "
            "weighted by the inverse probability of remaining uncensored, estimated by {estimate}; weights "
            "used in fitting came from the training patients alone.",
            count=int(study.censored.sum()),
            estimate=Message("a Cox model of censoring on {items}", items=items)
            if items
            else Message("the Kaplan-Meier method"),
        )
    )
    if unweighted := [model for model in models if not CATALOGUE[model].takes_weights]:
        sentences.append(
            Message(
                "Models that take no weights ({models}) were fitted to the patients of known outcome, and "
                "their odds were then scaled so that the mean held-out risk equalled the weighted event "
                "rate.",
                models=unweighted,
            )
        )
        if items:
            sentences.append(
                Message("In those fits, each patient was repeated in proportion to their weight.")
            )
    return sentences


def truth_column(study: Study, rows: Ints, label: int = 0) -> Any:
    """These rows' outcomes for a table, missing where follow-up ended too soon to know."""
    truth, censored = study.Y[rows, label], study.censored[rows]
    return pd.arrays.BooleanArray(truth, censored) if study.censored.any() else truth


def _horizon(study: Study) -> Message:
    assert study.horizon is not None
    return duration(study.horizon, study.time_column)
