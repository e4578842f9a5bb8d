"""A whole study: each workflow in turn on the training patients, then the model on those kept apart."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from tcm_diag.data.scales.draft import codebook_text
from tcm_diag.data.study import Study
from tcm_diag.lazy import call_lazily
from tcm_diag.models.outcome import default_model
from tcm_diag.report.analysis import is_one_outcome
from tcm_diag.report.codes import CODES
from tcm_diag.result import Result
from tcm_diag.workflows import describe
from tcm_diag.workflows.command import Call, Command
from tcm_diag.workflows.common import make_result, possible_folds
from tcm_diag.workflows.describe.groups import Groups, one_visit_each
from tcm_diag.workflows.describe.run import described
from tcm_diag.workflows.manuscript.design import design_sentences
from tcm_diag.workflows.manuscript.flow import flow_table
from tcm_diag.workflows.manuscript.paper import Manuscript
from tcm_diag.workflows.manuscript.sets import Sets, open_sets
from tcm_diag.workflows.manuscript.tripod import checklist
from tcm_diag.workflows.outcome import crossval, screen
from tcm_diag.workflows.performance.tables import require_few_subgroups
from tcm_diag.workflows.prediction import fit, predict
from tcm_diag.workflows.syndromes import compare, evaluate, select

# Each step's rough share of the work, for the progress of the whole.
_SYNDROME_STEPS = {"describe": 1, "select": 25, "evaluate": 15, "compare": 35, "fit": 24}
_OUTCOME_STEPS = {"describe": 2, "screen": 8, "crossval": 85, "fit": 5}
_VALIDATION = ("labels", "roc", "calibration", "decision", "subgroups")
_OF_PATIENTS = ("predictions", "explanations", "out_of_fold")


def run(call: Call) -> Manuscript:
    sets = open_sets(call["data"], call["test"], call["by"], call.reading, call["seed"])
    study = sets.training
    require_few_subgroups(study)
    one_outcome = is_one_outcome(len(study.labels), call["labels"])
    model = call["model"] or (default_model(study, call["questions"]) if one_outcome else "points")
    folds = possible_folds(call, study)
    step = _Steps(call, study, _OUTCOME_STEPS if one_outcome else _SYNDROME_STEPS)

    step.parts["describe"] = _description(call, study)
    if one_outcome:
        step(screen.COMMAND, model=model if model in ("stepwise", "cox") else None)
        step(crossval.COMMAND, model=model, folds=folds)
        step(fit.COMMAND, model=model)
    else:
        rule = call.given.get("cutoff", "prevalence")
        step(select.COMMAND, method=call["method"])
        step(evaluate.COMMAND, folds=folds, cutoff=rule)
        step(compare.COMMAND, models=list(dict.fromkeys([*call["models"], model])), folds=folds, cutoff=rule)
        step(fit.COMMAND, model=model, folds=folds, cutoff=rule, validate=True)
    parts = step.parts
    fitted = vars(parts["fit"])["model"]
    if sets.test is not None:
        sets.require_items([item.name for item in fitted.items])
        parts["sets"] = _sets_compared(call, *sets.comparable())
        parts["predict"] = predict.COMMAND(fitted, sets.test, jobs=call["jobs"])

    own = {"test": sets.test.source if sets.origin == "file" and sets.test else call["test"]}
    recorded = call.recorded(
        [model, *([] if one_outcome else call["models"])], model=model, folds=folds, **own
    )
    if one_outcome:
        del recorded["models"]
    result = make_result(call, study, recorded, _tables(sets, parts, one_outcome, call["seed"]))
    _gather(result, parts, call.reading)
    result.left_out, result.run["validation"] = sets.left_out, sets.origin
    result.codes["reason"] = {str(reason): reason for reason in sets.left_out}
    result.inputs += () if sets.test is None else sets.test.files
    document = f"{call.command.folder}.document"
    result.layout = replace(
        result.layout,
        document=partial(call_lazily, f"{document}:document"),
        attach=partial(call_lazily, f"{document}:attach"),
    )
    codebook = "" if study.codebook is None else codebook_text(study.codebook)
    sections = design_sentences(sets, one_outcome)
    return Manuscript(**vars(result), parts=parts, model=fitted, codebook=codebook, sections=sections)


class _Steps:
    """Runs commands on one study with the manuscript's own options, and reports their progress as one."""

    def __init__(self, call: Call, study: Study, shares: dict[str, int]) -> None:
        self.call, self.study, self.shares = call, study, shares
        self.parts: dict[str, Result] = {}

    def __call__(self, command: Command, **options: Any) -> None:
        progress = self._progress(command.name)
        progress(0, 1)
        given = self.call.shared_with(command) | {"by": None} | options  # the study holds its subgroups
        given = {name: value for name, value in given.items() if value is not None}
        self.parts[command.name] = command(self.study, progress=progress, **given)
        progress(1, 1)

    def _progress(self, name: str) -> Callable[[int, int], None]:
        before, furthest = sum(self.shares[done] for done in self.parts), 0

        def report(done: int, total: int) -> None:
            nonlocal furthest  # a command may count several stages from 0
            furthest = max(furthest, self.shares[name] * done // total)
            if self.call.progress:
                self.call.progress(before + furthest, sum(self.shares.values()))

        return report


def _description(call: Call, study: Study, grouping: Callable[[Study], Groups] | None = None) -> Result:
    return described(describe.COMMAND.prepare({"seed": call["seed"], **call.reading}), study, grouping)


def _sets_compared(call: Call, training: Study, test: Study) -> Result:
    """`describe`, with the two sets as its groups."""
    parts = [one_visit_each(study, call["seed"]) for study in (training, test)]
    joined: dict[str, Any] = dict.fromkeys(["ids", "groups", "patients", "weights"])
    for name in ("X", "Y", "rows", "time", "follow_up", "events"):
        arrays = [getattr(part, name) for part in parts]
        joined[name] = None if any(array is None for array in arrays) else np.concatenate(arrays)
    both = replace(training, subgroups={}, **joined)
    is_test = np.arange(len(both)) >= len(parts[0])
    groups = Groups.of(
        len(both), [("Training set", "training", ~is_test), ("Validation set", "test", is_test)]
    )
    return _description(call, both, lambda _: groups)


def _tables(sets: Sets, parts: dict[str, Result], one_outcome: bool, seed: int) -> dict[str, pd.DataFrame]:
    """The validation of both sets, the flow, the checklist, and the parts' tables under their names."""
    validated = {"training": parts["crossval" if one_outcome else "fit"], "test": parts.get("predict")}
    tables = {}
    for name in _VALIDATION:
        found = {key: part[name] for key, part in validated.items() if part and name in part.tables}
        if name == "roc" and one_outcome:  # `crossval` has each fold's curve too
            found["training"] = (
                found["training"].query("fold == 'pooled'").assign(label=sets.training.labels[0])
            )
        if found:
            stacked = pd.concat(found, names=["set"]).reset_index("set").reset_index(drop=True)
            tables[name] = stacked.drop(columns=["protocol", "folds", "fold", "model"], errors="ignore")
    absent = ["held_out", "sets"] * (sets.test is None) + ["subgroups"] * ("subgroups" not in tables)
    tables |= {"flow": flow_table(sets, seed), "tripod": checklist(absent)}
    for name, part in parts.items():
        skipped = (*_OF_PATIENTS, *(_VALIDATION if any(part is one for one in validated.values()) else ()))
        tables |= {
            f"{name}_{own}": table for own, table in part.tables.items() if own not in skipped and len(table)
        }
    return tables


def _gather(result: Result, parts: dict[str, Result], reading: dict[str, Any]) -> None:
    """Gives the result its parts' sentences and names, and tells them how the file was read."""
    result.codes = dict(result.codes)
    for part in parts.values():
        part.run["settings"] |= reading
        result.headings = part.headings | result.headings
        for column, names in part.codes.items():
            result.codes = result.codes | {
                column: CODES.get(column, {}) | names | result.codes.get(column, {})
            }
    notes = dict.fromkeys(note for part in (result, *parts.values()) for note in part.notes)
    # Another step may read an idle option. A note on the final model need not be repeated for the folds.
    result.notes = [
        note for note in notes if "idle" not in note.values and note.values.get("note") not in notes
    ]
    result.methods = list(dict.fromkeys(sentence for part in parts.values() for sentence in part.methods))
    validated = [parts[name] for name in ("crossval", "fit", "predict") if name in parts]
    result.findings = [finding for part in validated for finding in part.findings]
