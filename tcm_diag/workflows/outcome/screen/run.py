"""`screen`: the univariate screen, then a stepwise logistic or Cox model of one outcome."""

import numpy as np

from tcm_diag.data.study import Study
from tcm_diag.models.outcome import default_model
from tcm_diag.models.regression.cox import cox_predictor, require_follow_up
from tcm_diag.models.regression.shrinkage import shrunk
from tcm_diag.problems import InputError
from tcm_diag.result import Result
from tcm_diag.selection.censoring import weighted
from tcm_diag.selection.choice import Selection
from tcm_diag.selection.cox import cox_screen
from tcm_diag.selection.fitting.likelihoods import Likelihood, Logistic
from tcm_diag.selection.methods import describe_cox, describe_detours, describe_stepwise
from tcm_diag.selection.stepwise import stepwise
from tcm_diag.workflows.command import Call
from tcm_diag.workflows.common import make_result
from tcm_diag.workflows.describe.characteristics import characteristics
from tcm_diag.workflows.describe.groups import by_outcome, one_visit_each
from tcm_diag.workflows.follow_up import allowing_for_censoring, describe_follow_up
from tcm_diag.workflows.outcome.screen import text
from tcm_diag.workflows.outcome.screen.tables import (
    hazards_table,
    missing_table,
    model_table,
    steps_table,
    summary_table,
    unadjusted_table,
    univariate_table,
)
from tcm_diag.workflows.outcome.shared import (
    giveaway_notes,
    open_outcome,
    require_both_outcomes,
    unused_time_notes,
)


def run(call: Call) -> Result:
    settings = call.settings
    study = weighted(open_outcome(call["data"], call.reading, settings))
    name = call["model"] or default_model(study)
    found: Selection
    outcome: Likelihood
    if name == "cox":
        _require_events(study)
        found = cox_screen(study, settings)
        outcome, model = found.regression.likelihood, cox_predictor(study, found)
        terms = model_table(study, found.regression, found.near)
        own = {
            "model": terms.assign(kept=np.isin(found.near.columns, found.chosen)),
            "final": model_table(study, found.regression, found.fitted),
            "hazards": hazards_table(study, found),
        }
        methods = describe_cox(study, settings, False, found.offered)
    else:
        study = allowing_for_censoring(study)
        require_both_outcomes(study.take(~study.censored))
        found = stepwise(study, settings)
        outcome, model = Logistic.of(study), shrunk(study, found)
        own = {
            "model": model_table(study, found.regression, found.fitted),
            "steps": steps_table(study, found),
        }
        methods = describe_follow_up(study) + describe_stepwise(study, settings, False, found.offered)

    patients = one_visit_each(study, settings.seed)
    groups = by_outcome(patients)
    tables = {
        "univariate": univariate_table(study, found, settings),
        **own,
        "unadjusted": unadjusted_table(study, outcome, found.whole),
        "characteristics": characteristics(patients, groups, settings.seed),
        "groups": groups.table(),
        "missing": missing_table(study, settings.seed),
        "summary": summary_table(study, found, outcome, model),
    }
    notes = [*model.notes, *text.cautions(study, tables), *giveaway_notes(tables["summary"])]
    notes += unused_time_notes(study, call.reading)
    methods += describe_detours(note for note in model.notes if note.values.get("step") == "limit")
    methods += text.ratio_methods(tables)
    recorded = call.recorded([name], model=name)
    return make_result(call, study, recorded, tables, text.findings(study, tables), methods, notes)


def _require_events(study: Study) -> None:
    require_follow_up(study)
    if not study.Y.any():
        raise InputError("A Cox model needs events, and there are none. Give a later --horizon.")
