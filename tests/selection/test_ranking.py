from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats.contingency import odds_ratio
from sklearn.feature_selection import SelectKBest
from sklearn.metrics import mutual_info_score
from statsmodels.stats.contingency_tables import Table2x2

from tcm_diag import REAL, Study, load_scale, read_study, select, simulate
from tcm_diag.selection import forest_importance, information_gain
from tcm_diag.selection.ranking import Ranking


def planted(seed=0, n=300):
    """Item 0 is for the label, item 1 against it, and category 1 of item 2 for it. The rest are noise."""
    random = np.random.default_rng(seed)
    X = random.integers(2, size=(n, 12)).astype(float)
    X[:, 2], X[:, 3], X[:, 4] = random.integers(3, size=n), random.integers(4, size=n), random.normal(size=n)
    return X, 2.5 * (X[:, 0] - X[:, 1] + (X[:, 2] == 1)) + random.logistic(size=n) > 1


def test_information_gain_is_mutual_information_in_bits():
    X, y = planted()
    binned = X.copy()
    binned[:, 4] = pd.qcut(X[:, 4], 5, labels=False)
    expected = [mutual_info_score(y, column.astype(int)) / np.log(2) for column in binned.T]
    np.testing.assert_allclose(information_gain(X, y), expected, atol=1e-12)


def test_an_independent_item_gains_exactly_nothing():
    counts = [3 * 7, 3 * 11, 5 * 7, 5 * 11]
    assert (
        information_gain(np.repeat([[0], [0], [1], [1]], counts, axis=0), np.repeat([0, 1, 0, 1], counts))
        == 0
    )


def test_forest_scores_depend_on_the_seed_but_not_on_workers_or_row_order():
    X, y = planted()
    scores, shuffled = forest_importance(X, y, n_trees=120), np.random.default_rng(1).permutation(len(y))
    np.testing.assert_array_equal(scores, forest_importance(X, y, n_trees=120, n_jobs=2))
    np.testing.assert_array_equal(scores, forest_importance(X[shuffled], y[shuffled], n_trees=120))
    assert (scores != forest_importance(X, y, n_trees=120, random_state=1)).any()
    assert set(np.argsort(-scores)[:3]) == {0, 1, 2}
    assert abs(scores[3:]).max() < 0.01


def test_the_scores_serve_scikit_learns_selector_and_are_those_of_real():
    X, y = planted()
    assert SelectKBest(information_gain, k=3).fit(X, y).get_support(True).tolist() == [0, 1, 2]
    np.testing.assert_array_equal(REAL().fit(X, y).scores_[0], forest_importance(X, y))


def test_equal_scores_go_by_gain_and_then_by_column():
    ranking = Ranking(np.array([[0.3, 0.1 + 0.2, 0.3, 0.9]]), np.array([[0.1, 0.1, 0.5, 0.0]]))
    assert ranking.order.tolist() == [[3, 2, 0, 1]]


def test_forest_importance_agrees_with_r(public_data, r_reference):
    study = read_study(public_data / "chd49/CHD_49.arff")
    figures = pd.read_csv(r_reference / "chd49_forest_importance.csv")
    for label, y in zip(study.labels, study.Y.T, strict=True):
        ours = forest_importance(study.X, y, n_trees=5000, n_jobs=2)
        theirs = figures[figures["label"] == label].set_index("item").loc[study.item_names]
        for package in ("ranger", "randomForest"):
            assert np.corrcoef(ours, theirs[package])[0, 1] >= 0.95
            assert ours.max() == pytest.approx(theirs[package].max(), rel=0.25)


def test_the_table_of_main_symptoms():
    X, y = planted()
    result = select(Study.from_arrays(X, y, nominal=[2]), method="rf,ig", k=6, trees=100)
    for _, ranking in result.ranking.groupby("method"):
        ranking = ranking.set_index("item")
        assert ranking.loc[["0", "1", "2"], "direction"].tolist() == ["+", "-", "+"]
        assert ranking.loc["2", "answer"] == "= 1"
        assert set(ranking.index[ranking["beats_shuffled"]]) == {"0", "1", "2"}
        assert ranking["stability"].iloc[:3].min() > 0.9 > ranking["stability"].iloc[3:].max()
        counts = pd.crosstab(X[:, 0], y).to_numpy()
        assert ranking.loc["0", "ratio"] == pytest.approx(odds_ratio(counts, kind="sample").statistic)
        assert ranking.loc["0", ["low", "high"]].tolist() == pytest.approx(
            Table2x2(counts).oddsratio_confint()
        )
        assert ranking.loc["0", ["with_label", "without_label"]].tolist() == [X[y, 0].mean(), X[~y, 0].mean()]
    lists = result.ranking.groupby("method")["item"].agg(set)
    assert result.overlap["shared"].item() == len(lists["rf"] & lists["ig"])
    assert result.questionnaire.groupby("method")["item"].agg(set).equals(lists)


def test_select_finds_the_evidence_that_the_simulation_planted(cli_json):
    printed = cli_json("select", "--method", "rf", "--k", "4", "--resamples", "0")
    assert printed["run"]["simulated"]
    assert len(printed["tables"]["ranking"]) == 6 * 4
    scale = load_scale("gastritis")
    for row in printed["tables"]["ranking"]:
        syndrome = scale.find(row["label"])
        published = syndrome.evidence_for if row["direction"] == "+" else syndrome.evidence_against
        assert scale.find(row["item"]).code in published or row["item"] == "苔白"


def test_too_large_a_k_is_capped_with_a_note():
    result = select(simulate(80), method="ig", k=500, resamples=0)
    assert result.ranking["rank"].max() == 113
    assert any("capped at 113" in note for note in result.notes)


def test_repeat_visits_do_not_make_an_item_that_tells_patients_apart_look_important():
    random = np.random.default_rng(0)
    X = np.column_stack([random.integers(18, 90, 150), random.integers(2, size=(150, 8))])
    visits = Study.from_arrays(X.repeat(3, axis=0), (random.random(150) < 0.5).repeat(3))
    scores = [
        select(study, k=9, resamples=0).ranking.set_index("item")["score"]["0"]
        for study in (visits, replace(visits, groups=np.arange(450) // 3))
    ]
    assert scores[0] > 0.1
    assert abs(scores[1]) < 0.03
