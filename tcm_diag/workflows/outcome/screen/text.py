"""What `screen` says of its tables."""

from typing import TypeAlias

import pandas as pd

from tcm_diag.data.study import Study
from tcm_diag.data.table import few
from tcm_diag.durations import duration
from tcm_diag.messages import Message

Tables: TypeAlias = dict[str, pd.DataFrame]

_ENOUGH_EVENTS_PER_VARIABLE = 10
_FEW_PATIENTS = 20  # for a sandwich variance
_LEVEL = 0.05
_MOST_NAMED = 30


def findings(study: Study, tables: Tables) -> list[Message]:
    summary, is_cox = tables["summary"].to_dict("records")[0], "final" in tables
    counts = {"events": summary["events"], "patients": summary["patients"], "outcome": study.labels[0]}
    sentences = [
        Message("{events} of {patients} patients have {outcome}.", **counts)
        if study.horizon is None
        else Message(
            "{events} of {patients} patients had {outcome} by {horizon}.",
            horizon=duration(study.horizon, study.time_column),
            **counts,
        )
    ]
    if summary["records"] > summary["patients"]:
        sentences.append(
            Message("They have {records} records, which tests and intervals allow for.", records=len(study))
        )
    passed = int(tables["univariate"]["passed"].sum())
    sentences.append(
        Message("{passed} of {items} items are candidates.", passed=passed, items=len(study.items))
    )
    if not summary["variables"]:
        return [*sentences, Message("The model holds no item.")]
    terms = tables["final"] if is_cox else tables["model"][1:]
    sentences.append(
        Message(
            "The model holds {items}, with {events:.1f} events per variable.",
            items=few(list(dict.fromkeys(terms["item"])), _MOST_NAMED),
            events=summary["events_per_variable"],
        )
    )
    sentences.append(
        Message(
            "Its {figure} on these same patients is {value:.3f}, which is optimistic, as are p values after "
            "selection; crossval gives the figure for new patients.",
            figure=Message("Harrell's C") if is_cox else "AUC",
            value=summary["c_index" if is_cox else "auc"],
        )
    )
    if is_cox and (drifting := tables["hazards"].query("p < @_LEVEL")["item"].dropna().tolist()):
        sentences.append(
            Message(
                "Hazards may not be proportional for {items} (p < 0.05): read their ratios as averages over "
                "time.",
                items=few(drifting, _MOST_NAMED),
            )
        )
    return sentences


def cautions(study: Study, tables: Tables) -> list[Message]:
    summary, notes = tables["summary"].iloc[0], []
    if summary["events_per_candidate"] < _ENOUGH_EVENTS_PER_VARIABLE:
        notes.append(
            Message(
                "There are {events:.1f} events for each variable that passed the screen. Below {enough}, the "
                "choice of items is unstable and ratios are exaggerated.",
                events=summary["events_per_candidate"],
                enough=_ENOUGH_EVENTS_PER_VARIABLE,
            )
        )
    missing = tables["missing"]
    if uneven := missing["item"][missing["p"] < _LEVEL / max(len(missing), 1)].tolist():
        notes.append(
            Message(
                "How often these items are missing differs with the outcome: {items}. The models allow for "
                "that, unless the gap also depends on the answer itself.",
                items=few(uneven, _MOST_NAMED),
            )
        )
    if study.n_patients < min(len(study), _FEW_PATIENTS):
        notes.append(
            Message(
                "The records come from only {patients} patients, so p values and intervals are rough.",
                patients=study.n_patients,
            )
        )
    return notes


def ratio_methods(tables: Tables) -> list[Message]:
    """How the ratios and their intervals were found."""
    is_cox = "final" in tables
    methods = [
        Message("Hazard ratios are unshrunk, and have 95% Wald intervals.")
        if is_cox
        else Message("Odds ratios are unshrunk, and have 95% Wald intervals.")
    ]
    if any(tables[name]["separated"].any() for name in ("unadjusted", "model", "final") if name in tables):
        methods.append(
            Message(
                "In a model with separation, the estimates are Firth's, and intervals and p values come from "
                "the profile of the penalised likelihood.",
                cites=["Firth 1993", "Heinze 2002"],
            )
        )
    if is_cox and len(tables["hazards"]):
        methods.append(
            Message(
                "Proportional hazards were checked by score tests on Kaplan-Meier time.",
                cites=["Grambsch 1994"],
            )
        )
    return methods
