import json
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from statsmodels.duration.hazard_regression import PHReg

from tcm_diag import read_study, screen

FOLLOW_UP = {"outcome": "died", "time": "years", "horizon": 2}
ZPH = """
library(survival)
d <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE)
fit <- coxph(Surv(pmin(years, 2), died == 1 & years <= 2) ~ age + arm + sign, d, ties = commandArgs(TRUE)[2])
cat(cox.zph(fit)$table)
"""


def cohort(seed=0, size=240):
    """Follow-up is rounded, so many events are tied."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "age": random.normal(60, 10, size).round(1),
            "arm": random.choice(["a", "b", "c"], size),
            "sign": random.integers(2, size=size),
        }
    )
    hazard = np.exp(0.05 * (frame["age"] - 60) + 0.8 * (frame["arm"] == "c") + 0.7 * frame["sign"]) / 4
    event, leaves = random.exponential(1 / hazard), random.exponential(5, size)
    return frame.assign(years=np.ceil(10 * np.minimum(event, leaves)) / 10, died=(event < leaves) * 1)


@pytest.mark.parametrize("ties", ["efron", "breslow"])
def test_matches_r_on_the_lymphoma_data(public_data, r_reference, ties):
    expected = json.loads((r_reference / "dlbcl_cox.json").read_text("utf-8"))[ties]
    result = screen(public_data / "clinical/dlbcl_complete.csv", ties=ties, **FOLLOW_UP)
    model, terms = result.model, pd.DataFrame(expected["coefficients"])
    assert result.univariate["p"].tolist() == pytest.approx(
        [row["p"] for row in expected["univariate"]], 1e-5, 0
    )
    assert (model["item"] + model["level"].fillna("")).tolist() == terms["term"].tolist()
    assert model[["coef", "se"]].to_numpy() == pytest.approx(terms[["coef", "se"]].to_numpy(), abs=1e-7)
    assert dict(zip(model["item"], model["item_p"], strict=True)) == pytest.approx(
        expected["multivariable_lr_p"], 1e-5, 0
    )


@pytest.mark.parametrize(("ties", "expected"), [("efron", 0.8713), ("breslow", 0.6931)])
def test_tie_rules(ties, expected):
    frame = pd.DataFrame({"years": [1, 1, 1, 2, 2, 3], "died": 1, "x": [1, 1, 0, 1, 0, 0]})
    study = read_study(frame, outcome="died", time="years", horizon=3)
    result = screen(study, keep="x", ties=ties)
    assert result.model["coef"].item() == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("ties", ["efron", "breslow"])
@pytest.mark.parametrize("seed", range(3))
def test_matches_statsmodels(seed, ties):
    frame = cohort(seed)
    model = screen(frame, keep="age,arm,sign", ties=ties, **FOLLOW_UP).model
    columns = np.column_stack([frame["age"], frame["arm"] == "b", frame["arm"] == "c", frame["sign"]])
    events = frame["died"] * (frame["years"] <= 2)
    peer = PHReg(frame["years"].clip(upper=2), columns, events, ties=ties).fit()
    assert (
        pytest.approx(np.array([peer.params, peer.bse, peer.pvalues]))
        == model[["coef", "se", "p"]].to_numpy().T
    )
    assert model[["low", "high"]].to_numpy() == pytest.approx(np.exp(peer.conf_int()))


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R with survival")
@pytest.mark.parametrize("ties", ["efron", "breslow"])
def test_proportional_hazards_match_cox_zph(tmp_path, ties):
    cohort().to_csv(tmp_path / "cohort.csv", index=False)
    (tmp_path / "zph.R").write_text(ZPH, "utf-8")
    printed = subprocess.check_output(["Rscript", "zph.R", "cohort.csv", ties], cwd=tmp_path)
    hazards = screen(cohort(), keep="age,arm,sign", ties=ties, **FOLLOW_UP).hazards
    expected = np.array(printed.split(), float)
    assert hazards[["statistic", "df", "p"]].to_numpy().T.ravel() == pytest.approx(expected, rel=1e-5)


def test_candidates_face_the_second_step_and_kept_items_do_not():
    random = np.random.default_rng(3)
    frame = cohort().assign(first=random.normal(size=240), second=random.normal(size=240))
    assert not {"first", "second"} & set(screen(frame, **FOLLOW_UP).model["item"])
    model = screen(frame, candidates="first", keep="second", **FOLLOW_UP).model.set_index("item")
    assert model["kept"][["first", "second"]].tolist() == [False, True]


def test_of_two_copies_one_stays():
    frame = cohort()
    result = screen(frame.assign(copy=frame["age"] * 12), keep="copy", **FOLLOW_UP)
    assert "age" not in set(result.model["item"])
    assert any("collinear" in note and "age" in note for note in result.notes)


@pytest.mark.parametrize("spared", ["a", "b"])
def test_a_level_without_events_gets_firths_ratio_and_its_test(spared):
    frame = cohort()
    frame.loc[frame["arm"] == spared, "died"] = 0
    result = screen(frame, **FOLLOW_UP)
    arm = result.model[result.model["item"] == "arm"]
    assert arm["separated"].tolist() == [True, spared == "a"]
    assert arm["kept"].all()
    assert np.isfinite(result.model[["ratio", "low", "high"]]).all(axis=None)
    assert (arm["low"].iloc[0] > 1) if spared == "a" else (arm["high"].iloc[0] < 1)
    assert any("Separation in arm" in note for note in result.notes)


def test_an_item_that_orders_the_deaths_is_named():
    frame = cohort().assign(years=np.linspace(0.01, 3, 240), clock=np.linspace(50, 1, 240))
    result = screen(frame, **FOLLOW_UP)
    assert result.model.set_index("item").loc["clock", "separated"]
    assert any("Separation in" in note and "clock" in note for note in result.notes)
    assert any("did not converge" in note for note in result.notes)


def test_a_screen_that_passes_nothing_is_a_valid_result():
    frame = pd.DataFrame({"years": np.repeat([0.5, 1, 1.5, 3], 2), "died": 1, "x": [0, 1] * 4})
    result = screen(frame, **FOLLOW_UP)
    assert result.model.empty
    assert result.univariate["p"].item() == pytest.approx(1)
    assert result.findings[-1] == "The model holds no item."
