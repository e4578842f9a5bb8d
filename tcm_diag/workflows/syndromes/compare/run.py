"""Models side by side on the same folds."""

from dataclasses import replace
from functools import partial
from itertools import combinations

import pandas as pd

from tcm_diag.arrays import Floats
from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.models.catalogue import CATALOGUE, learner, settings_of
from tcm_diag.options import Settings
from tcm_diag.result import Result
from tcm_diag.selection.univariate import require_items
from tcm_diag.validation.loop import resample, tally_notes
from tcm_diag.validation.splits import k_fold
from tcm_diag.workflows.command import Call
from tcm_diag.workflows.common import cooccurrence, make_result
from tcm_diag.workflows.follow_up import describe_follow_up
from tcm_diag.workflows.idle import idle_notes
from tcm_diag.workflows.outcome.methods import describe_fits, describe_grouping
from tcm_diag.workflows.performance.refitting import FoldFit, fit_fold
from tcm_diag.workflows.performance.text import subgroup_notes
from tcm_diag.workflows.syndromes import shared
from tcm_diag.workflows.syndromes.scoreboard import CRITERIA, Scoreboard, SummaryRow


def run(call: Call) -> Result:
    names, folds, repeats = list(call["models"]), call["folds"], call["repeats"]
    study, rule = shared.open_to_validate(call)
    (k,), capped = shared.subset_sizes([call["k"]], study)
    settings = replace(call.settings, k=k)
    require_items(study, settings)
    splits = k_fold(study, folds, settings.seed, repeats)
    work = partial(_one_fold, names, settings, rule)
    fits = resample(work, study, splits, call["jobs"], call.progress, gaps=True)
    fold_notes = [[note for fit in fold for note in fit.notes] for fold in fits]
    ranking = [name for name in names if CATALOGUE[name].ranks_items]
    entries = [
        SummaryRow(name, settings.method, k) if name in ranking else SummaryRow(name) for name in names
    ]
    board = Scoreboard(study, entries, splits, fits)

    best, everyone = board.best(range(len(names))), list(range(len(names)))
    tables = {
        "summary": board.summary().assign(best=[number == best for number in everyone]),
        "differences": _differences(board),
        **board.details(everyone),
        "cooccurrence": cooccurrence(study),
        "out_of_fold": board.out_of_fold(everyone),
    }
    methods = [
        *describe_follow_up(study, names),
        *describe_fits(names, study, settings, [note for notes in fold_notes for note in notes]),
        *describe_grouping(study),
        *shared.describe_validation(study, folds, repeats, rule, board.criterion),
    ]
    notes = capped if "k" in settings_of(names) else []
    notes += subgroup_notes(study) + board.notes(best) + tally_notes(fold_notes)
    notes += idle_notes(call, names)
    recorded = call.recorded(names, cutoff=rule, **({"k": k} if "k" in settings_of(names) else {}))
    return make_result(call, study, recorded, tables, _findings(board, best), methods, notes)


def _one_fold(
    models: list[str], settings: Settings, rule: str | float, train: Study, test: Floats
) -> list[FoldFit]:
    return [fit_fold(learner(model), settings, rule, train, test) for model in models]


def _differences(board: Scoreboard) -> pd.DataFrame:
    """Every pair once, with the better model on the main metric first."""
    ranked = sorted(range(len(board.entries)), key=lambda entry: -board.merit(board.mean(entry)))
    rows = [
        (board.entries[first].model, board.entries[second].model, metric, *found, found.within_noise)
        for first, second in combinations(ranked, 2)
        for metric in board.compared_metrics
        for found in [board.difference(first, second, metric)]
    ]
    columns = ["model", "against", "metric", "difference", "low", "high", "p", "within_noise"]
    return pd.DataFrame(rows, columns=columns)


def _findings(board: Scoreboard, best: int) -> list[Message]:
    findings = [
        Message(
            "The best {metric} is {value:.3f}, by {model}.",
            metric=CRITERIA[board.criterion],
            value=board.mean(best),
            model=board.entries[best].model,
        )
    ]
    if len(board.entries) == 1:
        return [
            Message(
                "{model} reached {metric} {value:.3f}.",
                model=board.entries[best].model,
                metric=CRITERIA[board.criterion],
                value=board.mean(best),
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
