"""The points model keeps its promises: few items, whole points, ordered grades, round cuts, true risks."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from tcm_diag import read_study
from tcm_diag.data.item import Item
from tcm_diag.data.simulate import simulate
from tcm_diag.data.study import Study
from tcm_diag.metrics import auc
from tcm_diag.metrics.calibration import calibration_slope
from tcm_diag.models.points import choice
from tcm_diag.models.points.bands import Bands
from tcm_diag.models.points.fit import ScaleMaker
from tcm_diag.models.points.scale import scales_of

NUMBER = Item("x", "numeric")


def fitted(study, k=15, questions=None, keep=()):
    return ScaleMaker(study.in_canonical_order(), keep).scales(k, questions)


def three_signs(rows, items=20, seed=0):
    random = np.random.default_rng(seed)
    X = (random.random((rows, items)) < 0.3).astype(float)
    risk = expit(-1.5 + X[:, :3] @ [2.0, 1.2, -1.6])
    return Study.from_arrays(X, random.random(rows) < risk), risk


@pytest.fixture(scope="module")
def cohort():
    return read_study(simulate())


@pytest.mark.parametrize(("k", "questions"), [(15, None), (4, None), (15, 10), (3, 5), (15, 1)])
def test_limits_whole_points_and_the_order_of_grades(cohort, k, questions):
    model = fitted(cohort, k, questions)
    assert 0 < len(model.used) <= (questions or 6 * k)
    for scale in scales_of(model):
        assert len(scale.items) <= k and scale.slope > 0
        for scored in scale.items:
            assert all(isinstance(points, int) and abs(points) <= 5 for points in scored.points)
            assert scored.points[0] == 0 and any(scored.points)
            if cohort.items[scored.column].kind == "graded":
                assert len(set(np.sign(np.diff(scored.points)))) == 1


def test_risks_hold_on_fresh_patients(cohort):
    fresh = read_study(simulate(6000, seed=1))
    risks = fitted(cohort).predict(fresh.X)
    slopes = [calibration_slope(y, p) for y, p in zip(fresh.Y.T, risks.T, strict=True)]
    assert 0.85 < np.median(slopes) < 1.15
    assert auc(fresh.Y, risks).mean() > 0.86


def test_finds_the_true_signs_and_stops():
    study, risk = three_signs(3000)
    (scale,) = scales_of(fitted(study))
    points = {scored.column: scored.points[1] for scored in scale.items}
    assert points[0] > points[1] > 0 > points[2] and len(points) <= 5
    assert abs(scale.predict(study.X)[:, 0] - risk).mean() < 0.025


def test_noise_gives_nearly_everyone_the_prevalence_and_says_so():
    study, _ = three_signs(400, 60)
    model = fitted(replace(study, X=study.X[::-1]))
    assert model.predict(study.X).std() < 0.03
    assert [note.values["labels"] for note in model.notes] == [["y0"]]


def test_a_grade_keeps_its_order_when_the_data_do_not_and_a_measurement_need_not():
    random = np.random.default_rng(0)
    X = np.column_stack([random.integers(4, size=4000), random.normal(24, 4, 4000)])
    logits = np.array([0, 2, 1, 2])[X[:, 0].astype(int)] + 2.0 * (abs(X[:, 1] - 24) > 2.7) - 2
    (scale,) = scales_of(fitted(Study.from_arrays(X, random.random(4000) < expit(logits))))
    grade, measurement = sorted(scale.items, key=lambda scored: scored.column)
    assert list(grade.points) == sorted(grade.points)
    assert min(measurement.points) < min(measurement.points[0], measurement.points[-1])


def test_a_gap_is_worth_the_mean_and_an_unseen_category_the_first():
    study, _ = three_signs(800)
    study.X[:, 3] = np.random.default_rng(1).integers(1, 4, 800)
    study.X[study.Y[:, 0] & (study.X[:, 4] > 0), 3] = 3
    study.X[::7, 0] = np.nan
    study = Study.from_arrays(study.X, study.Y, nominal=[3])
    (scale,) = scales_of(fitted(study))
    by_column = {scored.column: scored for scored in scale.items}
    sign, category = by_column[0], by_column[3]
    assert sign.unanswered == pytest.approx(sign.points[1] * np.nanmean(study.X[:, 0]), abs=0.005)
    assert category.parts(np.array([1, 2.5, 9, 3, np.nan])).tolist() == [
        *(0, 0, 0),
        100 * category.points[2],
        round(100 * category.unanswered),
    ]


@pytest.mark.parametrize(
    ("answers", "edges"),
    [
        (np.arange(18.0, 83), (30, 50, 70)),
        (np.linspace(0.011, 0.089, 200), (0.03, 0.05, 0.07)),
        (np.r_[np.zeros(900), np.linspace(1.3, 29, 100)], (1, 10, 20)),
        (np.array([0, 1, 2, 3.0]), (1, 2, 3)),
        (np.array([36.61, 39.27]), (39,)),
        (np.array([7.0, np.nan]), ()),
    ],
)
def test_measurements_are_cut_at_round_numbers(answers, edges):
    assert Bands.learn(NUMBER, answers).edges == edges


@pytest.mark.parametrize("seed", range(30))
def test_no_band_is_empty(seed):
    random = np.random.default_rng(seed)
    answers = (random.standard_cauchy(random.integers(2, 300)) + random.normal(0, 5)).round(seed % 3)
    answers *= 10.0 ** random.integers(-8, 9)
    bands = Bands.learn(NUMBER, answers)
    assert len(bands) <= 4 and np.bincount(bands.of(answers), minlength=len(bands)).all()


def test_one_or_two_patients_leave_no_trace():
    study, _ = three_signs(300)
    Y = np.column_stack([study.Y, np.arange(300) < 2, np.zeros(300)])
    study.X[:, 5] = np.isin(np.arange(300), np.flatnonzero(study.Y)[:2])
    model = fitted(Study.from_arrays(study.X, Y))
    assert [bool(scale.items) for scale in scales_of(model)] == [True, False, False]
    assert 5 not in model.used and model.notes[0].values["labels"] == ["y1", "y2"]


def test_repeat_visits_add_no_evidence_and_weights_count():
    study, _ = three_signs(200)
    visits = replace(study, patients=np.arange(200)).take(np.arange(200).repeat(5))
    assert fitted(visits).predict(study.X) == pytest.approx(fitted(study).predict(study.X))

    study, _ = three_signs(3000)
    weights = np.where(study.Y[:, 0], 3.0, 1.0) * (np.arange(3000) % 4 > 0)
    risks = fitted(replace(study, weights=weights)).predict(study.X)[:, 0]
    assert weights @ risks == pytest.approx(weights @ study.Y[:, 0], rel=1e-3)


def test_a_kept_item_gets_points():
    study, _ = three_signs(2000)
    assert 17 not in fitted(study, k=3).used
    assert 17 in fitted(study, k=3, keep=["17"]).used


def test_a_very_wide_table_keeps_its_signs(monkeypatch):
    monkeypatch.setattr(choice, "_MOST_TERMS", 20)
    study, _ = three_signs(1000, 200)
    assert {197, 198, 199} <= set(fitted(replace(study, X=study.X[:, ::-1])).used)
