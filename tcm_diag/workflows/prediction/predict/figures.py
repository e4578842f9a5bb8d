"""The figures of predictions."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.report.figures.canvas import BLUE, WIDTH, Canvas, Rows, panels
from tcm_diag.report.figures.plan import Plan
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.performance.commonest import MOST_IN_A_TABLE
from tcm_diag.workflows.performance.figures import performance_figures
from tcm_diag.workflows.prediction.predict.views import diagnosis_counts, if_seen


def figures(words: Wording) -> Iterator[Plan]:
    counts = diagnosis_counts(words.result).head(MOST_IN_A_TABLE)
    if words.result.run["labels"] > 1 and len(counts):
        caption = words.say(Message("The share of the patients who were given each diagnosis."))
        yield Plan("diagnoses", caption, partial(_shares, words, counts))
    if "labels" in words.result.tables:
        yield from performance_figures(words, notes=if_seen(words.result))


def _shares(words: Wording, counts: pd.DataFrame) -> Canvas:
    rows = Rows([words.title(label) for label in counts["label"]], gap=0.1)
    width, xlabel = min(WIDTH, rows.margin + 3), words.heading("share")
    figure, (axes,) = panels(words, [""], 1, rows.height, rows.margin, right=0.08, xlabel=xlabel, width=width)
    axes.hlines(rows.places, 0, counts["share"].to_numpy(float), BLUE, linewidth=8)
    axes.set_xlim(0, min(1, max(1.1 * counts["share"].max(), 0.1)))
    rows.arrange(axes)
    return figure
