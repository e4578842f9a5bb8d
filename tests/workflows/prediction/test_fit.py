"""What `fit` says of a model, and what its default models keep."""

import dataclasses

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from tcm_diag import InputError, compare, crossval, fit, load_model, read_study, simulate
from tcm_diag.data.simulate import simulate_outcome
from tcm_diag.models.catalogue import CATALOGUE


@pytest.fixture(scope="module")
def cohort():
    return simulate(300)


def totals_by_hand(result, study):
    """(patients, labels), from the `points` table alone."""
    totals = pd.DataFrame(0.0, range(len(study)), study.labels)
    for row in result.points.itertuples():
        column = study.item_names.index(row.item)
        item, answers = study.items[column], study.X[:, column]
        if item.kind == "numeric":
            holds = ~(answers < row.at_least) & ~(answers >= row.below)
        else:
            holds = answers == item.values[item.levels.index(row.level)]
        totals[row.label] += row.points * holds
    return totals


def test_the_default_is_a_scale_whose_threshold_matches_the_cases(cohort):
    result, study = fit(cohort), read_study(cohort)
    assert (result.model.name, next(iter(result.tables))) == ("points", "points")
    totals, cutoffs = totals_by_hand(result, study), result.cutoffs.set_index("label")
    table = result.totals.set_index(["label", "total"])["probability"]
    risks = np.column_stack([totals[label].map(table[label]) for label in study.labels])
    assert result.model.predict_proba(cohort) == pytest.approx(risks)
    assert (result.model.predict(cohort) == (totals >= cutoffs["cutoff"].astype(int))).all(axis=None)
    for label, cases in zip(study.labels, study.Y.sum(axis=0), strict=True):
        counts = {total: (totals[label] >= total).sum() for total in table[label].index}
        misses = [(abs(count - cases), total) for total, count in counts.items() if count]
        assert cutoffs["cutoff"][label] == min(misses)[1]


def test_a_fixed_cut_off_becomes_the_first_total_that_reaches_it(cohort):
    result = fit(cohort, cutoff=0.3, k=5)
    reaching = result.totals[result.totals["probability"] >= 0.3].groupby("label", sort=False)["total"].min()
    assert result.cutoffs["cutoff"].tolist() == reaching.tolist()
    never = fit(cohort, cutoff=0.9999, k=2)
    assert never.cutoffs["cutoff"].isna().all() and not never.model.predict(cohort).any()
    assert any("nobody will be diagnosed" in note for note in never.notes)


def test_settings_of_tuned_real_are_not_passed_over_in_silence(cohort):
    notes = " ".join(fit(cohort, method="ig", trees=9, k=3).notes)
    assert "--method, --trees" in notes and "--model real-tuned" in notes


def test_questions_limit_the_whole_form_and_ask_for_points(cohort):
    assert len(fit(cohort, questions=7).model.items) == 7
    assert fit(simulate_outcome(200), outcome="outcome", questions=3).model.name == "points"
    with pytest.raises(InputError, match="--questions"):
        fit(cohort, model="logistic", questions=7)


@pytest.mark.parametrize("horizon", [None, 2])
def test_the_equation_gives_the_models_risks(horizon):
    patients = simulate_outcome(400)
    patients.loc[::7, "albumin"] = np.nan
    reading = {"outcome": "outcome", "time": "years", "horizon": horizon}
    result, study = fit(patients, keep="albumin", **reading), read_study(patients, **reading)
    score = np.full(len(study), result.equation["coef"][0])
    for name, rows in result.equation[1:].groupby("item"):
        item, answers = study.items[column := study.item_names.index(name)], study.X[:, column]
        parts = [
            row.coef
            * (answers if pd.isna(row.level) else answers == item.values[item.levels.index(row.level)])
            for row in rows.itertuples()
        ]
        score += np.where(np.isnan(answers), rows["unanswered"].iloc[0], sum(parts))
    risks = 1 - np.exp(-np.exp(score)) if horizon else expit(score)
    assert result.model.name == ("cox" if horizon else "stepwise")
    assert result.model.predict_proba(study.X)[:, 0] == pytest.approx(risks)
    assert "shrunk" in result.layout.figures(result.wording("en")).__next__().caption


def test_the_report_tests_what_compare_and_crossval_test(cohort):
    ours, theirs = fit(cohort, k=5, validate=True, folds=3), compare(cohort, models="points", k=5, folds=3)
    figures = ["auc", "sensitivity", "specificity"]
    assert ours.labels[figures].to_numpy() == pytest.approx(theirs.labels[figures].to_numpy())
    assert ours.labels["sensitivity_low"].tolist() == pytest.approx(
        theirs.labels["sensitivity_low"].tolist(), abs=0.05
    )
    unlimited = ours.questions.iloc[-1]
    assert unlimited["auc"] == pytest.approx(ours.labels["auc"].mean())
    assert unlimited["average_precision"] == pytest.approx(theirs.summary["average_precision"][0])
    assert unlimited["auc_low"] < unlimited["auc"] < unlimited["auc_high"]
    assert (ours.questions["asked"][:-1] <= ours.questions["questions"][:-1]).all()

    patients = simulate_outcome(250)
    ours = fit(patients, outcome="outcome", validate=True, folds=3)
    theirs = crossval(patients, outcome="outcome", folds=3, repeats=1)
    assert ours.labels["auc"][0] == pytest.approx(theirs.summary["auc"][0])


def test_a_report_changes_no_model_and_its_methods_name_only_what_ran(cli, cohort, tmp_path):
    cohort.iloc[:, [0, 1, *range(-36, 0)]].to_csv(data := tmp_path / "p.csv", index=False)
    assert cli("fit", data, "--out", tmp_path / "a", "--report", tmp_path / "r", "--folds", 2).exit_code == 0
    plain = fit(data, out=tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert {"form.html", "questions.svg", "points.csv"} <= {path.name for path in (tmp_path / "r").iterdir()}
    page, methods = (tmp_path / "r" / "report.html").read_text("utf-8"), " ".join(plain.methods)
    assert all(words in page for words in ("Main symptom", "Secondary symptom", "2-fold", "95% CI"))
    assert not any(word in methods for word in ("cross-validation", "screen", "missing", "censor"))


def contents(value):
    """Every array and number in a model."""
    if dataclasses.is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, tuple | list):
        return [part for each in value for part in contents(each)]
    return [value] if isinstance(value, np.ndarray | float | str) else []


@pytest.mark.parametrize(
    "options",
    [
        {"labels": "y,z", "exclude": "years"},
        {"outcome": "y"},
        {"outcome": "y", "time": "years", "horizon": 2},
    ],
    ids=["points", "stepwise", "cox"],
)
def test_no_default_model_holds_a_patients_answer(options, tmp_path):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"weight": random.normal(65, 9, 301), "crp": random.lognormal(2, 1, 301)}).round(6)
    y = (table["weight"] - 65) / 9 + np.log(table["crp"]) - 2 + random.logistic(size=301) > 0
    table = table.assign(
        years=random.uniform(0.1, 5 - 3 * y).round(6), y=y * 1, z=random.integers(2, size=301)
    )
    result = fit(table, out=tmp_path / "m", **options)
    assert {"weight", "crp"} <= {item.name for item in result.model.items}
    for model in (load_model(tmp_path / "m"), result.model):
        parts = contents(model)
        numbers = np.concatenate([np.ravel(part) for part in parts if not isinstance(part, str)])
        assert not np.isin(table[["weight", "crp", "years"]], numbers).any()
        assert len(numbers) < 150
        assert not any(
            f"{value}" in part for part in parts if isinstance(part, str) for value in table["crp"]
        )
    assert not any("holds" in note for note in result.notes)


@pytest.mark.parametrize("name", [name for name, entry in CATALOGUE.items() if entry.holds_patients])
def test_a_model_that_holds_patients_says_so(name):
    result = fit(simulate(60).iloc[:, -12:], labels="last:2", model=name, trees=5, k=2)
    assert any("holds its training patients" in note for note in result.notes)


@pytest.mark.usefixtures("english_locale")
def test_syndromes_too_rare_for_a_scale_stop_nothing(tmp_path):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(2, size=(40, 3)), columns=list("abc"))
    table = table.assign(rare=(np.arange(40) < 2) * 1, once=(np.arange(40) == 9) * 1)
    for labels, patients in (("last:2", table), ("last:3", table.assign(common=table["a"]))):
        result = fit(patients, labels=labels, folds=2, report=tmp_path / labels[-1])
        assert "rare, once" in repr(result) and not result.model.predict(patients)[:, :2].any()
