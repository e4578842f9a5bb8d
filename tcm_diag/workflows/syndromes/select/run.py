"""The items that mark each syndrome."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from tcm_diag.arrays import Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.data.table import few
from tcm_diag.messages import Message
from tcm_diag.metrics.sample import count_patients
from tcm_diag.options import Settings
from tcm_diag.parallel import run_all
from tcm_diag.result import Result
from tcm_diag.selection.contrast import contrast
from tcm_diag.selection.ranking import Ranking, rank_items
from tcm_diag.validation.loop import resample
from tcm_diag.validation.splits import hold_outs, shuffled_rows
from tcm_diag.workflows.command import Call
from tcm_diag.workflows.common import cooccurrence, make_result, open_study
from tcm_diag.workflows.follow_up import cases_and_controls
from tcm_diag.workflows.syndromes import shared

_FEWER_TREES = 5  # a resample's forest is this many times smaller
_EQUAL = 1e-13  # scores that differ only by the order of their sums


def run(call: Call) -> Result:
    methods, resamples, jobs, progress = list(call["method"]), call["resamples"], call["jobs"], call.progress
    study = cases_and_controls(open_study(call["data"], call.reading)).without_few_groups()
    shared.require_variety(study)
    (k,), notes = shared.subset_sizes([call["k"]], study)
    settings = replace(call.settings, k=k)
    rankings = rank_items(study.imputed(), replace(settings, jobs=jobs), methods)
    ranking = pd.concat([_top_items(study, found, k).assign(method=m) for m, found in rankings.items()])

    if resamples:
        small = _smaller(settings)
        halves = hold_outs(study, resamples, settings.seed, parts=2)
        chosen = np.mean(resample(partial(_chosen, methods, small), study, halves, jobs, progress), axis=0)
        orders = np.array([found.order[:, :k] for found in rankings.values()])
        ranking["stability"] = np.take_along_axis(chosen, orders, axis=-1).ravel()
        ranking["beats_shuffled"] = ranking["rank"] <= _above_chance(
            methods, small, study, resamples, jobs
        ).repeat(k)

    tables = {"ranking": ranking.reset_index(drop=True), "questionnaire": _questionnaire(ranking, study)}
    if len(methods) > 1:
        tables["overlap"] = _overlap(rankings, study, k)
    tables["cooccurrence"] = cooccurrence(study)
    if one_sided := [
        label for label, y in zip(study.labels, study.Y.T, strict=True) if y.all() or not y.any()
    ]:
        notes.append(
            Message(
                "No patient, or every patient, has {labels}: that ranking means nothing.",
                labels=few(one_sided),
            )
        )
    return make_result(
        call,
        study,
        call.recorded(k=k),
        tables,
        _findings(tables, study, k),
        _methods(methods, settings, resamples, study),
        notes,
    )


def _smaller(settings: Settings) -> Settings:
    return replace(settings, trees=-(-settings.trees // _FEWER_TREES))


def _top_items(study: Study, ranking: Ranking, k: int) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "label": name,
            "rank": rank,
            "item": study.items[column].name,
            "score": ranking.scores[label, column],
            **contrast(study.items[column], study.X[:, column], study.Y[:, label], study.groups)._asdict(),
            "cases": count_patients(study.Y[:, label], study.patients),
        }
        for label, name in enumerate(study.labels)
        for rank, column in enumerate(ranking.order[label, :k], 1)
    )


def _chosen(methods: list[str], settings: Settings, half: Study, _: Floats) -> Floats:
    """(method, label, item): whether the item is among the top k in this half of the patients."""
    rankings = rank_items(half, settings, methods).values()
    return np.array([ranking.order.argsort(axis=1) < settings.k for ranking in rankings])


def _above_chance(
    methods: list[str], settings: Settings, study: Study, shuffles: int, jobs: int | None
) -> Ints:
    """(method, label): how many items outscore every item of every shuffle.

    A smaller forest's best score is higher by chance, so the true labels are scored by one of the same size.
    On noise they are then one shuffle more, and come out on top once in `shuffles` + 1.
    """
    work = partial(_scores, methods, settings, study.imputed())
    own, *shuffled = run_all(work, [None, *range(shuffles)], jobs)
    return (own > np.max(shuffled, axis=(0, 3))[..., None] + _EQUAL).sum(axis=-1)


def _scores(methods: list[str], settings: Settings, study: Study, shuffle: int | None) -> Floats:
    """(method, label, item), with the labels dealt to the patients at random if `shuffle` is a number."""
    Y = study.Y if shuffle is None else study.Y[shuffled_rows(study, settings.seed, shuffle)]
    return np.array(
        [ranking.scores for ranking in rank_items(replace(study, Y=Y), settings, methods).values()]
    )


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


def _methods(methods: list[str], settings: Settings, resamples: int, study: Study) -> list[Message]:
    sentences = [said for method in methods for said in shared.describe_ranking(method, study, settings)]
    if np.isnan(study.X).any():
        sentences.append(Message("Shares and odds ratios used the answers that were given."))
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
                "Stability was the share of {resamples} random halves of the patients in which an item was "
                "kept. In a permutation test, as many of the top items were marked as outscored every item "
                "in all {resamples} shuffles of the labels; by chance alone, one syndrome in {odds} would "
                "have a mark.",
                resamples=resamples,
                odds=resamples + 1,
            )
        )
    if resamples and "rf" in methods:
        sentences.append(
            Message(
                "Both used forests of {trees} trees, for the true labels and the shuffled ones alike.",
                trees=_smaller(settings).trees,
            )
        )
    return sentences
