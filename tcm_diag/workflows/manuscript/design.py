"""What the data themselves say of a study's design, for its methods."""

from collections import Counter

import numpy as np

from tcm_diag.data.study import Study
from tcm_diag.data.table import few
from tcm_diag.durations import duration
from tcm_diag.messages import Message
from tcm_diag.workflows.common import case_counts
from tcm_diag.workflows.manuscript.sets import Sets

_KINDS = {
    "binary": Message("with two answers"),
    "graded": Message("graded"),
    "categorical": Message("categorical"),
    "numeric": Message("measured"),
}


def design_sentences(sets: Sets, one_outcome: bool) -> dict[str, list[Message]]:
    """By the section that each belongs in."""
    study = sets.training
    held_out = [
        Message(
            "Nothing was learned from these patients: the model and its cut-offs were fixed on the training "
            "set and applied to them unchanged."
        )
    ]
    if sets.lacking:
        held_out.append(
            Message("They had no record of {items}, which the model does not use.", items=few(sets.lacking))
        )
    return {
        "outcome": _outcome(study) if one_outcome else _syndromes(study),
        "items": [_items(study), _missing(study)],
        "assumed": list(study.assumptions),
        "size": [_size(study, one_outcome)],
        "held_out": [sets.how, *held_out] if sets.how else [],
    }


def _outcome(study: Study) -> list[Message]:
    if study.horizon is None:
        return [Message("The outcome was {label}.", label=study.labels[0])]
    horizon = duration(study.horizon, study.time_column)
    return [Message("The outcome was {label} by {horizon}.", label=study.labels[0], horizon=horizon)]


def _syndromes(study: Study) -> list[Message]:
    commonest = [study.labels[label] for label in study.commonest_labels]
    sentences = [
        Message(
            "The syndromes to be diagnosed were {labels} ({count} in all).",
            labels=few(commonest),
            count=len(commonest),
        )
    ]
    if len(commonest) == 1:
        return [Message("The syndrome to be diagnosed was {label}.", label=commonest[0])]
    return sentences + [Message("A patient can have several syndromes.")] * bool(
        (study.Y.sum(axis=1) > 1).any()
    )


def _items(study: Study) -> Message:
    counts: Counter[str] = Counter(item.kind for item in study.items)
    kinds = [
        Message("{count} {kind}", count=counts[code], kind=kind)
        for code, kind in _KINDS.items()
        if counts[code]
    ]
    return Message("There were {count} candidate items ({kinds}).", count=len(study.items), kinds=kinds)


def _missing(study: Study) -> Message:
    if not (gaps := np.isnan(study.X)).any():
        return Message("The data that built the model had no missing answers.")
    return Message(
        "In the data that built the model, {cells:.1%} of the answers were missing, and {rows:.1%} of the "
        "records lacked at least one. Their handling is described with the model.",
        cells=gaps.mean(),
        rows=gaps.any(axis=1).mean(),
    )


def _size(study: Study, one_outcome: bool) -> Message:
    cases = case_counts(study)
    if one_outcome or len(cases) == 1:
        return Message(
            "The model was built on {patients} patients, with {cases}: {ratio:.1f} for each candidate item.",
            patients=study.n_patients,
            cases=Message("{count} who had the event", count=cases[0])
            if one_outcome
            else Message("{count} who had the syndrome", count=cases[0]),
            ratio=cases[0] / len(study.items),
        )
    return Message(
        "The model was built on {patients} patients, with {least} to {most} cases of each syndrome.",
        patients=study.n_patients,
        least=min(cases),
        most=max(cases),
    )
