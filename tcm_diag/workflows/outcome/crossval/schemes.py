"""The ways in which `crossval` divides the patients, and the fits on each division."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from tcm_diag.arrays import Floats, Ints
from tcm_diag.data.study import Study, row_ranks
from tcm_diag.messages import Message
from tcm_diag.models.base import Learner
from tcm_diag.models.outcome import with_cutoff
from tcm_diag.options import Settings
from tcm_diag.parallel import Progress
from tcm_diag.problems import InputError
from tcm_diag.validation.loop import resample
from tcm_diag.validation.splits import Split, bootstraps, hold_outs, k_fold, leave_one_out
from tcm_diag.workflows.outcome.shared import rarer_count

LOO, HOLDOUT, BOOTSTRAP = "loo", "holdout", "bootstrap"
HOLDOUT_PARTS = 5


class Tested(NamedTuple):
    """What one fit says of its test patients."""

    scores: Floats
    cutoff: float
    used: Ints
    notes: tuple[Message, ...]


@dataclass(frozen=True)
class Scheme:
    name: str  # a number of folds, or LOO, HOLDOUT or BOOTSTRAP
    splits: list[Split]
    needed: list[Split]  # those whose fits differ
    stand_ins: Ints  # for each split, the needed one that gives its result


@dataclass(frozen=True)
class Run:
    """One scheme under one protocol."""

    folds: str
    protocol: str
    splits: list[Split]
    tested: list[Tested]
    apparent: Tested  # the model of all patients, on themselves
    seconds: float


def make_scheme(name: str, study: Study, seed: int, repeats: int, draws: int) -> Scheme:
    _require_patients(name, study)
    if name == LOO:
        return _leave_one_out(study)
    if name == BOOTSTRAP:
        splits = bootstraps(study, draws, seed)
    elif name == HOLDOUT:
        splits = hold_outs(study, repeats, seed, HOLDOUT_PARTS)
    else:
        splits = k_fold(study, int(name), seed, repeats)
    return Scheme(name, splits, splits, np.arange(len(splits)))


def run_schemes(
    study: Study,
    schemes: Sequence[Scheme],
    learners: dict[str, Learner],
    settings: Settings,
    progress: Progress | None,
) -> list[Run]:
    """Every scheme under every protocol's learner."""
    runs, done = [], 0
    total = len(learners) * sum(len(scheme.needed) for scheme in schemes)
    complete = study.imputed()
    for protocol, learner in learners.items():
        # First, so that no scheme's time includes loading the kernels.
        apparent = _fit_and_test(learner, settings, complete, complete.X)
        work = partial(_fit_and_test, learner, replace(settings, jobs=1))
        for scheme in schemes:
            report = None if progress is None else partial(_report, progress, done, total)
            start = time.perf_counter()
            fits = resample(work, study, scheme.needed, settings.jobs, report)
            seconds, done = time.perf_counter() - start, done + len(fits)
            tested = [fits[stand_in] for stand_in in scheme.stand_ins]
            runs.append(Run(scheme.name, protocol, scheme.splits, tested, apparent, seconds))
    return runs


def _fit_and_test(learner: Learner, settings: Settings, train: Study, test: Floats) -> Tested:
    predictor, cutoff = with_cutoff(learner, train, settings)
    return Tested(predictor.predict(test)[:, 0], cutoff, predictor.used, predictor.notes)


def _report(progress: Progress, before: int, total: int, done: int, _: int) -> None:
    progress(before + done, total)


def _leave_one_out(study: Study) -> Scheme:
    """Leaving out either of two patients who are alike leaves the same rows, so one fit serves both."""
    splits = leave_one_out(study)
    if study.groups is not None:
        return Scheme(LOO, splits, splits, np.arange(len(splits)))
    kinds = row_ranks(np.column_stack([study.X, study.Y]))
    _, firsts, stand_ins = np.unique(kinds, return_index=True, return_inverse=True)
    return Scheme(LOO, splits, [splits[first] for first in firsts], stand_ins)


def _require_patients(name: str, study: Study) -> None:
    """Each part that is tested by itself needs both outcomes, and so does each training part."""
    parts = int(name) if name.isdecimal() else HOLDOUT_PARTS if name == HOLDOUT else 2
    events = int(study.Y.sum())
    if rarer_count(study) < 2:
        raise InputError(
            "{events} of the {patients} patients have {outcome}. Validation needs at least 2 with it and 2 "
            "without: collect more patients or choose another outcome.",
            events=events,
            patients=len(study),
            outcome=study.labels[0],
        )
    if rarer_count(study) < parts:
        raise InputError(
            "--folds {folds} needs at least {parts} patients with {outcome} and {parts} without, and there "
            "are {events} and {others}. Use --folds {most} or fewer, loo or bootstrap.",
            folds=name,
            parts=parts,
            outcome=study.labels[0],
            events=events,
            others=len(study) - events,
            most=rarer_count(study),
        )
    if study.units.max() == 0:
        raise InputError("All patients are in one group, so none can be held out. Check --group.")
