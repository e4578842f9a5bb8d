"""What the analyses of syndromes share: their arguments, and the sentences of their methods."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.options import Settings
from tcm_diag.problems import InputError
from tcm_diag.workflows.command import Call
from tcm_diag.workflows.common import open_study, outcome_counts
from tcm_diag.workflows.follow_up import allowing_for_censoring
from tcm_diag.workflows.performance.refitting import WIDENED
from tcm_diag.workflows.performance.tables import require_few_subgroups
from tcm_diag.workflows.performance.text import describe_cutoffs, describe_performance
from tcm_diag.workflows.syndromes.scoreboard import CRITERIA


def open_to_validate(call: Call) -> tuple[Study, str | float]:
    """The patients in canonical order, with their weights and subgroups, and the rule for cut-offs."""
    study = allowing_for_censoring(open_study(call["data"], call.reading))
    require_variety(study)
    require_few_subgroups(study)
    require_two_of_each(study)
    default = "youden" if is_one_outcome(call, study) else "prevalence"
    return study, default if call["cutoff"] is None else call["cutoff"]


def is_one_outcome(call: Call, study: Study) -> bool:
    """Whether the study is of a clinical outcome, and not of syndromes, of which it too may have one."""
    return len(study.labels) == 1 and (isinstance(call["data"], Study) or bool(as_read(study).get("outcome")))


def as_read(study: Study) -> dict[str, Any]:
    """The reading options, whether flags or a scale file gave them."""
    return {} if study.codebook is None else study.codebook.reading


def require_two_of_each(study: Study) -> None:
    if len(study.labels) == 1 and (rarer := min(outcome_counts(study))) < 2:
        raise InputError(
            "Validation needs at least 2 patients with {label} and 2 without, and one of the two groups has "
            "{count}. Collect more patients, or choose another column.",
            label=study.labels[0],
            count=rarer,
        )


def subset_sizes(sizes: Sequence[int], study: Study) -> tuple[list[int], list[Message]]:
    """The sizes, rising and capped at the number of items, with a note if that changed any."""
    n_items, notes = len(study.items), []
    if max(sizes) > n_items:
        notes.append(Message("There are {items} items, so --k is capped at {items}.", items=n_items))
    return sorted({min(size, n_items) for size in sizes}), notes


def require_variety(study: Study) -> None:
    if study.Y.all(axis=0).sum() + (~study.Y.any(axis=0)).sum() == len(study.labels):
        raise InputError(
            "Every patient has the same {labels}, so there is nothing to learn. Check --labels.",
            labels=study.labels[:6],
        )


def describe_ranking(method: str, study: Study, settings: Settings) -> list[Message]:
    cites = []
    if method == "ig":
        score = Message("information gain, in bits")
        gaps = Message(
            "An item's gain was that among the patients who answered it, multiplied by their share."
        )
    else:
        score = Message(
            "out-of-bag permutation importance in a random forest of {trees} trees, taken as the exact mean "
            "over all permutations",
            trees=settings.trees,
        )
        gaps = Message("For that forest, a missing answer was drawn at random from its item's given answers.")
        cites = ["Breiman 2001"]
    if len(study.labels) == 1:
        ranked = Message("Items were ranked by {score}.", score=score, cites=cites)
    else:
        ranked = Message("Items were ranked for each syndrome by {score}.", score=score, cites=cites)
    return [ranked, gaps] if np.isnan(study.X).any() else [ranked]


def describe_validation(
    study: Study, folds: int, repeats: int, rule: str | float, criterion: str
) -> list[Message]:
    """How the models were tested and judged."""
    if study.groups is not None and study.n_units == folds < study.n_patients:
        design = Message("Each of the {folds} groups was tested in turn.", folds=folds)
    elif repeats > 1:
        design = Message(
            "Models were tested by stratified {folds}-fold cross-validation, repeated {repeats} times.",
            folds=folds,
            repeats=repeats,
        )
    else:
        design = Message("Models were tested by stratified {folds}-fold cross-validation.", folds=folds)
    if criterion == "average_precision":
        judging = Message(
            "Hamming loss (at a probability of 0.5), one-error, coverage, ranking loss and average precision "
            "were summarised by their means and standard deviations over folds.",
            cites=["Zhang 2007"],
        )
    else:
        judging = Message("Models were judged by their mean {metric} over folds.", metric=CRITERIA[criterion])
    return [
        design,
        Message("Every model was fitted afresh on each training part."),
        judging,
        Message(
            "The 95% intervals of differences between models allowed for overlapping training sets.",
            cites=["Nadeau 2003"],
        ),
        describe_cutoffs(rule),
        *describe_performance(study, cross_validated=True),
        WIDENED,
    ]
