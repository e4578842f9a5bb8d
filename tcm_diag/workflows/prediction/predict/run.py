"""Diagnoses for new patients, and external validation when their true labels are known."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from tcm_diag.arrays import Array, Bools, Floats
from tcm_diag.data.study import Study
from tcm_diag.data.table import few
from tcm_diag.messages import Message
from tcm_diag.models.explain import answer_effects
from tcm_diag.models.file.archive import load_model
from tcm_diag.models.model import Model
from tcm_diag.problems import InputError
from tcm_diag.result import Result
from tcm_diag.workflows.command import Call
from tcm_diag.workflows.common import make_result
from tcm_diag.workflows.prediction.predict.validation import validate

_EACH_WAY = 3  # answers shown that raise a probability, and as many that lower it
_LEAST_EFFECT = 1e-9


def run(call: Call) -> Result:
    model = call["model"]
    file = None if isinstance(model, Model) else Path(model).name
    model = model if isinstance(model, Model) else load_model(model)
    study, known = model.read(call["data"], **call.reading)
    if call["missing"] == "drop":
        study, known = _complete(study, known)
    scores = model.scores(study.X)
    scored = ~np.isnan(scores[:, 0])
    ids = study.rows.astype(str) if study.ids is None else study.ids
    tables = {"predictions": _predictions(model, study, ids, scores)}
    if call["explain"] and scored.any():
        effects = answer_effects(model, study.X[scored], call["jobs"], call.progress)
        tables["explanations"] = _explanations(model, study.take(scored), ids[scored], effects)
    validation = validate(model, study, known, scores)
    is_nameless = study.ids is None and not isinstance(call["data"], Study)
    by_row = [Message("The file has no identifier column, so `id` is the row number.")] * is_nameless
    result = make_result(
        call,
        study,
        call.recorded(model_file=file),
        tables | validation.tables,
        [_headline(model, study, scores), *validation.findings],
        [*_methods(model, study), *validation.methods],
        [*by_row, *_unscored(model, study, scored), *validation.notes],
    )
    result.run["labels"] = len(model.labels)
    return result


def _complete(study: Study, known: Bools) -> tuple[Study, Bools]:
    """Without the patients who left any of the model's items unanswered."""
    lacking = np.isnan(study.X).sum(axis=1) > 0
    if lacking.all():
        raise InputError("Every patient has a missing answer, so --missing drop leaves nobody. Leave it out.")
    if not lacking.any():
        return study, known
    note = Message(
        "Left out for a missing answer: {count} (rows {rows}).",
        count=int(lacking.sum()),
        rows=few(study.rows[lacking].tolist()),
    )
    left_out = {**study.left_out, Message("An answer is missing"): int(lacking.sum())}
    return replace(study.take(~lacking), left_out=left_out, notes=(*study.notes, note)), known[~lacking]


def _predictions(model: Model, study: Study, ids: Array, scores: Floats) -> pd.DataFrame:
    """Of equal probabilities, the label that comes first in the model ranks first."""
    ranks = 1 + np.argsort(np.argsort(-scores, axis=1, kind="stable"), axis=1)
    return pd.DataFrame(
        {
            "id": np.repeat(ids, len(model.labels)),
            "label": np.tile(np.array(model.labels, object), len(study)),
            "probability": scores.ravel(),
            "diagnosed": (scores >= model.cutoffs).ravel(),
            "rank": pd.arrays.IntegerArray(ranks.ravel(), np.isnan(scores).ravel()),
            "unanswered": np.isnan(study.X).sum(axis=1).repeat(len(model.labels)),
            "cutoff": np.tile(model.cutoffs, len(study)),
        }
    )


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


def _headline(model: Model, study: Study, scores: Floats) -> Message:
    diagnosed, scored = (scores >= model.cutoffs).any(axis=1), ~np.isnan(scores[:, 0])
    counts = {"diagnosed": int(diagnosed.sum()), "others": int((scored & ~diagnosed).sum())}
    size = Message("Patients: {patients}", patients=len(study))
    if study.patients is not None:
        size = Message(
            "Visits: {visits}, by {patients} patients", visits=len(study), patients=study.n_patients
        )
    if len(model.labels) == 1:
        return Message(
            "{size}. At or above the cut-off: {diagnosed}. Below it: {others}.", size=size, **counts
        )
    return Message(
        "{size}. With a diagnosis: {diagnosed}. None reached the threshold: {others}.", size=size, **counts
    )


def _methods(model: Model, study: Study) -> list[Message]:
    sentences = [
        Message(
            "The {model} model, fitted on {patients} patients, was applied with its cut-offs unchanged.",
            model=model.name,
            patients=model.training["patients"],
        )
    ]
    if np.isnan(study.X).any():
        sentences.append(
            Message(
                "The training patients' answers stood in for missing ones, and no prediction was made for a "
                "patient who answered under half of the model's items."
            )
        )
    return sentences


def _unscored(model: Model, study: Study, scored: Bools) -> list[Message]:
    notes = []
    if not scored.all():
        notes.append(
            Message(
                "Not predicted, for answering fewer than {least} of the model's {items} items: {count} (rows "
                "{rows}).",
                least=model.least_answers,
                items=len(model.items),
                count=int((~scored).sum()),
                rows=few(study.rows[~scored].tolist()),
            )
        )
    return notes
