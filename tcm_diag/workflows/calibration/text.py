"""What `calibrate` says: its findings, methods and notes."""

from typing import Any

import numpy as np
import pandas as pd

from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.models.catalogue import describe_models
from tcm_diag.selection.methods import describe_cox
from tcm_diag.settings import Settings
from tcm_diag.workflows.calibration.tables import FIGURES, REJECTION_LEVEL
from tcm_diag.workflows.outcome.shared import horizon_methods, selection_methods, unused_time_notes


def findings(summary: pd.DataFrame, repeats: int) -> list[Message]:
    """With several labels, figures are means over them."""
    means = summary.groupby(["model", "calibrator"], sort=False)[["auc", "brier", "ece", "ece_floor"]].mean()
    model, calibrator = means["brier"].idxmin()
    best, labels = means.loc[model, calibrator], summary["label"].nunique()
    sentences = [
        Message(
            "Over {repeats} splits the lowest median Brier score was {brier:.3f}, by {model} + {calibrator} "
            "(AUC {auc:.3f}); the best of several rows is slightly optimistic.",
            repeats=repeats,
            model=model,
            calibrator=calibrator,
            brier=best["brier"],
            auc=best["auc"],
        ),
        Message(
            "Its ECE was {ece:.3f}; perfect probabilities would show about {floor:.3f} on so few test "
            "patients.",
            ece=best["ece"],
            floor=best["ece_floor"],
        ),
    ]
    rejected = summary[summary["hl_p"] < REJECTION_LEVEL]
    pairs = dict.fromkeys(zip(rejected["model"], rejected["calibrator"], strict=True))
    rows = [Message("{model} + {calibrator}", model=model, calibrator=curve) for model, curve in pairs]
    if labels > 1:
        sentences.append(
            Message(
                "These are means over {labels} syndromes; {count} of the {total} rows are poorly calibrated "
                "(a median Hosmer-Lemeshow p below 0.05).",
                labels=labels,
                count=len(rejected),
                total=len(summary),
            )
        )
    elif rows:
        sentences.append(
            Message("Poorly calibrated (a median Hosmer-Lemeshow p below 0.05): {rows}.", rows=rows)
        )
    return sentences


def methods(
    study: Study, models: list[str], calibrators: list[str], repeats: int, screens: bool, settings: Settings
) -> list[Message]:
    sentences = [
        Message(
            "Patients were split {repeats} times, with stratification, into 80% for training and 20% for "
            "testing; imputation, screening, fitting and calibration used training patients only.",
            repeats=repeats,
        )
    ]
    if study.groups is not None:
        sentences.append(Message("Rows of one patient or group stayed on one side of each split."))
    sentences += describe_fitting(study, models, calibrators, screens, settings)
    sentences.append(
        Message(
            "Figures are medians and quartiles over the splits. ECE, MCE and the Hosmer-Lemeshow test used "
            "10 bins of equal size that never divide ties, and the test has a degree of freedom for each "
            "bin."
        )
    )
    return sentences


def describe_fitting(
    study: Study, models: list[str], calibrators: list[str], screens: bool, settings: Settings
) -> list[Message]:
    sentences = horizon_methods(study)
    if screens and study.time is not None:
        sentences += describe_cox(study, settings, shrunk=False)
    elif screens:
        sentences += selection_methods(settings, stepwise=True)
    described = _describe_calibrators(settings)
    for model in models:
        unpenalised = [Message("The logistic model had no penalty.")]
        sentences += unpenalised if model == "logistic" else describe_models([model], settings)
    if curves := [described[calibrator] for calibrator in calibrators if calibrator != "none"]:
        sentences.append(
            Message(
                "Calibrators were fitted to the training part's 5-fold out-of-fold scores: {curves}.",
                curves=curves,
            )
        )
    return sentences


def notes(study: Study, figures: pd.DataFrame, reading: dict[str, Any]) -> list[Message]:
    found = unused_time_notes(study, reading)
    if lacking := [name for name in FIGURES if np.isnan(figures[name]).any()]:
        found.append(
            Message(
                "In {count} of {total} splits some row has no {figures}, because its risks were all equal "
                "or its test patients too few. Medians are over the other splits.",
                count=figures["repeat"][figures[FIGURES].isna().any(axis=1)].nunique(),
                total=figures["repeat"].nunique(),
                figures=lacking,
            )
        )
    return found


def _describe_calibrators(settings: Settings) -> dict[str, Message]:
    return {
        "platt": Message(
            "Platt scaling (Platt 1999) of the log-odds or of a forest's vote share", cites=["Platt 1999"]
        ),
        "isotonic": Message("isotonic regression as a step function"),
        "rpr": Message(
            "shape-restricted polynomial regression (RPR; Wang, Li and Dang 2019) with its degree "
            "({degrees}) and bound ({bounds}) chosen by 3-fold Brier score",
            degrees=settings.degrees,
            cites=["Wang 2019"],
            bounds=[f"{bound:g}" for bound in settings.l1_bounds],
        ),
    }
