import numpy as np
import pandas as pd
import pytest

from tcm_diag import InputError, read_study
from tcm_diag.data.read import read_patients

SPELLINGS = [
    (0, 1),
    ("无", "有", "无轻中重"),
    ("", "√"),
    (-1, 1),
    ("no", "yes", ("none", "mild", "moderate", "severe")),
]


def read_like(study, source, **options):
    return read_patients(source, study.codebook.narrowed(study.items, study.labels), **options)


@pytest.mark.parametrize("scale", [None, "none"])
@pytest.mark.parametrize("new", SPELLINGS)
@pytest.mark.parametrize("old", SPELLINGS)
def test_any_spelling_in_any_column_order(spelled, old, new, scale):
    study = read_study(spelled(*old), labels="last:3", scale=scale)
    patients, known = read_like(study, spelled(*new).iloc[:, ::-1].assign(other="text"))
    assert (patients.X.tolist(), patients.Y.tolist()) == (study.X.tolist(), study.Y.tolist())
    assert known.all()
    assert patients.ids.tolist() == study.ids.tolist()


@pytest.mark.parametrize("words", SPELLINGS)
def test_one_patient_at_a_time(spelled, write, words):
    frame = spelled(*words)
    study = read_study(frame)
    for row in range(12):
        patient, known = read_like(study, write(frame.iloc[[row], :7]))
        assert (patient.X.tolist(), patient.Y.shape, known.any()) == ([study.X[row].tolist()], (1, 0), False)


def test_one_and_two_are_remembered(clean, spelled):
    study = read_study(spelled(1, 2), positive=2)
    for frame in (spelled(1, 2), clean, spelled("无", "有")):
        assert read_like(study, frame.iloc[:, :7])[0].X.tolist() == study.X.tolist()


def test_headers_in_the_other_language(clean):
    study = read_study(clean)
    patients, _ = read_like(study, clean.rename(columns={"嗳气": "Belching", "脾胃湿热": "脾胃湿热证"}))
    assert (patients.X.tolist(), patients.labels) == (study.X.tolist(), study.labels)


def test_a_missing_item_or_an_answer_outside_its_choices(clean):
    study = read_study(clean)
    with pytest.raises(InputError, match=r"lacks items.*嗳气"):
        read_like(study, clean.drop(columns="嗳气"))
    clean.loc[3, "苔腻"] = 9
    with pytest.raises(InputError, match="row 5, column 苔腻: 9 is not one of 0, 1"):
        read_like(study, clean)
    assert np.isnan(read_like(study, clean, na="9")[0].X[3, 1])


@pytest.mark.parametrize(
    ("name", "cell", "value"),
    [
        ("kg", 99, 99),
        ("kg", 999, None),
        ("kg", "heavy", None),
        ("kg", "", np.nan),
        ("score", 1, 1),
        ("score", 9, None),
        ("job", "NURSE", 2),
        ("job", 1, None),
        ("job", "pilot", None),
        ("sex", "男", 1),
    ],
)
def test_what_a_stored_item_accepts(name, cell, value):
    columns = {
        "kg": [50.5, 61, 80],
        "score": [0, 2, 4],
        "job": ["clerk", "farmer", "nurse"],
        "sex": list("FMF"),
    }
    frame = pd.DataFrame(columns | {"y": [0, 1, 1]})
    study, new = read_study(frame, labels="y"), frame[:1].assign(**{name: cell})
    if value is None:
        with pytest.raises(InputError, match=f"row 2, column {name}: {cell} "):
            read_like(study, new)
    else:
        np.testing.assert_equal(read_like(study, new)[0].X[0, list(columns).index(name)], value)


def test_no_row_is_dropped_for_a_missing_label(clean):
    study = read_study(clean)
    patients, known = read_like(study, clean.assign(脾胃湿热=clean["脾胃湿热"].mask(clean.index == 2)))
    assert (len(patients), np.flatnonzero(~known).tolist()) == (60, [2])
    assert read_like(study, clean.assign(**dict.fromkeys(study.labels, "")))[0].labels == ()


def test_lists_that_lack_a_name(clean):
    new = clean.iloc[:2, 3:7].assign(症状=["苔腻", ""], 证型=["肝气郁滞", ""])
    patients, known = read_like(read_study(clean), new, split="症状")
    assert patients.X[:, :2].tolist() == [[0, 1], [0, 0]]
    assert (patients.Y.tolist(), known.tolist()) == ([[0, 1, 0], [0, 0, 0]], [True, False])
    assert read_like(read_study(clean), new, split="症状", blank="证型=no")[1].all()


def test_follow_up():
    frame = pd.DataFrame({"x": [0, 1, 1, 0], "t": [1, 3, 1, 4], "y": [1, 1, 0, 0]})
    study = read_study(frame, outcome="y", time="t", horizon=2)
    patients, known = read_like(study, frame, horizon=2)
    assert (patients.Y[:, 0].tolist(), patients.censored.tolist()) == ([1, 0, 0, 0], [0, 0, 1, 0])
    assert known.all()
    assert read_like(study, frame.drop(columns="t"), horizon=2)[0].labels == ()
