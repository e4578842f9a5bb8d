"""The items that mark each syndrome."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from tcm_diag.arrays import Floats
from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.options import Settings
from tcm_diag.parallel import run_all
from tcm_diag.result import Result
from tcm_diag.selection.contrast import contrast
from tcm_diag.selection.ranking import Ranking, rank_items
from tcm_diag.validation.loop import resample
from tcm_diag.validation.splits import hold_outs, shuffled_rows
from tcm_diag.workflows.command import Call
from tcm_diag.workflows.common import cooccurrence, make_result, open_study, without_censored
from tcm_diag.workflows.syndromes import shared

_FEWER_TREES = 5  # a resample's forest is this many times smaller


def run(call: Call) -> Result:
    methods, resamples, jobs, progress = list(call["method"]), call["resamples"], call["jobs"], call.progress
    study = without_censored(open_study(call["data"], call.reading))
    shared.require_variety(study)
    (k,), notes = shared.subset_sizes([call["k"]], study)
    settings = replace(call.settings, k=k)
    rankings = rank_items(study.imputed(), replace(settings, jobs=jobs), methods)
    ranking = pd.concat([_top_items(study, found, k).assign(method=m) for m, found in rankings.items()])

    if resamples:
        small = replace(settings, trees=-(-settings.trees // _FEWER_TREES))
        halves = hold_outs(study, resamples, settings.seed, parts=2)
        chosen = np.mean(resample(partial(_chosen, methods, small), study, halves, jobs, progress), axis=0)
        by_chance = np.max(
            run_all(partial(_best_shuffled, methods, small, study), range(resamples), jobs), axis=0
        )
        orders = np.array([found.order[:, :k] for found in rankings.values()])
        ranking["stability"] = np.take_along_axis(chosen, orders, axis=-1).ravel()
        ranking["beats_shuffled"] = ranking["score"] > by_chance.repeat(k)

    tables = {"ranking": ranking.reset_index(drop=True), "questionnaire": _questionnaire(ranking, study)}
    if len(methods) > 1:
        tables["overlap"] = _overlap(rankings, study, k)
    tables["cooccurrence"] = cooccurrence(study)
    if one_sided := [
        label for label, y in zip(study.labels, study.Y.T, strict=True) if y.all() or not y.any()
    ]:
        notes.append(
            Message(
                "No patient, or every patient, has {labels}: that ranking means nothing.", labels=one_sided
            )
        )
    return make_result(
        call,
        study,
        call.recorded(k=k),
        tables,
        _findings(tables, study, k),
        _methods(methods, settings, resamples),
        notes,
    )


def _top_items(study: Study, ranking: Ranking, k: int) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "label": name,
            "rank": rank,
            "item": study.items[column].name,
            "score": ranking.scores[label, column],
            **contrast(study.items[column], study.X[:, column], study.Y[:, label], study.groups)._asdict(),
        }
        for label, name in enumerate(study.labels)
        for rank, column in enumerate(ranking.order[label, :k], 1)
    )


def _chosen(methods: list[str], settings: Settings, half: Study, _: Floats) -> Floats:
    """(method, label, item): whether the item is among the top k in this half of the patients."""
    rankings = rank_items(half, settings, methods).values()
    return np.array([ranking.order.argsort(axis=1) < settings.k for ranking in rankings])


def _best_shuffled(methods: list[str], settings: Settings, study: Study, shuffle: int) -> Floats:
    """(method, label): the best score of any item, once the answers are dealt to patients at random."""
    order = shuffled_rows(study, settings.seed, shuffle)
    rankings = rank_items(replace(study.imputed(), Y=study.Y[order]), settings, methods).values()
    return np.array([ranking.scores.max(axis=1) for ranking in rankings])


def _questionnaire(ranking: pd.DataFrame, study: Study) -> pd.DataFrame:
    """The union of the chosen items in the file's order, with the syndromes that each serves."""
    serves = ranking.groupby(["method", "item"])["label"].agg(", ".join).to_dict()
    rows = [
        (item, serves[method, item], method)
        for method in ranking["method"].unique()
        for item in study.item_names
        if (method, item) in serves
    ]
    return pd.DataFrame(rows, columns=["item", "labels", "method"])


def _overlap(rankings: dict[str, Ranking], study: Study, k: int) -> pd.DataFrame:
    lists = zip(*(ranking.order[:, :k] for ranking in rankings.values()), strict=True)
    shared = np.array([len(np.intersect1d(*pair)) for pair in lists])
    return pd.DataFrame(
        {"label": study.labels, "shared": shared, "k": k, "jaccard": shared / (2 * k - shared)}
    )


def _findings(tables: dict[str, pd.DataFrame], study: Study, k: int) -> list[Message]:
    first = tables["ranking"]["method"].iloc[0]
    ranking = tables["ranking"][tables["ranking"]["method"] == first]
    findings = [
        Message(
            "The top {k} items of each syndrome make a questionnaire of {short} of the {items} items.",
            k=k,
            short=ranking["item"].nunique(),
            items=len(study.items),
        )
    ]
    if "beats_shuffled" in ranking:
        findings.append(
            Message(
                "{real} of the {total} choices score above everything that shuffled answers gave; the others "
                "may be chance.",
                real=int(ranking["beats_shuffled"].sum()),
                total=len(ranking),
            )
        )
    if "overlap" in tables:
        shared = tables["overlap"]["shared"].mean()
        findings.append(
            Message("The two methods share {shared:.1f} of {k} items on average.", shared=shared, k=k)
        )
    return findings


def _methods(methods: list[str], settings: Settings, resamples: int) -> list[Message]:
    sentences = [shared.describe_ranking(method, settings) for method in methods]
    sentences.append(
        Message(
            "The top {k} were kept. Odds ratios are unadjusted, and their 95% intervals do not allow for the "
            "selection.",
            k=settings.k,
        )
    )
    if resamples:
        sentences.append(
            Message(
                "Stability is the share of {resamples} random halves of the patients in which an item was "
                "kept. An item beats shuffled copies if it outscores every item in all of {resamples} "
                "shuffles.",
                resamples=resamples,
            )
        )
    return sentences
