"""Who is one patient, what stays in one fold, and that no name or number of theirs gets out."""

import zipfile

import numpy as np
import pandas as pd
import pytest

from tcm_diag import InputError, check, draft_scale, fit, read_study

NAMES = [first + second for first in "甲乙丙丁戊" for second in "子丑寅卯辰巳午未"]
CHINESE = [first + second for first in "王李张刘陈" for second in "伟芳娜敏静丽强磊"]
ENGLISH = [
    f"{a} {b}"
    for a in ("Ann", "Bo", "Cy", "Di", "Ed")
    for b in ["Ash", "Elm", "Fir", "Oak", "Yew", "Bay", "Box", "Gum"]
]


def sizes(source, **options):
    study = read_study(source, outcome="结局", **options)
    return study.n_patients, int(study.units.max()) + 1


@pytest.mark.parametrize(
    ("header", "people"),
    [
        ("姓名", NAMES),
        ("Patient name", ENGLISH),
        ("被试", NAMES),
        ("XM", CHINESE),
        ("who", ENGLISH),
        ("谁", NAMES),
        ("key", [f"P{number}" for number in range(40)]),
        ("就诊卡ID", range(5000, 5040)),
        ("联系电话", range(13_800_000_001, 13_800_004_001, 100)),
    ],
)
def test_visits_are_linked_and_nobody_is_named(visits, write, tmp_path, header, people):
    path = write(visits.assign(序号=range(120), **{header: np.repeat(list(people), 3)}))
    study = read_study(path, outcome="结局")
    assert (study.n_patients, len(set(study.groups)), len(study.items)) == (40, 40, 20)
    draft_scale(path, tmp_path / "s.toml", outcome="结局")
    fit(path, outcome="结局", model="prevalence", out=tmp_path / "m.tcm")
    result = check(path, outcome="结局")
    with zipfile.ZipFile(tmp_path / "m.tcm") as archive:
        texts = [archive.read("model.json").decode(), (tmp_path / "s.toml").read_text("utf-8"), *result.notes]
    everything = "".join([*texts, *(table.to_csv() for table in result.tables.values())])
    assert not [
        person
        for person in map(str, people)
        if len(person) < 4 or not person.isdigit()
        if person in everything
    ]


@pytest.mark.parametrize("people", [NAMES, range(1, 41)])
def test_it_asks_where_it_cannot_tell(visits, clinic, people):
    table = (clinic() if people is NAMES else visits).assign(谁=np.repeat(list(people), 3))
    with pytest.raises(InputError, match="--id 谁"):
        read_study(table, outcome="结局")
    assert sizes(table, id="谁") == (40, 40)


def test_rows_that_agree_on_any_identifier_are_one_patient(clinic):
    subjects = [f"S{number:03}" for number in np.arange(120) // 2]
    admissions = [7_000_000, None, None, 7_000_000] + [None] * 116
    assert sizes(clinic(**{"受试者-编号": np.array(subjects), "住院号": np.array(admissions)})) == (59, 59)


@pytest.mark.parametrize("filler", ["", "无", "张*", "李某", "王女士", "unknown", "匿名"])
def test_placeholders_and_masked_names_link_nothing(clinic, filler):
    assert sizes(clinic(姓名=np.array([*NAMES, *CHINESE, *ENGLISH[:32], *[filler] * 8]))) == (120, 120)


@pytest.mark.parametrize("filler", ["0", "000000", "999999", "1.10101E+17", "-"])
def test_placeholder_numbers_link_nothing(clinic, filler):
    numbers = [*map(str, range(500_000, 500_115)), *[filler] * 5]
    assert sizes(clinic(住院号=np.array(numbers))) == (120, 120)


def test_namesakes_share_a_fold_and_are_counted_apart(clinic):
    table = clinic(住院号=np.arange(120) + 5000, 姓名=np.array([*NAMES, *CHINESE, *ENGLISH[:38], *NAMES[:2]]))
    assert sizes(table) == (120, 118)
    table["姓名"] = np.repeat(NAMES, 3)
    with pytest.raises(InputError, match="same people") as raised:
        sizes(table)
    same, apart = raised.value.problems[0].remedies
    assert (sizes(table, **same.options), sizes(table, **apart.options)) == ((40, 40), (120, 120))


def test_beds_doctors_and_centres_are_no_patients(clinic):
    table = clinic(床号=list(range(1, 60)), 主管医师=CHINESE[::5], ys=CHINESE[::9], 医院=["甲院", "乙院"])
    study = read_study(table, outcome="结局")
    assert (study.patients, study.groups, study.item_names) == (None, None, ["年龄"])
    assert sizes(table, group="医院") == (120, 2)


def test_leaving_the_names_out_does_not_part_the_visits(visits):
    table = visits.assign(姓名=np.repeat(NAMES, 3))
    assert sizes(table, exclude="姓名") == sizes(table, items="q1,q2") == (40, 40)


@pytest.mark.parametrize("items", [40, 13])
def test_a_block_pasted_twice(rng, items):
    table = pd.DataFrame(rng.integers(2, size=(50, items + 1))).add_prefix("q").rename(columns={"q0": "结局"})
    assert sizes(pd.concat([table, table]))[1] == 50


def test_a_short_questionnaire_has_no_copies(rng):
    table = pd.DataFrame(rng.integers(2, size=(300, 8))).add_prefix("q").rename(columns={"q0": "结局"})
    assert read_study(table, outcome="结局").groups is None


def test_an_identifier_keeps_its_zeros_however_late_they_come(write):
    rows = [f"{100 + row // 3},{row % 2},{row // 2 % 2}" for row in range(300)]
    assert sizes(write("\n".join(["id,a,结局", *rows, "007,1,0", "7,1,0"]))) == (102, 102)


def test_bare_numbers(clinic, rng):
    table = clinic(ZYH=rng.integers(10**5, 10**6, 120))
    with pytest.raises(InputError, match=r"(?s)--id ZYH.*--kind ZYH=numeric"):
        sizes(table)
    assert read_study(table, outcome="结局", kind="ZYH=numeric").item_names == ["年龄", "ZYH"]
    with pytest.raises(InputError, match="identifies patients"):
        sizes(table, id="ZYH", by="ZYH")
