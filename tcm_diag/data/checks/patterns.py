"""Faults that show only in the table as a whole."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.data.study import Study, row_ranks
from tcm_diag.data.table import few
from tcm_diag.messages import Message
from tcm_diag.options import FOLDS
from tcm_diag.problems import Problem

RARE_SHARE = 0.05
GIVES_AWAY = 0.9  # the correlation between a label and the best yes/no reading of one item
_CHANCE = 0.01  # coincidences that are likelier than this in the whole file are not reported


def table_problems(study: Study, alike: Bools) -> list[Problem]:
    """`alike` is the study's `alike_patients`."""
    if not study.X.size:
        return [Problem("nothing_left", Message("No patient or no item is left to analyse."), stops=True)]
    return [
        *_giveaways(study),
        *_duplicate_patients(study, np.flatnonzero(alike)),
        *_rare_labels(study),
        *_constant_items(study),
    ]


def _answers(study: Study) -> Floats:
    return study.X if study.time is None else np.column_stack([study.X, study.time])


def alike_patients(study: Study) -> Bools:
    """Who has exactly the answers, and any follow-up time, of another patient."""
    if not study.X.size:
        return np.zeros(len(study), bool)
    ranks = row_ranks(_answers(study))
    return np.bincount(ranks)[ranks] > 1


def _duplicate_patients(study: Study, alike: Ints) -> Iterator[Problem]:
    """A short questionnaire makes many patients alike, so only those that chance cannot explain count."""
    if not len(alike):
        return
    log_chance = np.full(len(alike), 2 * math.log(len(study)))  # the pairs that could have matched
    for column in _answers(study).T:
        codes, _ = pd.factorize(column, use_na_sentinel=False)
        shares = np.bincount(codes)[codes[alike]] / len(study)
        log_chance += np.where(np.isnan(column[alike]), 0, np.log(shares))  # gaps come together
    copied = alike[log_chance < math.log(_CHANCE)]
    if len(copied):
        ranks = row_ranks(_answers(study.take(copied)))
        _, first_seen = np.unique(ranks, return_index=True)
        rows = study.rows[copied[np.argsort(first_seen[ranks], kind="stable")]]  # each beside its copy
        sentence = Message(
            "Some patients share every answer (rows {rows}). See whether a form was entered twice.",
            rows=few(rows.tolist()),
        )
        yield Problem("duplicate_patient", sentence, rows=rows)


def _giveaways(study: Study) -> Iterator[Problem]:
    if not study.labels:
        return
    patients, labels = study.Y.shape
    case_rows, case_labels = np.nonzero(study.Y)
    # With few cases, some item picks them out by luck: compare the ways to choose them with the tries.
    ways = np.array([_log_ways(patients, cases) for cases in study.Y.sum(axis=0).tolist()])
    tries = math.log(2 * len(study.items) * labels / _CHANCE)
    for item, answers in zip(study.items, study.X.T, strict=True):
        codes, levels = pd.factorize(answers, sort=True)
        codes += 1  # a missing answer is level 0
        size = len(levels) + 1
        cases = np.bincount(codes[case_rows] * labels + case_labels, minlength=size * labels)
        nominal = item.kind == "categorical"
        agreement = _best_cut(cases.reshape(size, labels), np.bincount(codes, minlength=size), nominal)
        luck = tries + (len(levels) * math.log(2) if nominal else math.log(size))
        for label in np.flatnonzero((agreement >= GIVES_AWAY) & (ways > luck)):
            sentence = Message(
                "{item} alone nearly decides {label} (correlation {value:.2f}). If it records the diagnosis "
                "or follows from it, leave it out with --exclude.",
                item=item.name,
                label=study.labels[label],
                value=float(agreement[label]),
            )
            yield Problem("gives_label_away", sentence, item.name, study.labels[label])


def _log_ways(patients: int, cases: int) -> float:
    return math.lgamma(patients + 1) - math.lgamma(cases + 1) - math.lgamma(patients - cases + 1)


def _best_cut(cases: Ints, patients: Ints, nominal: bool) -> Floats:
    """For each label, the largest |phi| over the cuts of the levels in two, with missing on either side."""
    if nominal:
        order = np.argsort(cases / np.maximum(patients, 1)[:, None], axis=0)
        hits, below = np.take_along_axis(cases, order, 0).cumsum(axis=0), patients[order].cumsum(axis=0)
    else:
        hits, below = cases.cumsum(axis=0), patients.cumsum()[:, None]
        hits, below = np.vstack([hits, hits - cases[0]]), np.vstack([below, below - patients[0]])
    total, positive = float(patients.sum()), cases.sum(axis=0).astype(float)
    spread = np.sqrt(below * (total - below) * positive * (total - positive))
    return (np.abs(hits * total - below * positive) / np.maximum(spread, 1)).max(axis=0)


def _rare_labels(study: Study) -> Iterator[Problem]:
    for label, cases in zip(study.labels, study.Y.sum(axis=0).tolist(), strict=True):
        fewest = max(FOLDS.default, RARE_SHARE * len(study))
        if cases < fewest:
            sentence = Message(
                "{label} is rare, with {cases} of {patients} patients, so its figures will be unsteady.",
                label=label,
                cases=cases,
                patients=len(study),
            )
            yield Problem("rare_label", sentence, label)
        elif len(study) - cases < fewest:
            sentence = Message(
                "Nearly everyone has {label} ({cases} of {patients}), so its figures will be unsteady.",
                label=label,
                cases=cases,
                patients=len(study),
            )
            yield Problem("universal_label", sentence, label)


def _constant_items(study: Study) -> Iterator[Problem]:
    varies = np.fmax.reduce(study.X, axis=0) > np.fmin.reduce(study.X, axis=0)
    for column in np.flatnonzero(~varies):
        name = study.items[column].name
        sentence = Message("{item} is the same for everyone who answered, so it tells nothing.", item=name)
        yield Problem("constant_item", sentence, name)
