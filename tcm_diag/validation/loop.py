"""The resampling loop. Whatever is learned inside it sees training rows only."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np

from tcm_diag.arrays import Floats
from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.parallel import Progress, run_all
from tcm_diag.selection.censoring import with_censoring_weights
from tcm_diag.validation.splits import Split

Outcome = TypeVar("Outcome")

_NOTES_OF_A_KIND = 4


def resample(
    work: Callable[[Study, Floats], Outcome],
    study: Study,
    splits: Sequence[Split],
    jobs: int | None = 1,
    progress: Progress | None = None,
    *,
    gaps: bool = False,
) -> list[Outcome]:
    """`work(training study, test answers)` for each split.

    The test labels are withheld. Missing answers on both sides are filled in from the training rows, unless
    `gaps` says that the work deals with them itself. Censoring weights come from the training rows too.
    """
    anonymous = replace(
        study, ids=None, subgroups={}, files=(), codebook=None
    )  # workers may be other machines
    fill = not gaps and bool(np.isnan(study.X).any())
    return run_all(partial(_one_split, work, anonymous, fill), splits, jobs, progress)


def _one_split(work: Callable[[Study, Floats], Outcome], study: Study, fill: bool, split: Split) -> Outcome:
    train, test = study.take(split.train), study.take(split.test)
    if study.censored.any():
        train = with_censoring_weights(train)
    if fill:
        typical = train.typical_answers()
        train, test = train.imputed(typical), test.imputed(typical)
    return work(train, test.X)


def pooled(splits: Sequence[Split], scores: Sequence[Floats]) -> Floats:
    """The test scores of one repeat's folds, back in the order of the study's rows."""
    together = np.full((splits[0].patients, *scores[0].shape[1:]), np.nan)
    for split, part in zip(splits, scores, strict=True):
        together[split.test] = part
    return together


def tally_notes(notes_by_split: Sequence[Iterable[Message]]) -> list[Message]:
    """The notes that the fits left, each once, with how many training parts it concerns.

    Only the commonest of each kind are kept: rare items would give every split a note of its own.
    """
    counts = Counter(note for notes in notes_by_split for note in dict.fromkeys(notes))
    shown, seen, total = [], Counter[str](), len(notes_by_split)
    for note, count in counts.most_common():
        kind = note
        while "note" in kind.values:
            kind = kind.values["note"]
        seen[kind.template] += 1
        if seen[kind.template] <= _NOTES_OF_A_KIND:
            shown.append(
                Message("In {count} of {total} training parts: {note}", count=count, total=total, note=note)
            )
    if rest := len(counts) - len(shown):
        shown.append(Message("Rarer notes of these kinds that are not shown: {count}.", count=rest))
    return shown
