import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from skmultilearn.problem_transform import ClassifierChain, LabelPowerset

from tcm_diag import Study
from tcm_diag.models.ensembles.blend import fit_blend
from tcm_diag.models.ensembles.transformations import fit_chain, fit_powerset
from tcm_diag.models.regression.logistic import fit_logistic
from tcm_diag.models.regression.ridge import RidgePath
from tcm_diag.options import Settings


def table(share=0.4, n=300, items=12):
    random = np.random.default_rng(0)
    X = (random.random((n, items)) < share).astype(float)
    return X, 3 * X[:, :3] + random.logistic(size=(n, 3)) > [0.5, 1.5, 2.5]


@pytest.mark.parametrize("share", [0.03, 0.4])
def test_the_ridge_path_equals_scikit_learn_for_every_label_fold_and_penalty(share):
    X, Y = table(share)
    included = np.random.default_rng(1).random(Y.shape) < 0.8
    path = RidgePath(X, Y, included)
    for penalty in (30, 1, 0.1):
        assert path.solve(penalty, tolerance=1e-12)
        for column, rows in enumerate(included.T):
            expected = LogisticRegression(C=1 / penalty, solver="newton-cholesky", tol=1e-12)
            expected.fit(X[rows], Y[rows, column])
            np.testing.assert_allclose(path.coefficients[:, column], expected.coef_[0], atol=1e-4)
            assert path.intercepts[column] == pytest.approx(expected.intercept_[0], abs=1e-4)


def test_tuned_logistic_shrinks_noise_more_than_signal_whatever_the_units():
    X, Y = table()
    Y[:, 1] = np.random.default_rng(2).random(len(Y)) < 0.5
    model = fit_logistic(Study.from_arrays(X, Y), Settings())
    assert abs(model.parts[1].coefficients).max() < 0.3 < 1.5 < model.parts[0].coefficients[0]
    rescaled = fit_logistic(Study.from_arrays(1000 * X + 5, Y), Settings())
    np.testing.assert_allclose(rescaled.predict(1000 * X + 5), model.predict(X), atol=1e-8)


@pytest.mark.parametrize("labels", [1, 3])
@pytest.mark.parametrize(("ours", "theirs"), [(fit_chain, ClassifierChain), (fit_powerset, LabelPowerset)])
def test_kept_coefficients_predict_as_scikit_multilearn_does(ours, theirs, labels):
    X, Y = table()
    expected = theirs(LogisticRegression()).fit(X, Y[:, :labels].astype(int)).predict_proba(X).toarray()
    np.testing.assert_allclose(
        ours(Study.from_arrays(X, Y[:, :labels]), Settings()).predict(X), expected, atol=1e-6
    )


def test_a_blend_never_counts_an_opinion_against_itself():
    X, Y = table()
    blend, _ = fit_blend(np.column_stack([X[:, 0], -X[:, 0] + X[:, 5]]), Y[:, 0], penalty=1)
    assert blend.coefficients[0] > 1.5
    assert blend.coefficients[1] == 0
