"""The result tables of a validation."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from tcm_diag.arrays import Bools, Floats
from tcm_diag.data.study import Study
from tcm_diag.metrics.bins import bin_starts, by_risk, ece, greenwood_nam_dagostino, hosmer_lemeshow
from tcm_diag.metrics.calibration import brier, intercept_interval, net_benefit, slope_interval
from tcm_diag.metrics.concordance import harrell_c
from tcm_diag.metrics.diagnosis import COUNTS, diagnostic_figures, share_interval
from tcm_diag.metrics.roc import auc_interval, roc_curve
from tcm_diag.metrics.sample import Estimate, count_patients, normal_interval, sandwich_variance
from tcm_diag.problems import InputError
from tcm_diag.selection.censoring import model_censoring
from tcm_diag.workflows.performance.predictions import Predictions

THRESHOLDS = np.arange(1, 100) / 100
_MOST_POINTS = 400  # of one ROC curve
_MOST_BINS, _LEAST_BINS, _CASES_A_BIN = 10, 3, 5
_MOST_SUBGROUPS = 30


def performance_tables(tested: Sequence[Predictions]) -> dict[str, pd.DataFrame]:
    """`labels`, and the `curve_tables`."""
    return {"labels": labels_table(tested), **curve_tables(tested)}


def labels_table(
    tested: Sequence[Predictions], calibration: bool | Collection[Predictions] = True
) -> pd.DataFrame:
    """A row for each model and label. With repeats, figures and ends of intervals are their means.

    `calibration` says whether, or for which of the models, the figures of calibration are wanted.
    """
    wanted = [calibration if isinstance(calibration, bool) else one in calibration for one in tested]
    return _frame([row for pair in zip(tested, wanted, strict=True) for row in _label_rows(*pair)])


def curve_tables(tested: Sequence[Predictions]) -> dict[str, pd.DataFrame]:
    """`roc` and `calibration`; for one label, `decision`; and `subgroups` if the study has any."""
    study = tested[0].study
    curves = {"roc": _roc, "calibration": _bins} | ({"decision": _decision} if len(study.labels) == 1 else {})
    tables = {
        name: _stacked(
            [
                (one.keys | {"label": label}, curve(one, column))
                for one in tested
                if one.weights is None or one.weights.any()
                for column, label in enumerate(study.labels)
            ]
        )
        for name, curve in curves.items()
    }
    if study.subgroups:
        require_few_subgroups(study)
        tables["subgroups"] = _frame([row for one in tested for row in _subgroup_rows(one)])
    return tables


def require_few_subgroups(study: Study) -> None:
    """Worth calling before the models are fitted."""
    for column, levels in study.subgroup_levels.items():
        if len(levels) > _MOST_SUBGROUPS:
            raise InputError(
                "--by {column} would make {count} subgroups, and the most is {most}. Add a column that puts "
                "its values in a few groups, and name that.",
                column=column,
                count=len(levels),
                most=_MOST_SUBGROUPS,
            )


def _label_rows(tested: Predictions, calibration: bool = True) -> Iterator[dict[str, Any]]:
    study, rows, repeats = tested.study, np.unique(tested.rows), list(tested.each_repeat())
    people = None if study.patients is None else study.patients[rows]
    sizes = {"patients": count_patients(np.ones(len(rows), bool), people)}
    sizes |= {} if people is None else {"visits": len(rows)}
    for column, label in enumerate(study.labels):
        each = [_figures(repeat, column, calibration) for repeat in repeats]
        cases = count_patients(study.Y[rows, column], people)
        yield tested.keys | {"label": label, "cases": cases} | _mean(each) | sizes


def _figures(tested: Predictions, column: int, calibration: bool) -> dict[str, float]:
    study, weights, patients = tested.study, tested.weights, tested.patients
    y, p, cutoffs = study.Y[tested.rows, column], tested.scores[:, column], tested.cutoffs[:, column]
    area = auc_interval(y, p, weights, patients, tested.folds, tested.inflation)
    if np.isnan(area.value):  # no fold holds both kinds
        area = auc_interval(y, p, weights, patients, None, tested.inflation)
    figures = area.named("auc") | {"cutoff": float(cutoffs.mean() if np.ptp(cutoffs) else cutoffs[0])}
    figures |= diagnostic_figures(y, p >= cutoffs, weights, patients, tested.inflation)
    if calibration and study.time is not None:
        figures |= _concordance(tested, study.time[tested.rows]).named("c_index")
    for name in tested.fitting_variance.keys() & figures.keys():
        found = Estimate(figures[name], figures[f"{name}_low"], figures[f"{name}_high"])
        least = -1 if name == "kappa" else 0
        variance = tested.fitting_variance[name][column]
        if tested.between_folds and name in ("sensitivity", "specificity"):
            variance = max(
                variance, _between_folds(tested, y == (name == "sensitivity"), (p >= cutoffs) == y)
            )
        figures |= found.widened(variance, least, 1).named(name)
    if not calibration or (weights is not None and not weights.any()):
        return figures
    if study.censored[tested.rows].any():
        assert study.time is not None and study.horizon is not None
        test = greenwood_nam_dagostino(y, p, study.time[tested.rows], study.horizon, patients=patients)
    else:
        test = hosmer_lemeshow(y, p, patients=patients)
    figures |= slope_interval(y, p, weights, patients).named("slope")
    figures |= intercept_interval(y, p, weights, patients).named("intercept")
    return figures | {"brier": brier(y, p, weights), "ece": ece(y, p, weights=weights), "hl_p": test.pvalue}


def _between_folds(tested: Predictions, counted: Bools, right: Bools) -> float:
    """How much more a rate varies between the folds than their sizes explain.

    Where scores are nearly flat, or take few values, a fit's cut-off falls otherwise among new patients than
    among those who chose it, and only test patients can show that.
    """
    if tested.folds is None or tested.study.patients is not None:
        return 0.0
    weights = counted if tested.weights is None else counted * tested.weights
    sizes, hits, squares = (np.bincount(tested.folds, weights * part) for part in (1.0, right, weights))
    if (filled := sizes > 0).sum() < 2:
        return 0.0
    rate = hits.sum() / sizes.sum()
    by_chance = rate * (1 - rate) * (squares[filled] / sizes[filled] ** 2).mean()
    return float((hits[filled] / sizes[filled]).var(ddof=1) - by_chance)


def _concordance(tested: Predictions, time: Floats) -> Estimate:
    """Harrell's C, over folds as the AUC is."""
    y, p, influence = tested.truth[:, 0], tested.scores[:, 0], np.zeros(len(time))
    folds, values = np.zeros(len(time)) if tested.folds is None else tested.folds, []
    for rows in folds == np.unique(folds)[:, None]:
        if not np.isnan((found := harrell_c(time[rows], y[rows], p[rows])).value):
            values.append(found.value)
            influence[rows] = found.influence
    if not values:
        return Estimate(np.nan)
    variance = tested.inflation * sandwich_variance(influence / len(values), tested.patients)
    return normal_interval(float(np.mean(values)), variance or np.nan, 0, 1)


def _mean(each: list[dict[str, float]]) -> dict[str, float]:
    """Over the repeats that can give each figure."""
    if len(each) == 1:
        return each[0]
    names = list(dict.fromkeys(name for figures in each for name in figures))
    values = np.ma.masked_invalid([[figures.get(name, np.nan) for name in names] for figures in each])
    return dict(zip(names, values.mean(axis=0).filled(np.nan).tolist(), strict=True))


def _subgroup_rows(tested: Predictions) -> Iterator[dict[str, Any]]:
    """A fold holds few patients of one subgroup, so their AUC is pooled."""
    for column, answers in tested.study.subgroups.items():
        for level in tested.study.subgroup_levels[column]:
            if (within := answers[tested.rows] == level).any():
                keys = tested.keys | {"column": column, "level": level}
                study = _weighted_within(tested.study, answers == level)
                yield from _label_rows(replace(tested.take(within), study=study, keys=keys, folds=None))


def _weighted_within(study: Study, members: Bools) -> Study:
    """With the members' own censoring weights, since one hospital may follow up longer than another."""
    if study.weights is None:
        return study
    weights = np.zeros(len(study))
    weights[members] = model_censoring(study.take(members)).weights
    return replace(study, weights=weights)


def _roc(tested: Predictions, column: int) -> dict[str, Any]:
    """The curve's corners, thinned if they are more than a figure can show."""
    fpr, tpr, _ = roc_curve(tested.truth[:, column], tested.scores[:, column], tested.weights)
    if np.isnan(fpr[-1]) or np.isnan(tpr[-1]):
        return {"fpr": fpr[:0], "tpr": tpr[:0]}
    is_straight = (fpr[:-2] == fpr[2:]) | (tpr[:-2] == tpr[2:])
    corners = np.flatnonzero(np.concatenate([[True], ~is_straight, [True]]))
    kept = corners[np.linspace(0, len(corners) - 1, min(len(corners), _MOST_POINTS)).round().astype(int)]
    return {"fpr": fpr[kept], "tpr": tpr[kept]}


def _bins(tested: Predictions, column: int) -> dict[str, Any]:
    """Ten bins, or fewer where the cases would be too few to show anything."""
    sample = by_risk(tested.truth[:, column], tested.scores[:, column], tested.weights, tested.patients)
    rarer = min(sample.count(sample.y), sample.count(~sample.y))
    starts = bin_starts(sample, min(max(rarer // _CASES_A_BIN, _LEAST_BINS), _MOST_BINS))
    parts = [sample.take(rows) for rows in np.split(np.arange(len(sample.y)), starts[1:])]
    observed, low, high = np.transpose([share_interval(one.y, one.weights, one.patients) for one in parts])
    return {
        "bin": np.arange(1, len(parts) + 1),
        "patients": [part.count(part.weights > 0) for part in parts],
        "predicted": [part.weights @ part.scores / part.weights.sum() for part in parts],
        "observed": observed,
        "observed_low": low,
        "observed_high": high,
    }


def _decision(tested: Predictions, column: int) -> dict[str, Any]:
    y, weights = tested.truth[:, column], tested.weights
    return {
        "threshold": THRESHOLDS,
        "net_benefit": net_benefit(y, tested.scores[:, column], THRESHOLDS, weights),
        "treat_all": net_benefit(y, np.ones(len(y)), THRESHOLDS, weights),
    }


def _stacked(parts: list[tuple[dict[str, Any], dict[str, Any]]]) -> pd.DataFrame:
    """One table from pairs of keys and columns."""
    if not parts:
        return pd.DataFrame({"label": []})
    sizes = [len(next(iter(columns.values()))) for _, columns in parts]
    keys = _frame([keys for keys, _ in parts]).take(np.repeat(np.arange(len(parts)), sizes))
    figures = {name: np.concatenate([columns[name] for _, columns in parts]) for name in parts[0][1]}
    return keys.reset_index(drop=True).assign(**figures)


def _frame(rows: list[dict[str, Any]]) -> pd.DataFrame:
    """Counts are whole numbers unless weights or repeats made them otherwise."""
    table = pd.DataFrame(rows)
    if set(COUNTS) <= set(table) and not (table[list(COUNTS)].to_numpy() % 1).any():
        table = table.astype(dict.fromkeys(COUNTS, int))
    return table.astype({"k": "Int64"}) if "k" in table else table
