"""The fits of `crossval`: a model and its cut-off for each training part of each scheme."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from tcm_diag.arrays import Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.models.base import Learner, Predictor
from tcm_diag.models.catalogue import learner
from tcm_diag.models.cutoffs import fit_with_cutoffs
from tcm_diag.models.outcome import is_screened
from tcm_diag.models.screened import fit_on_items
from tcm_diag.options import Settings
from tcm_diag.parallel import Progress
from tcm_diag.selection.univariate import screen_items
from tcm_diag.validation.loop import resample
from tcm_diag.validation.splits import Split
from tcm_diag.workflows.outcome.crossval.schemes import SPARE, Scheme, shows_refitting
from tcm_diag.workflows.performance.refitting import in_training


class Tested(NamedTuple):
    """What one fit says of its test patients."""

    scores: Floats
    cutoff: float
    used: Ints
    notes: tuple[Message, ...]
    in_training: dict[str, Floats]  # its figures on the scores that chose its cut-off, if they are wanted


@dataclass(frozen=True)
class SchemeRun:
    """One scheme under one protocol."""

    folds: str
    protocol: str
    splits: list[Split]
    tested: list[Tested]
    apparent: Tested  # the model of all patients, on themselves
    seconds: float


def run_schemes(
    study: Study,
    schemes: Sequence[Scheme],
    learners: dict[str, Learner],
    rule: str | float,
    settings: Settings,
    progress: Progress | None,
) -> list[SchemeRun]:
    """Every scheme under every protocol's learner. Only the nested one has use for a spare scheme."""
    plan = {
        protocol: [scheme for scheme in schemes if protocol == "nested" or scheme.name != SPARE]
        for protocol in learners
    }
    runs, done, total = [], 0, sum(len(scheme.needed) for own in plan.values() for scheme in own)
    for protocol, fit in learners.items():
        # First, so that no scheme's time includes loading the kernels.
        apparent = _fit_and_test(fit, rule, settings, True, study, study.X)
        for scheme in plan[protocol]:
            measured = protocol == "nested" and shows_refitting(scheme.name)
            work = partial(_fit_and_test, fit, rule, replace(settings, jobs=1), measured)
            report = None if progress is None else partial(_report, progress, done, total)
            start = time.perf_counter()
            fits = resample(work, study, scheme.needed, settings.jobs, report, gaps=True)
            seconds, done = time.perf_counter() - start, done + len(fits)
            tested = [fits[stand_in] for stand_in in scheme.stand_ins]
            runs.append(SchemeRun(scheme.name, protocol, scheme.splits, tested, apparent, seconds))
    return runs


def with_items_from_everyone(model: str, study: Study, settings: Settings) -> Learner:
    """The paper's order of steps: items are chosen once, and only the rest is refitted in each fold."""
    if is_screened(model):
        return partial(fit_on_items, learner(model), columns=screen_items(study, settings))
    chosen = learner(model)(study, settings).used
    return partial(fit_on_items, partial(_keeping_every_item, learner(model)), columns=chosen)


def _keeping_every_item(fit: Learner, study: Study, settings: Settings) -> Predictor:
    return fit(study, replace(settings, keep=tuple(study.item_names), candidates=()))


def _fit_and_test(
    fit: Learner, rule: str | float, settings: Settings, measured: bool, train: Study, test: Floats
) -> Tested:
    predictor, (cutoff,) = fit_with_cutoffs(fit, train, settings, rule)
    figures = in_training(predictor, cutoff, train) if measured else {}
    return Tested(predictor.predict(test)[:, 0], float(cutoff), predictor.used, predictor.notes, figures)


def _report(progress: Progress, before: int, total: int, done: int, _: int) -> None:
    progress(before + done, total)
