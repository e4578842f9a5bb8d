"""Habits of real study files that could be misread without a word."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tcm_diag import InputError, read_study
from tcm_diag.data.read import read_patients

SYNDROMES = ["脾胃湿热", "肝气郁滞", "脾胃气虚"]


def cycle(*answers):
    return np.resize(np.array(answers, object), 60)


def names(study):
    return [item.name for item in study.items]


@pytest.fixture
def workbook(tmp_path):
    def save(rows, merged=()):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        for cells in merged:
            book.active.merge_cells(cells)
        book.save(tmp_path / "study.xlsx")
        return tmp_path / "study.xlsx"

    return save


@pytest.mark.parametrize("header", ["随机号", "档案号", "受试者筛选号", "登记ID", "PatientNum", "联系方式"])
def test_identifiers_in_no_order_are_not_items(clean, header):
    clean[header] = np.random.default_rng(1).integers(10**5, 10**6, 60)
    assert header not in names(read_study(clean))


@pytest.mark.parametrize("header", ["肺气虚证", "兼证", "证型编码", "证型2", "中医诊断", "湿热证积分"])
def test_other_diagnoses_are_not_items_for_a_syndrome(clean, header):
    clean[header] = cycle(0, 1, 2)
    assert header not in names(read_study(clean))
    assert header in names(read_study(clean, outcome="乏力"))


@pytest.mark.parametrize(
    ("header", "answers"), [("玩手机", ["从不", "经常"]), ("是否看过医生", [1, 2]), ("中医证候-咳嗽", [0, 1])]
)
def test_questions_that_only_sound_like_something_else_are_items(clean, header, answers):
    clean[header] = cycle(*answers)
    assert header in names(read_study(clean))


@pytest.mark.parametrize(
    "answers",
    [
        ["2.否", "1.是"],
        ["正常", "异常"],
        ["无(0分)", "轻(2分)", "中(4分)", "重(6分)"],
        ["D.无", "C.轻度", "B.中度", "A.重度"],
        ["无", "少", "中", "多"],
    ],
)
def test_options_keep_their_natural_order_for_new_patients_too(clean, answers):
    clean["咳"] = cycle(*answers)
    study = read_study(clean)
    assert study.X[:, -1].tolist() == cycle(*range(len(answers))).tolist()
    assert read_patients(clean[1:2], study.codebook)[0].X[0, -1] == 1


def test_blanks_among_grades_are_none_only_if_that_is_the_habit(clean):
    study = read_study(clean.assign(咳=cycle("轻", "重", *[""] * 8), 喘=cycle("轻", "中", "重", "")))
    assert study.X[:3, -2].tolist() == [1, 3, 0]
    assert np.isnan(study.X[3, -1])
    graded = clean[SYNDROMES[:1]].assign(**dict.fromkeys("咳喘痰", cycle("", "轻", "重")))
    assert read_study(graded).X[:3, 0].tolist() == [0, 1, 3]


@pytest.mark.parametrize(
    ("cells", "named"),
    [([0, 1] * 29 + [0, 11], "11"), ([*np.linspace(28, 50, 59), "无"], "无"), (cycle(1, 2, -3), "-3")],
)
def test_slips_and_codes_do_not_become_measurements(clean, cells, named):
    with pytest.raises(InputError, match=f"--na 某项={named}"):
        read_study(clean.assign(某项=cells))


def test_a_header_merged_over_some_columns_only(clean, workbook, assert_clean):
    header, body = list(clean), clean.to_numpy().tolist()
    upper = ["编号", "舌苔", None, *header[3:]]
    assert names(assert_clean(workbook([upper, [None, *header[1:3]], *body]))) == header[1:7]
    upper = ["编号", "咳嗽", None, *header[3:]]
    assert names(assert_clean(workbook([upper, [None, "轻", "重"], *body])))[:2] == ["咳嗽 轻", "咳嗽 重"]


def test_visits_under_one_merged_identifier_stay_together(clean, workbook):
    merged = [f"A{row}:A{row + 2}" for row in range(3, 63, 3)]
    study = read_study(workbook([["调查表"], list(clean), *clean.to_numpy().tolist()], merged))
    assert study.groups.tolist() == np.repeat(range(20), 3).tolist()


def test_hospitals_that_share_numbers_have_different_patients(clean):
    frame = clean.assign(编号=cycle(*range(20)), 医院=np.repeat(["甲", "乙", "丙"], 20))
    study = read_study(frame, group="医院")
    assert (study.n_patients, len(set(study.groups))) == (60, 3)
    assert read_study(frame).groups is None


def test_frequencies_are_no_patient_but_a_long_name_is(clean, spelled, write, assert_clean):
    assert_clean(write(clean.to_csv(index=False) + "频数" + ",30" * 9 + "\n"))
    ticks = spelled("", "√").drop(columns="灼痛").to_csv(index=False)
    assert len(read_study(write(ticks + "阿依古丽买买提,√,,,,,√,,\n"))) == 61


def test_a_combined_syndrome_is_two(clean):
    study = read_study(clean.drop(columns=SYNDROMES).assign(证型=cycle("风寒", "风寒兼气虚")))
    assert dict(zip(study.labels, study.Y.sum(axis=0), strict=True)) == {"风寒": 60, "气虚": 30}


def test_one_new_patient_without_a_tick_beside_zeros(clean):
    frame = clean.assign(汗=cycle("", "√"))
    study = read_study(frame)
    assert read_patients(frame[:1], study.codebook)[0].X[0, -1] == 0


def test_copied_rows_share_a_fold_only_where_measurements_rule_out_chance():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(50, 10, (80, 3)).round(1), columns=["hb", "alb", "weight"])
    table = table.assign(a=random.integers(2, size=80), b=random.integers(2, size=80), y=np.arange(80) % 2)
    table = pd.concat([table, table.iloc[:5]])
    groups = read_study(table, outcome="y").groups
    assert (len(set(groups)), groups[80:].tolist()) == (80, groups[:5].tolist())
    assert read_study(table, outcome="y", items="a,b").groups is None


def test_main_and_further_syndromes_may_stand_in_columns_of_their_own():
    table = pd.DataFrame(
        {"a": [0, 1, 1], "主证": ["甲型", "乙型", "甲型"], "兼证": ["", "甲型", "丙型、乙型"]}
    )
    study = read_study(table.assign(治法=["补", "清", "补"]), labels="主证,兼证")
    found = pd.DataFrame(study.Y, columns=study.labels)[["甲型", "乙型", "丙型"]]
    assert found.to_numpy().tolist() == [[1, 0, 0], [1, 1, 0], [1, 1, 1]]
    assert study.item_names == ["a"]
