"""What answers mean, and which columns are items, labels and identifiers."""

import numpy as np
import pandas as pd
import pytest

from tcm_diag import InputError, read_study
from tcm_diag.data.read import inspect

NAN = np.nan


def one_item(cells, name="x", **options):
    frame = pd.DataFrame({name: pd.Series(cells, dtype=object), "y": np.arange(len(cells)) % 2})
    return read_study(frame, labels="y", **options)


@pytest.mark.parametrize("scale", [None, "none"])
@pytest.mark.parametrize(
    "words",
    [
        (-1, "+1"),
        ("０", "１"),
        ("0.0", "1.0"),
        (False, True),
        ("无", "有", "无轻中重"),
        ("否", "是", ("无", "轻度", "中度", "重度")),
        ("NO", "Yes ", ("None", "mild", "MODERATE", "Severe")),
        ("－", "＋", ("-", "+", "++", "+++")),
        ("×", "√"),
        ("", "✔️", ("", "轻", "中", "重")),
        ("", "x"),
        ("", 1),
    ],
)
def test_every_spelling_gives_one_table(spelled, write, assert_clean, words, scale):
    assert_clean(write(spelled(*words)), labels="last:3", scale=scale)


@pytest.mark.parametrize(
    ("cells", "kind", "values", "dummies"),
    [
        (["None", "Mild", "NA"], "binary", [0, 1, NAN], True),
        (["重", "无", "轻"], "graded", [3, 0, 1], True),
        (["IV", "Ⅰ", "ii"], "graded", [4, 1, 2], True),
        (["Thin", "normal", "Obese", "thin."], "categorical", [2, 0, 1, 2], True),
        (["M", "F", "male"], "binary", [1, 0, 1], True),
        ([0, 2, 4, 6], "graded", [0, 2, 4, 6], False),
        ([-1, 0, 1], "graded", [-1, 0, 1], False),
        ([35, 41.5, "-", "不详"], "numeric", [35, 41.5, NAN, NAN], False),
        (["无", 10, 20], "numeric", [0, 10, 20], False),
        (["有", "不适用", "无", "", "-"], "binary", [1, 0, 0, NAN, NAN], True),
        (["√", "×", ""], "binary", [1, 0, NAN], True),
        (["b", "a", "Not applicable"], "categorical", [1, 0, 2], True),
        ([1] * 19 + [None], "binary", [1] * 19 + [NAN], False),
    ],
)
def test_kinds(cells, kind, values, dummies):
    study = one_item(cells)
    np.testing.assert_array_equal(study.X[:, 0], values)
    assert (study.items[0].kind, study.items[0].dummies) == (kind, dummies)


@pytest.mark.parametrize("slip", ["yse", 2])
def test_a_slip_is_not_a_category(slip):
    with pytest.raises(InputError, match=f"row 22, column x: {slip} "):
        one_item(["yes", "no"] * 10 + [slip])


@pytest.mark.parametrize(
    ("cells", "code"),
    [([0, 1], 9), ([0, 1, 2, 3], 9), ([1, 2, 3, 4, 5], 99), (range(20, 80, 3), 999), (range(20, 80, 3), -1)],
)
def test_undeclared_codes(cells, code):
    with pytest.raises(InputError, match=f"--na x={code}$"):
        one_item([*cells, code])
    assert np.isnan(one_item([*cells, code], na=f"x={code}").X[-1, 0])
    assert one_item([*cells, code], na="none").X[-1, 0] == code


@pytest.mark.parametrize(
    "cells", [[*range(20, 80, 3), 99], [0, 3, 6, 9], [0, 2, 4, 6, 8], [*range(10), 1], [-9, -4, 0, 5]]
)
def test_real_numbers_are_not_codes(cells):
    assert one_item(cells).X[:, 0].tolist() == cells


def test_a_code_for_one_column_alone(clean, write):
    clean.loc[:2, "嗳气"] = 9
    clean["病程"] = np.arange(60) % 12
    with pytest.raises(InputError, match=r"嗳气 \(9\)"):
        read_study(write(clean))
    for na, count in (("嗳气=9", 3), ({"嗳气": 9}, 3), (9, 8), (("9",), 8)):
        study = read_study(write(clean), na=na)
        assert np.isnan(study.X).sum() == count
        assert any(f"training patients: {count}" in note for note in study.notes)
    assert read_study(clean, na="嗳气=9", missing="drop").left_out == {"An answer is missing": 3}
    with pytest.raises(InputError, match="row 2, column 嗳气"):
        read_study(clean, na=9, missing="error")


def test_one_and_two_need_positive(spelled, assert_clean):
    with pytest.raises(InputError, match="--positive"):
        read_study(spelled(2, 1))
    assert_clean(spelled(2, 1), positive=1)
    assert_clean(spelled(1, 2), positive=("2",))
    with pytest.raises(InputError, match="--positive"):
        read_study(spelled(2, 1), positive="3")


def test_a_blank_label_leaves_the_patient_out(clean, write):
    clean["脾胃湿热"] = clean["脾胃湿热"].mask(clean.index == 4)
    study = read_study(write(clean))
    assert study.left_out == {"A label is missing": 1}
    assert 6 not in study.rows
    assert any("rows 6" in note for note in study.notes)


def listed(frame, names, separator):
    return [separator.join(name for name in names if row[name]) for _, row in frame.iterrows()]


@pytest.mark.parametrize("separator", ["，", "、", ";", " ", "+"])
def test_syndromes_in_one_cell(clean, write, assert_clean, separator):
    frame = clean.iloc[:, :7].assign(证型=listed(clean, clean.columns[7:], separator))
    assert assert_clean(write(frame), labels="证型", blank="证型=no").labels == tuple(clean.columns[7:])
    assert_clean(write(frame), blank="no")
    one = read_study(frame, outcome="肝气郁滞", blank={"证型": "no"})
    assert (one.Y[:, 0].tolist(), len(one.items)) == (clean["肝气郁滞"].tolist(), 6)


def test_symptoms_in_one_cell(clean, assert_clean):
    frame = clean.drop(columns=["苔腻", "嗳气"]).rename(columns={"苔黄": "症状"})
    frame["症状"] = listed(clean, ["苔黄", "苔腻", "嗳气"], "、")
    assert_clean(frame, split="症状")


def test_other_syndromes_are_not_items(clean):
    assert len(read_study(clean, labels="脾胃湿热，肝气郁滞").items) == 6
    assert len(read_study(clean, outcome="damp_heat").items) == 6
    assert len(read_study(clean, outcome="脾胃湿热", scale="none").items) == 6


def test_headers_match_by_code_or_either_name(clean, assert_clean):
    names = {
        "苔黄": "yellow_coating",
        "嗳气": "BELCHING",
        "乏力": "5. 乏力（0=无，1=有）",
        "脾胃湿热": "damp_heat",
    }
    titles = assert_clean(clean.rename(columns=names)).titles
    assert {titles[new]["zh"] for new in names.values()} == set(names)


def test_only_a_chosen_scale_refuses_other_answers(clean):
    clean["乏力"] = clean["灼痛"]
    assert read_study(clean).items[4].kind == "graded"
    with pytest.raises(InputError, match="column 乏力"):
        read_study(clean, scale="gastritis")
    reading = inspect(clean, scale="gastritis").having("item")[4]
    assert reading.outside.tolist() == (clean["乏力"] > 1).tolist()


def test_a_womens_item_is_not_missing_for_men(clean):
    clean["性别"], clean["痛经"] = ["男", "女"] * 30, [None, 1, None, 0, None, None] * 10
    np.testing.assert_array_equal(read_study(clean).X[:6, -1], [0, 1, 0, 0, 0, NAN])


def test_identifiers_names_dates_and_text_are_set_aside(clean, write):
    clean["编号"] = ["007", "7", *(f"1101011990010112{number:02}" for number in range(58))]
    extra = {
        "序号": range(60),
        "姓名": ["张三", "李四"] * 30,
        "seen": pd.date_range("2024-01-01", periods=60),
        "story": [f"felt ill for {days} days" for days in range(60)],
        "key": [f"P{number}" for number in range(60)],
        "blank": "",
    }
    for source in (clean.assign(**extra), write(clean.assign(**extra))):
        study = read_study(source)
        assert (len(study.items), study.groups, study.ids.tolist()) == (6, None, clean["编号"].tolist())
        assert all(name in " ".join(study.notes) for name in extra)
        assert "007" not in " ".join(study.notes)


def test_groups_chain_with_repeated_identifiers():
    frame = pd.DataFrame(
        {"id": ["a", "b", "b", "c", "", ""], "site": [1, 1, 2, 2, 3, 4], "x": 1, "y": [0, 1] * 3}
    )
    assert read_study(frame, labels="y").groups.tolist() == [0, 1, 1, 2, 3, 4]
    study = read_study(frame, labels="y", group="site")
    assert (study.groups.tolist(), study.item_names) == ([0, 0, 0, 0, 1, 2], ["x"])


def test_repeated_header(clean, write):
    path = write(clean.rename(columns={"苔腻": "苔黄"}))
    with pytest.raises(InputError, match="苔黄 twice"):
        read_study(path)
    assert len(read_study(path, exclude="苔黄").items) == 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labels": "脾胃湿"}, "no column 脾胃湿, which --labels names. Choose from 脾胃湿热"),
        ({"labels": "灼痛"}, "must be yes or no"),
        ({"labels": "last:9"}, "from 1 to 8"),
        ({"scale": "none"}, "--labels"),
        ({"outcome": "苔黄,苔腻"}, "one column"),
        ({"outcome": "苔黄", "horizon": 2}, "--time"),
        ({"items": "脾胃湿热"}, "left as an item"),
        ({"na": "苔=9"}, "no column 苔"),
    ],
)
def test_options_that_cannot_be_followed(clean, options, message):
    with pytest.raises(InputError, match=message):
        read_study(clean, **options)


@pytest.fixture
def followed():
    return pd.DataFrame({"x": [0, 1, 1, 0], "t": [1, 2, 3, 0.5], "end": ["死亡", "死亡", "死亡", "存活"]})


def test_the_event_by_the_horizon(followed):
    with pytest.raises(InputError, match="--positive"):
        read_study(followed, outcome="end")
    study = read_study(followed, outcome="end", positive="死亡", time="t", horizon=2)
    assert (study.Y[:, 0].tolist(), study.time.tolist()) == ([1, 1, 0, 0], [1, 2, 2, 0.5])
    assert study.censored.tolist() == [0, 0, 0, 1]
    plain = read_study(followed, outcome="end", positive="end=死亡", time="t")
    assert (plain.time, plain.item_names, plain.Y.sum()) == (None, ["x"], 3)


@pytest.mark.parametrize(
    ("time", "message"), [(-1, "row 2.*negative"), (None, "--missing drop"), (5, "later --horizon")]
)
def test_bad_times(followed, time, message):
    followed["t"] = [time, 3, 4, 1]
    with pytest.raises(InputError, match=message):
        read_study(followed, outcome="end", positive="死亡", time="t", horizon=2)


def test_an_outcome_with_one_value(followed):
    with pytest.raises(InputError, match="same for every patient"):
        read_study(followed.assign(end=1), outcome="end")


def test_data_frames():
    frame = pd.DataFrame(
        {
            "size": pd.Categorical(["big", "small", "huge"], ["small", "big", "huge"], ordered=True),
            "count": pd.array([12, None, 30], "Int64"),
            "t": [1.0, 2.0, 3.0],
            "y": [True, False, True],
        },
        index=pd.Index(["simulated-1", "simulated-2", "simulated-3"], name="id"),
    )
    frame.attrs.update(outcome="y", time="t", source="cohort")
    study = read_study(frame)
    np.testing.assert_array_equal(study.X, [[1, 12], [0, NAN], [2, 30]])
    assert (study.simulated, study.source, frame.attrs["outcome"]) == (True, "cohort", "y")


@pytest.mark.parametrize("seed", range(5))
def test_row_order_changes_nothing(spelled, seed):
    rng = np.random.default_rng(seed)
    frame = spelled("无", "有").assign(job=rng.choice(["Clerk", "clerk", "farmer", "Nurse"], 60))
    first, second = read_study(frame), read_study(frame.sample(frac=1, random_state=seed))
    assert first.items == second.items
    assert first.in_canonical_order().fingerprint() == second.in_canonical_order().fingerprint()


def test_syndromes_listed_by_their_codes():
    study = read_study(pd.DataFrame({"x": [1, 0, 1, 0], "证型": ["1", "2", "3", "1,3"]}))
    assert dict(zip(study.labels, study.Y.sum(axis=0), strict=True)) == {
        "证型=1": 2,
        "证型=2": 1,
        "证型=3": 2,
    }


def test_infinity_is_no_answer():
    with pytest.raises(InputError, match="row 3, column x: inf"):
        read_study(pd.DataFrame({"x": [1.0, np.inf, 2.0], "y": [0, 1, 1]}), labels="y")


def test_a_third_answer_that_recurs_is_a_category():
    study = one_item(["yes", "no"] * 30 + ["former"] * 3)
    assert study.items[0].levels == ("no", "former", "yes")
    assert any("categories" in note for note in study.notes)
