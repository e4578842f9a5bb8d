"""Classifiers by calibrators, over repeated stratified splits (Fan et al.)."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from tcm_diag.arrays import Bools, Floats
from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.models.calibrated import LEAST_CASES, fit_variants, scarce_labels
from tcm_diag.models.catalogue import CLASSIFIERS
from tcm_diag.models.classifiers import fit_models, screened_items
from tcm_diag.options import Settings
from tcm_diag.problems import InputError
from tcm_diag.result import Result
from tcm_diag.selection.univariate import require_items
from tcm_diag.validation.loop import resample, tally_notes
from tcm_diag.validation.splits import Split, hold_outs
from tcm_diag.workflows.calibration import text
from tcm_diag.workflows.calibration.tables import HeldOut, RiskTables, selection
from tcm_diag.workflows.command import Call
from tcm_diag.workflows.common import make_result, open_study, wants_outcome_cohort
from tcm_diag.workflows.follow_up import allowing_for_censoring
from tcm_diag.workflows.idle import idle_notes, read_in_calibrating
from tcm_diag.workflows.outcome.shared import giveaway_notes

_PARTS = 5  # one is held out
_SIMULATED_HORIZON = 2.0


class _Fitted(NamedTuple):
    risks: Floats  # (labels, models, calibrators, test patients)
    kept: Bools | None  # (labels, items)
    notes: list[Message]


def run(call: Call) -> Result:
    data, reading, settings, jobs = call["data"], call.reading, call.settings, call["jobs"]
    names, curves, repeats = list(call["models"]), list(call["calibrators"]), call["repeats"]
    if data is None and wants_outcome_cohort(reading, one_outcome=True):
        reading = {"horizon": _SIMULATED_HORIZON} | reading
    study = _without_scarce_labels(allowing_for_censoring(open_study(data, reading, one_outcome=True)))
    require_items(study, settings)
    screens = not call["no_screen"] and bool(set(names) & set(CLASSIFIERS))

    splits = _splits(study, repeats, settings.seed)
    work = partial(_one_split, names, curves, screens, settings)
    fits = resample(work, study, splits, jobs, call.progress, gaps=True)
    held_out = [HeldOut(split.test, fit.risks) for split, fit in zip(splits, fits, strict=True)]
    risks = RiskTables(study, names, curves, held_out)
    figures = risks.figures(settings.seed, jobs)
    tables = {"summary": risks.summary(figures)}
    if screens:
        tables["selection"] = selection(study, np.array([fit.kept for fit in fits]))
    tables |= {"splits": figures} | risks.pooled()

    notes = giveaway_notes(tables["summary"]) + text.notes(study, figures, reading)
    notes += tally_notes([fit.notes for fit in fits])
    notes += idle_notes(call, names, read_in_calibrating(call, study, names, curves))
    left = [note for fit in fits for note in fit.notes]
    methods = text.methods(
        study, repeats, text.describe_fitting(study, names, curves, screens, settings, left)
    )
    findings = text.findings(tables["summary"], repeats)
    return make_result(call, study, call.recorded(names, **reading), tables, findings, methods, notes)


def _splits(study: Study, repeats: int, seed: int) -> list[Split]:
    if (groups := study.n_units) < _PARTS:
        raise InputError(
            "An 80/20 split needs at least {least} groups, and there are {groups}. Leave out --group.",
            least=_PARTS,
            groups=groups,
        )
    return hold_outs(study, repeats, seed, _PARTS)


def _one_split(
    models: list[str], calibrators: list[str], screens: bool, settings: Settings, train: Study, test: Floats
) -> _Fitted:
    variants = fit_variants(partial(fit_models, models, screens), calibrators, train, settings)
    risks, notes, kept = [], [], None
    for name, by_calibrator in variants.items():
        model = by_calibrator[calibrators[0]].model
        scores = model.predict(test)
        risks.append([variant.risks(scores) for variant in by_calibrator.values()])
        notes += [note for variant in by_calibrator.values() for note in variant.notes]
        if screens and name in CLASSIFIERS:
            kept = screened_items(model, len(train.items))
    return _Fitted(np.moveaxis(np.array(risks), -1, 0), kept, notes)


def _without_scarce_labels(study: Study) -> Study:
    if not (scarce := scarce_labels(study)):
        return study
    enough = [place for place, label in enumerate(study.labels) if label not in scarce]
    note = Message(
        "Not calibrated, having fewer than {least} cases or non-cases: {labels}.",
        least=LEAST_CASES,
        labels=scarce,
    )
    labels = tuple(study.labels[place] for place in enough)
    return replace(study, Y=study.Y[:, enough], labels=labels, notes=(*study.notes, note))
