"""One model, fitted on everyone, for the next patient."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.metrics.roc import youden_cutoff
from tcm_diag.models.base import Predictor
from tcm_diag.models.calibrated import fit_calibrated
from tcm_diag.models.catalogue import CATALOGUE, describe_models, learner
from tcm_diag.models.file.archive import write_model
from tcm_diag.models.model import Model
from tcm_diag.models.outcome import fit_outcome
from tcm_diag.options import Settings
from tcm_diag.report.files import replacing
from tcm_diag.result import Result
from tcm_diag.selection.censoring import weighted
from tcm_diag.selection.univariate import require_items
from tcm_diag.settings import CLASSIFIERS
from tcm_diag.workflows.calibration.text import describe_fitting
from tcm_diag.workflows.command import Call
from tcm_diag.workflows.common import make_result, open_study, without_censored
from tcm_diag.workflows.outcome.shared import selection_methods
from tcm_diag.workflows.syndromes import shared

# Workers change nothing, and named items may be ones that the model does not use.
_RECORDED = [name for name in vars(Settings()) if name not in ("jobs", "candidates", "keep")]


@dataclass(repr=False)
class Fitted(Result):
    """The items that a model uses, and the model itself."""

    model: Model | None = None


def run(call: Call) -> Fitted:
    data, reading, settings, jobs = call["data"], call.reading, call.settings, call["jobs"]
    model, calibrator, no_screen, out = call["model"], call["calibrator"], call["no_screen"], call["out"]
    everyone = open_study(data, reading)
    study = without_censored(everyone)
    one_outcome = len(study.labels) == 1 and (reading.get("outcome") is not None or isinstance(data, Study))
    name = model or ("stepwise" if one_outcome else "real-tuned")
    shared.require_variety(study)
    require_items(study, settings)
    (k,), capped = shared.subset_sizes([settings.k], study)
    settings = replace(settings, k=k, jobs=jobs)

    cutoff, methods = 0.5, describe_models([name], settings)
    predictor: Predictor
    if calibrator is not None:
        predictor = fit_calibrated(name, calibrator, everyone.imputed(), settings, screen=not no_screen)
        if one_outcome and predictor.training_scores is not None:
            cutoff = youden_cutoff(
                everyone.Y[:, 0], predictor.training_scores[:, 0], weighted(everyone).weights
            )
        methods = describe_fitting(
            study, [name], [calibrator], name in CLASSIFIERS and not no_screen, settings
        )
    elif one_outcome:
        predictor, cutoff = fit_outcome(name, study.imputed(), settings)
        methods = selection_methods(settings, stepwise=name == "stepwise") + methods
    else:
        predictor = learner(name)(study.imputed(), settings)
    if CATALOGUE[name].ranks_items:
        methods = [shared.describe_ranking(settings.method, settings), *methods]

    notes = [*(capped if CATALOGUE[name].ranks_items else []), *predictor.notes]
    result = make_result(call, study, call.recorded([name], model=name), {}, (), methods, notes)
    about = {key: result.run[key] for key in ("patients", "simulated", "data_hash", "versions")}
    fitted = Model.of(
        predictor,
        study,
        name=name,
        calibrator=calibrator,
        cutoffs=np.full(len(study.labels), cutoff),
        training={**about, "settings": {key: getattr(settings, key) for key in _RECORDED}},
    )
    result.tables, result.findings = _tables(fitted, study), _findings(fitted, one_outcome)
    if out is not None:
        with replacing(out, call["force"], result.inputs) as scratch:
            write_model(fitted, scratch)
        result.notes.append(Message("Saved the model as {file}.", file=str(out)))
    return Fitted(**vars(result), model=fitted)


def _tables(model: Model, study: Study) -> dict[str, pd.DataFrame]:
    by_label = zip(model.labels, model.items_by_label(), strict=True)
    rows = [(label, model.items[place].name) for label, places in by_label for place in places]
    labels = {"label": model.labels, "cases": study.Y.sum(axis=0), "cutoff": model.cutoffs}
    return {"items": pd.DataFrame(rows, columns=["label", "item"]), "labels": pd.DataFrame(labels)}


def _findings(model: Model, one_outcome: bool) -> list[Message]:
    findings = [
        Message(
            "Fitted {model} on {patients} patients. A new patient needs to answer {used} of the {items} "
            "items.",
            model=model.name,
            patients=model.training["patients"],
            used=len(model.items),
            items=model.width,
        )
    ]
    if one_outcome:
        findings.append(
            Message("A risk of {cutoff:.3f} or more is called positive.", cutoff=model.cutoffs[0])
        )
    return findings
