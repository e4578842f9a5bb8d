"""What the analyses of syndromes share: their arguments, and the sentences of their methods."""

from collections.abc import Sequence
from typing import Any

from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.options import Settings
from tcm_diag.problems import InputError
from tcm_diag.workflows.common import Data, open_study, without_censored


def open_labelled(data: Data, reading: dict[str, Any]) -> Study:
    """The patients whose labels are known, in canonical order."""
    study = without_censored(open_study(data, reading))
    require_variety(study)
    return study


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


def describe_ranking(method: str, settings: Settings) -> Message:
    if method == "ig":
        return Message("Items were ranked for each syndrome by information gain, in bits.")
    return Message(
        "Items were ranked for each syndrome by out-of-bag permutation importance in a random forest of "
        "{trees} trees (Breiman 2001), taken as the exact mean over all permutations.",
        trees=settings.trees,
        cites=["Breiman 2001"],
    )


def describe_folds(folds: int, repeats: int, study: Study) -> list[Message]:
    sentences = [
        Message(
            "Models were tested by {folds}-fold cross-validation, stratified over all syndromes "
            "(repeats: {repeats}); imputation, scaling, ranking and tuning used the training folds alone.",
            folds=folds,
            repeats=repeats,
        )
    ]
    if study.groups is not None and study.units.max() + 1 == folds:
        sentences[0] = Message(
            "Each of the {folds} groups was tested in turn on models fitted to the others; imputation, "
            "scaling, ranking and tuning used the training groups alone.",
            folds=folds,
        )
    elif study.groups is not None:
        sentences.append(Message("Rows of one patient or group stayed on one side of each split."))
    sentences.append(
        Message(
            "Hamming loss, one-error, coverage, ranking loss and average precision (Zhang and Zhou 2007) are "
            "means and standard deviations over folds, with a syndrome diagnosed at a probability of 0.5.",
            cites=["Zhang 2007"],
        )
    )
    sentences.append(
        Message(
            "Differences between models have 95% intervals that allow for overlapping training sets "
            "(Nadeau and Bengio 2003).",
            cites=["Nadeau 2003"],
        )
    )
    return sentences
