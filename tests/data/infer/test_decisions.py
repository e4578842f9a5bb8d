"""Every question has answers that work, and a saved codebook reads its table as it was read."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest

from tcm_diag import InputError, check, draft_scale, fit, load_model, read_study
from tcm_diag.data.decisions import merged
from tcm_diag.data.infer import answers
from tcm_diag.data.infer.items import spellings
from tcm_diag.data.read import inspect, read_patients

NAMES = np.array([first + second for first in "甲乙丙丁戊" for second in "子丑寅卯辰巳午未"]).repeat(3)
MEASURED = list(np.linspace(1.5, 60, 40).round(1))
QUESTIONS = {
    "undeclared_code": ({"x (a, b=c)": [0, 1, 9]}, {}),
    "unclear_coding": ({"y": ["死亡", "存活"]}, {"outcome": "y"}),
    "outside_scale": ({"x": [*MEASURED, "7,4"]}, {}),
    "limit": ({"x": [*MEASURED, "<5", "<5"]}, {}),
    "unknown_mark": ({"x": ["★", ""]}, {}),
    "unknown_order": ({"x": ["甲", "乙, 丁", "丙"]}, {"kind": {"x": "graded"}}),
    "unclear_blank": ({"证型": ["风寒", "风热", ""]}, {"outcome": None}),
    "may_identify": ({"ZYH": np.random.default_rng(0).integers(10**5, 10**6, 120), "谁": NAMES}, {}),
    "may_list": ({"症状": np.array([f"头痛{days}天，咳嗽{days}周" for days in range(120)])}, {}),
    "shared_names": ({"住院号": np.arange(120), "姓名": NAMES}, {}),
    "may_count": ({}, {}),
    "repeated": ({"q": [0, 1], "q2": [0, 1]}, {}),
}
CELLS = [
    [0, 1],
    [1, 2],
    [-1, 1],
    ["有", "无", "", "不详"],
    ["√", ""],
    ["1.是", "2.否"],
    ["轻", "中", "重", "", "", "", "", ""],
    ["None", "Mild", "Severe"],
    ["不同意", "一般", "完全同意"],
    ["农民", "工人, 临时", "教师", "不适用"],
    ["正常", "减弱", "缺失"],
    [0, 1, 2, 3, None],
    [1, 2, 3, 4],
    [0, 1, 1, 9],
    [0, 2, 4, 6],
    [*MEASURED, None, "不适用"],
    [*MEASURED, 999, 999, 999],
    [*MEASURED, "<1", ">100"],
    [*MEASURED, "7,4"],
    ["5,4", "6,1", "7,25", "8"],
    ["2年", "6个月", "10年"],
    ["无", 5, 10, 20],
    ["120/80", "135/90", "150/95", ""],
    ["咳嗽、咳痰", "咳痰、喘", "喘", "咳嗽、喘", "", "咳嗽"],
    ["甲┋乙", "乙", "(空)"],
    ["2024-01-02", "2024-03-05"],
    [""],
]


def asking(code, clinic, write):
    columns, options = QUESTIONS[code]
    table = clinic(**columns).rename(columns={"q2": "q"})
    if code == "may_count":
        table = pd.DataFrame({"x": [0, 0, 1, 1], "结局": [0, 1, 0, 1], "n": [30, 12, 9, 41]})
    return write(table), {"outcome": "结局"} | options


@pytest.mark.parametrize("code", QUESTIONS)
def test_every_remedy_gives_a_result(clinic, write, cli, code):
    path, options = asking(code, clinic, write)
    with pytest.raises(InputError) as raised:
        read_study(path, **options)
    first, *others = raised.value.problems
    assert {first.code, *(problem.code for problem in others)} == {code}
    for problem in others:
        options = merged(options, problem.remedies[-1].options)
    for remedy in first.remedies:
        assert len(read_study(path, **merged(options, remedy.options)))

    given = [f"--outcome={options['outcome']}"] * bool(options["outcome"]) + ["--kind=x=graded"] * (
        "kind" in options
    )
    finished = cli("check", path, *given)
    offered = [shlex.split(flags) for flags in re.findall(r": (--.*)", str(raised.value))]
    assert finished.exit_code == 2
    for flags in offered[: len(first.remedies)]:
        rest = offered[-1] if others else []
        together = [*flags[:-1], f"{flags[-1]},{rest[-1]}"] if rest[:1] == flags[:1] else [*flags, *rest]
        assert cli("check", path, *given, *together).exit_code == 0


def test_check_has_a_decision_for_each_column(clinic):
    table = clinic(编号=np.arange(120), 职业=[1, 2, 3], x=[0, 1, 9], z=[0, 1])
    decisions = check(table, outcome="结局").decisions.set_index("column")
    assert decisions[["role", "status"]].agg(" ".join, axis=1).to_dict() == {
        "年龄": "item clear",
        "编号": "identifier clear",
        "职业": "item assumed",
        "x": "item open",
        "z": "item clear",
        "结局": "label declared",
    }
    assert decisions.loc["x", "remedy"] == "--na x=none | --na x=9"


def test_many_columns_with_one_question_get_one_flag(clinic):
    with pytest.raises(InputError, match=r"--na a,b,c,d,e=9$") as raised:
        read_study(clinic(**{name: [0, 1, 9] for name in "abcde"}), outcome="结局")
    assert len(raised.value.problems) == 1


def random_case(seed):
    """A messy table, and options that settle its questions in one of the ways offered."""
    rng = np.random.default_rng(seed)

    def pick(cells):
        return rng.choice(np.array(cells, object), 60)

    table = pd.DataFrame({f"c{at}": pick(CELLS[at]) for at in rng.choice(len(CELLS), 8, replace=False)})
    extras = {
        "住院号": [f"Z{n}" for n in rng.integers(50, size=60)],
        "序号": range(60),
        "医院": pick(["甲院", "乙院"]),
        "吸烟(1=是,2=否)": pick([1, 2]),
        "性别": pick(["男", "女"]),
        "痛经": pick([0, 1, None]),
        "恶心": pick([0, 1]),
        "灼痛": pick([0, 1, 2, 3]),
    }
    table = table.assign(**{name: cells for name, cells in extras.items() if rng.random() < 0.5})
    targets = [
        ({"证型": pick(["风寒", "风热、痰湿", "痰湿", ""])}, {"min_count": 2}),
        ({"主证": pick(["风寒", "风热"]), "兼证": pick(["", "痰湿"])}, {"labels": "主证,兼证"}),
        ({"证型": pick(["风寒", "风热、痰湿", "痰湿"])}, {"labels": "痰湿,风寒"}),
        ({"分型": pick([1, 2, 3])}, {"labels": "分型"}),
        ({"脾胃湿热": pick([0, 1]), "肝气郁滞": pick(["√", ""])}, {}),
        ({"s1": pick([1, 2]), "s2": pick(["是", "否", ""])}, {"labels": "s2,s1", "missing": "impute"}),
        ({"y": pick(["死亡", "存活"]), "t": rng.random(60) * 5}, {"outcome": "y", "time": "t", "horizon": 3}),
    ]
    columns, options = targets[seed % len(targets)]
    table = table.assign(**columns)
    for _ in range(3):
        for decision in inspect(table, **options).decisions:
            if decision.remedies and (decision.status == "open" or rng.random() < 0.05):
                options = merged(options, rng.choice(decision.remedies).options)
    for problem in inspect(table, **options).problems:
        options = merged(options, problem.remedies[-1].options)
    return table, options


def described(study):
    items = [
        (i.name, i.kind, i.values, i.levels, i.dummies and len(i.values) > 2, i.limits) for i in study.items
    ]
    arrays = (study.X, study.Y, study.rows, study.ids, study.patients, study.groups, study.time)
    return [items, study.labels, study.label_levels, study.horizon, *arrays]


@pytest.mark.parametrize("seed", range(70))
def test_a_saved_codebook_reads_its_table_to_the_same_study(seed, tmp_path):
    table, options = random_case(seed)
    study = read_study(table, **options)
    draft_scale(table, tmp_path / "saved.toml", **options)
    again = read_study(table, scale=tmp_path / "saved.toml")
    np.testing.assert_equal(described(again), described(study))
    assert draft_scale(table, scale=tmp_path / "saved.toml").items == draft_scale(table, **options).items
    shuffled = read_study(table.sample(frac=1, random_state=seed), **options)
    assert shuffled.items == study.items


@pytest.mark.parametrize("seed", range(35))
def test_a_models_codebook_reads_each_patient_as_in_training(seed):
    table, options = random_case(seed)
    study = read_study(table, **options)
    codebook = study.codebook.narrowed(study.items, study.labels)
    patients, known = read_patients(table.iloc[:, ::-1], codebook, horizon=study.horizon)
    rows = np.searchsorted(patients.rows, study.rows)
    np.testing.assert_equal([patients.X[rows], patients.Y[rows], known[rows].all()], [study.X, study.Y, True])
    for place in range(3):
        alone = read_patients(table.iloc[[study.rows[place] - 2]], codebook)[0]
        np.testing.assert_array_equal(alone.X[0], study.X[place])


def test_a_change_of_vocabulary_cannot_change_what_a_model_has_seen(clinic, tmp_path, monkeypatch):
    table = clinic(x=["无", "轻", "重", "不详"], z=["是", "否"])
    fit(table, outcome="结局", model="logistic", jobs=1, out=tmp_path / "m.tcm")
    before = load_model(tmp_path / "m.tcm").read(table)[0].X
    monkeypatch.setattr(spellings, "LADDERS", ({"重": 0.0, "轻": 1.0, "无": 3.0},))
    monkeypatch.setattr(answers, "MISSING", {"", "轻", "是"})
    np.testing.assert_array_equal(load_model(tmp_path / "m.tcm").read(table)[0].X, before)
