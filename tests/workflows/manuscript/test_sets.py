import numpy as np
import pandas as pd
import pytest

import tcm_diag
from tcm_diag.problems import InputError
from tcm_diag.workflows.manuscript.sets import open_sets

OUTCOME = {"outcome": "died", "exclude": "years"}


def sets_of(table, test, **reading):
    return open_sets(table, test, None, OUTCOME | reading, 0)


def test_nothing_is_learned_from_the_validation_patients(outcome_table, write, tmp_path):
    table = outcome_table.dropna(subset="died").assign(
        centre=lambda rows: np.resize(["a", "a", "b"], len(rows))
    )
    changed, held = table.copy(), table["centre"] == "b"
    changed.loc[held, "died"] = 1 - changed["died"]
    changed.loc[held, ["age", "albumin"]] += 25
    first, second = (write(one, **OUTCOME, test="centre=b") for one in (table, changed))
    for name in first.tables:
        if name.startswith(("fit_", "screen_", "describe_")):
            pd.testing.assert_frame_equal(first[name], second[name])
    assert first.model.items == second.model.items
    assert first.labels["auc"][0] == second.labels["auc"][0]
    assert first.labels["auc"][1] > 0.5 > second.labels["auc"][1]
    assert "centre" not in set(first["screen_univariate"]["item"])
    alone = tcm_diag.predict(first.model, table[held])
    assert first.labels["auc"][1] == pytest.approx(alone.labels["auc"][0])


@pytest.mark.parametrize("share", [0.3, "0.3", "30%"])
def test_a_share_is_stratified_keeps_visits_together_and_ignores_row_order(outcome_table, share):
    visits = pd.concat([outcome_table.assign(age=outcome_table["age"] + year) for year in range(2)])
    sets, shuffled = sets_of(visits, share), sets_of(visits.sample(frac=1, random_state=0), share)
    assert not set(sets.training.ids) & set(sets.test.ids)
    assert set(sets.test.ids) == set(shuffled.test.ids)
    assert sets.test.n_patients == pytest.approx(0.3 * 257, abs=3)
    assert sets.test.Y.mean() == pytest.approx(sets.training.Y.mean(), abs=0.02)


def test_a_patient_seen_at_both_centres_is_never_trained_on(outcome_table):
    table = pd.concat([outcome_table.assign(centre="a"), outcome_table[-40:].assign(centre="b", stage=1)])
    sets = sets_of(table, "centre=b")
    assert (len(sets.training), len(sets.test), sorted(sets.left_out.values())) == (217, 40, [3, 40])


def test_a_second_file_loses_the_patients_of_the_first(outcome_table, tmp_path):
    outcome_table[150:].iloc[:, ::-1].to_csv(tmp_path / "later=2.csv", index=False)
    sets = sets_of(outcome_table[:170], str(tmp_path / "later=2.csv"))
    assert (len(sets.training), len(sets.test), sets.origin) == (167, 90, "file")
    with pytest.raises(InputError, match="all in the training data"):
        sets_of(outcome_table, str(tmp_path / "later=2.csv"))


def test_two_files_that_each_number_their_rows_share_no_patient(outcome_table):
    plain = outcome_table.drop(columns=["住院号", "姓名"]).dropna()
    first, second = (part.assign(id=range(1, 101)) for part in (plain[:100], plain[100:200]))
    assert len(sets_of(first, second).test) == 100


@pytest.mark.parametrize(
    ("test", "cause"),
    [
        (30, "0.05 to 0.95"),
        ("sex=other", "female"),
        ("ward＝3", "--test cannot divide the patients by ward"),
        ("none.csv", "none.csv"),
        ("age=50", "at least"),
    ],
)
def test_a_validation_set_that_cannot_be_made_is_refused(outcome_table, test, cause):
    with pytest.raises(InputError, match=cause):
        sets_of(outcome_table, test)


def test_patients_who_answer_alike_are_divided_alike_in_any_order():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(2, size=(200, 3)), columns=["cough", "fever", "died"])
    table = table.assign(years=random.uniform(1, 9, 200).round(1), 医院=random.choice(["东院", "西院"], 200))
    reading = {"outcome": "died", "time": "years", "items": "cough,fever"}
    first, second = (open_sets(rows, 0.3, "医院", reading, 0).test for rows in (table, table[::-1]))
    assert first.follow_up.tolist() == second.follow_up.tolist()
    assert first.subgroups["医院"].tolist() == second.subgroups["医院"].tolist()


def test_a_missing_code_of_the_second_file_can_be_declared(outcome_table):
    later = outcome_table[150:].replace({"never": "illegible"})
    with pytest.raises(InputError, match="illegible"):
        sets_of(outcome_table[:150], later)
    assert np.isnan(sets_of(outcome_table[:150], later, na="smoking=illegible").test.X[:, -1]).any()


def test_a_second_file_needs_only_the_items_that_the_model_uses(outcome_table, write):
    first, second = outcome_table[:170], outcome_table[170:]
    options = {"outcome": "died", "exclude": "years", "keep": "stage"}
    whole = write(first, test=second, **options)
    unused = sorted({"age", "sex", "albumin", "smoking"} - {item.name for item in whole.model.items})
    partial = write(first, test=second.drop(columns=unused), **options)
    assert unused and not set(unused) & set(partial["sets_characteristics"]["item"])
    pd.testing.assert_frame_equal(partial.labels, whole.labels)
    with pytest.raises(InputError, match="lacks items that the model uses: stage"):
        write(first, test=second.drop(columns="stage"), **options)
