"""Tables in which a patient has several rows, each of which must read as the table with one."""

import numpy as np
import pandas as pd
import pytest

from tcm_diag import InputError, draft_scale, fit, predict, read_study

SYMPTOMS = list("甲乙丙丁戊己庚辛")
SYNDROMES = ["气虚证", "血瘀证", "痰湿证"]


@pytest.fixture
def patients(rng):
    def some(names, least, most):
        return [list(rng.choice(names, rng.integers(least, most + 1), replace=False)) for _ in range(60)]

    symptoms = some([f"{name}痛" for name in SYMPTOMS], 2, 4)
    cells = {"病案号": range(700, 760), "年龄": rng.permutation(60) + 20}
    return pd.DataFrame({**cells, "症状": symptoms, "证候": some(SYNDROMES, 1, 2)})


def laid_out(patients, *exploded):
    table = patients.assign(**{c: patients[c].map("、".join) for c in ("症状", "证候") if c not in exploded})
    for column in exploded:
        table = table.explode(column)
    return table.reset_index(drop=True).astype(object)


def assert_same(study, patients):
    def frame(each):
        names = [*(item.name for item in each.items), *each.labels]
        return pd.DataFrame(np.c_[each.X, each.Y], each.ids, names).sort_index().sort_index(axis=1)

    pd.testing.assert_frame_equal(frame(study), frame(read_study(laid_out(patients))))


def test_a_syndromes_rank_and_score_do_not_part_a_patients_rows(patients, rng):
    table = laid_out(patients, "证候")
    table = table.assign(顺位=table.groupby("病案号").cumcount() + 1)
    assert_same(read_study(table), patients)


@pytest.mark.parametrize("blank", [["年龄", "症状"], ["病案号", "年龄", "症状"]])
def test_rows_that_hold_only_a_syndrome_continue_the_one_above(patients, write, blank):
    table = laid_out(patients, "证候")
    table.loc[table.duplicated("病案号"), blank] = None
    assert_same(read_study(write(table)), patients)


@pytest.mark.parametrize("exploded", [["症状"], ["症状", "证候"]])
@pytest.mark.parametrize("options", [{}, {"split": "症状"}, {"layout": "symptom"}])
def test_a_row_for_each_symptom(patients, exploded, options):
    table = laid_out(patients, *exploded).sample(frac=1, random_state=0)
    assert_same(read_study(table, **options), patients)


def test_a_scale_and_a_model_remember_a_row_for_each_symptom(patients, write, tmp_path):
    path = write(laid_out(patients, "症状"))
    draft_scale(path, out=tmp_path / "scale.toml")
    assert_same(read_study(path, scale=tmp_path / "scale.toml"), patients)
    model = fit(path, model="logistic", folds=2, jobs=1).model
    long, wide = (laid_out(patients[:2], *exploded).drop(columns="证候") for exploded in (["症状"], []))
    pd.testing.assert_frame_equal(predict(model, long).predictions, predict(model, wide).predictions)


def test_visits_with_a_chief_symptom_each_stay_visits(patients, rng):
    table = laid_out(patients, "症状")
    assert len(read_study(table.assign(血糖=rng.normal(6, 1, len(table)).round(1)))) == len(table)


@pytest.mark.parametrize("exploded", ["症状", "证候"])
def test_the_joining_can_be_undone(patients, write, tmp_path, exploded):
    table = laid_out(patients, exploded)
    draft_scale(write(table), layout="visit", out=tmp_path / "scale.toml")
    for options in ({"layout": "visit"}, {"scale": tmp_path / "scale.toml"}):
        study = read_study(table, **options)
        assert (len(study), study.n_patients) == (len(table), 60)


@pytest.mark.parametrize("further", ["", "同上"])
def test_a_name_beside_the_first_visit_only_is_asked_about(visits, further):
    if further:  # the word is enough, however unlike the rows are
        visits = visits.sample(frac=1, random_state=0)
    table = visits.assign(
        姓名=[name for who in range(40) for name in (f"王{chr(0x4F00 + who)}", further, further)]
    )
    with pytest.raises(InputError) as raised:
        read_study(table, outcome="结局")
    (problem,) = raised.value.problems
    assert len(read_study(table, outcome="结局", **problem.remedies[0].options)) == 120


def test_follow_up_is_no_symptom_and_a_header_keeps_its_own_words(clean):
    study = read_study(clean.assign(**{"随访时间（月）": range(5, 185, 3), "纳差": [0, 1] * 30}))
    assert "随访时间（月）" not in [item.name for item in study.items]
    assert study.titles["纳差"]["zh"] == "纳差"


@pytest.mark.parametrize("header", ["id", "姓名"])
def test_row_numbers_and_masked_names_do_not_part_a_patients_rows(patients, header):
    table = laid_out(patients, "证候").drop(columns="病案号")
    table[header] = (
        range(len(table)) if header == "id" else [f"{'王李张'[age % 3]}**" for age in table["年龄"]]
    )
    study, wide = read_study(table), read_study(laid_out(patients))
    assert (len(study), study.Y.sum()) == (60, wide.Y.sum())


def test_one_form_under_several_declared_identifiers_stays_in_one_fold(patients):
    table = laid_out(patients, "证候")
    study = read_study(table.assign(病案号=range(len(table))), id="病案号")
    assert (len(study), len(set(study.units))) == (len(table), 60)


def test_a_time_stamp_does_not_part_a_days_rows(patients):
    table = laid_out(patients, "证候")
    stamps = [f"2021-03-{who % 28 + 1:02} 10:{row % 60:02}:00" for row, who in enumerate(table["病案号"])]
    assert_same(read_study(table.assign(录入时间=stamps)), patients)


def test_further_syndromes_are_joined_among_many_visits(patients):
    table = laid_out(patients, "证候")
    later = [table.drop_duplicates("病案号").assign(年龄=lambda t, n=n: t["年龄"] + n) for n in range(1, 5)]
    assert len(read_study(pd.concat([table, *later]))) == 300


def test_a_grade_beside_each_symptom_does_not_part_the_rows(patients, rng):
    table = laid_out(patients, "症状")
    study = read_study(table.assign(程度=rng.choice(list("轻中重"), len(table))))
    assert_same(study, patients)
    assert any("程度" in note for note in study.notes)


def test_a_count_of_patients_under_any_header_is_asked_about(patients):
    table = laid_out(patients, "证候").rename(columns={"病案号": "key"})
    with pytest.raises(InputError, match="--id key"):
        read_study(table.assign(key=table["key"].astype(int) - 699))
