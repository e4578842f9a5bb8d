"""`crossval`: how a model of one outcome does on patients that it has not seen (Liang et al.)."""

from dataclasses import replace

from tcm_diag.data.study import Study
from tcm_diag.models.outcome import DEFAULT_CUTOFF, default_model, is_screened, outcome_learner
from tcm_diag.problems import InputError
from tcm_diag.result import Result
from tcm_diag.validation.loop import tally_notes
from tcm_diag.workflows.command import Call
from tcm_diag.workflows.common import make_result
from tcm_diag.workflows.follow_up import allowing_for_censoring
from tcm_diag.workflows.idle import SCREENING, idle_notes
from tcm_diag.workflows.outcome.crossval import text
from tcm_diag.workflows.outcome.crossval.fits import run_schemes, with_items_from_everyone
from tcm_diag.workflows.outcome.crossval.schemes import BOOTSTRAP, SPARE, make_schemes
from tcm_diag.workflows.outcome.crossval.tables import crossval_tables
from tcm_diag.workflows.outcome.shared import giveaway_notes, open_outcome, unused_time_notes
from tcm_diag.workflows.performance.tables import require_few_subgroups
from tcm_diag.workflows.performance.text import subgroup_notes
from tcm_diag.workflows.protocols import protocols_apart


def run(call: Call) -> Result:
    names, settings = list(map(str, call["folds"])), replace(call.settings, jobs=call["jobs"])
    if call["by"] is not None and names == [BOOTSTRAP]:
        raise InputError("--by needs patients who were held out. Use --folds 10,bootstrap.")
    study = allowing_for_censoring(open_outcome(call["data"], _reading(call), settings))
    require_few_subgroups(study)
    model, rule = (
        call["model"] or default_model(study, call["questions"]),
        call.given.get("cutoff", DEFAULT_CUTOFF),
    )

    schemes = make_schemes(names, study, settings.seed, call["repeats"], call["bootstraps"])
    learners = {"nested": outcome_learner(model)}
    if call["protocol"] == "paper":
        learners["paper"] = with_items_from_everyone(model, study, settings)
    runs = run_schemes(study, schemes, learners, rule, settings, call.progress)
    tables = crossval_tables(study, runs, rule)

    arguments = call.recorded([model], model=model, folds=names, cutoff=rule)
    left = [
        fit.notes for run in runs if run.protocol == "nested" and run.folds != SPARE for fit in run.tested
    ]
    methods = text.methods(study, arguments, settings, [note for notes in left for note in notes])
    notes = giveaway_notes(tables["summary"]) + unused_time_notes(study, call.reading) + subgroup_notes(study)
    notes += text.notes(names, tables) + tally_notes(left)
    notes += idle_notes(call, [model], SCREENING if is_screened(model) else ())
    findings = text.findings(study, tables, arguments)
    result = make_result(call, study, arguments, protocols_apart(tables, "folds"), findings, methods, notes)
    if model == "lasso":
        from tcm_diag.workflows.lasso.tables import add_lasso  # its solver is slow to import

        add_lasso(result, study, settings)
    return result


def _reading(call: Call) -> dict[str, object]:
    data, by = call["data"], call["by"]
    is_read = by is None or (isinstance(data, Study) and by in data.subgroups)
    return call.reading if is_read else call.reading | {"by": by}
