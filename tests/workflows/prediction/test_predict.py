import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from tcm_diag import InputError, fit, predict, read_study, simulate

ITEMS = list("abcdef")


def patients(size, seed):
    random = np.random.default_rng(seed)
    X = random.integers(2, size=(size, 6))
    table = pd.DataFrame(X, columns=ITEMS).assign(ward=np.where(random.random(size) < 0.5, "east", "west"))
    for place, label in enumerate(("s", "t", "u")):
        table[label] = (X[:, place] + X[:, place + 3] + random.normal(0, 0.7, size) > 1.2 + place / 3) * 1
    return table


@pytest.fixture(scope="module")
def model():
    return fit(patients(300, 0), labels="s,t,u", items=ITEMS, model="logistic").model


@pytest.fixture
def gappy():
    """Rows that leave 0, 1, 3, 4 and all 6 items unanswered."""
    table = patients(5, 1)[ITEMS].astype(float).assign(id=list("ABCDE"))
    for row, gaps in enumerate([0, 1, 3, 4, 6]):
        table.loc[row, ITEMS[:gaps]] = np.nan
    return table


def test_each_patients_syndromes_are_ranked(model):
    table = predict(model, patients(40, 1)).predictions
    assert list(table)[:6] == ["id", "label", "probability", "diagnosed", "rank", "unanswered"]
    expected = table.groupby("id")["probability"].rank(ascending=False, method="first")
    assert table["rank"].tolist() == expected.tolist()
    assert (table["diagnosed"] == (table["probability"] >= table["cutoff"])).all()


@pytest.mark.usefixtures("english_locale")
def test_a_patient_who_answered_under_half_gets_no_probability(model, gappy):
    result = predict(model, gappy, explain=True)
    rows = result.predictions.query("label == 's'")
    assert rows["unanswered"].tolist() == [0, 1, 3, 4, 6]
    assert rows["probability"].isna().tolist() == rows["rank"].isna().tolist() == [False] * 3 + [True] * 2
    assert set(result.explanations["id"]) == set("ABC")
    assert np.isnan(model.predict_proba(gappy)[:, 0]).tolist() == [False] * 3 + [True] * 2
    assert repr(result).count("Too few answers") == 2


def test_a_gap_in_a_regression_is_neither_yes_nor_no(model):
    answers = pd.DataFrame(1.0, range(3), ITEMS).assign(a=[0, np.nan, 1])
    no, gap, yes = model.predict_proba(answers)[:, 0]
    assert no + 0.05 < gap < yes - 0.05


def test_missing_is_honoured(model, gappy):
    dropped = predict(model, gappy, missing="drop")
    assert set(dropped.predictions["id"]) == {"A"} and sum(dropped.left_out.values()) == 4
    assert np.isnan(model.predict_proba(gappy, missing="drop")[:, 0]).tolist() == [False] + [True] * 4
    with pytest.raises(InputError, match="column a"):
        predict(model, gappy, missing="error")
    with pytest.raises(InputError, match="leaves nobody"):
        predict(model, gappy[1:], missing="drop")


def test_validation_gives_scikit_learns_figures_overall_and_by_subgroup(model):
    new = patients(200, 1)
    result, scores = predict(model, new, by="ward"), model.predict_proba(new)[:, 1]
    east = result.subgroups.query("level == 'east' and label == 't'").iloc[0]
    for row, chosen in ((result.labels.iloc[1], new.index >= 0), (east, new["ward"] == "east")):
        y, p = new["t"][chosen], scores[chosen]
        assert row["auc"] == pytest.approx(metrics.roc_auc_score(y, p))
        assert row["kappa"] == pytest.approx(metrics.cohen_kappa_score(y, p >= model.cutoffs[1]))
    assert result.summary["hamming_loss"][0] == pytest.approx(
        metrics.hamming_loss(new[["s", "t", "u"]], model.predict_proba(new) >= 0.5)
    )


def test_a_study_is_predicted_as_its_table_is(model):
    new = patients(60, 1)
    study = read_study(new, labels="u,t,s", items=ITEMS[::-1])
    pd.testing.assert_frame_equal(predict(model, study).labels, predict(model, new).labels)
    with pytest.raises(InputError, match="lacks a"):
        predict(model, read_study(new, labels="s", items=ITEMS[1:]))


def test_validation_allows_for_censoring():
    def followed(seed):
        random = np.random.default_rng(seed)
        X = random.integers(2, size=(3000, 3))
        event, leaving = random.exponential(np.exp(1.8 - X[:, 0] - X[:, 1])), random.exponential(1.1, 3000)
        return pd.DataFrame(X, columns=list("abc")).assign(t=np.minimum(event, leaving), dead=event < leaving)

    cox = fit(followed(0), outcome="dead", time="t", horizon=1).model
    result = predict(cox, followed(1))
    row = result.labels.iloc[0]
    assert row["patients"] == 3000 and abs(row["intercept"]) < 0.15 and row["c_index"] > 0.6
    early = predict(cox, followed(1).query("t < 0.5"))
    assert "labels" not in early.tables and early.predictions["probability"].notna().all()


def test_many_patients_fit_on_a_screen():
    trained = fit(simulate(200), model="logistic").model
    new = simulate(600, seed=1)
    assert len(repr(predict(trained, new.drop(columns=list(trained.labels)))).splitlines()) < 75


def test_a_model_holds_no_patients_measurement():
    table = patients(101, 0).assign(level=np.random.default_rng(0).normal(50, 9, 101))
    trained = fit(table, labels="s,t", items=["a", "level"], model="logistic").model
    assert not np.isin(table["level"], [*trained.typical, *trained.usual[1][0]]).any()
