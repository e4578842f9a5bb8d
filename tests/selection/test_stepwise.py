import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from tcm_diag import InputError, StepwiseLogistic, Study, UnivariateScreen
from tcm_diag.kernels.regression.logistic import solve_logistic
from tcm_diag.kernels.regression.stepwise import log_chi_square_tail
from tcm_diag.models.regression.stepwise import fit_stepwise
from tcm_diag.options import Settings
from tcm_diag.selection.design import Design, design_notes
from tcm_diag.selection.stepwise import Levels, stepwise


def awkward_study(seed):
    """Mixed and rare items, and a proxy for two causes that enters early and must leave later."""
    random = np.random.default_rng(seed)
    patients = random.choice([25, 60, 150, 400])
    causes = random.normal(size=(patients, 2))
    proxy = causes.sum(axis=1) + random.normal(0, 0.6, patients)
    binary = random.random((patients, 5)) < [0.03, 0.1, 0.3, 0.5, 0.95]
    categories = random.choice(4, (patients, 2), p=[0.05, 0.5, 0.35, 0.1])
    X = np.column_stack([causes, proxy, binary, categories])
    logits = causes.sum(axis=1) + binary @ random.normal(0, 2, 5) + random.normal(size=4)[categories[:, 0]]
    y = random.random(patients) < expit(logits - np.median(logits) - random.choice([0, 2]))
    return Study.from_arrays(X, y, nominal=[8, 9]).in_canonical_order()


def search_everything(study, forced=()):
    return stepwise(study, Settings(keep=tuple(map(str, forced))), Levels(screen=None))


def plain_search(study, forced):
    """Fits every model from scratch. Yields each step as the items that tie for it."""
    design, inside = Design.of(study), set(forced)

    def fit(items):
        matrix = design.with_items(list(items)).matrix(study.X, intercept=True)
        return solve_logistic(matrix, study.Y[:, 0]).log_likelihood, np.linalg.matrix_rank(matrix)

    def log_p(item):
        (small, small_rank), (large, large_rank) = fit(inside - {item}), fit(inside | {item})
        return (
            stats.chi2.logsf(2 * (large - small), large_rank - small_rank) if large_rank > small_rank else 0
        )

    while True:
        leaving = {item: -log_p(item) for item in inside - set(forced)}
        moves = {item: value for item, value in leaving.items() if -value > np.log(0.10)}
        if not moves:
            entering = {item: log_p(item) for item in set(range(len(study.items))) - inside}
            moves = {item: value for item, value in entering.items() if value < np.log(0.05)}
        if not moves:
            return
        best = [item for item, value in moves.items() if value < min(moves.values()) + 1e-3]
        yield best
        inside ^= {best[0]}


def test_the_search_takes_the_path_of_fitting_every_model():
    removals = separations = 0
    for seed in range(60):
        study, forced = awkward_study(seed), [6] if seed % 4 == 0 else []
        found, expected = search_everything(study, forced), []
        for best in plain_search(study, forced):
            expected.append(best)
            if len(best) > 1:  # either item may go next, as when both complete a separation
                break
        else:
            assert len(found.steps) == len(expected), seed
        assert all(step.item in best for step, best in zip(found.steps, expected, strict=False)), seed
        assert found.final.converged and np.isfinite(found.regression.spread(found.final).errors).all(), seed
        removals += any(not step.entered for step in found.steps)
        separations += found.final.infinite.any()
    assert min(removals, separations) >= 3


@pytest.mark.parametrize("degrees", [1, 2, 3, 8, 41])
def test_chi_square_tail_matches_scipy_and_never_underflows(degrees):
    for statistic in (0.01, 3.84, 50, 1300, 1410):
        expected = stats.chi2.logsf(statistic, degrees)
        assert log_chi_square_tail(float(statistic), degrees) == pytest.approx(expected, abs=1e-5)
    assert -np.inf < log_chi_square_tail(1e5, degrees) < log_chi_square_tail(9e4, degrees)


def signal(patients=400):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "noise": random.normal(size=patients),
            "tongue": random.choice(["pale", "purple", "red"], patients),
            "age": random.normal(60, 10, patients),
        }
    )
    return frame, random.random(patients) < expit((frame.age - 60) / 6 + 1.5 * (frame.tongue == "red"))


def test_collinear_and_constant_items_leave_notes_and_the_same_model():
    frame, y = signal()
    plain = StepwiseLogistic(shrink=False).fit(frame, y)
    padded = frame.assign(months=frame.age * 12, ward=3)
    for keep in (None, "age,months,ward"):
        model = StepwiseLogistic(keep=keep, shrink=False).fit(padded, y)
        np.testing.assert_allclose(model.predict_proba(padded), plain.predict_proba(frame), atol=1e-6)
        assert model.notes_ == [
            "Left out because every patient has the same answer: ward.",
            "Left out as collinear with the items in the model: months.",
        ]


def test_a_level_that_training_rows_lack_counts_as_the_reference():
    study = Study.from_arrays(np.array([[0.0], [1], [2], [3], [1]]), [0, 1, 0, 1, 1], nominal=[0])
    train = study.take([1, 3, 4])
    design = Design.of(train)
    assert design.terms(train) == [("0", "3", "1")]
    assert design.matrix(study.X).ravel().tolist() == [0, 0, 0, 1, 0]
    assert design_notes(train, design) == ["No training patient has 0 = 0, 2, so that answer counts as 1."]


def test_each_label_gets_its_own_model_even_without_cases():
    study = awkward_study(2)
    labels = np.column_stack([study.Y, np.zeros(len(study)), np.ones(len(study))])
    model = fit_stepwise(Study.from_arrays(study.X, labels, nominal=[8, 9]), Settings())
    scores = model.predict(study.X)
    np.testing.assert_array_equal(scores[:, :1], fit_stepwise(study, Settings()).predict(study.X))
    assert scores[:, 1].max() < 0.02 and scores[:, 2].min() > 0.98
    assert "For y1: No item passed the screen, so every patient gets the same risk." in model.notes


def test_the_estimator_names_its_terms():
    model = StepwiseLogistic().fit(*signal())
    assert model.selected_features_.tolist() == [2, 1]
    assert model.terms_ == [("age", None, None), ("tongue", "purple", "pale"), ("tongue", "red", "pale")]
    assert np.all(np.abs(model.coef_ - [1 / 6, 0, 1.5]) < 3 * model.standard_errors_)


def test_the_screen_selects_columns_in_a_pipeline():
    frame, y = signal()
    assert UnivariateScreen().fit(frame, y).get_feature_names_out().tolist() == ["tongue", "age"]
    assert UnivariateScreen(keep=[0]).fit(frame, y).get_support().all()
    pipeline = make_pipeline(UnivariateScreen().set_output(transform="pandas"), StepwiseLogistic(screen=None))
    np.testing.assert_allclose(
        cross_val_score(pipeline, frame, y, scoring="roc_auc"),
        cross_val_score(StepwiseLogistic(), frame, y, scoring="roc_auc"),
    )


@pytest.mark.parametrize("settings", [{"entry": 0.2}, {"screen": 0}, {"keep": ["pulse"]}, {"keep": [3]}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(InputError):
        StepwiseLogistic(**settings).fit(*signal())


@parametrize_with_checks([StepwiseLogistic(), UnivariateScreen()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)
