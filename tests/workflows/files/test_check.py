import json

import numpy as np
import pandas as pd
import pytest

from tcm_diag import InputError, check, read_study, simulate

SYMPTOMS = ["苔黄", "苔腻", "嗳气", "乏力"]
SYNDROMES = ["脾胃湿热", "肝气郁滞", "脾胃气虚"]


@pytest.fixture
def cohort():
    return simulate(300).astype(object)


@pytest.fixture
def forms():
    forms = simulate(60)[[*SYMPTOMS, "胃脘痛", "年龄", *SYNDROMES]].astype(object)
    forms.insert(0, "编号", [f"{number:03d}" for number in range(1, 61)])
    return forms


@pytest.fixture
def save(tmp_path):
    def save(table, name="data.csv"):
        table.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return save


def found(result):
    return set(result.problems[["problem", "column", "other"]].itertuples(index=False, name=None))


def rows_of(result, problem):
    return result.problem_rows.query("problem == @problem")["row"].tolist()


def cells(result):
    return result.differences[["id", "column", "first", "second"]].to_numpy().tolist()


def test_the_simulated_cohort_is_described_and_has_no_problem(cli_json):
    printed, labels = cli_json("check"), simulate().iloc[:, -6:].astype(int)
    tables = printed["tables"]
    assert [tables["overview"][0][name] for name in ("patients", "items", "labels")] == [919, 113, 6]
    assert {line["label"]: line["cases"] for line in tables["labels"]} == labels.sum().to_dict()
    assert [line["patients"] for line in tables["cooccurrence"]] == (
        labels.T @ labels
    ).to_numpy().ravel().tolist()
    assert tables["items"][0]["coding"] == "1 男 (354), 2 女 (565)"
    assert (tables["problems"], printed["run"]["simulated"]) == ([], True)


def test_faults_on_a_form_are_reported_by_row_and_never_by_identifier(cohort, save):
    man = int(np.flatnonzero(cohort["性别"] == 1)[0])
    cohort.loc[4, ["苔厚", "苔薄"]] = 1
    cohort.loc[man, "痛经"] = 1
    cohort.loc[7, "灼痛"], cohort.loc[8, "年龄"] = 4, 450
    cohort.loc[11, "编号"], cohort.loc[12, "编号"] = cohort.loc[10, "编号"], ""
    cohort.iloc[30, 1:] = cohort.iloc[20, 1:]
    result = check(save(cohort))
    assert {problem: rows_of(result, problem) for problem in result.problems["problem"]} == {
        "exclusive_answers": [6],
        "does_not_apply": [man + 2],
        "outside_scale": [9, 10],
        "repeated_identifier": [12, 13],
        "missing_identifier": [14],
        "duplicate_patient": [22, 32],
    }
    assert {("outside_scale", "灼痛", "4"), ("does_not_apply", "痛经", "性别")} < found(result)
    assert "苔薄 and 苔厚 exclude each other, but both are present (rows 6)." in result.notes
    everything = [*result.notes, *result.findings, *(table.to_csv() for table in result.tables.values())]
    assert "simulated-" not in "".join(everything)


def test_an_answer_outside_a_chosen_scale_stops_analyses_but_not_check(cli, forms, save):
    forms.loc[3, "胃脘痛"] = 4
    path = save(forms)
    with pytest.raises(InputError):
        read_study(path, scale="gastritis")
    assert check(path, scale="gastritis").problems.query("stops")["rows"].tolist() == ["5"]
    assert cli("check", path, "--scale", "gastritis").exit_code == 0


def test_an_ambiguous_file_is_described_and_exits_2_until_a_flag_settles_it(cli, forms, save):
    forms.loc[[2, 5], "嗳气"] = 9
    forms[SYNDROMES] = 2 - forms[SYNDROMES]
    finished = cli("check", path := save(forms), "--format", "json")
    assert finished.exit_code == 2
    assert "--na 嗳气=9" in finished.stderr
    assert "--positive" in finished.stderr
    assert [line["cases"] for line in json.loads(finished.stdout)["tables"]["labels"]] == [None] * 3
    assert rows_of(check(path), "undeclared_code") == [4, 7]
    assert cli("check", path, "--na", "嗳气=9", "--positive", 1).exit_code == 0


@pytest.mark.parametrize("missing", ["impute", "drop"])
def test_missing_answers_are_counted_as_an_analysis_counts_them(cohort, save, missing):
    cohort.loc[cohort["性别"] == 1, "痛经"] = None
    cohort.loc[[1, 2, 3], "口苦"] = None
    cohort.loc[9, "肝气郁滞"] = None
    result, study = check(save(cohort), missing=missing), read_study(save(cohort), missing=missing)
    items = result["items"].set_index("item")
    assert items.query("missing > 0")["missing"].to_dict() == {"口苦": 3}
    assert items.loc["痛经", "inapplicable"] == (cohort["性别"] == 1).sum()
    assert rows_of(result, "missing_label") == [11]
    assert (result.overview["patients"][0], result.left_out) == (len(study), study.left_out)
    assert result.labels["cases"].tolist() == study.Y.sum(axis=0).tolist()


def test_constant_items_and_lopsided_labels(cohort):
    cohort["黑便"], cohort["脾胃虚寒"], cohort["湿浊中阻"] = 0, [1] * 4 + [0] * 296, [1] * 297 + [0] * 3
    assert found(check(cohort)) == {
        ("constant_item", "黑便", ""),
        ("rare_label", "脾胃虚寒", ""),
        ("universal_label", "湿浊中阻", ""),
    }


def test_items_that_give_a_label_away(cohort):
    rng, has = np.random.default_rng(0), cohort["脾胃湿热"].to_numpy(int)
    cohort["opposite"] = np.where(np.arange(300) < 3, has, 1 - has)
    cohort["score"] = (10 * has + rng.normal(50, 1, 300)).round(2)
    cohort["formula"] = np.where(has, rng.choice(["b", "d"], 300), rng.choice(["a", "c", "e"], 300))
    cohort["dose"] = np.where(has, rng.integers(1, 4, 300), np.nan)
    cohort["merely_useful"] = np.where(rng.random(300) < 0.85, has, 1 - has)
    result = check(cohort)
    assert found(result) == {
        ("gives_label_away", name, "脾胃湿热") for name in ("opposite", "score", "formula", "dose")
    }
    expected = abs(np.corrcoef(cohort["opposite"].astype(int), has)[0, 1])
    assert any(
        f"opposite alone nearly decides 脾胃湿热 (correlation {expected:.2f})" in n for n in result.notes
    )


@pytest.mark.parametrize(("patients", "items"), [(8, 300), (200, 5), (500, 14)])
def test_chance_is_neither_a_giveaway_nor_a_duplicate(patients, items):
    noise = pd.DataFrame(np.random.default_rng(0).integers(2, size=(patients, items + 2))).add_prefix("q")
    result = check(noise, labels="last:2")
    assert not {"gives_label_away", "duplicate_patient"} & set(result.problems["problem"])
    assert result.overview["same_answers"][0] == noise.iloc[:, :items].duplicated(keep=False).sum()


def test_files_without_labels_or_items_are_still_described(forms):
    result = check(forms.drop(columns=SYNDROMES))
    assert result.overview[["patients", "items", "labels"]].to_numpy().tolist() == [[60, 6, 0]]
    assert any("--labels" in note for note in result.notes)
    assert check(forms[["编号", *SYNDROMES]]).problems.query("stops")["problem"].tolist() == ["nothing_left"]


def test_forms_that_are_blank_in_the_same_places_are_not_duplicates(cohort):
    cohort.iloc[:6, 3:-6] = None
    cohort.iloc[:6, 1:3] = [2, 45]
    assert "duplicate_patient" not in set(check(cohort).problems["problem"])


def test_the_first_event_gives_the_outcome_away_in_a_real_file(public_data):
    result = check(public_data / "formats/electric.sav", outcome="CHD")
    assert ("gives_label_away", "FIRSTCHD", "CHD") in found(result)


def test_the_copied_patients_of_a_real_file_are_found(public_data):
    path = public_data / "clinical/dlbcl_complete.csv"
    copies = np.flatnonzero(pd.read_csv(path).duplicated(keep=False)) + 2
    assert rows_of(check(path, outcome="died", time="years"), "duplicate_patient") == copies.tolist()


@pytest.mark.parametrize("seed", range(10))
def test_every_slip_in_a_second_entry_is_found_whatever_its_spelling(forms, save, seed):
    rng, second, slips = np.random.default_rng(seed), forms.copy(), set()
    for row in rng.choice(60, 5, replace=False):
        column = str(rng.choice(forms.columns[1:]))
        second.loc[row, column] = rng.choice([None, 1 if forms.loc[row, column] != 1 else 0])
        slips.add((forms.loc[row, "编号"], column))
    for column in [*SYMPTOMS, *SYNDROMES]:
        second[column] = second[column].map(dict(enumerate(rng.choice([["无", "有"], ["No", "YES"]]))))
    second["胃脘痛"] = second["胃脘痛"].map(dict(enumerate("无轻中重")))
    second = second.sample(frac=1, random_state=seed).iloc[:, ::-1].rename(columns={"嗳气": "Belching"})
    result = check(save(forms), save(second, "second.csv"))
    assert {(patient, column) for patient, column, *_ in cells(result)} == slips


def test_the_exit_status_says_whether_the_entries_differ(cli, forms, save):
    first = save(forms)
    assert cli("check", first, save(forms.assign(编号=range(1, 61)), "no zeros.csv")).exit_code == 0
    forms.loc[10, "年龄"] = 17
    finished = cli("check", first, save(forms, "second.csv"), "--format", "csv")
    assert finished.exit_code == 1
    assert finished.stdout.splitlines()[1] == f"011,年龄,{simulate(60)['年龄'][10]},17,answer,12,12"


def test_patients_and_columns_in_one_entry_only_are_differences(forms):
    second = pd.concat([forms.drop(index=4), forms.iloc[[7]]]).drop(columns="乏力")
    result = check(forms, second)
    assert cells(result) == [["005", "编号", "005", ""], ["", "乏力", "乏力", ""], ["008", "编号", "", "008"]]
    assert "repeated_identifier" in set(result.problems["problem"])
    assert "005" not in "".join(result.notes + result.findings)


def test_words_are_compared_and_not_the_numbers_that_each_file_gives_them(forms):
    extra = {
        "job": (["farmer", "teacher"], ["farmer", "worker"]),
        "swelling": (["轻", "中", "重", "正常"], ["轻", "正常", "重", "正常"]),
        "身份证号": (["110101199001011234"], ["110101199001011235"]),
        "就诊日期": (["2020-01-02"], ["2020/1/2"]),
    }
    first, second = (forms.assign(**{k: np.resize(v[side], 60) for k, v in extra.items()}) for side in (0, 1))
    counts = check(first, second).differences["column"].value_counts().to_dict()
    assert counts == {"job": 30, "swelling": 15, "身份证号": 60}


def test_lists_are_compared_by_what_they_name(forms):
    first = forms.drop(columns=SYNDROMES).assign(证型="脾胃湿热、肝气郁滞")
    second = first.assign(证型=["肝气郁滞,脾胃湿热"] * 59 + ["肝气郁滞,脾胃湿热,胃阴不足"])
    assert cells(check(first, second, labels="证型")) == [["060", "胃阴不足", "0", "1"]]


def test_what_cannot_be_checked_is_refused(forms):
    with pytest.raises(InputError, match="--id"):
        check(forms, forms.drop(columns="编号"))
    with pytest.raises(InputError, match="the file or the DataFrame"):
        check(read_study(forms))
