"""Risks, cut-offs and validation where follow-up ends before the horizon. All patients are simulated."""

import numpy as np
import pandas as pd
import pytest

from tcm_diag import InputError, calibrate, crossval, fit, load_model, read_study, screen, select
from tcm_diag.metrics.cutoffs import youden_cutoff
from tcm_diag.metrics.diagnosis import diagnostic_rates
from tcm_diag.metrics.survival import kaplan_meier
from tcm_diag.models.catalogue import MODELS
from tcm_diag.models.cutoffs import fit_with_cutoffs
from tcm_diag.models.outcome import outcome_learner
from tcm_diag.options import Settings

FLAGS = {"outcome": "dead", "time": "years", "horizon": 2}
QUICK = {"folds": 5, "repeats": 1, "jobs": 1}


def followed(patients, seed=0, leaving=0.5, dependence=0.0):
    """A table in which over half are censored by the horizon, and each patient's true risk."""
    random = np.random.default_rng(seed)
    x, noise = random.normal(size=(2, patients)).round(4)
    hazard = 0.14 * np.exp(0.8 * x)
    event, left = random.exponential(1 / hazard), random.exponential(np.exp(-dependence * x) / leaving)
    years, dead = np.minimum(event, left).round(4).clip(1e-4, 99), (event <= left) * 1
    return pd.DataFrame({"x": x, "noise": noise, "years": years, "dead": dead}), -np.expm1(-2 * hazard)


def observed_risk(table):
    return 1 - kaplan_meier(table["years"].to_numpy(), table["dead"].to_numpy(bool)).at(2)


@pytest.fixture(scope="module")
def table():
    return followed(1500)[0]


@pytest.fixture(scope="module")
def study(table):
    return read_study(table, **FLAGS)


def test_a_censored_file_gives_kaplan_meiers_risk_and_net_benefit(cli_json, table, study, tmp_path):
    table.to_csv(file := tmp_path / "censored.csv", index=False)
    flags, risk = ["--outcome", "dead", "--time", "years", "--horizon", 2, "--jobs", 1], observed_risk(table)
    treat_all = risk - (1 - risk) * 0.4 / 0.6
    assert study.Y[~study.censored].mean() > risk + 0.1  # what dropping the censored would give

    validated = cli_json("crossval", file, *flags, "--repeats", 1)["tables"]
    assert pd.DataFrame(validated["calibration"])["predicted"].mean() == pytest.approx(risk, abs=0.02)
    decision = pd.DataFrame(validated["decision"]).query("threshold == 0.4")
    assert decision["treat_all"].item() == pytest.approx(treat_all)

    calibrated = cli_json("calibrate", file, *flags, "--models", "logistic", "--repeats", 15)["tables"]
    risks = (
        pd.DataFrame(calibrated["reliability"])
        .groupby("calibrator")
        .apply(lambda bins: np.average(bins["predicted"], weights=bins["patients"]), include_groups=False)
    )
    assert risks.tolist() == pytest.approx([risk] * 4, abs=0.02)
    decision = pd.DataFrame(calibrated["decision"]).query("model == 'all' and threshold == 0.4")
    assert decision["net_benefit"].item() == pytest.approx(treat_all, abs=0.02)
    assert [row["intercept"] for row in calibrated["summary"]] == pytest.approx([0] * 4, abs=0.1)


@pytest.mark.parametrize("model", MODELS)
def test_every_model_predicts_the_observed_risk_once_saved(model, table, study, tmp_path):
    calibrator = "platt" if model == "svm" else None  # its own score is no probability
    fit(study, model=model, calibrator=calibrator, trees=20, jobs=1, out=tmp_path / "saved")
    fresh = np.random.default_rng(1).normal(size=(4000, 2))
    fresh[:, 0] = np.quantile(table["x"], np.random.default_rng(2).random(4000))
    risks = load_model(tmp_path / "saved").predict_proba(fresh)
    assert risks.mean() == pytest.approx(observed_risk(table), abs=0.02)


@pytest.mark.parametrize("dependence", [0, 0.6])
@pytest.mark.parametrize("model", ["cox", "logistic"])
def test_regressions_are_right_in_each_third_of_risk(model, dependence):
    table, truth = followed(20_000, leaving=0.3, dependence=dependence)
    errors = fit(table, model=model, jobs=1, **FLAGS).model.predict_proba(table)[:, 0] - truth
    assert pd.Series(errors).groupby(pd.qcut(truth, 3, labels=False)).mean().abs().max() < 0.015


def test_the_cutoff_and_the_rates_are_those_of_everyones_true_outcomes():
    table, truth = followed(20_000)
    study, y = read_study(table, **FLAGS), np.random.default_rng(1).random(len(table)) < truth
    predictor, (cutoff,) = fit_with_cutoffs(
        outcome_learner("cox"), study.in_canonical_order(), Settings(), "prevalence"
    )
    assert (predictor.predict(study.X) >= cutoff).mean() == pytest.approx(y.mean(), abs=0.015)
    assert fit_with_cutoffs(outcome_learner("cox"), study.in_canonical_order(), Settings(), "youden")[1][
        0
    ] == pytest.approx(youden_cutoff(y, truth), abs=0.05)
    found, expected = crossval(study, cutoff=0.3, **QUICK).labels.iloc[0], diagnostic_rates(y, truth >= 0.3)
    assert found[list(expected)].tolist() == pytest.approx(list(expected.values()), abs=0.025)


def test_fit_saves_the_model_that_screen_describes_and_crossval_tests(table):
    table = table[:400].assign(x=lambda part: part["x"].mask(part.index % 11 == 0))
    validated, fitted = crossval(table, **QUICK, **FLAGS), fit(table, jobs=1, **FLAGS)
    assert validated.run["settings"]["model"] == fitted.model.name == "cox"
    described = screen(table, **FLAGS)
    slopes = fitted.equation.set_index("item")["coef"]
    for term in described.final.itertuples():
        assert slopes[term.item] == pytest.approx(term.coef * described.summary["shrinkage"].item())

    fold = validated.out_of_fold.query("fold == 1")
    without = fit(table.drop(fold["row"] - 2), jobs=1, **FLAGS).model
    tested = table.loc[fold["row"] - 2, ["x", "noise"]].to_numpy()
    answered = ~np.isnan(tested[:, 0])
    np.testing.assert_allclose(fold["probability"][answered], without.predict_proba(tested)[answered, 0])
    assert validated.folds["cutoff"][0] == pytest.approx(without.cutoffs[0])


def test_harrells_c_is_the_mean_over_folds_of_the_share_of_pairs_in_order(table):
    result, shares = crossval(table[:300], **QUICK, **FLAGS), []
    for _, fold in result.out_of_fold.groupby("fold"):
        years, dead = table.loc[fold["row"] - 2, ["years", "dead"]].to_numpy().T
        pairs = (years[:, None] < years) & ((dead == 1) & (years <= 2))[:, None]
        shares.append(
            (np.sign(np.subtract.outer(*[fold["probability"].to_numpy()] * 2))[pairs].mean() + 1) / 2
        )
    row = result.summary.iloc[0]
    assert row["c_index_low"] < row["c_index"] == pytest.approx(np.mean(shares))


def test_censoring_that_depends_on_an_item_is_modelled_and_said(table):
    def said(result):
        return any(
            "depends on x" in note for note in result.notes
        ), "Cox model of censoring on x" in " ".join(result.methods)

    assert said(crossval(followed(1500, dependence=0.6)[0], **QUICK, **FLAGS)) == (True, True)
    assert said(crossval(table, **QUICK, **FLAGS)) == (False, False)


@pytest.mark.parametrize("command", [crossval, calibrate, fit])
def test_a_horizon_that_nobody_reached_is_refused(command, table):
    with pytest.raises(InputError, match="earlier --horizon"):
        command(table, **FLAGS | {"horizon": 24})


def test_a_horizon_that_few_reached_gets_a_note(table):
    result = crossval(table, **QUICK, **FLAGS | {"horizon": table["years"].nlargest(7).min()})
    assert any("unsteady" in note for note in result.notes)


def test_row_order_changes_nothing(table):
    first, second = (
        crossval(part, model="forest", trees=10, folds="3,holdout", repeats=2, jobs=1, **FLAGS).labels
        for part in (table[:300], table[:300][::-1])
    )
    pd.testing.assert_frame_equal(first, second, check_exact=True)


@pytest.mark.parametrize("model", ["cox", "logistic"])
def test_lymphoma_at_eight_years_is_kaplan_meiers(public_data, model):
    study = read_study(public_data / "clinical/dlbcl_complete.csv", outcome="died", time="years", horizon=8)
    assert fit(study, model=model, jobs=1).model.predict_proba(study.X).mean() == pytest.approx(
        0.475, abs=0.03
    )


def test_a_subgroup_with_shorter_follow_up_has_weights_of_its_own():
    parts = [
        followed(600, seed, leaving)[0].assign(hospital=name)
        for seed, leaving, name in [(1, 0.05, "A"), (2, 1, "B")]
    ]
    result = crossval(pd.concat(parts), by="hospital", items="x", **QUICK, **FLAGS)
    rates = (result.subgroups["tp"] + result.subgroups["fn"]) / 600
    assert rates.tolist() == pytest.approx([observed_risk(part) for part in parts])


def test_select_compares_cases_with_controls_unless_an_item_predicts_censoring(table):
    options = FLAGS | {"method": "ig", "k": 1, "resamples": 0}
    assert select(table, **options).ranking["item"].tolist() == ["x"]
    with pytest.raises(InputError, match="depends on x"):
        select(followed(1500, dependence=0.6)[0], **options)
