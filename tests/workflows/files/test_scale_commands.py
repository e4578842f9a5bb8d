import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from tcm_diag import InputError, draft_scale, load_scale, read_study, simulate, write_template
from tcm_diag.data.scales.scale import Scale, ScaleChoice, ScaleItem, Syndrome


def drop_downs(book):
    """Each column's choices, as Excel would offer them."""
    lists = {}
    for rule in book.active.data_validations.dataValidation:
        if rule.type == "list":
            column, source = next(iter(rule.sqref.ranges)).min_col, rule.formula1
            if source.startswith('"'):
                lists[column] = source.strip('"').split(",")
            else:
                lists[column] = [row[0].value for row in book["choices"][source.split("!")[1]]]
    return lists


def fill(path, patients=30):
    """Enters patients by picking from the drop-downs, and returns the place of each pick."""
    book, rng = openpyxl.load_workbook(path), np.random.default_rng(0)
    sheet, lists = book.active, drop_downs(book)
    picks = np.zeros((patients, sheet.max_column - 1), int)
    for row, column in np.ndindex(picks.shape):
        choices = lists.get(column + 2, range(60))
        picks[row, column] = rng.integers(len(choices))
        sheet.cell(row + 2, 1, f"{row:03d}")
        sheet.cell(row + 2, column + 2, choices[picks[row, column]])
    book.save(path)
    return picks


def assert_same(study, other):
    np.testing.assert_array_equal(study.X, other.X)
    np.testing.assert_array_equal(study.Y, other.Y)
    np.testing.assert_array_equal(study.ids, other.ids)
    np.testing.assert_array_equal(study.groups, other.groups)
    assert study.labels == other.labels
    assert [(i.name, i.kind, i.values) for i in study.items] == [
        (i.name, i.kind, i.values) for i in other.items
    ]


@pytest.mark.parametrize("words", [["scale"], ["scale", "show"], ["scale", "gastritis"]])
def test_show_lists_the_bundled_scale_as_a_reconstruction(cli_json, words):
    printed = cli_json(*words, "--lang", "zh")
    items = {line["zh"]: line for line in printed["tables"]["items"]}
    assert (len(items), len(printed["tables"]["syndromes"])) == (113, 8)
    assert (items["灼痛"]["choices"], items["痛经"]["applies_to"]) == ("0 无, 1 轻, 2 中, 3 重", "性别 = 女")
    assert any("语言模型重建" in note for note in printed["notes"])


@pytest.mark.parametrize("lang", ["zh", "en"])
def test_a_filled_template_reads_back_with_no_flags(cli, tmp_path, lang):
    path, scale = tmp_path / "录入.xlsx", load_scale()
    assert cli("scale", "template", "--out", path, "--lang", lang).exit_code == 0
    sheet = openpyxl.load_workbook(path).active
    assert (sheet.freeze_panes, sheet.column_dimensions["A"].number_format) == ("B2", "@")
    picks, study = fill(path), read_study(path)
    assert study.item_names == [item.title(lang) for item in scale.items]
    np.testing.assert_array_equal(study.X, picks[:, :113] + [(*item.values, 0)[0] for item in scale.items])
    np.testing.assert_array_equal(study.Y, picks[:, 113:])
    assert study.ids[7] == "007"


def test_awkward_names_and_choices_stay_text_and_read_back(tmp_path):
    answers = {"=1+1": ["red, dry", 'a "pale" one', "dark"], "long": [f"{c * 40} tea" for c in "abcdefgh"]}
    items = tuple(
        ScaleItem(
            code=code,
            kind="categorical",
            choices=tuple(ScaleChoice(value=i, en=t) for i, t in enumerate(texts)),
        )
        for code, texts in answers.items()
    )
    scale = Scale(name="own", items=items, syndromes=(Syndrome(code="heat"),))
    book = openpyxl.load_workbook(path := write_template(scale, tmp_path / "own.xlsx", lang="en"))
    assert book.active["B1"].data_type == "s"
    assert list(drop_downs(book).values()) == [*answers.values(), ["no", "yes"]]
    picks = fill(path)
    np.testing.assert_array_equal(read_study(path, scale=scale).X, picks[:, :2])


@pytest.fixture
def clinic():
    rng = np.random.default_rng(0)

    def pick(*answers):
        return rng.choice(np.array(answers, object), 40)

    return pd.DataFrame(
        {
            "住院号": [f"Z{number:05d}" for number in range(40)],
            "姓名": [f"王{chr(0x4E00 + number)}" for number in range(40)],
            "备注": [f"private remark {number}" for number in range(40)],
            "centre": pick("north", "south", "east"),
            "咳嗽": pick("有", "无", ""),
            "signed": pick(-1, 1),
            "ticked": pick("√", ""),
            "pain": pick("None", "Mild", "Severe"),
            "stage": pick(1, 2, 3, 4),
            "职业": pick("农民", "工人", "教师"),
            "weight": rng.normal(60, 8, 40).round(1),
            "sleep": pick(0, 1, 1, 0, 9),
            "症状": pick("头痛、发热", "发热", ""),
            "s1": pick(1, 2),
            "s2": pick(1, 2),
            "诊断": pick("风寒", "风热、湿热", "湿热"),
        }
    )


@pytest.mark.parametrize(
    "reading",
    [
        {"labels": "s2,s1", "positive": "1", "na": "sleep=9"},
        {"labels": "诊断", "split": "症状", "na": 9, "exclude": "s1", "group": "centre"},
        {"outcome": "s1", "positive": {"s1": 2}, "na": "none", "items": ["pain", "sleep", "职业"]},
    ],
)
def test_a_draft_reads_its_file_alike_with_no_other_flag_and_holds_no_patient(clinic, tmp_path, reading):
    path, out = tmp_path / "clinic.csv", tmp_path / "clinic.toml"
    clinic.to_csv(path, index=False)
    assert draft_scale(path, out, **reading) == load_scale(out)
    assert_same(read_study(path, scale=out), read_study(path, **reading))
    assert not [secret for secret in ("Z000", "王", "remark") if secret in out.read_text("utf-8")]


def test_a_draft_keeps_what_the_bundled_scale_knows_of_its_columns():
    table = simulate(80)[["性别", "痛经", "苔厚", "苔薄", "苔黄", "灼痛", "脾胃湿热"]].rename(
        columns={"苔黄": "3. 苔黄"}
    )
    coded, table = table, table.assign(性别=table["性别"].map({1: "男", 2: "女"}))
    scale = draft_scale(table)
    assert scale.exclusive == (("thin_coating", "thick_coating"),)
    assert (scale.item("灼痛").values, scale.item("痛经").applies_to.item) == ((0, 1, 2, 3), "sex")
    assert_same(read_study(table, scale=scale), read_study(table))
    recoded = coded.assign(性别=coded["性别"] - 1)
    assert_same(read_study(recoded, scale=draft_scale(recoded)), read_study(recoded))


def test_a_draft_keeps_value_labels_and_missing_codes(tmp_path):
    table = pd.DataFrame({"q1": [1, 2, 3, 9] * 5, "q2": [1, 2] * 10, "y": [0, 0, 1, 1, 1] * 4}, dtype=float)
    labels = {"q1": {1: "红", 2: "淡", 3: "紫"}, "q2": {1: "是", 2: "否"}}
    path = str(tmp_path / "study.sav")
    pyreadstat.write_sav(
        table, path, column_labels={"q1": "舌色"}, variable_value_labels=labels, missing_ranges={"q1": [9]}
    )
    scale = draft_scale(path, labels="y")
    assert ([choice.zh for choice in scale.item("舌色").choices], scale.item("q1").missing) == (
        list("红淡紫"),
        ("9",),
    )
    assert_same(read_study(path, scale=scale), read_study(path, labels="y"))


@pytest.mark.parametrize(
    ("name", "reading"),
    [
        ("chd49/CHD_49.arff", {}),
        ("chd49/CHD_49.mat", {}),
        ("clinical/tuberculosis.csv", {"outcome": "default"}),
        ("clinical/dlbcl.csv", {"outcome": "died", "time": "years", "na": "888,999,88.8"}),
        ("formats/electric.sav", {"outcome": "CHD"}),
    ],
)
def test_drafts_of_real_files_read_them_alike(public_data, tmp_path, name, reading):
    draft_scale(public_data / name, tmp_path / "draft.toml", **reading)
    assert_same(
        read_study(public_data / name, scale=tmp_path / "draft.toml"),
        read_study(public_data / name, **reading),
    )


def test_the_template_of_a_draft_has_the_columns_that_its_reading_names(clinic, tmp_path):
    scale = draft_scale(clinic, labels="诊断", exclude="s1", na=9)
    headers = [
        cell.value for cell in openpyxl.load_workbook(write_template(scale, tmp_path / "t.xlsx")).active[1]
    ]
    assert (headers[0], headers[-2:]) == ("住院号", ["症状", "诊断"])


def test_a_draft_replaces_neither_data_nor_an_edited_scale(cli, clinic, tmp_path):
    path, out = tmp_path / "clinic.csv", tmp_path / "clinic.toml"
    clinic.to_csv(path, index=False)
    with pytest.raises(InputError, match="sleep"):
        draft_scale(path, out)
    assert cli("scale", "draft", path, "--na", 9, "--out", out).exit_code == 0
    assert cli("scale", "draft", path, "--na", 9, "--out", out).exit_code == 2
    assert cli("scale", "draft", path, "--na", 9, "--out", path, "--force").exit_code == 2
    assert 'code = "职业"' in cli("scale", "draft", path, "--na", 9).stdout
    assert len(pd.read_csv(path)) == 40
