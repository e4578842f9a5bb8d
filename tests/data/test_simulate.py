import io

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from tcm_diag import InputError, load_scale, read_study, simulate
from tcm_diag.data.simulate import simulate_outcome

SCALE = load_scale()
NAMES = {item.code: item.zh for item in SCALE.items}


@pytest.fixture(scope="module")
def cohort():
    return simulate(20_000, seed=1)


def test_the_default_cohort_has_the_shape_of_the_gastritis_study():
    cohort = simulate()
    assert list(cohort) == ["编号", *NAMES.values(), *(syndrome.zh for syndrome in SCALE.syndromes[:6])]
    assert cohort["性别"].value_counts().to_dict() == {1: 354, 2: 565}
    syndromes = cohort.iloc[:, -6:].sum(axis=1)
    assert syndromes.min() == 1
    assert (syndromes > 1).mean() > 0.3
    study = read_study(cohort)
    assert (study.X.shape, study.simulated, study.ids[0]) == ((919, 113), True, "simulated-0001")
    assert [item.kind for item in study.items] == [item.kind for item in SCALE.items]


@pytest.mark.parametrize("draw", [simulate, simulate_outcome])
def test_the_seed_decides_the_cohort(draw):
    assert draw(50, seed=3).equals(draw(50, seed=3))
    assert not draw(50, seed=3).equals(draw(50, seed=4))
    assert len(draw(1)) == 1
    for wrong in ({"patients": 0}, {"patients": 2.5}, {"seed": -1}):
        with pytest.raises(InputError, match="whole number"):
            draw(**wrong)


def test_answers_respect_the_scale(cohort):
    for item in SCALE.items:
        answers = cohort[item.zh]
        assert set(answers) == set(item.values) if item.values else answers.between(*item.range).all()
        if item.dimension == "women":
            assert not answers[cohort["性别"] == 1].any()
    for group in SCALE.exclusive:
        assert (cohort[[NAMES[code] for code in group]] > 0).sum(axis=1).max() == 1
    assert cohort["编号"].is_unique


@pytest.mark.parametrize("syndrome", SCALE.syndromes[:6], ids=lambda syndrome: syndrome.code)
def test_the_leading_evidence_points_the_published_way_without_deciding(cohort, syndrome):
    for sign, evidence in ((1, syndrome.evidence_for), (-1, syndrome.evidence_against)):
        correlations = cohort[[NAMES[code] for code in evidence[:3]]].corrwith(cohort[syndrome.zh])
        assert (sign * correlations).between(0.02, 0.6).all()


def test_cox_regression_recovers_the_outcome_cohorts_effects():
    cohort = simulate_outcome(6000)
    effects = {
        "age": 0.03,
        "stage": 0.4,
        "ldh_raised": 0.7,
        "herbal_treatment": -0.6,
        "bmi": 0,
        "hypertension": 0,
    }
    predictors = cohort[[*effects, "albumin", "diabetes"]].astype(float)
    fitted = sm.PHReg(cohort["years"], predictors, cohort["outcome"], ties="efron").fit()
    assert (np.abs(fitted.params[:6] - list(effects.values())) < 3.5 * fitted.bse[:6]).all()
    assert cohort["years"].min() > 0


def test_the_outcome_cohort_reads_with_no_options_and_has_censoring():
    study = read_study(simulate_outcome(), horizon=2)
    assert (study.X.shape, study.labels, study.simulated) == ((600, 12), ("outcome",), True)
    assert 0 < study.censored.sum() < study.Y.sum()


@pytest.mark.parametrize("name", ["模拟.csv", "cohort.xlsx"])
def test_a_saved_cohort_reads_back_as_simulated(cli, tmp_path, name):
    assert cli("simulate", "--patients", 80, "--seed", 2, "--out", tmp_path / name).exit_code == 0
    saved, drawn = read_study(tmp_path / name), read_study(simulate(80, 2))
    assert (saved.fingerprint(), saved.simulated) == (drawn.fingerprint(), True)


def test_a_file_is_for_chinese_excel_and_is_replaced_only_by_force(cli, tmp_path):
    path = tmp_path / "cohort.csv"
    path.write_bytes(b"mine")
    assert cli("simulate", "--out", path).exit_code == 2
    assert path.read_bytes() == b"mine"
    assert cli("simulate", "--out", path, "--force").exit_code == 0
    assert path.read_bytes().startswith("\ufeff编号,".encode())


def test_without_out_the_cohort_is_printed(cli):
    finished = cli("simulate", "--cohort", "outcome", "--patients", 9)
    assert pd.read_csv(io.StringIO(finished.stdout))["age"].tolist() == simulate_outcome(9)["age"].tolist()
    assert "9 simulated patients" in finished.stderr


@pytest.mark.parametrize(
    ("patients", "name", "says"),
    [
        (10**9, "a.csv", "to 1,048,576"),
        (10**5, "a.xlsx", "at most"),
        (0, "a.csv", "from 1 to"),
        (5, "a.sav", ".csv"),
    ],
)
def test_what_cannot_be_written_is_refused(cli, tmp_path, patients, name, says):
    finished = cli("simulate", "--patients", patients, "--out", tmp_path / name)
    assert (finished.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert says in finished.stderr
