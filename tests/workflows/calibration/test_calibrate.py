import numpy as np
import pandas as pd
import pytest

from tcm_diag import InputError, calibrate
from tcm_diag.data.simulate_outcome import simulate_outcome
from tcm_diag.metrics import auc, ece, hosmer_lemeshow
from tcm_diag.workflows.calibration.verdict import verdicts

QUICK = {"repeats": 3, "trees": 20, "jobs": 1}
FOLLOW_UP = {"outcome": "outcome", "time": "years", "horizon": 2}


@pytest.fixture(scope="module")
def cohort():
    return simulate_outcome(300)


@pytest.fixture(scope="module")
def result(cohort):
    return calibrate(cohort, **FOLLOW_UP, **QUICK)


def test_the_command_runs_on_the_simulated_cohort(cli_json):
    printed = cli_json("calibrate", "--repeats", 2, "--trees", 20, "--jobs", 1, "--degrees", "3,5")
    summary = pd.DataFrame(printed["tables"]["summary"])
    assert printed["run"]["simulated"]
    assert printed["run"]["settings"]["degrees"] == [3, 5]
    assert list(summary)[:8] == ["model", "calibrator", "auc", "hl_p", "ece", "mce", "ece_floor", "brier"]
    assert len(summary) == 16
    assert summary["auc"].between(0.6, 0.9).all()


def test_the_summary_holds_medians_and_quartiles_of_the_splits(result):
    splits = result.splits.query("model == 'svm' and calibrator == 'rpr'")
    row = result.summary.query("model == 'svm' and calibrator == 'rpr'").iloc[0]
    assert row[["ece_q1", "ece", "ece_q3"]].tolist() == pytest.approx(
        np.percentile(splits["ece"], [25, 50, 75])
    )


def test_one_splits_figures_follow_from_its_predictions_and_the_file(cohort):
    cohort = cohort[(cohort["outcome"] == 1) | (cohort["years"] >= 2)].reset_index(drop=True)
    result = calibrate(cohort, **FOLLOW_UP, models="mlp", calibrators="platt", repeats=1)
    tested = cohort.iloc[result.out_of_fold["row"] - 2]  # the header is row 1
    y, p = (tested["outcome"] == 1) & (tested["years"] <= 2), result.out_of_fold["probability"]
    assert len(y) == pytest.approx(result.run["patients"] / 5, abs=2)
    expected = [auc(y, p), ece(y, p), hosmer_lemeshow(y, p).pvalue]
    assert result.summary.loc[0, ["auc", "ece", "hl_p"]].tolist() == pytest.approx(expected)
    everyone = result.decision.query("model == 'all' and threshold == 0.2")["net_benefit"].item()
    assert everyone == pytest.approx(y.mean() - (1 - y.mean()) / 4)
    assert np.average(
        result.reliability["observed"], weights=result.reliability["patients"]
    ) == pytest.approx(y.mean())


def test_the_censored_are_counted_and_follow_up_is_no_item(cohort, result):
    censored = int(((cohort["years"] < 2) & (cohort["outcome"] == 0)).sum())
    assert any(f"in {censored} of 300 rows" in note for note in result.notes)
    assert result.run["patients"] == 300 and not result.left_out
    assert not {"years", "id"} & set(result.selection["item"])


def test_row_order_and_workers_change_nothing(cohort, result):
    other = calibrate(cohort.sample(frac=1, random_state=0), **FOLLOW_UP, **QUICK | {"jobs": 2})
    for table in ("summary", "selection", "reliability"):
        pd.testing.assert_frame_equal(other[table], result[table], check_exact=True)


def test_noise_gives_no_discrimination():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.integers(2, size=(200, 66))).add_prefix("x")
    result = calibrate(frame, labels="last:6", models="logistic", calibrators="none", repeats=10, jobs=1)
    assert result.summary["label"].tolist() == list(frame)[-6:]
    assert result.summary["auc"].mean() == pytest.approx(0.5, abs=0.05)


def test_an_item_constant_in_a_training_part_is_counted(cohort):
    frame = cohort.assign(rare=(np.arange(300) == 0) * 1)
    result = calibrate(frame, **FOLLOW_UP, models="logistic", calibrators="platt", repeats=20, jobs=1)
    assert any("of 20 training parts: Left out" in note and "rare" in note for note in result.notes)


def test_many_rare_items_do_not_flood_the_notes(cohort):
    frame = cohort.assign(**{f"rare{row}": (np.arange(300) == row) * 1 for row in range(20)})
    result = calibrate(frame, **FOLLOW_UP, models="logistic", calibrators="none", repeats=10, jobs=1)
    assert len(result.notes) < 25
    assert "not shown" in result.notes[-2] + result.notes[-1]


def test_constant_scores_are_counted_and_give_no_slope():
    frame = pd.DataFrame({"x": [0, 1] * 50, "y": (np.arange(100) < 30) * 1})
    result = calibrate(frame, outcome="y", models="prevalence", calibrators="rpr", **QUICK)
    assert np.isnan(result.summary["slope"].item())
    assert any("In 3 of 3 training parts: All scores were equal" in note for note in result.notes)


def test_a_rare_syndrome_is_left_out_by_name(cohort):
    frame = cohort[["age", "albumin", "diabetes"]].assign(rare=(np.arange(300) < 3) * 1)
    result = calibrate(frame, labels="diabetes,rare", models="svm", no_screen=True, **QUICK)
    assert set(result.summary["label"]) == {"diabetes"}
    assert any("Not calibrated" in note and "rare" in note for note in result.notes)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"horizon": 0.02}, "at least 5 patients with the event"),
        ({"horizon": 0.001}, "later --horizon"),
        ({"calibrators": "beta"}, "--calibrators must be one of none"),
        ({"models": "boost"}, "--models must be one of"),
        ({"degrees": "4,30"}, "from 1 to 20"),
        ({"l1_bounds": "wide"}, "--l1-bounds must be a number"),
        ({"repeats": 0}, "repeats"),
        ({"keep": "height"}, "not among the items"),
        ({"group": "residence"}, "at least 5 groups"),
    ],
)
def test_bad_settings_get_a_remedy(cohort, options, message):
    with pytest.raises(InputError, match=message):
        calibrate(cohort, **FOLLOW_UP | options)


@pytest.mark.parametrize(("time", "message"), [(-1, "negative"), (np.nan, "missing")])
def test_bad_times_exit_with_a_message(cli, cohort, tmp_path, time, message):
    cohort.assign(years=cohort["years"].mask(cohort.index == 7, time)).to_csv(tmp_path / "a.csv", index=False)
    finished = cli("calibrate", tmp_path / "a.csv", "--outcome", "outcome", "--time", "years", "--horizon", 2)
    assert finished.exit_code == 2
    assert message in finished.stderr


def test_the_verdict_faults_a_slope_or_an_intercept_that_the_test_of_fit_lets_pass():
    rows = [
        (0.09, 1.88, 0.0, "poor"),
        (0.50, 1.00, -0.44, "poor"),
        (0.01, 1.00, 0.0, "poor"),
        (0.50, 1.28, 0.0, "unsure"),  # within its margin
        (0.50, 0.90, 0.1, "good"),
        (np.nan, np.nan, np.nan, "unsure"),
    ]
    table = pd.DataFrame(rows, columns=["hl_p", "slope", "intercept", "expected"])
    assert (
        verdicts(table.assign(slope_margin=0.3, intercept_margin=0.2)).tolist() == table["expected"].tolist()
    )


def test_the_raw_svm_is_faulted_by_its_own_name(cli, tmp_path):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(700, 3)).round(2)).add_prefix("x")
    frame.assign(outcome=(random.logistic(size=700) < frame.sum(axis=1) - 2) * 1).to_csv(
        tmp_path / "a.csv", index=False
    )
    flags = ["calibrate", tmp_path / "a.csv", "--outcome", "outcome", "--repeats", 8, "--jobs", 1]
    printed = cli(*flags, "--models", "logistic,svm", "--calibrators", "none,platt").stdout
    (faulted,) = (line for line in printed.splitlines() if line.startswith("Poorly calibrated"))
    assert "SVM (" in faulted and "Logistic" not in faulted and "Platt" not in faulted
    assert "best of several" in printed

    alone = cli(*flags, "--models", "logistic", "--calibrators", "none")
    assert "best of several" not in alone.stdout and "Uncalibrated" not in alone.stdout


def test_the_methods_claim_no_screen_that_did_not_run(cohort):
    def methods(**options):
        return " ".join(calibrate(cohort, **flags | options).methods)

    flags = FOLLOW_UP | QUICK | {"calibrators": "none", "models": "forest", "repeats": 1}
    assert all(step in methods() for step in ("Cox regression", "20 trees", "2 years", "inverse probability"))
    assert "Cox" not in methods(no_screen=True) + methods(models="mlknn")
    assert "Calibrators" not in methods()
