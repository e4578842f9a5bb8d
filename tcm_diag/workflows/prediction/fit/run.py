"""One model, fitted on everyone, for the next patient."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.models.catalogue import CATALOGUE, settings_of
from tcm_diag.models.file.archive import write_model
from tcm_diag.models.model import Model
from tcm_diag.models.outcome import DEFAULT_CUTOFF, default_model, is_screened
from tcm_diag.options import Settings
from tcm_diag.problems import InputError
from tcm_diag.report.files import replacing
from tcm_diag.report.wording import Wording
from tcm_diag.selection.univariate import require_items
from tcm_diag.workflows.calibration import CALIBRATING
from tcm_diag.workflows.command import Call
from tcm_diag.workflows.common import case_counts, make_result, open_study, possible_folds
from tcm_diag.workflows.follow_up import allowing_for_censoring
from tcm_diag.workflows.idle import SCREENING, idle_notes, read_in_calibrating
from tcm_diag.workflows.lasso.tables import add_lasso
from tcm_diag.workflows.outcome.shared import giveaway_notes, unused_time_notes
from tcm_diag.workflows.prediction.fit import text
from tcm_diag.workflows.prediction.fit.fitted import Fitted, model_of
from tcm_diag.workflows.prediction.fit.recipe import Recipe
from tcm_diag.workflows.prediction.fit.tables import model_tables
from tcm_diag.workflows.prediction.fit.validation import cross_validate
from tcm_diag.workflows.prediction.form.page import form_html, has_form
from tcm_diag.workflows.syndromes import shared

# Workers change nothing, and named items may be ones that the model does not use.
_RECORDED = [name for name in vars(Settings()) if name not in ("jobs", "candidates", "keep")]


def run(call: Call) -> Fitted:
    study = allowing_for_censoring(open_study(call["data"], call.reading, one_outcome=call["model"] == "cox"))
    recipe, notes = _recipe(call, study)
    folds = None
    if call["validate"] or call.report_folder is not None:
        shared.require_two_of_each(study)
        folds = possible_folds(call, study)
    predictor, cutoffs = replace(recipe, settings=replace(recipe.settings, jobs=call["jobs"])).fit(study)

    recorded = call.recorded(
        [recipe.name], model=recipe.name, cutoff=recipe.rule, folds=folds, validate=bool(folds)
    )
    if recipe.calibrator is None:  # a calibrator's settings changed nothing, unless the model reads them too
        idle = {option.name for option in CALIBRATING} - settings_of([recipe.name]) - set(call.given)
        recorded = {name: value for name, value in recorded.items() if name not in idle}
    result = make_result(call, study, recorded, {}, notes=[*notes, *predictor.notes])
    training = {key: result.run[key] for key in ("patients", "simulated", "data_hash", "versions")}
    training |= {"cases": case_counts(study), "outcome": recipe.one_outcome}
    training["settings"] = {key: getattr(recipe.settings, key) for key in _RECORDED}
    if exclusive := _exclusive(study.with_items(predictor.used)):
        training["exclusive"] = exclusive
    model = Model.of(
        predictor, study, name=recipe.name, calibrator=recipe.calibrator, cutoffs=cutoffs, training=training
    )

    result.tables = model_tables(model, study)
    result.methods = text.methods(recipe, model, study, predictor.notes)
    if folds is not None:
        result.tables |= cross_validate(recipe, model, study, folds, call["jobs"], call.progress)
        result.methods += text.validation_methods(study, folds, "questions" in result.tables)
        result.notes += giveaway_notes(result["labels"]) if recipe.one_outcome else []
    model = replace(model, predictor=replace(predictor, training_scores=None))  # a number for each patient
    result.findings = text.findings(model, result.tables, recipe.one_outcome, folds)
    result.notes += text.notes(model, result.tables)
    if recipe.name == "lasso" and recipe.calibrator is None:
        add_lasso(result, study, recipe.settings)
    if has_form(model):
        result.layout = replace(result.layout, attach=_write_form)
        if call.report_folder is not None:
            result.notes.append(
                Message("Beside the report, form.html diagnoses the next patient and prints.")
            )
    if (out := call["out"]) is not None:
        with replacing(out, call["force"], result.inputs) as scratch:
            write_model(model, scratch)
        result.notes.append(Message("Saved the model as {file}.", file=Path(out).name))
    return Fitted(**vars(result), model=model)


def _recipe(call: Call, study: Study) -> tuple[Recipe, list[Message]]:
    """The model that the options ask for, with notes on those that change nothing."""
    one_outcome = shared.is_one_outcome(call, study)
    name = call["model"] or (default_model(study, call["questions"]) if one_outcome else "points")
    if call["questions"] is not None and "questions" not in settings_of([name]):
        raise InputError("--questions limits a points scale, so it cannot go with --model {name}.", name=name)
    shared.require_variety(study)
    require_items(study, call.settings)
    (k,), capped = shared.subset_sizes([call.settings.k], study)
    rule = call.given.get("cutoff", DEFAULT_CUTOFF if one_outcome else "prevalence")
    recipe = Recipe(
        name, replace(call.settings, k=k), rule, one_outcome, call["calibrator"], not call["no_screen"]
    )
    notes = [
        *(capped if CATALOGUE[name].ranks_items else []),
        *unused_time_notes(study, shared.as_read(study)),
    ]
    read: Sequence[str] = ()
    if recipe.calibrator is not None:
        read = read_in_calibrating(call, study, [name], [recipe.calibrator])
    elif is_screened(name):
        read = SCREENING if one_outcome and recipe.screen else ["no_screen"]
    notes += idle_notes(call, [name], read)
    if call["model"] is None and (settings_of(["real-tuned"]) - settings_of([name])) & set(call.given):
        notes.append(Message("For tuned REAL, add --model real-tuned."))
    return recipe, notes


def _write_form(words: Wording, folder: Path) -> None:
    (folder / "form.html").write_bytes(form_html(model_of(words), words.lang).encode("utf-8"))


def _exclusive(study: Study) -> list[list[str]]:
    """The items of which the scale allows a patient only one, so that the form can point out a slip."""
    if study.codebook is None or (scale := study.codebook.scale) is None:
        return []
    names = {entry.code: name for name in study.item_names if (entry := scale.item(name))}
    groups = ([names[code] for code in group if code in names] for group in scale.exclusive)
    return [group for group in groups if len(group) > 1]
