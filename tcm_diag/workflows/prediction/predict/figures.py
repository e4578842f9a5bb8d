"""The figures of predictions."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.report.figures.canvas import (
    BLUE,
    FAINT,
    WIDTH,
    Canvas,
    Rows,
    panels,
)
from tcm_diag.report.figures.plan import Plan, pages
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.prediction.predict.views import IF_SEEN, diagnosis_counts

_MOST_LABELS = 48


def figures(words: Wording) -> Iterator[Plan]:
    yield from diagnoses(words)
    yield from accuracy(words)


def diagnoses(words: Wording) -> Iterator[Plan]:
    counts = diagnosis_counts(words.result)
    caption = words.say(Message("The share of the patients who were given each diagnosis."))
    for name, places in pages("diagnoses", range(len(counts)), _MOST_LABELS):
        yield Plan(name, caption, partial(_dots, words, counts.iloc[list(places)], ["share"]))


def accuracy(words: Wording) -> Iterator[Plan]:
    labels = words.result.tables.get("labels", pd.DataFrame())
    caption = words.paragraph(
        [Message("External validation: the predictions against the true diagnoses."), IF_SEEN]
    )
    for name, places in pages("validation", range(len(labels)), _MOST_LABELS):
        columns = ["auc", "sensitivity", "specificity"]
        yield Plan(name, caption, partial(_dots, words, labels.iloc[list(places)], columns))


def _dots(words: Wording, table: pd.DataFrame, columns: list[str]) -> Canvas:
    """A row a label and a panel a column, each on 0 to 1."""
    rows = Rows([words.title(label) for label in table["label"]], gap=0.1 if len(table) < 20 else 0.02)
    titles = [words.heading(column) for column in columns]
    width = min(WIDTH, rows.margin + 3 * len(columns))
    figure, grid = panels(
        words, titles, len(columns), rows.height, left=rows.margin, between=0.3, right=0.08, width=width
    )
    for axes, column in zip(grid, columns, strict=True):
        axes.hlines(rows.places, 0, 1, FAINT, linewidth=0.6)
        axes.plot(table[column].to_numpy(float), rows.places, "o", color=BLUE, markersize=4.5)
        axes.set_xlim(-0.04, 1.04)
        rows.arrange(axes, named=axes is grid[0])
    return figure
