"""What `fit` says: its findings, its notes, and the methods of the steps that ran."""

from collections.abc import Sequence

import pandas as pd

from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.models.catalogue import CATALOGUE, CLASSIFIERS
from tcm_diag.models.model import Model
from tcm_diag.models.points.scale import scales_of
from tcm_diag.workflows.calibration.text import describe_fitting
from tcm_diag.workflows.follow_up import describe_follow_up
from tcm_diag.workflows.outcome.methods import (
    describe_fits,
    describe_grouping,
    describe_outcome_model,
    describe_risk_cutoff,
)
from tcm_diag.workflows.performance.refitting import WIDENED
from tcm_diag.workflows.performance.text import describe_cutoffs, describe_performance
from tcm_diag.workflows.prediction.fit.recipe import Recipe


def findings(
    model: Model, tables: dict[str, pd.DataFrame], one_outcome: bool, folds: int | None
) -> list[Message]:
    sentences = [
        Message(
            "Fitted {model} on {patients} patients. A new patient needs to answer {used} of the {items} "
            "items.",
            model=model.name,
            patients=model.training["patients"],
            used=len(model.items),
            items=model.width,
        )
    ]
    cutoff = tables["cutoffs"].iloc[0]
    if one_outcome and not scales_of(model.predictor):
        sentences.append(
            Message("A risk of {cutoff:.3f} or more is called positive.", cutoff=cutoff["cutoff"])
        )
    elif one_outcome and pd.notna(cutoff["cutoff"]):
        sentences.append(
            Message(
                "A total of {total} or more, which is a risk of {cutoff:.3f}, is called positive.",
                total=int(cutoff["cutoff"]),
                cutoff=cutoff["probability"],
            )
        )
    return sentences + ([] if folds is None else _accuracy(tables["labels"].dropna(subset="auc_low"), folds))


def _accuracy(labels: pd.DataFrame, folds: int) -> list[Message]:
    if labels.empty:
        return []
    if len(labels) == 1:
        return [
            Message(
                "In {folds}-fold cross-validation the AUC was {auc:.3f} (95% CI {auc_low:.3f} to "
                "{auc_high:.3f}), with sensitivity {sensitivity:.3f} and specificity {specificity:.3f}.",
                folds=folds,
                **labels.iloc[0][["auc", "auc_low", "auc_high", "sensitivity", "specificity"]],
            )
        ]
    return [
        Message(
            "In {folds}-fold cross-validation the mean AUC was {auc:.3f}, and {better} of the {labels} "
            "syndromes were told apart better than by chance.",
            folds=folds,
            auc=labels["auc"].mean(),
            better=int((labels["auc_low"] > 0.5).sum()),
            labels=len(labels),
        )
    ]


def notes(model: Model, tables: dict[str, pd.DataFrame]) -> list[Message]:
    found = []
    if CATALOGUE[model.name].holds_patients:
        found.append(
            Message(
                "This model holds its training patients' answers with their diagnoses, and a rare pattern "
                "can point to one person. Guard its file as you would the data, or use --model points, which "
                "holds no patient."
            )
        )
    cutoffs = tables["cutoffs"]
    if never := cutoffs["label"][cutoffs["cutoff"].isna() & (cutoffs["k"] > 0)].tolist():
        found.append(
            Message("No total reaches the cut-off, so nobody will be diagnosed with: {labels}.", labels=never)
        )
    return found


def methods(recipe: Recipe, model: Model, study: Study, fit_notes: Sequence[Message]) -> list[Message]:
    name, settings = recipe.name, recipe.settings
    if recipe.calibrator is not None:
        screens = name in CLASSIFIERS and recipe.screen
        sentences = describe_fitting(study, [name], [recipe.calibrator], screens, settings, fit_notes)
    elif recipe.one_outcome and recipe.screen:
        sentences = describe_outcome_model(name, study, settings, fit_notes)
    else:
        sentences = describe_follow_up(study, [name]) + describe_fits([name], study, settings, fit_notes)
    if scales_of(model.predictor):
        return [*sentences, _describe_threshold(recipe.rule)]
    return [*sentences, (describe_risk_cutoff if recipe.one_outcome else describe_cutoffs)(recipe.rule)]


def _describe_threshold(rule: str | float) -> Message:
    if rule == "prevalence":
        return Message(
            "Each threshold was the whole total that diagnosed most nearly as many training patients as "
            "were cases."
        )
    if rule == "youden":
        return Message(
            "Each threshold was the whole total that maximised Youden's index in the training patients."
        )
    return Message(
        "Each threshold was the lowest whole total with a probability of {cutoff:g} or more.", cutoff=rule
    )


def validation_methods(study: Study, folds: int, by_length: bool) -> list[Message]:
    sentences = [
        Message(
            "The model was tested by stratified {folds}-fold cross-validation, in which every step of "
            "fitting, from the choice of items to the cut-offs, was repeated on the training folds alone.",
            folds=folds,
        ),
        *describe_grouping(study),
        *describe_performance(study, cross_validated=True),
        WIDENED,
    ]
    if by_length:
        sentences.append(
            Message(
                "Scales limited to fewer questions were fitted and tested on the same folds, with intervals "
                "that allow for overlapping training sets.",
                cites=["Nadeau 2003"],
            )
        )
    return sentences
