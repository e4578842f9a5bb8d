"""Models side by side on the same folds."""

from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from tcm_diag.arrays import Floats
from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.metrics.multilabel import METRICS
from tcm_diag.models.catalogue import COMPARED, MODELS, RANKING_MODELS, learner
from tcm_diag.parallel import Progress
from tcm_diag.report.result import Result
from tcm_diag.settings import FOLDS, Settings, some_of
from tcm_diag.validation.loop import resample, tally
from tcm_diag.validation.splits import k_fold
from tcm_diag.workflows import syndromes
from tcm_diag.workflows.common import Data, cooccurrence, make_result
from tcm_diag.workflows.scoreboard import Entry, Scoreboard


def compare(
    data: Data = None,
    *,
    models: syndromes.Names = COMPARED,
    method: str = Settings.method,
    k: int = Settings.k,
    folds: int = FOLDS,
    repeats: int = 1,
    neighbors: int = Settings.neighbors,
    smoothing: float = Settings.smoothing,
    trees: int = Settings.trees,
    seed: int = Settings.seed,
    jobs: int | None = None,
    progress: Progress | None = None,
    **reading: Any,
) -> Result:
    """Cross-validate `models` on the same folds, and say which of their differences are within noise."""
    names = some_of("model", models, MODELS)
    study = syndromes.open_labelled(data, reading)
    (k,), notes = syndromes.subset_sizes([k], study)
    settings = Settings(method, k, neighbors, smoothing, trees, seed)
    splits = k_fold(study, folds, seed, repeats)
    outcomes = resample(partial(_one_fold, names, settings), study, splits, jobs, progress)
    entries = [Entry(name, method, k) if name in RANKING_MODELS else Entry(name) for name in names]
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
    arguments = {"models": names, "method": method, "k": k, "folds": folds, "repeats": repeats}
    arguments |= {"neighbors": neighbors, "smoothing": smoothing, "trees": trees, "seed": seed, **reading}
    methods = [
        *[syndromes.describe_ranking(method, settings)] * any(name in RANKING_MODELS for name in names),
        *syndromes.describe_models(names, settings),
        *syndromes.describe_folds(folds, repeats, study),
    ]
    notes += board.notes(best) + tally([fold_notes for _, fold_notes in outcomes])
    return make_result("compare", study, arguments, tables, _findings(board, best), methods, notes)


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
