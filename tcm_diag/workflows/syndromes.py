"""What the analyses of syndromes share: their arguments, and the sentences of their methods."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.problems import InputError
from tcm_diag.settings import Settings, as_list, require_count
from tcm_diag.workflows.common import Data, open_study, without_censored

Names: TypeAlias = str | Sequence[str]


def open_labelled(data: Data, reading: dict[str, Any]) -> Study:
    """The patients whose labels are known, in canonical order."""
    study = without_censored(open_study(data, reading))
    require_variety(study)
    return study


def subset_sizes(k: int | str | Sequence[int], study: Study) -> tuple[list[int], list[Message]]:
    """The sizes, rising and capped at the number of items, with a note if that changed any."""
    sizes = [int(size) if size.isdecimal() else size for size in as_list(k) or [""]]
    for size in sizes:
        require_count("k", size)
    n_items, notes = len(study.items), []
    if max(map(int, sizes)) > n_items:
        notes.append(Message("There are {items} items, so --k is capped at {items}.", items=n_items))
    return sorted({min(int(size), n_items) for size in sizes}), notes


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
            "means and standard deviations over folds, with a syndrome diagnosed at a probability of 0.5."
        )
    )
    sentences.append(
        Message(
            "Differences between models have 95% intervals that allow for overlapping training sets "
            "(Nadeau and Bengio 2003)."
        )
    )
    return sentences


def describe_models(models: Sequence[str], settings: Settings) -> list[Message]:
    """A sentence for each model that needs more than its name."""
    sentences = {
        "prevalence": Message("The prevalence model gave every patient each syndrome's training prevalence."),
        "mlknn": Message(
            "ML-kNN (Zhang and Zhou 2007) used all items, {neighbors} neighbours and smoothing "
            "{smoothing:g}.",
            neighbors=settings.neighbors,
            smoothing=settings.smoothing,
        ),
        "real": Message(
            "REAL (Liu et al. 2012) ran ML-kNN with {neighbors} neighbours on each syndrome's own best "
            "items, scaled to [0, 1]; neighbours at equal distance shared the places left.",
            neighbors=settings.neighbors,
        ),
        "real-tuned": Message(
            "Tuned REAL used at most {k} items a syndrome, weighted by their scores; ridge logistic "
            "regression joined neighbour votes at several subset sizes and numbers of neighbours, by inner "
            "cross-validation.",
            k=settings.k,
        ),
        "logistic": Message(
            "Logistic regression had a ridge penalty, chosen for each syndrome by inner cross-validation."
        ),
        "forest": Message("Each random forest (Breiman 2001) had {trees} trees.", trees=settings.trees),
        "stack": Message(
            "The stack joined tuned REAL, the forest and logistic regression on their held-out predictions."
        ),
        "chain": Message("The classifier chain linked logistic regressions, commonest syndrome first."),
        "powerset": Message(
            "The label powerset was a multinomial logistic model of the syndrome combinations."
        ),
    }
    return [sentences[model] for model in models if model in sentences]
