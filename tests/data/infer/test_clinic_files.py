"""Columns as hospital systems, survey sites and case records hold them."""

import numpy as np
import pandas as pd
import pytest

from tcm_diag import read_study


def read(table, **options):
    return read_study(table, outcome="结局", **options)


def values(study, name):
    return study.X[:, [item.name for item in study.items].index(name)]


def lists(rng, names, between, most=3):
    sizes = rng.integers(1, most + 1, 120)
    return np.array([between.join(rng.choice(names, size, replace=False)) for size in sizes], object)


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("甲", ["郭芳敏", "高娜娜", "孙霞平", "高杰", "徐平"]),
        ("甲", ["王医生", "李医生"]),
        ("x", ["Dr Lucy Ash", "Dr. Elm"]),
        ("x", ["Amy Jones", "Wang Wei", "Eva Smith", "Tom Lee"]),
        ("Assessor", ["Ash", "Elm", "Fir"]),
        ("其他", ["", "", "", "13576138729", "13948974647"]),
        ("其他", ["", "", "痛风", "打13576138729"]),
        ("8、您的手机号后四位", list(range(1116, 9977, 37))),
    ],
)
def test_staff_and_phone_numbers_are_no_items(clinic, header, cells):
    assert [item.name for item in read(clinic(**{header: cells})).items] == ["年龄"]


@pytest.mark.parametrize("cells", [["主任医师", "主治医师", "住院医师"], ["黄腻", "白腻", "黄厚", "白滑"]])
def test_posts_and_findings_are_no_names(clinic, cells):
    assert read(clinic(甲=cells)).items[1].kind == "categorical"


def test_a_phone_number_in_a_list_is_no_symptom(clinic, rng):
    cells = lists(rng, ["乏力", "口干", "失眠"], "、")
    cells[0] += "、回访13576138729"
    assert {item.name for item in read(clinic(症状=cells)).items} == {"年龄", "乏力", "口干", "失眠"}


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        ("联系方式", lambda who, visit: f"139{who * 7919:08}"),
        ("微信", lambda who, visit: f"wx_{who * 7919}"),
        ("subj", lambda who, visit: who + 1),
        ("Case", lambda who, visit: who + 1),
        ("姓名", lambda who, visit: "王" + chr(0x4F00 + who) + ("", "（复诊）", "三诊")[visit]),
        ("编号", lambda who, visit: f"{who + 101}-{visit + 1}"),
    ],
)
def test_visits_share_a_fold_though_their_answers_differ(clinic, header, cell):
    cells = np.array([cell(who, visit) for who in range(40) for visit in range(3)])
    study = read(clinic(**{header: cells}, a=[0, 1], b=[0, 1], c=[0, 1]))
    assert (len(set(study.units)), len(study.items)) == (40, 4)
    assert (study.units.reshape(40, 3) == study.units[::3, None]).all()


@pytest.mark.parametrize("centres", [3, 10])
def test_a_centres_patients_are_not_visits(clinic, centres):
    cells = np.array([f"{row % centres + 1}-{row // centres + 1}" for row in range(120)])
    assert len(set(read(clinic(编号=cells)).units)) == 120


@pytest.mark.parametrize(
    ("names", "between", "most"),
    [("1234", ",", 2), ("012345", ",", 4), (["7", "120", "365", "1044", "88"], ",", 4), ("ABCD", "", 3)],
)
def test_codes_in_any_order_are_a_list(clinic, rng, write, names, between, most):
    cells = lists(rng, list(names), between, most)
    study = read(write(clinic(合并=cells)))
    for name in names:
        listed = [name in (cell.split(between) if between else cell) for cell in cells]
        np.testing.assert_array_equal(values(study, f"合并={name}"), listed)


def test_blood_groups_are_no_list(clinic):
    assert read(clinic(x=["A", "B", "AB", "O"])).items[1].kind == "categorical"


def test_a_herb_is_one_item_whatever_its_dose(clinic, rng):
    cells = lists(rng, ["黄芪30g", "黄芪15g", "党参10克", "甘草 6g"], " ")
    study = read(clinic(处方=cells), split="处方")
    assert {item.name for item in study.items} == {"年龄", "黄芪", "党参", "甘草"}
    np.testing.assert_array_equal(values(study, "黄芪"), ["黄芪" in cell for cell in cells])


def test_one_syndrome_has_several_endings_and_undiagnosed_is_none():
    table = pd.DataFrame({"a": [0, 1] * 20, "证型": ["血瘀证", "血瘀型", "痰湿型", "未辨证"] * 10})
    study = read_study(table)
    assert dict(zip([name[:2] for name in study.labels], study.Y.sum(axis=0), strict=True)) == {
        "血瘀": 20,
        "痰湿": 10,
    }


@pytest.mark.parametrize("header", ["饮酒 1:是 2:否", "3.饮酒1是2否", "饮酒\n1.有 2.无", "Drinks 1=yes 2=no"])
def test_codes_in_a_header_need_no_brackets(clinic, header):
    table = clinic(**{header: [1, 2]})
    np.testing.assert_array_equal(read(table).X[:, 1], table[header] == 1)


def test_a_laboratorys_arrows_leave_the_number(clinic):
    numbers = {"11.2↑": 11.2, "3.1 ↓": 3.1, "12.5 H": 12.5, "↑14": 14, "5.6": 5.6, "6.7": 6.7}
    table = clinic(WBC=list(numbers))
    np.testing.assert_array_equal(values(read(table), "WBC"), table["WBC"].map(numbers))


@pytest.mark.parametrize(
    "words",
    [
        ("未见", "可见"),
        ("否认", "有"),
        ("阴性", "弱阳性", "阳性"),
        ("偏瘦", "正常", "超重", "肥胖"),
    ],
)
def test_clinical_words_keep_their_order(clinic, words):
    assert read(clinic(x=list(words))).items[1].levels == words


@pytest.mark.parametrize("words", [("never", "current", "former"), ("无", "刺痛", "胀痛")])
def test_none_is_the_reference_among_categories(clinic, words):
    item = read(clinic(x=list(words))).items[1]
    assert (item.kind, item.levels) == ("categorical", words)


def test_a_cross_used_as_a_tick_does_not_name_no(clinic):
    table = clinic(x=["×", ""], y=["×", ""])
    study = read(table)
    np.testing.assert_array_equal(values(study, "x"), table["x"] == "×")
    assert study.items[1].answer(0) != "×"


@pytest.mark.parametrize(
    ("names", "between"),
    [
        (["乏力", "口干", "失眠"], "\u3000"),
        (["dry_mouth", "cough", "fatigue"], " "),
        (["dry mouth", "cough", "fatigue"], " and "),
    ],
)
def test_spaces_and_words_between_names(clinic, rng, names, between):
    table = clinic(症状=lists(rng, names, between))
    study = read(table)
    assert len(study.items) == 4
    for name in names:
        np.testing.assert_array_equal(values(study, name), table["症状"].str.contains(name))


def test_a_header_explains_each_code_in_a_list(clinic, rng):
    cells = lists(rng, list("123"), ",")
    study = read(clinic(**{"合并症(1=高血压,2=糖尿病,3=痛风)": cells}))
    np.testing.assert_array_equal(values(study, "糖尿病"), ["2" in cell for cell in cells])
    study = read_study(clinic(**{"证型(1=气虚,2=血瘀,3=痰湿)": cells}))
    assert sorted(study.labels) == ["气虚", "痰湿", "血瘀"]
    np.testing.assert_array_equal(study.Y[:, study.labels.index("痰湿")], ["3" in cell for cell in cells])


def test_a_colour_says_what_it_is_the_colour_of(clinic, rng):
    study = read(clinic(舌=lists(rng, list("红淡胖"), "、"), 面色=lists(rng, list("红白黄"), "、")))
    assert {"舌=红", "面色=红", "面色=白"} <= {item.name for item in study.items}


@pytest.mark.parametrize("headers", [("主证", "兼证"), ("证型1", "证型2")])
def test_a_main_and_a_second_syndrome_need_no_flag(clinic, headers):
    table = clinic(**dict(zip(headers, (["气虚证", "血瘀证"], ["", "痰湿证", "血瘀证"]), strict=True)))
    study = read_study(table)
    expected = (table[list(headers)] == "血瘀证").any(axis=1)
    np.testing.assert_array_equal(study.Y[:, study.labels.index("血瘀证")], expected)


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("PT", list(range(10, 26))),
        ("每天使用手机", list(range(1, 12))),
        ("随访", ["完成", "脱落"]),
        ("Relieved by", ["rest", "warmth", "food"]),
        ("药物", ["陈皮", "杜仲", "苏叶", "丁香"]),
    ],
)
def test_what_only_sounds_personal_is_an_item(clinic, header, cells):
    assert read(clinic(**{header: cells})).items[1].name == header


def test_a_scale_that_is_only_recognised_adds_no_answer(clean):
    study = read_study(clean.assign(幽门螺杆菌=["阴性", "阳性"] * 30))
    assert study.items[-1].levels == ("阴性", "阳性")


def test_check_speaks_of_an_outcome_and_gives_reasons_in_chinese(clinic, write, cli, cli_json):
    command = ("check", write(clinic(乏力=[0, 1])), "--outcome", "结局", "--lang", "zh")
    assert "证候" not in cli(*command).stdout.split("共读入")[0]
    assert not any(line["reason"].isascii() for line in cli_json(*command)["tables"]["decisions"])


@pytest.mark.parametrize(
    ("words", "missing"),
    [(["有", "无", "不知道"], 1), (["Yes", "No", "Prefer not to say"], 1), (["知道", "不知道"], 0)],
)
def test_not_knowing_is_missing_unless_knowing_is_the_question(clinic, words, missing):
    table = clinic(x=words)
    study = read(table)
    assert study.items[1].kind == "binary"
    assert np.isnan(study.X[:, 1]).sum() == missing * (table["x"] == words[-1]).sum()
