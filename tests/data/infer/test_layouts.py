"""Lists in one cell, a row for each syndrome, and rows that stand for many patients."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from tcm_diag import InputError, check, draft_scale, fit, predict, read_study, screen

SYMPTOMS, SYNDROMES = ["苔黄", "苔腻", "嗳气", "乏力", "面色㿠白"], ["脾胃湿热", "肝气郁滞", "脾胃气虚"]


def listed(wide, names, separator, spelt=str):
    return [separator.join(spelt(name) for name in names if row[name]) for _, row in wide.iterrows()]


def as_lists(wide, separator="、"):
    cells = {"症状": listed(wide, SYMPTOMS, separator), "证型": listed(wide, SYNDROMES, separator)}
    return wide[["编号"]].assign(**cells)


def assert_wide(study, wide):
    assert (sorted(study.item_names), sorted(study.labels)) == (sorted(SYMPTOMS), sorted(SYNDROMES))
    np.testing.assert_array_equal(study.X, wide[study.item_names])
    np.testing.assert_array_equal(study.Y, wide[list(study.labels)])


@pytest.mark.parametrize("split", ["症状", None])
@pytest.mark.parametrize("separator", ["$", "＄", "、", ", ", ";", "|", "┋", " ", "/", "+", "#", "\n"])
def test_any_separator(wide, write, separator, split):
    assert_wide(read_study(write(as_lists(wide, separator)), split=split), wide)


def test_a_mark_within_a_name_is_no_separator():
    cells = ["恶心/呕吐、咳嗽(干咳,夜间)", "Hp(+)、恶心/呕吐", "咳嗽(干咳,夜间)"]
    study = read_study(pd.DataFrame({"s": cells, "y": [0, 1, 1]}), outcome="y", split="s")
    assert sorted(study.item_names) == ["Hp(+)", "咳嗽(干咳,夜间)", "恶心/呕吐"]


@pytest.mark.parametrize("header", ["证候", "症候", "Syndrome"])
@pytest.mark.parametrize("person", ["编号", "姓名"])
def test_a_row_for_each_syndrome(wide, write, header, person):
    table = as_lists(wide).rename(columns={"证型": header, "编号": person})
    table = table.assign(**{header: table[header].str.split("、")}).explode(header)
    table = table.assign(
        序号=range(len(table)), kind=table[header].map(dict(zip(SYNDROMES, "abc", strict=True)))
    )
    study = read_study(write(table), split="症状")
    assert_wide(study, wide)
    assert (study.n_patients, study.groups) == (len(wide), None)


def test_rows_with_other_answers_are_still_visits(wide):
    table = as_lists(wide)
    table = table.assign(证型=table["证型"].str.split("、")).explode("证型")
    study = read_study(pd.concat([table, table[:1].assign(症状="头痛")]), split="症状")
    assert (len(study), study.n_patients) == (len(wide) + 1, len(wide))


@pytest.mark.parametrize("separator", [",", ";"])
@pytest.mark.parametrize("most", [5, 2])
def test_lists_of_numbers(wide, write, most, separator):
    numbers = {name: str(number) for number, name in enumerate(SYMPTOMS + SYNDROMES, 1)}.get
    wide = wide[(wide[SYMPTOMS].sum(axis=1) <= most) & (wide[SYNDROMES].sum(axis=1) <= most)]
    cells = {
        "symptoms": listed(wide, SYMPTOMS, ",", numbers),
        "patterns": listed(wide, SYNDROMES, ",", numbers),
    }
    path = write(pd.DataFrame(cells).to_csv(index=False, sep=separator))
    study = read_study(path, split="symptoms", labels="patterns", items="symptoms")
    np.testing.assert_array_equal(np.hstack([study.X, study.Y]), wide[SYMPTOMS + SYNDROMES])


def test_a_column_for_each_place_in_the_list(wide):
    table = as_lists(wide)
    places = table.pop("症状").str.split("、", expand=True).add_prefix("症状")
    assert_wide(
        read_study(
            table.join(places.iloc[:, :3]).assign(
                症状3=places.iloc[:, 3:].fillna("").agg("、".join, axis=1).str.strip("、")
            )
        ),
        wide,
    )


def test_two_lists_that_share_a_name(clinic):
    table = clinic(既往史=["高血压", "糖尿病、高血压"], 家族史=["高血压", "肿瘤、高血压", "肿瘤"])
    study = read_study(table, outcome="结局", split=["既往史", "家族史"])
    assert sorted(study.item_names[1:]) == ["家族史=高血压", "糖尿病", "肿瘤", "高血压"]


def test_a_survey_export(rng, write):
    def pick(*cells):
        return rng.choice(cells, 80)

    table = {
        "序号": range(1, 81),
        "提交答卷时间": [f"2024/5/1 10:{minute % 60:02}:00" for minute in range(80)],
        "所用时间": [f"{seconds}秒" for seconds in rng.integers(50, 900, 80)],
        "来源": pick("微信", "手机提交"),
        "来自IP": [f"10.0.0.{number}(北京-北京)" for number in range(80)],
        "1、症状": pick("乏力┋便溏", "口干，想喝水", "乏力┋其他〖我叫王某〗"),
        "2、怕冷": pick("完全不同意", "不同意", "一般", "同意", "完全同意"),
        "3、是否就诊": pick("是", "否"),
    }
    study = read_study(write(pd.DataFrame(table)), outcome="3、是否就诊")
    assert {item.name: item.kind for item in study.items} == {
        **dict.fromkeys(["乏力", "便溏", "口干，想喝水", "其他"], "binary"),
        "2、怕冷": "graded",
    }


@pytest.mark.parametrize("header", ["分型", "type"])
def test_numbered_syndromes(clinic, header):
    table = clinic(**{header: [1, 2, 3]})
    study = read_study(table, labels=header)
    assert study.Y.sum(axis=0).tolist() == table[header].value_counts().sort_index().tolist()


def test_a_blank_list_of_syndromes(clean):
    table = clean.iloc[:, :7].assign(证型=listed(clean, SYNDROMES, "，"))
    blanks = int((table["证型"] == "").sum())
    with pytest.raises(InputError, match="--blank 证型=no"):
        read_study(table)
    assert len(read_study(table, blank="证型=no")) == 60
    assert len(read_study(table, blank="证型=missing")) == 60 - blanks
    table.loc[table["证型"].eq("").idxmax(), "证型"] = "无"
    assert len(read_study(table)) == 61 - blanks


@pytest.mark.parametrize("header", ["freq", "例数", "w"])
def test_rows_that_stand_for_many(tmp_path, header):
    table = pd.DataFrame(
        [(s, d, c) for s in (0, 1) for d in (0, 1) for c in (0, 1)], columns=["smoke", "drink", "case"]
    )
    table[header] = [150, 40, 90, 55, 50, 45, 110, 210]
    pyreadstat.write_sav(table.astype(float), path := str(tmp_path / "weighted.sav"))
    with pytest.raises(InputError, match=f"--frequency {header}"):
        read_study(path, outcome="case")
    result = screen(path, outcome="case", frequency=header, jobs=1)
    assert result.run["patients"] == 750
    assert sorted(result.tables["model"].query("item in ('smoke', 'drink')")["ratio"].round(2)) == [2.2, 3.21]


def test_rare_names_are_left_out_and_counted(wide):
    table = as_lists(wide)
    table.loc[0, ["症状", "证型"]] += ["、耳鸣", "、肾虚"]
    study = read_study(pd.concat([table, table[:1]]), split="症状", min_count=2)
    assert (len(study.items), len(study.labels)) == (5, 3)
    assert any("left out: 2 (耳鸣, 肾虚)" in note for note in study.notes)


def test_check_points_out_near_twins_and_an_alias_merges_them(clinic, tmp_path):
    table = clinic(症状=["口干咽燥、乏力", "咽干口燥", "乏力", "脾胃气虚、脾胃阴虚"])
    problems = check(table, outcome="结局", split="症状").problems.query("problem == 'near_twins'")
    assert problems[["column", "other"]].to_numpy().tolist() == [["口干咽燥", "咽干口燥"]]
    draft_scale(table, path := tmp_path / "s.toml", outcome="结局", split="症状")
    lines = [line for line in path.read_text("utf-8").splitlines() if "咽干口燥" not in line]
    path.write_text("\n".join(lines).replace('"口干咽燥",', '"口干咽燥", aliases = ["咽干口燥"],'), "utf-8")
    study = read_study(table, scale=path)
    assert "咽干口燥" not in study.item_names
    assert (
        study.X[:, study.item_names.index("口干咽燥")].tolist() == table["症状"].str.contains("燥").tolist()
    )


def test_a_model_reads_lists_as_it_was_trained_and_names_what_is_new(wide, tmp_path):
    fit(as_lists(wide, "$"), split="症状", model="logistic", jobs=1, out=(path := tmp_path / "m.tcm"))
    new = as_lists(wide, "，")
    new.loc[0, "症状"] += "，耳鸣"
    from_lists, from_columns = predict(path, new), predict(path, wide)
    assert from_lists.predictions["probability"].tolist() == from_columns.predictions["probability"].tolist()
    assert from_lists.labels["cases"].tolist() == from_columns.labels["cases"].tolist()
    assert any("does not know" in note and "耳鸣" in note for note in from_lists.notes)


def test_a_counted_rows_identifier_does_not_make_its_patients_one():
    table = pd.DataFrame(
        {"编号": ["A1", "A2", "A3", "A4"], "x": [0, 0, 1, 1], "y": [0, 1, 0, 1], "n": [40, 10, 20, 30]}
    )
    study = read_study(table, outcome="y", frequency="n")
    assert (study.n_patients, study.groups) == (100, None)
