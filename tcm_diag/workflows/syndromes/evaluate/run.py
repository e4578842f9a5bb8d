"""The REAL study: both rankings, cross-validated over subset sizes."""

from dataclasses import replace

import numpy as np
import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.models.neighbours.votes import require_neighbours
from tcm_diag.options import Settings
from tcm_diag.result import Result
from tcm_diag.selection.censoring import unweighted_sample
from tcm_diag.selection.ranking import rank_items
from tcm_diag.validation.loop import resample
from tcm_diag.validation.splits import k_fold
from tcm_diag.workflows.command import Call
from tcm_diag.workflows.common import cooccurrence, make_result
from tcm_diag.workflows.follow_up import describe_follow_up
from tcm_diag.workflows.outcome.methods import describe_fits, describe_grouping
from tcm_diag.workflows.performance.text import subgroup_notes
from tcm_diag.workflows.protocols import protocols_apart
from tcm_diag.workflows.syndromes import shared
from tcm_diag.workflows.syndromes.evaluate import SIZES
from tcm_diag.workflows.syndromes.evaluate.findings import findings
from tcm_diag.workflows.syndromes.evaluate.folds import FoldWork
from tcm_diag.workflows.syndromes.scoreboard import Scoreboard


def run(call: Call) -> Result:
    methods, k, jobs = list(call["method"]), call["k"], call["jobs"]
    study, rule = shared.open_to_validate(call)
    sizes, capped = shared.subset_sizes(k or SIZES, study)
    # Tuned REAL may use the largest size that was asked for.
    settings = replace(call.settings, method=methods[0], k=sizes[-1] if k else min(Settings.k, sizes[-1]))
    splits = k_fold(study, call["folds"], settings.seed, call["repeats"])
    require_neighbours(settings.neighbors, len(study) - max(len(split.test) for split in splits))

    ranked_first = {}
    if call["protocol"] == "paper":
        ranked_first = rank_items(
            unweighted_sample(study)[0].imputed(), replace(settings, jobs=jobs), methods
        )
    work = FoldWork(settings, methods, np.array(sizes), list(ranked_first.values()), call["tune"], rule)
    fits = resample(work, study, splits, jobs, call.progress)
    board = Scoreboard(study, work.entries(len(study.items)), splits, fits)

    sweeps: dict[tuple[str, str | None], list[int]] = {}
    for number, entry in enumerate(board.entries):
        if entry.model == "real":
            sweeps.setdefault((entry.protocol, entry.method), []).append(number)
    best = {sweep: board.best(numbers) for sweep, numbers in sweeps.items()}
    honest = board.best([best["nested", method] for method in methods])
    others = [number for number, entry in enumerate(board.entries) if entry.model != "real"]
    rankings_differ = len(methods) > 1 and sizes[0] < len(study.items)
    tables = {
        "summary": board.summary().assign(best=[n in best.values() for n in range(len(board.entries))]),
        **board.details([*best.values(), *others]),
        **({"differences": _forest_against_gain(board, sweeps)} if rankings_differ else {}),
        "cooccurrence": cooccurrence(study),
        "out_of_fold": board.out_of_fold([*best.values(), *others[: call["tune"]]]),
    }
    return make_result(
        call,
        study,
        call.recorded(call.command.models, k=k and sizes, cutoff=rule),
        protocols_apart(tables, "model"),
        findings(board, {method: best[call["protocol"], method] for method in methods}, honest),
        _methods(work, board, call),
        capped + subgroup_notes(study) + board.notes(honest),
    )


def _forest_against_gain(board: Scoreboard, sweeps: dict[tuple[str, str | None], list[int]]) -> pd.DataFrame:
    """With each ranking at its `best` size, as the paper compares them, and then at each size."""
    rows = []
    for protocol in dict.fromkeys(protocol for protocol, _ in sweeps):
        forest, gain = sweeps[protocol, "rf"], sweeps[protocol, "ig"]
        best = board.best(forest), board.best(gain)
        rows += [
            {
                "method": "rf",
                "k": board.entries[first].k,
                "against": "ig",
                "against_k": board.entries[second].k,
            }
            | {"metric": metric, **found._asdict(), "within_noise": found.within_noise}
            | {"best": (first, second) == best, "protocol": protocol}
            for first, second in dict.fromkeys([best, *zip(forest, gain, strict=True)])
            for metric in board.compared_metrics
            for found in [board.difference(first, second, metric)]
        ]
    return pd.DataFrame(rows)


def _methods(work: FoldWork, board: Scoreboard, call: Call) -> list[Message]:
    study, models = board.study, list(dict.fromkeys(entry.model for entry in board.entries))
    sentences = [
        *describe_follow_up(study, models),
        *(said for method in work.methods for said in shared.describe_ranking(method, study, work.settings)),
        Message("Subsets of the best {sizes} items were tried.", sizes=work.sizes[::-1].tolist()),
        *describe_fits(models, study, work.settings, sized=False),
        *describe_grouping(study),
        *shared.describe_validation(study, call["folds"], call["repeats"], work.rule, board.criterion),
    ]
    if work.ranked_first:
        sentences.append(
            Message(
                "In the rows marked optimistic, items were instead ranked once on all patients, as Xu et al. "
                "did.",
                cites=["Xu 2016"],
            )
        )
    return list(dict.fromkeys(sentences))
