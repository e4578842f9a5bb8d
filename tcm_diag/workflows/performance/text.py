"""What a methods paragraph says of a validation."""

from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.workflows.performance.predictions import CROSS_VALIDATED


def describe_cutoffs(rule: str | float) -> Message:
    if rule == "prevalence":
        return Message("Each cut-off was set so that as many training patients were diagnosed as were cases.")
    if rule == "youden":
        return Message("Each cut-off maximised Youden's index in the training patients.")
    return Message("A probability of {cutoff:g} or more was taken as positive.", cutoff=rule)


def describe_performance(study: Study, cross_validated: bool) -> list[Message]:
    """The figures of `performance_tables`. Whoever weights for censoring says how."""
    sentences = [
        Message(
            "The 95% intervals were DeLong's for the AUC, Wilson's for sensitivity, specificity and "
            "predictive values, and large-sample ones for Cohen's kappa.",
            cites=["DeLong 1988"],
        )
    ]
    if cross_validated:
        sentences.append(
            Message(
                "Their variances were multiplied by {factor:g}, since the folds shared training patients.",
                factor=CROSS_VALIDATED,
            )
        )
    if study.patients is not None:
        sentences.append(Message("Intervals allowed for each patient's repeat visits by sandwich variances."))
    if study.time is not None:
        sentences.append(Message("Harrell's C used all follow-up to the horizon.", cites=["Harrell 1996"]))
    sentences.append(
        Message(
            "Calibration was judged by its slope and intercept, the Brier score and the {test} test.",
            test="Greenwood-Nam-D'Agostino" if study.censored.any() else "Hosmer-Lemeshow",
        )
    )
    if len(study.labels) == 1:
        sentences.append(Message("A decision curve gave the net benefit at each risk threshold."))
    if study.subgroups:
        sentences.append(
            Message("The same predictions were also judged by {columns}.", columns=list(study.subgroups))
        )
    return sentences


def subgroup_notes(study: Study) -> list[Message]:
    return [
        Message("Rows that are in no subgroup, since {column} is blank: {count}.", column=column, count=blank)
        for column, answers in study.subgroups.items()
        if (blank := int((answers == "").sum()))
    ]
