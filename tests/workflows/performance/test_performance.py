from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn import metrics

from tcm_diag import InputError
from tcm_diag.data.study import Study
from tcm_diag.metrics.survival import kaplan_meier
from tcm_diag.selection.censoring import with_censoring_weights
from tcm_diag.validation.splits import k_fold
from tcm_diag.workflows.performance.commonest import commonest
from tcm_diag.workflows.performance.predictions import Predictions
from tcm_diag.workflows.performance.tables import performance_tables


def scored(size=300, labels=2):
    random = np.random.default_rng(0)
    scores = expit(random.normal(-1, 1.2, (size, labels)))
    return Study.from_arrays(scores, random.random(scores.shape) < scores), scores


def test_new_patients_are_judged_as_scikit_learn_would():
    study, scores = scored()
    tables = performance_tables([Predictions.of_new_patients(study, scores, np.array([0.3, 0.4]))])
    row, y, p = tables["labels"].iloc[1], study.Y[:, 1], scores[:, 1]
    assert row[["tn", "fp", "fn", "tp"]].tolist() == metrics.confusion_matrix(y, p >= 0.4).ravel().tolist()
    assert row["kappa"] == pytest.approx(metrics.cohen_kappa_score(y, p >= 0.4))
    assert row["brier"] == pytest.approx(metrics.brier_score_loss(y, p))
    curve = tables["roc"].query("label == 'y1'")
    assert metrics.auc(curve["fpr"], curve["tpr"]) == pytest.approx(row["auc"])
    bins = tables["calibration"].query("label == 'y1'")
    assert bins["observed"] @ bins["patients"] == pytest.approx(y.sum())
    assert "decision" not in tables


def test_repeats_of_the_same_scores_add_no_patients_and_no_precision():
    study, scores = scored()

    def labels(repeats):
        splits = k_fold(study, 5, 0, repeats)
        parts, cutoffs = [scores[split.test] for split in splits], [[0.3, 0.3]] * len(splits)
        return performance_tables([Predictions.of_splits(study, splits, parts, cutoffs)])["labels"]

    columns = ["patients", "cases", "tp", "sensitivity_low", "kappa_high"]
    assert labels(4)[columns].to_numpy() == pytest.approx(labels(1)[columns].to_numpy())


def test_a_subgroup_is_judged_as_a_study_of_its_own():
    study, scores = scored()
    sex = np.array(["F", "M", ""])[np.arange(300) % 3]
    study = replace(study, subgroups={"sex": sex}, subgroup_levels={"sex": ("F", "M")})
    table = performance_tables([Predictions.of_new_patients(study, scores, np.full(2, 0.3))])["subgroups"]
    men = Predictions.of_new_patients(study.take(sex == "M"), scores[sex == "M"], np.full(2, 0.3))
    own = performance_tables([men])["labels"]
    pd.testing.assert_frame_equal(table.query("level == 'M'")[own.columns].reset_index(drop=True), own)
    assert set(table["level"]) == {"F", "M"}


def test_a_column_of_many_values_makes_no_subgroups():
    study, scores = scored()
    names = np.arange(300).astype(str)
    study = replace(study, subgroups={"name": names}, subgroup_levels={"name": tuple(names)})
    with pytest.raises(InputError, match="300 subgroups"):
        performance_tables([Predictions.of_new_patients(study, scores, np.full(2, 0.3))])


def test_true_risks_are_calibrated_under_censoring():
    random = np.random.default_rng(0)
    hazard = np.exp(random.normal(-1, 0.8, 4000))
    event, leaving = random.exponential(1 / hazard), random.exponential(1.2, 4000)
    time, risks = np.minimum(np.minimum(event, leaving), 1), 1 - np.exp(-hazard[:, None])
    study = with_censoring_weights(replace(Study.from_arrays(risks, event <= time), time=time, horizon=1.0))
    tables = performance_tables([Predictions.of_new_patients(study, risks, np.array([0.3]))])
    row, rate = tables["labels"].iloc[0], 1 - kaplan_meier(time, study.Y[:, 0]).survival[-1]
    assert row["intercept_low"] < 0 < row["intercept_high"] and row["slope_low"] < 1 < row["slope_high"]
    assert row["hl_p"] > 0.05 and row["c_index_low"] < row["c_index"] < row["auc"]
    assert row["auc"] == pytest.approx(metrics.roc_auc_score(event <= 1, risks), abs=0.02)
    assert tables["decision"]["treat_all"][39] == pytest.approx(rate - (1 - rate) * 0.4 / 0.6)


def test_rare_syndromes_are_counted_and_not_shown():
    table = pd.DataFrame({"label": list("abcdefghijkl"), "cases": [1, 9, 2, 30, 4, 5, 1, 1, 1, 0, 2, 3]})
    shown = commonest(table)
    assert shown.rows_of(table)["label"].tolist() == ["d", "b", "f"]
    assert shown.notes[0].values == {"cases": 4, "count": 9}
