"""Gaps, censoring, repeat visits and hospitals, where one meets another."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mutual_info_score

import tcm_diag
from tcm_diag.data.study import Study
from tcm_diag.problems import InputError
from tcm_diag.selection import information_gain
from tcm_diag.selection.forest import bagged_together
from tcm_diag.validation.splits import shuffled_rows

FOLLOWED = {"outcome": "dead", "time": "years", "horizon": 2, "jobs": 1}


def answers(patients, items=4, seed=0):
    random = np.random.default_rng(seed)
    return pd.DataFrame(random.binomial(1, 0.4, (patients, items))).add_prefix("q"), random


def skipped_by_cases():
    """q1 is a weak sign. q0 is none, but most cases skip it."""
    table, random = answers(1500)
    table["y"] = random.binomial(1, 0.3 + 0.15 * table["q1"])
    return table.assign(q0=table["q0"].mask(random.random(1500) < np.where(table["y"], 0.8, 0.05)))


@pytest.mark.parametrize("method", ["rf", "ig"])
def test_an_item_is_not_ranked_by_who_skipped_it(method):
    settings = {"outcome": "y", "method": method, "k": 1, "trees": 50, "jobs": 1}
    ranking = tcm_diag.select(skipped_by_cases(), resamples=0, **settings)["ranking"]
    assert ranking["item"].tolist() == ["q1"]
    model = tcm_diag.fit(skipped_by_cases(), model="real", candidates="q0", **settings).model
    assert [item.name for item in model.items] == ["q1"]


def test_gain_with_gaps_is_that_of_the_given_answers_times_their_share():
    table = skipped_by_cases()
    given = table.dropna()
    expected = mutual_info_score(given["q0"], given["y"]) / np.log(2) * len(given) / len(table)
    assert information_gain(table[["q0", "q1"]], table["y"])[0] == pytest.approx(expected)


def test_an_item_that_predicts_only_censoring_does_not_move_unweighted_risks():
    table, random = answers(6000, 2)
    event = random.exponential(1 / (0.25 * np.exp(table["q0"])))
    leaving = random.exponential(1 / np.where(table["q1"], 0.6, 0.02))
    table = table.assign(years=np.minimum(event, leaving), dead=(event <= leaving).astype(int))
    fitted = tcm_diag.fit(table, model="forest", trees=20, keep="q0,q1", **FOLLOWED)
    errors = fitted.model.predict_proba(table)[:, 0] - (1 - np.exp(-0.5 * np.exp(table["q0"])))
    assert errors.groupby(table["q1"]).mean().abs().max() < 0.05  # their noise is about 0.015
    assert any("repeated in proportion" in sentence for sentence in fitted.methods)


@pytest.mark.parametrize("model", ["svm", "mlp"])
def test_constant_items_with_censoring_give_the_event_rate(model):
    table = pd.DataFrame({"q0": 1, "dead": np.arange(40) % 2, "years": np.linspace(0.5, 4, 40)})
    assert tcm_diag.compare(table, models=model, folds=2, **FOLLOWED).summary["auc"].tolist() == [0.5]


def test_three_hospitals_change_neither_a_ranking_nor_the_bootstrap():
    table, random = answers(150)
    table["y"], table["site"] = random.binomial(1, 0.2 + 0.4 * table["q0"]), random.choice(list("ABC"), 150)
    both = [{"outcome": "y", "jobs": 1} | site for site in ({"group": "site"}, {"exclude": "site"})]
    rankings = (tcm_diag.select(table, method="ig", k=2, resamples=0, **own)["ranking"] for own in both)
    pd.testing.assert_frame_equal(*rankings)
    areas = [tcm_diag.crossval(table, folds="bootstrap", bootstraps=10, **own).summary["auc"] for own in both]
    pd.testing.assert_series_equal(*areas)


def test_visits_stay_together_inside_three_hospitals():
    patients = np.arange(120) // 2
    study = Study.from_arrays(np.zeros((120, 1)), patients % 2)
    study = replace(study, patients=patients, groups=patients % 3)
    assert np.array_equal(bagged_together(study), patients)
    dealt = patients[shuffled_rows(study, 0, 0)]
    assert np.array_equal(dealt[::2], dealt[1::2])


def small_outcome():
    table, random = answers(80)
    return table.assign(y=random.binomial(1, 0.2 + 0.5 * table["q0"]))


@pytest.mark.parametrize(
    "flags", [{"model": "svm"}, {"questions": 2}, {"keep": "q3", "cutoff": "prevalence"}]
)
def test_fit_validates_the_model_that_crossval_tests(flags):
    settings = {"outcome": "y", "folds": 3, "jobs": 1} | flags
    tested = tcm_diag.crossval(small_outcome(), repeats=1, **settings)
    saved = tcm_diag.fit(small_outcome(), validate=True, **settings)
    assert saved.model.name == tested.run["settings"]["model"]
    figures = ["auc", "auc_low", "sensitivity", "sensitivity_low", "specificity_high"]
    pd.testing.assert_frame_equal(saved["labels"][figures], tested["labels"][figures])


@pytest.mark.parametrize(
    ("command", "flags", "idle"),
    [
        ("fit", {"model": "points", "method": "ig", "k": 2}, ["--method"]),
        ("fit", {"model": "logistic", "keep": "q3", "no_screen": True}, ["--keep"]),
        ("fit", {"model": "logistic", "keep": "q3", "seed": 1}, None),
        ("crossval", {"k": 2, "keep": "q3", "folds": 2, "repeats": 1}, ["--k"]),
        ("compare", {"models": "logistic", "keep": "q3", "folds": 2}, ["--keep"]),
        (
            "calibrate",
            {"models": "logistic", "calibrators": "platt", "degrees": 4, "repeats": 1},
            ["--degrees"],
        ),
    ],
)
def test_an_option_that_changes_nothing_is_named(command, flags, idle):
    notes = getattr(tcm_diag, command)(small_outcome(), outcome="y", jobs=1, **flags).notes
    assert next((list(note.values["flags"]) for note in notes if "idle" in note.values), None) == idle


def test_no_screen_gives_an_uncalibrated_model_every_item():
    screened, whole = (
        tcm_diag.fit(small_outcome(), outcome="y", model="logistic", no_screen=flag) for flag in (False, True)
    )
    assert len(screened.model.items) < len(whole.model.items) == 4
    assert not any("screened" in sentence for sentence in whole.methods)


def test_fit_does_not_validate_on_one_case():
    with pytest.raises(InputError, match="at least 2 patients"):
        tcm_diag.fit(small_outcome().assign(y=[1] + [0] * 79), outcome="y", validate=True)


def test_methods_of_one_outcome_give_every_setting_and_speak_of_no_syndrome():
    settings = {"outcome": "y", "k": 3, "trees": 7, "keep": "q3", "smoothing": 2.5, "folds": 2, "jobs": 1}
    text = " ".join(tcm_diag.compare(small_outcome(), models="real,stack,points", **settings).methods)
    assert "syndrome" not in text
    for step in ("at most 3 items", "forest had 7 trees", "smoothing 2.5", "ridge penalty", "tests: q3"):
        assert step in text


def test_a_scale_learns_from_visits_as_far_as_they_differ():
    table, random = answers(400, 10)
    table["y"] = random.binomial(1, 0.15 + 0.2 * table["q0"] + 0.15 * table["q1"])
    visits = [f"P{row // 4}" for row in range(400)]
    copies = table.loc[table.index.repeat(4)].assign(patient_id=[f"P{row // 4}" for row in range(1600)])
    apart, unrelated, same = (
        tcm_diag.fit(rows, outcome="y", model="points").model.predict_proba(table).std()
        for rows in (table, table.assign(patient_id=visits), copies)
    )
    assert unrelated == pytest.approx(apart, rel=0.05)
    assert same == pytest.approx(apart, rel=0.01)
