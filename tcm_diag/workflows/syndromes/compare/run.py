"""Models side by side on the same folds."""

from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd

from tcm_diag.arrays import Floats
from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.metrics.multilabel import METRICS
from tcm_diag.models.catalogue import CATALOGUE, describe_models, learner
from tcm_diag.options import Settings
from tcm_diag.result import Result
from tcm_diag.selection.univariate import require_items
from tcm_diag.validation.loop import resample, tally
from tcm_diag.validation.splits import k_fold
from tcm_diag.workflows.command import Call
from tcm_diag.workflows.common import cooccurrence, make_result
from tcm_diag.workflows.syndromes import shared
from tcm_diag.workflows.syndromes.scoreboard import Entry, Scoreboard


def run(call: Call) -> Result:
    names, folds, repeats = list(call["models"]), call["folds"], call["repeats"]
    study = shared.open_labelled(call["data"], call.reading)
    (k,), notes = shared.subset_sizes([call["k"]], study)
    settings = replace(call.settings, k=k)
    require_items(study, settings)
    splits = k_fold(study, folds, settings.seed, repeats)
    outcomes = resample(partial(_one_fold, names, settings), study, splits, call["jobs"], call.progress)
    ranking = [name for name in names if CATALOGUE[name].ranks_items]
    entries = [Entry(name, settings.method, k) if name in ranking else Entry(name) for name in names]
    board = Scoreboard(study, entries, splits, [scores for scores, _ in outcomes])

    best = board.best(range(len(names)))
    tables = {
        "summary": board.summary().assign(best=[number == best for number in range(len(names))]),
        "differences": _differences(board),
        "labels": board.labels(),
        "folds": board.folds(),
        "cooccurrence": cooccurrence(study),
        "out_of_fold": board.out_of_fold(list(range(len(names)))),
    }
    methods = [
        *[shared.describe_ranking(settings.method, settings)] * bool(ranking),
        *describe_models(names, settings),
        *shared.describe_folds(folds, repeats, study),
    ]
    notes += board.notes(best) + tally([fold_notes for _, fold_notes in outcomes])
    return make_result(call, study, call.recorded(names, k=k), tables, _findings(board, best), methods, notes)


def _one_fold(
    models: list[str], settings: Settings, train: Study, test: Floats
) -> tuple[Floats, list[Message]]:
    fitted = [learner(model)(train, settings) for model in models]
    return np.array([one.predict(test) for one in fitted]), [note for one in fitted for note in one.notes]


def _differences(board: Scoreboard) -> pd.DataFrame:
    """Every pair once, with the better model on the main metric first."""
    ranked = sorted(range(len(board.entries)), key=lambda entry: -board.merit(board.mean(entry)))
    rows = [
        (board.entries[first].model, board.entries[second].model, metric, *found, found.within_noise)
        for first, second in combinations(ranked, 2)
        for metric in METRICS
        if metric != "coverage_normalized"
        for found in [board.difference(first, second, metric)]
    ]
    columns = ["model", "against", "metric", "difference", "low", "high", "p", "within_noise"]
    return pd.DataFrame(rows, columns=columns)


def _findings(board: Scoreboard, best: int) -> list[Message]:
    findings = [
        Message(
            "The best {metric} is {value:.3f}, by {model}.",
            metric=board.criterion_name,
            value=board.mean(best),
            model=board.entries[best].model,
        )
    ]
    others = {entry.model: board.difference(best, n) for n, entry in enumerate(board.entries) if n != best}
    if close := [model for model, difference in others.items() if difference.within_noise]:
        findings.append(
            Message(
                "Its lead over {models} is within noise: these data cannot tell them apart.", models=close
            )
        )
    if behind := [model for model in others if model not in close]:
        findings.append(Message("Its lead over {models} is larger than noise.", models=behind))
    return findings
