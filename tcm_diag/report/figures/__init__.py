"""The figures of each command. Importing this imports matplotlib, though never pyplot."""

from tcm_diag.report.figures import labels, models, outcome, risks
from tcm_diag.report.figures.plan import Plan
from tcm_diag.report.wording import Wording

_FIGURES = {
    "select": (labels.top_items, labels.cooccurrence),
    "evaluate": (models.subset_sizes, models.side_by_side, labels.cooccurrence),
    "compare": (models.side_by_side, models.differences, labels.cooccurrence),
    "predict": (labels.diagnoses, labels.accuracy),
    "check": (labels.cooccurrence,),
    "screen": (outcome.ratios,),
    "crossval": (outcome.roc_curves,),
    "calibrate": (risks.reliability, risks.decision_curves),
}


def plans(words: Wording) -> list[Plan]:
    """The result's figures, the main one first."""
    return [plan for source in _FIGURES.get(words.result.run["command"], ()) for plan in source(words)]
