"""The figures of `evaluate`."""

from collections.abc import Iterator

from tcm_diag.report.figures.plan import Plan
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.syndromes.cooccurrence import cooccurrence
from tcm_diag.workflows.syndromes.figures import side_by_side, subset_sizes, validation


def figures(words: Wording) -> Iterator[Plan]:
    yield from subset_sizes(words)
    yield from side_by_side(words)
    yield from validation(words)
    yield from cooccurrence(words)
