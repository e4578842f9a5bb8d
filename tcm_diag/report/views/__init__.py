"""Which parts of each command's result are for reading, and in what shape. The rest is left to files."""

from tcm_diag.report.table import View
from tcm_diag.report.views import checks, items, outcome, risks, syndromes
from tcm_diag.report.wording import Wording

_VIEWS = {
    "select": items.of_select,
    "fit": items.of_fit,
    "evaluate": syndromes.of_comparison,
    "compare": syndromes.of_comparison,
    "predict": syndromes.of_predict,
    "check": checks.of_check,
    "scale": checks.of_scale,
    "screen": outcome.of_screen,
    "crossval": outcome.of_crossval,
    "calibrate": risks.of_calibrate,
}


def views(words: Wording, brief: bool = False) -> list[View]:
    """The tables to read, in order. `brief` is for a screen, where the main ones should stay in sight."""
    chosen = _VIEWS[words.result.run["command"]](words)
    return [view for view in chosen if len(view.frame) and not (view.detail if brief else view.screen_only)]
