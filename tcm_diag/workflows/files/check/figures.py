"""The figures of `check`."""

from collections.abc import Iterator

from tcm_diag.report.figures.plan import Plan
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.syndromes.cooccurrence import cooccurrence


def figures(words: Wording) -> Iterator[Plan]:
    yield from cooccurrence(words)
