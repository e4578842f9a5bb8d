"""What a column's cells mean."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from tcm_diag import InputError, check, read_study, screen


def read(table, **options):
    """The last item, and its answers."""
    study = read_study(table, outcome="结局", **options)
    return study.items[-1], study.X[:, -1]


@pytest.mark.parametrize(
    "header",
    [
        "吸烟(1=是,2=否)",
        "吸烟（1是 2否）",
        "吸烟（是=1，否=2）",
        "吸烟(有1无2)",
        "Smoker [1: yes; 2: no]",
        "吸烟 1=是 2=否",
    ],
)
def test_a_header_says_which_code_is_yes(clinic, header):
    table = clinic(**{header: [1, 2]})
    assert read(table)[1].tolist() == (table[header] == 1).tolist()
    assert read_study(table, outcome=header).Y[:, 0].tolist() == (table[header] == 1).tolist()


def test_a_header_names_categories_and_missing_codes(clinic):
    header = "舌色(1=淡白,2=红,3=紫,4=青,9=不详)"
    item, answers = read(table := clinic(**{header: [1, 2, 3, 4, 9]}))
    assert (item.kind, item.levels) == ("categorical", ("淡白", "红", "紫", "青"))
    assert np.isnan(answers).tolist() == (table[header] == 9).tolist()
    assert read(table, levels={header: "红"})[0].levels[0] == "红"


@pytest.mark.parametrize(
    "words",
    [
        "完全不同意 不同意 一般 同意 完全同意",
        "非常不满意 不太满意 不清楚 比较满意 非常满意",
        "很不符合 不符合 不确定 符合 很符合",
        "Strongly_disagree Disagree Neutral Agree Strongly_agree",
        "Very_dissatisfied Dissatisfied Satisfied Very_satisfied",
        "无效 有效 显效 痊愈",
        "加重 无效 好转 临床治愈",
        "从不 很少 偶尔 有时 经常",
        "缺失 减弱 正常 亢进",
        "小学 初中 高中 本科",
        "<18岁 18-40岁 41~60岁 60岁以上",
    ],
)
def test_natural_orders(clinic, words):
    levels = tuple(word.replace("_", " ") for word in words.split())
    item, answers = read(table := clinic(x=list(levels)))
    assert (item.kind, item.levels) == ("graded", levels)
    assert answers.tolist() == table["x"].map(levels.index).tolist()


@pytest.mark.parametrize(
    ("cells", "is_answer"),
    [
        (["完整", "松动", "缺失"], True),
        (["有", "无", "缺失"], False),
        (["农民", "工人"] * 5 + ["缺失"], False),
        ([1.5, 2.25, "缺失"], False),
    ],
)
def test_absent_may_be_a_finding(clinic, cells, is_answer):
    assert np.isnan(read(clinic(x=cells))[1]).any() != is_answer


@pytest.mark.parametrize("word", ["不适用", "Not applicable"])
def test_what_does_not_apply_is_never_an_age_of_zero(clinic, word):
    assert np.nanmin(read(clinic(绝经年龄=[*range(45, 55), word, word]))[1]) == 45


def test_costs_and_counts_are_measurements(clinic, rng):
    table = clinic(
        费用=list(range(33_000, 50_000, 500)),
        x=list(range(33_000, 50_000, 500)),
        CD4_number=rng.integers(100, 2000, 120),
    )
    assert [item.kind for item in read_study(table, outcome="结局").items] == ["numeric"] * 4


def test_a_syndrome_may_predict_an_outcome_and_a_hospital_does_not(clinic):
    table = clinic(证型=["痰湿", "血瘀", "气虚"], 医院=["甲院", "乙院"], 脾胃湿热=[0, 1])
    table["结局"] = (table["证型"] == "血瘀") ^ (np.arange(120) % 7 == 0)
    assert read_study(table, outcome="结局").item_names == ["年龄", "证型", "脾胃湿热"]
    assert "证型" in set(screen(table, outcome="结局", jobs=1).tables["model"]["item"])
    assert "医院" in read_study(table, outcome="结局", kind="医院=categorical").item_names
    assert read_study(table, outcome="脾胃湿热").item_names == ["年龄", "结局"]


def test_a_scale_that_was_only_recognised_changes_no_meaning(clinic):
    table = clinic(
        **{name: [0, 1] for name in ("纳差", "反酸", "乏力", "口苦", "恶心")}, 性别=[1, 2], 灼痛=[0, 1, 2]
    )
    items = read_study(table, outcome="结局").items[-3:]
    assert [(item.kind, item.levels) for item in items] == [
        ("binary", ("0", "1")),
        ("binary", ("1", "2")),
        ("graded", ("0", "1", "2")),
    ]


@pytest.mark.parametrize(
    "cells", [[0, 2, 4, 6, 9], [0, 1, 2, 3, 4, 5, 9], [1, 2, 3, 4, 5, 8], [0, *range(150, 185)]]
)
def test_a_code_beside_the_answers_is_asked_about(clinic, cells):
    code = 0 if len(cells) > 9 else cells[-1]
    with pytest.raises(InputError, match=f"--na x={code}$"):
        read(clinic(x=cells))


@pytest.mark.parametrize(
    ("cell", "value"), [("<5", 2.5), ("＜5", 2.5), ("≤5.0", 2.5), ("小于5", 2.5), (">200", 200)]
)
def test_a_limit_of_detection(clinic, cell, value):
    table = clinic(CRP=[*np.linspace(5.2, 90, 30).round(1), *[cell] * 30])
    item, answers = read(table)
    assert (set(answers[table["CRP"] == cell]), item.answer(value)) == ({value}, cell)
    assert check(table, outcome="结局").decisions.set_index("column").loc["CRP", "status"] == "assumed"
    table.loc[:1, "CRP"] = [1.2, 300.5]
    with pytest.raises(InputError, match="beyond that limit"):
        read(table)


@pytest.mark.parametrize("form", ["{}/{}", "{} / {}mmHg"])
def test_a_blood_pressure_is_two_measurements(clinic, rng, form):
    pressures = np.column_stack([rng.integers(110, 190, 120), rng.integers(60, 100, 120)]).astype(float)
    cells = np.array([form.format(*pair) for pair in pressures.astype(int)], object)
    cells[3], pressures[3] = "未测", np.nan
    np.testing.assert_array_equal(read_study(clinic(血压=cells), outcome="结局").X[:, 1:], pressures)


def test_decimal_commas(clinic, rng, write):
    numbers = rng.normal(6, 1.5, 120).round(1)
    table = clinic(尿素=np.array([f"{number:g}".replace(".", ",") for number in numbers]))
    assert read(table)[1].tolist() == numbers.tolist()
    path = write(table.assign(尿素=["7,4", *numbers[1:]]))
    with pytest.raises(InputError, match=r"(?s)row 2, column 尿素: 7,4.*--kind 尿素=numeric.*--na 尿素=7,4"):
        read(path)
    np.testing.assert_equal(
        [read(path, kind="尿素=numeric")[1][0], read(path, na="尿素=7,4")[1][0]], [7.4, np.nan]
    )


def test_a_point_beside_decimal_commas_is_asked_about(clinic):
    table = clinic(z=["5,4", "6,1"], x=["1.500", "12.250"])
    with pytest.raises(InputError, match="--kind x=numeric"):
        read(table)
    assert set(read(table, kind="x=numeric")[1]) == {1.5, 12.25}


def test_lengths_of_time_in_several_units(clinic):
    assert set(read(clinic(病程=["半年", "1年半", "10余年", "2年3个月"]))[1]) == {0.5, 1.5, 10, 2.25}
    table = clinic(病程=["2年", "3年余", "10年", "6个月"])
    assert (
        read(table)[1].tolist()
        == table["病程"].map({"2年": 2, "3年余": 3, "10年": 10, "6个月": 0.5}).tolist()
    )
    assert read(clinic(患儿年龄=[*range(1, 14), "6个月"]))[1].min() == 0.5


def test_remarks_are_no_items_and_join_nobody(clinic, rng):
    remarks = [*[""] * 60, *["脱落"] * 20, *rng.integers(10**5, 10**7, 40)]
    other = [*["无"] * 100, *(f"家属说服药{days}天后好转" for days in range(20))]
    table = clinic(
        编号=np.arange(120), 昵称=["录入甲", "录入乙"], 备注信息=np.array(remarks), 其他=np.array(other)
    )
    study = read_study(table, outcome="结局")
    assert (study.item_names, study.n_patients, study.groups) == (["年龄"], 120, None)


def test_questions_that_end_like_a_telephone_or_a_doctor_are_items(clinic):
    table = clinic(睡前玩手机=[1, 2, 3, 4, 5], 我信任医生=["同意", "不同意", "一般"], PRE_1=[0, 1, 2])
    assert len(read_study(table, outcome="结局").items) == 4


def spss(tmp_path, table, **declared):
    pyreadstat.write_sav(table.astype(float), path := str(tmp_path / "study.sav"), **declared)
    return path


def test_what_spss_saved_is_no_item(clinic, rng, tmp_path):
    table = clinic(**{"filter_$": [0, 1], "PRE_1": rng.random(120), "PGR_1": [0, 1]})
    assert read_study(spss(tmp_path, table), outcome="结局").item_names == ["年龄"]


def test_labels_that_name_only_some_numbers(clinic, tmp_path):
    ends = {1: "完全不符", 2: ".", 3: ".", 4: ".", 5: "完全符合"}
    steps = dict(enumerate(["从不", "很少", "有时", "经常", "总是"], 1))
    table = clinic(cold=[1, 2, 3, 4, 5], mean=list(np.arange(1, 5.5, 0.5)))
    study = read_study(
        spss(tmp_path, table, variable_value_labels={"cold": ends, "mean": steps}), outcome="结局"
    )
    assert [item.kind for item in study.items[1:]] == ["graded", "numeric"]
    np.testing.assert_array_equal(study.X[:, 1:], table[["cold", "mean"]].astype(float))


@pytest.mark.parametrize(
    ("columns", "dummies"),
    [
        ({"x": [1, 2, 3, 4]}, True),
        ({"x": [0, 1, 2, 3]}, True),
        ({"a": [0, 1], "b": [0, 1], "职业": [0, 1, 2, 3]}, True),
        ({"a": [0, 1], "b": [0, 1], "x": [0, 1, 2, 3]}, False),
        ({"x": [0, 2, 4, 6]}, False),
        ({"ECOG": [1, 2, 3, 4]}, False),
        ({**{name: [1, 2, 3, 4, 5] for name in "abc"}, "x": [1, 2, 3, 4]}, False),
    ],
)
def test_codes_that_may_have_no_order_are_categories(clinic, columns, dummies):
    study = read_study(clinic(**columns), outcome="结局")
    assert (study.items[-1].dummies, bool(study.assumptions)) == (dummies, dummies)


def test_blanks_among_numbered_grades_are_none_if_that_is_the_habit(clinic):
    table = clinic(**{name: [None, None, 1, 2, 3] for name in "abc"})
    assert read(table)[1].tolist() == table["c"].fillna(0).tolist()
    assert np.isnan(read(table, blank="c=missing")[1]).any()


def test_kind_levels_and_blank(clinic):
    table = clinic(x=["乙", "甲", "丙", ""])
    with pytest.raises(InputError, match="--levels x="):
        read(table, kind="x=graded")
    item, answers = read(table, kind="x=graded", levels="x=甲,乙,丙", blank="x=missing")
    assert (item.kind, item.dummies) == ("graded", False)
    np.testing.assert_array_equal(answers, table["x"].map({"甲": 0, "乙": 1, "丙": 2}).astype(float))
    assert read(table, blank="x=no")[0].levels == ("无", "丙", "乙", "甲")
    with pytest.raises(InputError, match="丙 is not one of 甲, 乙"):
        read(table, levels="x=甲,乙")
    assert read(clinic(x=[1, 2, 3]), kind="x=numeric")[0].kind == "numeric"
    assert read(clinic(x=[0, 2, 4]), kind="x=categorical", levels="x=4,0,2")[0].levels == ("4", "0", "2")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kind": "x=ordinal"}, "--kind takes"),
        ({"kind": "graded"}, "needs a column"),
        ({"blank": "x=0"}, "--blank takes"),
        ({"levels": "x=a,b"}, "none of the answers"),
        ({"min_count": 0}, "--min-count"),
        ({"frequency": "x"}, "whole number"),
    ],
)
def test_options_that_cannot_be_followed(clinic, options, message):
    with pytest.raises(InputError, match=message):
        read(clinic(x=["甲", "乙"]), **options)


def test_something_and_its_absence_need_no_positive():
    table = pd.DataFrame({"x": [0, 1, 1], "y": ["未复发", "复发", "未复发"]})
    assert read_study(table, outcome="y").Y[:, 0].tolist() == [0, 1, 0]
