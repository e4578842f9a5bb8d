import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import make_scorer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from tcm_diag import REAL, REALCV, InputError, MLkNN, StackedClassifier
from tcm_diag.metrics import average_precision
from tcm_diag.selection import forest_importance, information_gain

SMALL = {"n_trees": 10, "n_neighbors": 3}
ESTIMATORS = [MLkNN(3), REAL(**SMALL), REAL("ig", n_neighbors=3), REALCV(**SMALL), StackedClassifier(**SMALL)]


@parametrize_with_checks(
    [MLkNN(), REAL("ig"), *(kind(n_trees=10) for kind in (REAL, REALCV, StackedClassifier))]
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.fixture
def table():
    random = np.random.default_rng(0)
    X = random.integers(2, size=(150, 8))
    return X, (X[:, :3] ^ (random.random((150, 3)) < 0.15)).astype(int)


def test_a_row_is_not_its_own_neighbour_and_probabilities_are_normalised():
    model = MLkNN(n_neighbors=1).fit([[0], [1], [10], [11]], [[1], [0], [1], [0]])
    assert model.predict_proba([[0.1]]).tolist() == [[0.25]]
    assert model.predict([[0.1]]).tolist() == [[0]]


def test_a_tie_is_not_settled_by_row_order():
    X, Y = np.array([[1, 0], [0, 1]]), np.array([[0], [1]])
    assert {
        MLkNN(1).fit(X[order], Y[order]).predict_proba([[0, 0]]).item() for order in ([0, 1], [1, 0])
    } == {0.5}


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_row_order_workers_containers_and_label_codings_change_nothing(estimator, table):
    X, Y = table
    expected = estimator.fit(X, Y).predict_proba(X)
    assert expected.shape == Y.shape
    order = np.random.default_rng(1).permutation(len(X))
    for answers, labels in [(X[order], Y[order]), (X, 2 * Y - 1), (X, Y == 1), (X, pd.DataFrame(Y))]:
        np.testing.assert_array_equal(estimator.fit(answers, labels).predict_proba(X), expected)
    estimator.set_params(n_jobs=2).fit(sparse.csr_array(X), sparse.csr_matrix(Y))
    np.testing.assert_array_equal(estimator.predict_proba(sparse.csr_array(X)), expected)


def test_each_syndrome_gets_its_own_items(table):
    for model in (REAL(n_features=2), REALCV(n_features=2)):
        assert [items[0] for items in model.fit(*table).selected_features_] == [0, 1, 2]
        assert max(map(len, model.selected_features_)) <= 2


def test_text_columns_are_unordered_categories(table):
    X, Y = table
    colours = X[:, 0] + 2 * X[:, 1]
    frames = [
        pd.DataFrame({"colour": np.array(list(names))[colours], "x": X[:, 2]}) for names in ("abcd", "cadb")
    ]
    coded = np.column_stack([colours, X[:, 2]])
    expected = MLkNN(50, categorical=[0]).fit(coded, Y).predict_proba(coded)
    for frame in frames:
        np.testing.assert_allclose(MLkNN(50).fit(frame, Y).predict_proba(frame), expected)
    assert not np.allclose(MLkNN(50).fit(coded, Y).predict_proba(coded), expected)


def test_works_in_pipelines_searches_and_cross_validation(table):
    scorer = make_scorer(average_precision, response_method="predict_proba")
    pipeline = make_pipeline(StandardScaler(), REAL(n_trees=30))
    search = GridSearchCV(pipeline, {"real__n_features": [1, 8]}, scoring=scorer, cv=3, error_score="raise")
    assert search.fit(*table).best_score_ > 0.85
    X, Y = table
    assert cross_val_score(MLkNN(), X, Y[:, 0], scoring="roc_auc", cv=3, error_score="raise").min() > 0.65
    assert cross_val_score(MLkNN(), X, Y[:, :2], scoring=scorer, cv=3, error_score="raise").min() > 0.75


def test_the_plain_scores_read_a_frame_as_the_estimators_do(table):
    X, Y = table
    frame = pd.DataFrame({"colour": np.array(list("cadb"))[X[:, 0] + 2 * X[:, 1]], "x": X[:, 2]})
    frame = frame.convert_dtypes().mask(np.eye(len(X), 2, dtype=bool))
    np.testing.assert_array_equal(information_gain(frame, Y), REAL("ig").fit(frame, Y).scores_)
    np.testing.assert_array_equal(forest_importance(frame, Y, 20), REAL(n_trees=20).fit(frame, Y).scores_)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # scikit-learn sums X to check it
def test_numbers_whose_range_overflows_are_refused(table):
    X, Y = table
    with pytest.raises(InputError, match="Column 3 holds"):
        MLkNN().fit(np.where(np.arange(8) == 3, (2 * X - 1) * 1e308, X), Y)


def test_bad_settings_name_their_cause(table):
    for model, words in [
        (MLkNN(151), "neighbours"),
        (MLkNN(categorical=[8]), "positions from 0 to 7"),
        (MLkNN(categorical=[True, False] * 4), "positions from 0 to 7"),
        (REAL("pca"), "method"),
        (MLkNN(smoothing=0), "smoothing"),
    ]:
        with pytest.raises(InputError, match=words):
            model.fit(*table)
