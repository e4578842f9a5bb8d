"""The REAL study: both rankings, cross-validated over subset sizes."""

from dataclasses import dataclass, replace

import numpy as np

from tcm_diag.arrays import Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.models.catalogue import describe_models
from tcm_diag.models.neighbours.mlknn import fit_mlknn
from tcm_diag.models.neighbours.real import sweep
from tcm_diag.models.neighbours.real_tuned import fit_real_tuned
from tcm_diag.models.neighbours.votes import require_neighbours
from tcm_diag.models.prevalence import fit_prevalence
from tcm_diag.options import Settings
from tcm_diag.result import Result
from tcm_diag.selection.ranking import rank_items
from tcm_diag.validation.loop import resample
from tcm_diag.validation.splits import k_fold
from tcm_diag.workflows.command import Call
from tcm_diag.workflows.common import cooccurrence, make_result
from tcm_diag.workflows.protocols import protocols_apart
from tcm_diag.workflows.syndromes import shared
from tcm_diag.workflows.syndromes.evaluate import SIZES
from tcm_diag.workflows.syndromes.scoreboard import Entry, Scoreboard


def run(call: Call) -> Result:
    methods, k, folds, repeats, jobs = (
        list(call["method"]),
        call["k"],
        call["folds"],
        call["repeats"],
        call["jobs"],
    )
    study = shared.open_labelled(call["data"], call.reading)
    sizes, notes = shared.subset_sizes(k or SIZES, study)
    # Tuned REAL may use the largest size that was asked for.
    settings = replace(call.settings, method=methods[0], k=sizes[-1] if k else min(Settings.k, sizes[-1]))
    splits = k_fold(study, folds, settings.seed, repeats)
    require_neighbours(settings.neighbors, len(study) - max(len(split.test) for split in splits))

    ranked_first = []
    if call["protocol"] == "paper":
        rankings = rank_items(study.imputed(), replace(settings, jobs=jobs), methods)
        ranked_first = [ranking.order for ranking in rankings.values()]
    plan = _Plan(settings, methods, np.array(sizes), ranked_first, call["tune"])
    board = Scoreboard(
        study, plan.entries(len(study.items)), splits, resample(plan, study, splits, jobs, call.progress)
    )

    sweeps: dict[tuple[str, str | None], list[int]] = {}
    for number, entry in enumerate(board.entries):
        if entry.model == "real":
            sweeps.setdefault((entry.protocol, entry.method), []).append(number)
    best = [board.best(numbers) for numbers in sweeps.values()]
    honest = board.best([number for number in best if board.entries[number].protocol == "nested"])
    tuned = [number for number, entry in enumerate(board.entries) if entry.model == "real-tuned"]
    tables = {
        "summary": board.summary().assign(best=[number in best for number in range(len(board.entries))]),
        "labels": board.labels(),
        "folds": board.folds(),
        "cooccurrence": cooccurrence(study),
        "out_of_fold": board.out_of_fold(best + tuned),
    }
    findings = _findings(board, honest, board.best(best[: len(methods)]), tuned)
    described = _methods(plan, board, folds, repeats)
    return make_result(
        call,
        study,
        call.recorded(call.command.models, k=k and sizes),
        protocols_apart(tables, "model"),
        findings,
        described,
        notes + board.notes(honest),
    )


@dataclass(frozen=True)
class _Plan:
    """What is fitted in each fold."""

    settings: Settings
    methods: list[str]
    sizes: Ints
    ranked_first: list[Ints]  # the paper's protocol: each method's order of items, from everyone
    tune: bool

    def entries(self, n_items: int) -> list[Entry]:
        protocols = ["paper", "nested"] if self.ranked_first else ["nested"]
        return [
            *(Entry("real", m, int(k), p) for p in protocols for m in self.methods for k in self.sizes[::-1]),
            *[Entry("real-tuned", self.settings.method, self.settings.k)] * self.tune,
            Entry("mlknn", k=n_items),
            Entry("prevalence"),
        ]

    def __call__(self, train: Study, test: Floats) -> Floats:
        rankings = rank_items(train, self.settings, self.methods)
        orders = self.ranked_first + [ranking.order for ranking in rankings.values()]
        swept = sweep(train, test, orders, self.sizes, self.settings)[:, ::-1, len(train) :]
        others = [
            *([fit_real_tuned(train, self.settings, rankings[self.settings.method])] if self.tune else []),
            fit_mlknn(train, self.settings),
            fit_prevalence(train, self.settings),
        ]
        return np.concatenate([*swept, [model.predict(test) for model in others]])


def _findings(board: Scoreboard, honest: int, headline: int, tuned: list[int]) -> list[Message]:
    """`honest` is the best nested row, and `headline` the best under the protocol that was asked for."""
    metric, entry, prevalence = board.criterion_name, board.entries[headline], len(board.entries) - 1
    findings = [
        Message(
            "REAL reached {metric} {value:.3f} with {k} items a syndrome, ranked by {method}.",
            metric=metric,
            value=board.mean(headline),
            k=entry.k,
            method=Message("the forest") if entry.method == "rf" else Message("information gain"),
        )
    ]
    tried = sum(other.model == "real" and other.protocol == "nested" for other in board.entries)
    if entry.protocol == "paper":
        findings.append(
            Message(
                "That figure is optimistic, because the items were chosen on all patients first; choosing "
                "them inside each fold gives {value:.3f}.",
                value=board.mean(board.entries.index(entry._replace(protocol="nested"))),
            )
        )
    elif tried > 1:
        findings.append(Message("As the best of {tried} rows, that figure is optimistic.", tried=tried))
    findings += [
        Message(
            "REAL tuned on the training folds alone gives an honest {value:.3f}.", value=board.mean(number)
        )
        for number in tuned
    ]
    gain = board.difference(honest, prevalence, tried=tried)
    figures = {
        "baseline": board.mean(prevalence),
        "gain": gain.difference,
        "low": gain.low,
        "high": gain.high,
    }
    if gain.within_noise or board.merit(gain.difference) < 0:
        verdict = Message(
            "REAL is no better than prevalence alone ({baseline:.3f}), as far as these data can show: the "
            "difference is {gain:+.3f} (95% interval {low:+.3f} to {high:+.3f}, allowing for the rows "
            "tried).",
            **figures,
        )
    else:
        verdict = Message(
            "REAL beats prevalence alone ({baseline:.3f}): the difference is {gain:+.3f} "
            "(95% interval {low:+.3f} to {high:+.3f}, allowing for the rows tried).",
            **figures,
        )
    return [*findings, verdict]


def _methods(plan: _Plan, board: Scoreboard, folds: int, repeats: int) -> list[Message]:
    models = list(dict.fromkeys(entry.model for entry in board.entries))
    sentences = [
        *(shared.describe_ranking(method, plan.settings) for method in plan.methods),
        Message("Subsets of {sizes} items a syndrome were tried.", sizes=plan.sizes[::-1].tolist()),
        *describe_models(models, plan.settings),
        *shared.describe_folds(folds, repeats, board.study),
    ]
    if plan.ranked_first:
        sentences.append(
            Message(
                "Under the paper's protocol, items were instead ranked once on all patients, as in "
                "Xu et al. 2016.",
                cites=["Xu 2016"],
            )
        )
    return sentences
