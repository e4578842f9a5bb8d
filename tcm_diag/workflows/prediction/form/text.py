"""The form's sentences. Those with a place in braces are filled in by its script."""

from tcm_diag.messages import Message

_PLACES = {
    name: f"{{{name}}}"
    for name in (
        "answer",
        "answered",
        "asked",
        "count",
        "high",
        "item",
        "label",
        "labels",
        "low",
        "threshold",
        "total",
    )
}

TEXT = {
    "questions": Message("Questions"),
    "rest": Message("The rest are no"),
    "find": Message("Find a question"),
    "more": Message("Show {count} less likely syndromes", **_PLACES),
    "result": Message("Result"),
    "print": Message("Print"),
    "reset": Message("Next patient (reset)"),
    "scale": Message("Scoring by hand"),
    "totals": Message("Each total, and under it the probability in %"),
    "no_script": Message("To have the totals worked out, open this file in a browser."),
    "details": Message("Tap for the result"),
    "final": Message("Settled: tap for the result"),
    "progress": Message("{answered} of {asked} answered", **_PLACES),
    "not_a_number": Message("That is not a number, so it counts as unanswered."),
    "outside": Message("It must be from {low} to {high}, so it counts as unanswered.", **_PLACES),
    "unusual": Message("Check this: the study's patients were all from {low} to {high}.", **_PLACES),
    "exclusive": Message("Check this: it cannot be present together with {item}.", **_PLACES),
    "total": Message("Total {total}, threshold {threshold}", **_PLACES),
    "no_threshold": Message("This model never diagnoses it"),
    "answer": Message("{item}: {answer}", **_PLACES),
    "gaps": Message("{count} unanswered, at the mean", **_PLACES),
    "constant": Message("Intercept"),
    "reached": Message("Reached"),
    "not_reached": Message("Not reached"),
    "will_reach": Message("Reached, whatever else is answered"),
    "cannot_reach": Message("Out of reach"),
    "reached_so_far": Message("Reached so far"),
    "not_reached_so_far": Message("Not reached so far"),
    "too_few": Message("Answer {count} more to see a result", **_PLACES),
    "diagnosis": Message("Diagnosis: {labels}", **_PLACES),
    "diagnosis_so_far": Message("So far: {labels}", **_PLACES),
    "none": Message("None reached its threshold. The likeliest is {label}", **_PLACES),
    "none_so_far": Message("So far none reaches its threshold. The likeliest is {label}", **_PLACES),
    "settled": Message("The open questions can no longer change the diagnosis."),
    "unsettled": Message("The open questions can still change the diagnosis."),
}
OF_A_REGRESSION = {"total": Message("Score {total}, threshold {threshold}", **_PLACES)}
# One outcome is a risk, and no diagnosis.
OF_AN_OUTCOME = {
    "no_threshold": Message("This model calls nobody high-risk"),
    "diagnosis": Message("High risk: {labels}", **_PLACES),
    "diagnosis_so_far": Message("High risk so far: {labels}", **_PLACES),
    "none": Message("Below the threshold of high risk"),
    "none_so_far": Message("So far below the threshold of high risk"),
    "settled": Message("The open questions can no longer change the risk group."),
    "unsettled": Message("The open questions can still change the risk group."),
}
