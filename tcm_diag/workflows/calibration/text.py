"""What `calibrate` says: its findings, methods and notes."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.options import Settings
from tcm_diag.report.headings import COLUMNS
from tcm_diag.report.table import p_text
from tcm_diag.selection.methods import describe_cox, describe_stepwise
from tcm_diag.workflows.calibration import verdict
from tcm_diag.workflows.calibration.tables import FIGURES
from tcm_diag.workflows.follow_up import describe_follow_up
from tcm_diag.workflows.outcome.methods import describe_fits, describe_grouping
from tcm_diag.workflows.outcome.shared import unused_time_notes


def row_name(model: str, calibrator: str) -> Message:
    """Such as "SVM + Platt". A model with no calibrator goes by its own name."""
    if calibrator == "none":
        return Message("{model}", model=model)
    return Message("{model} + {calibrator}", model=model, calibrator=calibrator)


def findings(summary: pd.DataFrame, repeats: int) -> list[Message]:
    """With several labels, figures are means over them."""
    means = summary.groupby(["model", "calibrator"], sort=False)[["auc", "brier", "ece", "ece_floor"]].mean()
    model, calibrator = means["brier"].idxmin()
    best, labels = means.loc[model, calibrator], summary["label"].nunique()
    figures = {"repeats": repeats, "name": row_name(model, calibrator), **best[["brier", "auc"]]}
    sentences = [
        Message(
            "Over {repeats} splits the lowest median Brier score was {brier:.3f}, by {name} (AUC {auc:.3f}); "
            "the best of several rows is slightly optimistic.",
            **figures,
        )
        if len(means) > 1
        else Message(
            "Over {repeats} splits, {name} had a median Brier score of {brier:.3f} and AUC of {auc:.3f}.",
            **figures,
        ),
        Message(
            "Its ECE was {ece:.3f}; perfect probabilities would show about {floor:.3f} on so few test "
            "patients.",
            ece=best["ece"],
            floor=best["ece_floor"],
        ),
    ]
    if labels == 1:
        return sentences + _verdicts(summary)
    counted = Message(
        "These are means over {labels} syndromes; {count} of the {total} rows are poorly calibrated.",
        labels=labels,
        count=int((summary["verdict"] == verdict.POOR).sum()),
        total=len(summary),
    )
    return [*sentences, counted]


def _verdicts(summary: pd.DataFrame) -> list[Message]:
    outside, sentences = verdict.out_of_bounds(summary), []

    def named(kind: str) -> list[Message]:
        rows = summary[summary["verdict"] == kind]
        return [_with_faults(row, outside.loc[place]) for place, row in rows.iterrows()]

    if poor := named(verdict.POOR):
        sentences.append(Message("Poorly calibrated: {rows}.", rows=poor))
    if unsure := named(verdict.UNSURE):
        sentences.append(Message("Doubtful, but with too few patients to tell: {rows}.", rows=unsure))
    return sentences or [Message("Neither the slope, the intercept nor the test of fit showed a fault.")]


def _with_faults(row: Any, outside: Any) -> Message:
    name, faults = row_name(row["model"], row["calibrator"]), []
    if outside["slope"]:
        faults.append(Message("slope {slope:.2f}", slope=row["slope"]))
    if outside["intercept"]:
        faults.append(Message("intercept {intercept:.2f}", intercept=row["intercept"]))
    if outside["hl_p"]:
        faults.append(Message("H-L {p}", p=p_text(row["hl_p"])))
    return Message("{figure} ({spread})", figure=name, spread=faults) if faults else name


def methods(study: Study, repeats: int, fitting: list[Message]) -> list[Message]:
    """`fitting` is what `describe_fitting` gave."""
    splitting = Message(
        "Patients were split {repeats} times, with stratification, into 80% for training and 20% for "
        "testing, and every step of fitting and calibration used the training patients alone.",
        repeats=repeats,
    )
    figures = Message(
        "Figures are medians and quartiles over the splits. ECE, MCE and the Hosmer-Lemeshow test used 10 "
        "bins of equal size that never divide ties, and the test had a degree of freedom for each bin."
    )
    censored = Message(
        "Because of censoring, the test took the Greenwood-Nam-D'Agostino form, in which bins are joined "
        "until each has five events."
    )
    judging = Message(
        "Calibration was judged poor if the median p was below {level:g}, or if the median calibration slope "
        "was outside {least:g} to {most:g} or the median intercept outside ±{intercept:g}, and further from "
        "its ideal value than its 95% margin of error.",
        level=verdict.REJECTION_LEVEL,
        least=verdict.LEAST_SLOPE,
        most=verdict.MOST_SLOPE,
        intercept=verdict.MOST_INTERCEPT,
    )
    tests = [figures, censored] if study.censored.any() else [figures]
    return [splitting, *describe_grouping(study), *fitting, *tests, judging]


def describe_fitting(
    study: Study,
    models: list[str],
    calibrators: list[str],
    screens: bool,
    settings: Settings,
    notes: Sequence[Message] = (),
) -> list[Message]:
    """What `fit_calibrated` did. `notes` are those that its fits left."""
    sentences = describe_follow_up(study, models)
    if screens and study.time is not None:
        sentences += describe_cox(study, settings, shrunk=False)
    elif screens:
        sentences += describe_stepwise(study, settings, shrunk=False)
    sentences += describe_fits(models, study, settings, notes, penalised=False)
    described = _describe_calibrators(settings)
    if curves := [described[calibrator] for calibrator in calibrators if calibrator != "none"]:
        sentences.append(
            Message(
                "Calibrators were fitted to the training part's 5-fold out-of-fold scores: {curves}.",
                curves=curves,
            )
        )
    return list(dict.fromkeys(sentences))  # a model may repeat the screen's steps


def notes(study: Study, figures: pd.DataFrame, reading: dict[str, Any]) -> list[Message]:
    found, undefined = unused_time_notes(study, reading), figures[FIGURES].isna()
    if lacking := [name for name in FIGURES if undefined[name].any()]:
        found.append(
            Message(
                "In {count} of {total} splits some row has no {figures}, because its risks were all equal "
                "or its test patients too few. Medians are over the other splits.",
                count=figures["repeat"][undefined.any(axis=1)].nunique(),
                total=figures["repeat"].nunique(),
                figures=[COLUMNS[name] for name in lacking],
            )
        )
    return found


def _describe_calibrators(settings: Settings) -> dict[str, Message]:
    return {
        "platt": Message("Platt scaling of the log-odds or of a forest's vote share", cites=["Platt 1999"]),
        "isotonic": Message("isotonic regression as a step function"),
        "rpr": Message(
            "shape-restricted polynomial regression (RPR) with its degree ({degrees}) and bound ({bounds}) "
            "chosen by 3-fold Brier score",
            degrees=settings.degrees,
            cites=["Wang 2019"],
            bounds=[f"{bound:g}" for bound in settings.l1_bounds],
        ),
    }
