"""Diagnoses for new patients, and external validation when their true labels are known."""

from pathlib import Path

import numpy as np
import pandas as pd

from tcm_diag.arrays import Array, Bools, Floats
from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.metrics.calibration import ece
from tcm_diag.metrics.multilabel import METRICS, Scored, rankable
from tcm_diag.metrics.roc import auc, delong_interval, diagnostic_rates
from tcm_diag.models.explain import answer_effects
from tcm_diag.models.file.archive import load_model
from tcm_diag.models.model import Model
from tcm_diag.result import Result
from tcm_diag.workflows.command import Call
from tcm_diag.workflows.common import make_result

_EACH_WAY = 3  # answers shown that raise a probability, and as many that lower it
_LEAST_EFFECT = 1e-9


def run(call: Call) -> Result:
    model, explain = call["model"], call["explain"]
    file = None if isinstance(model, Model) else Path(model).name
    model = model if isinstance(model, Model) else load_model(model)
    study, known = model.read(call["data"], **call.reading)
    scores = model.scores(study.X)
    diagnosed, scored = scores >= model.cutoffs, ~np.isnan(scores[:, 0])
    ids = study.rows.astype(str) if study.ids is None else study.ids
    predictions = {
        "id": np.repeat(ids, len(model.labels)),
        "label": np.tile(np.array(model.labels, object), len(study)),
        "probability": scores.ravel(),
        "diagnosed": diagnosed.ravel(),
    }
    tables = {"predictions": pd.DataFrame(predictions)}
    if explain:
        tables["explanations"] = _explanations(
            model, study, ids, answer_effects(model, study.X, call["jobs"], call.progress)
        )
    findings = [
        Message(
            "Patients: {patients}. With a diagnosis: {diagnosed}. None reached the threshold: {others}.",
            patients=len(study),
            diagnosed=int(diagnosed.any(axis=1).sum()),
            others=int((scored & ~diagnosed.any(axis=1)).sum()),
        )
    ]
    notes = [Message("The file has no identifier column, so `id` is the row number.")] * (study.ids is None)
    if (checked := known & scored).any():
        tables |= _validation(model, study.Y[checked], scores[checked])
        findings.append(_verdict(tables, study.Y[checked]))
        if not checked.all():
            notes.append(
                Message(
                    "Validation leaves out {count} patients with no known outcome or answer.",
                    count=int((~checked).sum()),
                )
            )
    methods = [
        Message(
            "The {model} model, fitted on {patients} patients, was applied unchanged. Missing answers were "
            "imputed from its training patients.",
            model=model.name,
            patients=model.training["patients"],
        )
    ]
    result = make_result(call, study, call.recorded(model_file=file), tables, findings, methods, notes)
    result.run["labels"] = len(model.labels)
    return result


def _explanations(model: Model, study: Study, ids: Array, effects: Floats) -> pd.DataFrame:
    order = np.argsort(-effects, axis=-1, kind="stable")
    ordered, place = np.take_along_axis(effects, order, axis=-1), np.arange(len(model.items))
    raising = (ordered > _LEAST_EFFECT) & (place < _EACH_WAY)
    lowering = (ordered < -_LEAST_EFFECT) & (place[::-1] < _EACH_WAY)
    patients, labels, places = np.nonzero(raising | lowering)
    items = order[patients, labels, places]
    answers = zip(items.tolist(), study.X[patients, items].tolist(), strict=True)
    return pd.DataFrame(
        {
            "id": ids[patients],
            "label": np.array(model.labels, object)[labels],
            "item": np.array(study.item_names, object)[items],
            "answer": [model.items[item].answer(value) for item, value in answers],
            "effect": ordered[patients, labels, places],
        }
    )


def _validation(model: Model, Y: Bools, scores: Floats) -> dict[str, pd.DataFrame]:
    scored, diagnosed = Scored(Y, scores), scores >= model.cutoffs
    summary = {"model": model.name, "patients": len(Y), **{m: getattr(scored, m) for m in METRICS}}
    summary["hamming_loss"] = (diagnosed != Y).mean()  # at the model's own cut-offs
    pairs = list(zip(Y.T, scores.T, strict=True))
    low, high = np.transpose([delong_interval(y, p) for y, p in pairs])
    labels = {
        "label": model.labels,
        "cases": Y.sum(axis=0),
        "auc": auc(Y, scores),
        "auc_low": low,
        "auc_high": high,
        **diagnostic_rates(Y, diagnosed),
        "brier": ((scores - Y) ** 2).mean(axis=0),
        "ece": [ece(y, p) for y, p in pairs],
    }
    return {"summary": pd.DataFrame([summary]), "labels": pd.DataFrame(labels)}


def _verdict(tables: dict[str, pd.DataFrame], Y: Bools) -> Message:
    summary = tables["summary"].iloc[0]
    if rankable(Y).any():
        metric, value = Message("average precision"), summary["average_precision"]
    elif np.isfinite(value := tables["labels"]["auc"].mean()):
        metric = Message("AUC")
    else:
        metric, value = Message("Hamming loss"), summary["hamming_loss"]
    return Message(
        "Against the true labels of {patients} patients, {metric} is {value:.3f}. That is external "
        "validation only if the model was fitted on other patients.",
        patients=len(Y),
        metric=metric,
        value=value,
    )
