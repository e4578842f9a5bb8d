"""Methods sentences on how a model of one outcome was fitted, from the steps that ran."""

from collections.abc import Sequence

import numpy as np

from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.models.catalogue import CATALOGUE, describe_models
from tcm_diag.models.outcome import DEFAULT_CUTOFF, is_screened
from tcm_diag.options import Settings
from tcm_diag.selection.methods import (
    describe_cox,
    describe_detours,
    describe_forced,
    describe_screen,
    describe_stepwise,
)
from tcm_diag.workflows.follow_up import describe_follow_up
from tcm_diag.workflows.syndromes.shared import describe_ranking


def describe_outcome_model(
    model: str, study: Study, settings: Settings, notes: Sequence[Message] = ()
) -> list[Message]:
    """What the `outcome_learner` did. `notes` are those that its fits left."""
    sentences = describe_follow_up(study, [model])
    if is_screened(model):
        sentences += describe_screen(study, settings)
    return sentences + describe_fits([model], study, settings, notes)


def describe_fits(
    models: Sequence[str],
    study: Study,
    settings: Settings,
    notes: Sequence[Message] = (),
    penalised: bool = True,
    sized: bool = True,
) -> list[Message]:
    """Each model's own steps and settings, and how it met gaps.

    `penalised` concerns `logistic`, and `sized` says that `real` had the one size in the settings.
    """
    sentences = []
    if any(CATALOGUE[model].ranks_items for model in models):
        sentences += describe_ranking(settings.method, study, settings)
    if "stepwise" in models:
        sentences += describe_stepwise(study, settings)
    if "cox" in models:
        sentences += describe_cox(study, settings)
    members = ("real-tuned", "forest", "logistic") if "stack" in models else ()
    sentences += describe_models([model for model in members if model not in models], settings)
    for model in models:
        is_plain = model == "logistic" and not penalised
        sentences += (
            [Message("The logistic model had no penalty.")]
            if is_plain
            else describe_models([model], settings)
        )
        if model == "real" and sized:
            sentences.append(Message("It used at most {k} items of a ranking.", k=settings.k))
        if model == "points":
            sentences += describe_forced(settings)
    if study.patients is not None and {"mlknn", "real"} & set(models):
        sentences.append(Message("A patient's other visits were not their neighbours."))
    return sentences + describe_detours(notes) + _describe_gaps(models, study)


def describe_risk_cutoff(rule: str | float | None) -> Message:
    rule = DEFAULT_CUTOFF if rule is None else rule
    if rule == "youden":
        return Message("The cut-off maximised Youden's J in the training patients.")
    if rule == "prevalence":
        return Message("The cut-off called as many training patients high-risk as had the outcome.")
    return Message("The cut-off was fixed at a risk of {cutoff:g}.", cutoff=rule)


def describe_grouping(study: Study) -> list[Message]:
    """Who stayed together when the patients were split."""
    sentences = []
    if study.patients is not None:
        sentences.append(
            Message(
                "The {rows} records came from {patients} patients, and a patient's records stayed on one "
                "side of every split.",
                rows=len(study),
                patients=study.n_patients,
            )
        )
    if (groups := study.n_units) < study.n_patients:
        sentences.append(
            Message(
                "Related or identical records were kept together, in {groups} groups that no split divided.",
                groups=groups,
            )
        )
    return sentences


def _describe_gaps(models: Sequence[str], study: Study) -> list[Message]:
    if not np.isnan(study.X).any():
        return []
    sentences = []
    if averaging := [model for model in models if CATALOGUE[model].takes_gaps and model != "prevalence"]:
        sentences.append(
            Message(
                "In predictions ({models}), a missing answer made its item's mean contribution in the "
                "training patients.",
                models=averaging,
            )
        )
    if filled := [model for model in models if not CATALOGUE[model].takes_gaps]:
        sentences.append(
            Message(
                "For models that need complete answers ({models}), a missing answer was replaced by the "
                "training patients' median or commonest category.",
                models=filled,
            )
        )
    return sentences
