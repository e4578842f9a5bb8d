import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from scipy.special import expit

from tcm_diag import InputError, read_study, screen
from tcm_diag.data.simulate_outcome import simulate_outcome
from tcm_diag.kernels.regression.logistic import solve_logistic
from tcm_diag.metrics.roc import auc, delong_interval
from tcm_diag.selection.design import Design


@pytest.fixture(scope="module")
def tuberculosis(public_data):
    return read_study(public_data / "clinical/tuberculosis.csv", outcome="default")


@pytest.fixture(scope="module")
def by_r(r_reference):
    return json.loads((r_reference / "tuberculosis_logistic.json").read_text("utf-8"))


def test_tuberculosis_tests_and_order_of_entry_match_r(tuberculosis, by_r):
    result = screen(tuberculosis)
    pd.testing.assert_frame_equal(
        result.univariate[["item", "statistic", "p"]], pd.DataFrame(by_r["univariate"]), rtol=1e-6, atol=0
    )
    assert result.steps["item"].tolist() == by_r["stepwise_order"]
    assert result.summary.iloc[0][list(by_r["youden"][0])].to_dict() == pytest.approx(by_r["youden"][0])


def test_tuberculosis_plain_fit_matches_r_apart_from_the_separated_item(tuberculosis, by_r):
    study, y = tuberculosis, tuberculosis.Y[:, 0]
    design = Design.of(study).with_items([study.item_names.index(item) for item in by_r["stepwise_order"]])
    matrix = design.matrix(study.X, intercept=True)
    fit = solve_logistic(matrix, y)
    terms = ["(Intercept)"] + [item + (level or "Yes") for item, level, _ in design.terms(study)]
    ours = pd.DataFrame(
        {"coef": fit.coefficients, "se": np.linalg.inv(fit.information).diagonal() ** 0.5}, terms
    )
    theirs = pd.DataFrame(by_r["coefficients"]).set_index("term").drop("dmYes")
    np.testing.assert_allclose(ours.loc[theirs.index], theirs, rtol=1e-5)
    scores = expit(matrix @ fit.coefficients).round(14)
    low, high = delong_interval(y, scores)
    assert [low, auc(y, scores), high] == pytest.approx(by_r["apparent_auc_low_mid_high"], abs=1e-4)


def test_tuberculosis_table_names_the_separation_and_is_finite(tuberculosis):
    result = screen(tuberculosis)
    (dm,) = result.model.query("separated").itertuples()
    assert dm.item == "dm" and -3 < dm.coef < -1 and dm.se < 2
    assert any(note.startswith("Separation in dm") for note in result.notes)


def test_six_patients_with_separation_get_a_finite_estimate():
    result = screen(pd.DataFrame({"x": [0, 0, 0, 0, 1, 1], "y": [0, 0, 1, 1, 1, 1]}), outcome="y", keep="x")
    assert result.model.set_index("item").ratio["x"] == pytest.approx(5)
    assert any(note.startswith("Separation in x") for note in result.notes)


def test_the_model_table_matches_statsmodels():
    cohort = simulate_outcome()
    result = screen(cohort, items="age,stage,residence", keep="residence")
    theirs = smf.logit("outcome ~ residence + age + stage", cohort).fit(disp=0)
    ours = result.model.set_index(
        result.model["item"] + result.model.level.map("[T.{}]".format, "ignore").fillna("")
    )
    ours = ours.loc[theirs.params.index[1:]]
    np.testing.assert_allclose(
        ours[["coef", "se", "p"]].T, [theirs.params[1:], theirs.bse[1:], theirs.pvalues[1:]], 1e-3
    )
    np.testing.assert_allclose(ours[["low", "high"]], np.exp(theirs.conf_int()[1:]), 1e-4)
    assert ours.reference.dropna().tolist() == ["city", "city"]
    without = smf.logit("outcome ~ age + stage", cohort).fit(disp=0)
    assert ours.item_p.iloc[0] == pytest.approx(stats.chi2.sf(2 * (theirs.llf - without.llf), 2))
    assert result.summary.events_per_variable[0] == cohort.outcome.sum() / 4


def test_a_candidate_skips_the_screen_and_still_faces_the_stepwise_test():
    random = np.random.default_rng(0)
    cause, error, noise = random.normal(size=(3, 300))
    y = cause > random.normal(size=300)
    error -= np.where(y, error[y].mean(), error[~y].mean())  # says nothing alone, but corrects the reading
    frame = pd.DataFrame({"reading": cause + error, "error": error, "noise": noise, "y": y})
    assert screen(frame, outcome="y").steps["item"].tolist() == ["reading"]
    assert screen(frame, outcome="y", candidates="error,noise").steps["item"].tolist() == ["reading", "error"]


def test_the_baseline_table_describes_the_answers_given():
    cohort = simulate_outcome()
    cohort.loc[:49, ["smoking", "age"]] = np.nan
    baseline = screen(cohort).baseline.set_index("item")
    counts = pd.crosstab(cohort.smoking, cohort.outcome)
    smoking = baseline.loc["smoking"].set_index("level").loc[counts.index]
    np.testing.assert_array_equal(smoking[["without_label_count", "with_label_count"]], counts)
    np.testing.assert_allclose(smoking.with_label, counts[1] / counts[1].sum())
    np.testing.assert_allclose(smoking.p, stats.chi2_contingency(counts).pvalue)
    age, cases = baseline.loc["age"], cohort.age[cohort.outcome == 1]
    assert [age.with_label_mean, age.with_label_sd, age.missing] == pytest.approx(
        [cases.mean(), cases.std(), 50]
    )


def test_a_screen_that_keeps_nothing_gives_the_prevalence():
    result = screen(pd.DataFrame({"x": [0, 1] * 20, "y": [0] * 30 + [1] * 10}), outcome="y")
    assert expit(result.model.coef).tolist() == pytest.approx([0.25])
    assert result.steps.empty and np.isnan(result.summary.events_per_variable[0])
    assert "No item passed the screen, so every patient gets the same risk." in result.notes


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"outcome": "stage"}, "stage"),
        ({"outcome": "ward"}, "ward"),
        ({"keep": "years"}, "--keep names years"),
        ({"labels": "outcome,diabetes"}, "one outcome"),
    ],
)
def test_bad_input_is_named(options, named):
    with pytest.raises(InputError, match=named):
        screen(simulate_outcome().assign(ward=1), **options)


def test_the_command_runs_on_the_simulated_cohort_without_its_follow_up(cli, cli_json):
    output = cli_json("screen")
    items = {row["item"] for row in output["tables"]["univariate"]}
    assert output["run"]["simulated"] and "age" in items and not items & {"years", "id"}
    assert "SIMULATED" in cli("screen").stdout


def test_a_horizon_hands_over_to_cox(cli_json):
    assert "hazards" in cli_json("screen", "--time", "years", "--horizon", "2", "--ties", "breslow")["tables"]


@pytest.mark.parametrize("follow_up", [{}, {"time": "years", "horizon": 2}])
def test_named_items_may_be_spelled_as_in_other_flags(follow_up):
    patients = simulate_outcome(200).rename(columns={"sex": "3. Sex"})
    exact = screen(patients, outcome="outcome", keep="3. Sex,ldh_raised", **follow_up)
    loose = screen(patients, outcome="outcome", keep="sex,LDH Raised", **follow_up)
    assert "3. Sex" in set(exact.model.item)
    pd.testing.assert_frame_equal(loose.model, exact.model)


def test_a_scales_item_may_be_named_in_either_language():
    assert screen(outcome="dampness", keep="Tooth marks").model.item[1] == "齿痕"


def test_a_spelling_that_fits_two_items_is_refused():
    patients = simulate_outcome(200).rename(columns={"age": "1. score", "bmi": "2. score"})
    with pytest.raises(InputError, match=r"Choose from 1\. score, 2\. score\."):
        screen(patients, outcome="outcome", keep="score")


def test_cox_tables_say_whom_the_baseline_table_leaves_out_and_what_is_imputed():
    patients = simulate_outcome(300)
    patients.loc[:9, "age"] = None
    result = screen(patients, outcome="outcome", time="years", horizon=2)
    censored = 300 - result.baseline.query("item == 'albumin'").patients.item()
    assert censored and any(note.endswith(f"leaves out: {censored}.") for note in result.notes)
    assert any("Nelson-Aalen" in sentence for sentence in result.methods)
