"""The predictions against the true labels, for the patients who came with them."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from tcm_diag.arrays import Bools, Floats
from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.metrics.multilabel import METRICS, Scored, rankable
from tcm_diag.models.model import Model
from tcm_diag.problems import InputError
from tcm_diag.workflows.follow_up import allowing_for_censoring, describe_follow_up
from tcm_diag.workflows.performance.predictions import Predictions
from tcm_diag.workflows.performance.tables import performance_tables
from tcm_diag.workflows.performance.text import describe_performance, subgroup_notes


@dataclass(frozen=True)
class Validation:
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    findings: list[Message] = field(default_factory=list)
    methods: list[Message] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)


def validate(model: Model, study: Study, known: Bools, scores: Floats) -> Validation:
    """`known` says whose labels came with them. Censored patients count, through the others' weights."""
    if not (checked := known & ~np.isnan(scores[:, 0])).any():
        unused = Message("Subgroups are compared only where the file holds the true labels.")
        return Validation(notes=[unused] if study.subgroups else [])
    try:
        tested = allowing_for_censoring(replace(study.take(checked), notes=()))
    except InputError:  # the predictions stand, though follow-up is too short to judge them
        return Validation(
            notes=[Message("No validation, because nobody was followed up without the event to the horizon.")]
        )
    scored = Scored(tested.Y, scores[checked], tested.weights)
    summary = {"model": model.name, "patients": tested.n_patients, **{m: getattr(scored, m) for m in METRICS}}
    tables = {"summary": pd.DataFrame([summary])}
    tables |= performance_tables([Predictions.of_new_patients(tested, scores[checked], model.cutoffs)])
    notes = [*tested.notes, *subgroup_notes(tested)]
    if not checked.all():
        notes.append(
            Message(
                "Rows that validation leaves out, for want of a true label or a prediction: {count}.",
                count=int((~checked).sum()),
            )
        )
    methods = [*describe_follow_up(tested), *describe_performance(tested, cross_validated=False)]
    return Validation(tables, [_verdict(tables, tested)], methods, notes)


def _verdict(tables: dict[str, pd.DataFrame], study: Study) -> Message:
    summary, first = tables["summary"].iloc[0], tables["labels"].iloc[0]
    if rankable(study.Y).any():
        figure = Message("average precision is {value:.3f}", value=summary["average_precision"])
    elif np.isfinite(first["auc_low"]):
        figure = Message(
            "the AUC is {auc:.3f} (95% interval {auc_low:.3f} to {auc_high:.3f})",
            **first[["auc", "auc_low", "auc_high"]],
        )
    else:
        figure = Message("the Brier score is {value:.3f}", value=tables["labels"]["brier"].mean())
    return Message(
        "Against the true labels of {patients} patients, {figure}. That is external validation only if the "
        "model was fitted on other patients.",
        patients=study.n_patients,
        figure=figure,
    )
