import json
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from scipy.special import expit

from tcm_diag import InputError, fit, read_study, screen
from tcm_diag.data.simulate_outcome import simulate_outcome
from tcm_diag.kernels.regression.logistic import solve_logistic
from tcm_diag.metrics.roc import auc, auc_interval
from tcm_diag.models.regression.equation import equation_of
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
    plain = solve_logistic(matrix, y)
    terms = ["(Intercept)"] + [item + (level or "Yes") for item, level, _ in design.terms(study)]
    ours = pd.DataFrame(
        {"coef": plain.coefficients, "se": np.linalg.inv(plain.information).diagonal() ** 0.5}, terms
    )
    theirs = pd.DataFrame(by_r["coefficients"]).set_index("term").drop("dmYes")
    np.testing.assert_allclose(ours.loc[theirs.index], theirs, rtol=1e-5)
    scores = expit(matrix @ plain.coefficients).round(14)
    low, high = auc_interval(y, scores)[1:]
    assert [low, auc(y, scores), high] == pytest.approx(by_r["apparent_auc_low_mid_high"], abs=1e-4)


def test_tuberculosis_table_names_the_separation_and_is_finite(tuberculosis):
    result = screen(tuberculosis)
    (dm,) = result.model.query("separated").itertuples()
    assert dm.item == "dm" and -3 < dm.coef < -1 and dm.se < 2
    assert [dm.low, dm.high] == pytest.approx([0.00085, 0.79], rel=0.01) and dm.p < 0.05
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


def test_single_items_use_the_answers_given_and_gaps_are_tabulated():
    cohort = simulate_outcome()
    cohort.loc[:49, ["smoking", "age"]] = np.nan
    result, counts = screen(cohort), pd.crosstab(cohort.smoking, cohort.outcome)
    described = result.characteristics.query("item == 'smoking' and group == 'Event'").set_index("level")
    assert described.n.to_dict() == counts[1].to_dict()
    smoking = result.univariate.set_index("item").loc["smoking"]
    assert [smoking.p, smoking.patients] == pytest.approx([stats.chi2_contingency(counts).pvalue, 550])
    theirs, age = smf.logit("outcome ~ age", cohort).fit(disp=0), result.unadjusted.iloc[0]
    assert [age.coef, age.wald] == pytest.approx([theirs.params["age"], theirs.tvalues["age"] ** 2], 1e-5)
    gaps, cases = result.missing.set_index("item").loc["age"], cohort.outcome[:50].sum()
    assert [gaps.missing, gaps.with_label_count, gaps.without_label_count] == [50, cases, 50 - cases]
    assert gaps.with_label == cases / cohort.outcome.sum()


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


def test_a_null_item_that_cases_seldom_answer_stays_out():
    random = np.random.default_rng(2)
    frame = pd.DataFrame(random.random((600, 4)) < 0.35).add_prefix("q").astype(float)
    frame["y"] = (random.random(600) < expit(frame.q1 - 1)) * 1
    frame["q0"] = frame.q0.mask(random.random(600) < np.where(frame.y, 0.75, 0.3))
    assert "q0" in set(screen(frame.fillna(0), outcome="y").model.item)  # as the median would have it
    result, counts = screen(frame, outcome="y", candidates="q0"), pd.crosstab(frame.q0, frame.y)
    assert result.model.item.tolist() == ["(Intercept)", "q1"]
    assert result.unadjusted.ratio[0] == pytest.approx(stats.fisher_exact(counts).statistic)
    assert any("differs with the outcome: q0" in note for note in result.notes)


def test_repeat_visits_count_as_their_patients(tmp_path):
    patients = pd.DataFrame({"吸烟": [1] * 19 + [0] * 21, "死亡": [1] * 9 + [0] * 10 + [1] * 7 + [0] * 14})
    visits = patients.assign(患者编号=[f"P{number:02d}" for number in range(40)]).loc[np.arange(400) // 10]
    visits["血糖"] = np.random.default_rng(0).normal(6, 1, 400).round(1)
    visits.to_csv(tmp_path / "visits.csv", index=False, encoding="utf-8")
    result, once = screen(tmp_path / "visits.csv", outcome="死亡"), screen(patients, outcome="死亡")
    assert result.summary.loc[0, ["events", "patients", "records"]].tolist() == [16, 40, 400]
    assert result.univariate.p[0] == pytest.approx(once.univariate.p[0], abs=0.02)
    assert result.unadjusted.se[0] == pytest.approx(once.unadjusted.se[0], rel=0.05)
    assert result.findings[0].startswith("16 of 40 patients")


def test_codes_without_an_order_enter_as_categories(tmp_path):
    random = np.random.default_rng(0)
    job = random.integers(1, 5, 240)
    frame = pd.DataFrame({"年龄": random.integers(20, 80, 240), "职业": job})
    frame["结局"] = (random.random(240) < np.array([0, 0.2, 0.8, 0.8, 0.2])[job]) * 1
    frame.to_csv(tmp_path / "codes.csv", index=False, encoding="utf-8")
    step = screen(tmp_path / "codes.csv", outcome="结局").steps.iloc[0]
    theirs = smf.logit("y ~ C(job)", pd.DataFrame({"y": frame["结局"], "job": job})).fit(disp=0)
    assert [step["item"], step.df, step.statistic] == ["职业", 3, pytest.approx(theirs.llr)]


@pytest.mark.parametrize("flags", [{}, {"horizon": 3}, {"horizon": 3, "model": "stepwise"}])
def test_fit_saves_the_model_that_screen_describes(flags):
    cohort = simulate_outcome(400)
    cohort.loc[::7, "age"] = np.nan
    described, model = screen(cohort, **flags), fit(cohort, outcome="outcome", **flags).model
    terms = described.tables.get("final", described.model[1:])
    equation, summary = equation_of(model.predictor), described.summary.iloc[0]
    assert "age" in set(terms["item"]) == {item.name for item in model.items}
    np.testing.assert_allclose(equation.coefficients, terms.coef * summary.shrinkage)
    assert 0.5 < summary.shrinkage < 1 and model.cutoffs[0] == pytest.approx(summary.cutoff)


def test_the_methods_name_only_the_steps_that_ran():
    cohort = simulate_outcome(300)[["stage", "albumin", "bmi", "years", "outcome"]]

    def said(frame, **flags):
        return " ".join(screen(frame, outcome="outcome", **flags).methods)

    plain, gappy = cohort.drop(columns="years"), cohort.assign(albumin=cohort.albumin[10:])
    assert "screened" in said(plain) and not re.search("imputed|sandwich|Firth|Yates|shrinkage", said(plain))
    assert not re.search("screened|stepwise", said(plain, keep="stage,albumin,bmi"))
    assert "Nelson-Aalen" in said(gappy, time="years", horizon=3, keep="albumin")
    assert "sandwich" in said(cohort, time="years", horizon=3, model="stepwise")


@pytest.mark.parametrize("flags", [{}, {"horizon": 3}])
def test_the_order_of_the_rows_changes_nothing_with_gaps_and_visits(flags):
    cohort = simulate_outcome(240)
    cohort["id"] = cohort.id.to_numpy()[np.arange(240) // 2]
    cohort.loc[::5, ["albumin", "smoking"]] = np.nan
    first, second = (screen(rows, keep="smoking", **flags) for rows in (cohort, cohort[::-1]))
    for name in ("univariate", "model", "unadjusted", "summary"):
        pd.testing.assert_frame_equal(first[name], second[name])


def test_only_the_strongest_of_very_many_items_go_on():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(60, 300))).add_prefix("q")
    frame = frame.assign(years=random.exponential(np.exp(-frame.q0)), died=1)
    result = screen(frame, outcome="died", time="years", horizon=0.5)
    assert len(result.model) == result.summary.events[0] // 2 and "q0" in set(result.model.item)
    assert any("more than one model can weigh" in note for note in result.notes)
