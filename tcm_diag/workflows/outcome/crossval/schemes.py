"""The ways in which `crossval` divides the patients."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tcm_diag.arrays import Ints
from tcm_diag.data.study import Study, row_ranks
from tcm_diag.messages import Message
from tcm_diag.options import FOLDS
from tcm_diag.problems import InputError
from tcm_diag.validation.splits import Split, bootstraps, hold_outs, k_fold, leave_one_out
from tcm_diag.workflows.common import outcome_counts

LOO, HOLDOUT, BOOTSTRAP = "loo", "holdout", "bootstrap"
SPARE = "spare"  # folds that run only for the sake of the others' intervals
HOLDOUT_PARTS = 5
_MOST_FOLDS_THAT_VARY = 10


@dataclass(frozen=True)
class Scheme:
    name: str  # a number of folds, or LOO, HOLDOUT, BOOTSTRAP or SPARE
    splits: list[Split]
    needed: list[Split]  # those whose fits differ
    stand_ins: Ints  # for each split, the needed one that gives its result


def make_schemes(names: Sequence[str], study: Study, seed: int, repeats: int, draws: int) -> list[Scheme]:
    """Those that are named and, if none of them `shows_refitting`, a spare one that does."""
    schemes = [_make_scheme(name, study, seed, repeats, draws) for name in names]
    if not any(map(shows_refitting, names)):
        folds = min(_MOST_FOLDS_THAT_VARY, *outcome_counts(study), study.n_units)
        schemes.append(_every_split(SPARE, k_fold(study, folds, seed)))
    return schemes


def shows_refitting(name: str) -> bool:
    """Whether its training parts differ enough to show how a model would change with other patients."""
    return name in (HOLDOUT, SPARE) or (name.isdecimal() and int(name) <= _MOST_FOLDS_THAT_VARY)


def leading(names: Sequence[str]) -> str:
    """The headline's scheme: the usual ten folds if they ran, and leave-one-out only if nothing else did."""
    return min(names, key=lambda name: (name != str(FOLDS.default), not name.isdecimal(), name == LOO))


def scheme_title(name: str) -> Message:
    if name.isdecimal():
        return Message("{folds}-fold cross-validation", folds=name)
    return {
        LOO: Message("leave-one-out cross-validation"),
        HOLDOUT: Message("80/20 hold-out validation"),
        BOOTSTRAP: Message("bootstrap correction for optimism"),
    }[name]


def _make_scheme(name: str, study: Study, seed: int, repeats: int, draws: int) -> Scheme:
    _require_patients(name, study)
    if name == LOO:
        return _leave_one_out(study)
    if name == BOOTSTRAP:
        return _every_split(name, bootstraps(study.without_few_groups(), draws, seed))
    if name == HOLDOUT:
        return _every_split(name, hold_outs(study, repeats, seed, HOLDOUT_PARTS))
    return _every_split(name, k_fold(study, int(name), seed, repeats))


def _every_split(name: str, splits: list[Split]) -> Scheme:
    return Scheme(name, splits, splits, np.arange(len(splits)))


def _leave_one_out(study: Study) -> Scheme:
    """Leaving out either of two patients who are alike leaves the same rows, so one fit serves both."""
    splits = leave_one_out(study)
    if study.groups is not None:
        return _every_split(LOO, splits)
    kinds = row_ranks(np.column_stack([study.X, study.Y, *([] if study.time is None else [study.time])]))
    _, firsts, stand_ins = np.unique(kinds, return_index=True, return_inverse=True)
    return Scheme(LOO, splits, [splits[first] for first in firsts], stand_ins)


def _require_patients(name: str, study: Study) -> None:
    """Each part that is tested by itself needs both outcomes, and so does each training part."""
    parts = int(name) if name.isdecimal() else HOLDOUT_PARTS if name == HOLDOUT else 2
    events, others = outcome_counts(study)
    if min(events, others) < 2:
        raise InputError(
            "Patients with {outcome}: {events}; known to be without it: {others}. Validation needs at least "
            "2 of each: collect more patients, or choose another outcome or --horizon.",
            events=events,
            others=others,
            outcome=study.labels[0],
        )
    if min(events, others) < parts:
        raise InputError(
            "--folds {folds} needs at least {parts} patients with {outcome} and {parts} without, and there "
            "are {events} and {others}. Use --folds {most} or fewer, loo or bootstrap.",
            folds=name,
            parts=parts,
            outcome=study.labels[0],
            events=events,
            others=others,
            most=min(events, others),
        )
    if study.n_units == 1:
        raise InputError("All patients are in one group, so none can be held out. Check --group.")
