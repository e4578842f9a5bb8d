"""The steps and grid of `calibrate`, written with scikit-learn, statsmodels and CVXPY."""

import warnings
from itertools import product

import cvxpy as cp
import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from numpy.polynomial import polynomial
from scipy.special import expit, logit
from scipy.stats import chi2
from sklearn.calibration import calibration_curve
from sklearn.ensemble import RandomForestClassifier
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold, StratifiedShuffleSplit
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import SVC
from statsmodels.duration.hazard_regression import PHReg

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.models.catalogue import CLASSIFIERS
from tcm_diag.options import Settings


def cvxpy_rpr(scores: Floats, y: Bools, degree: int, bound: float) -> Floats:
    """Power coefficients. The slope is a weighted sum of squares (Markov and Lukács), so this is an SDP."""
    low, high, a = scores.min(), scores.max(), cp.Variable(degree + 1)
    weights = [[1], [-low * high, low + high, -1]] if degree % 2 else [[-low, 1], [high, -1]]
    slope = 0
    for weight in weights:
        if size := (degree - len(weight)) // 2 + 1:
            to_powers = np.zeros((degree, size, size))
            for i, j in product(range(size), repeat=2):
                to_powers[i + j : i + j + len(weight), i, j] = weight
            slope += to_powers.reshape(degree, -1) @ cp.vec(cp.Variable((size, size), PSD=True), order="C")
    q, r = np.linalg.qr(polynomial.polyvander(scores, degree))  # spares the solver a row a patient
    at_low, at_high = polynomial.polyvander([low, high], degree)
    shape = [at_low @ a >= 0, at_high @ a <= 1, cp.multiply(np.arange(1, degree + 1), a[1:]) == slope]
    cp.Problem(cp.Minimize(cp.sum_squares(r @ a - q.T @ y)), [*shape, cp.norm1(a) <= bound]).solve(
        cp.CLARABEL
    )
    return a.value


def rpr_risks(scores: Floats, y: Bools, new: Floats, degree: int, bound: float) -> Floats:
    clipped = new.clip(scores.min(), scores.max())
    return polynomial.polyval(clipped, cvxpy_rpr(scores, y, degree, bound)).clip(0, 1)


def tuned_rpr(scores: Floats, y: Bools, new: Floats) -> Floats:
    folds = list(StratifiedKFold(3, shuffle=True, random_state=0).split(scores, y))

    def error(pair: tuple[int, float]) -> float:
        return sum(((rpr_risks(scores[a], y[a], scores[b], *pair) - y[b]) ** 2).sum() for a, b in folds)

    return rpr_risks(scores, y, new, *min(product(Settings.degrees, Settings.l1_bounds), key=error))


def platt(margins: Floats, y: Bools, new: Floats) -> Floats:
    targets = np.where(y, (y.sum() + 1) / (y.sum() + 2), 1 / ((~y).sum() + 2))
    doubled = np.tile(margins, 2)[:, None], np.repeat([1, 0], len(y)), np.append(targets, 1 - targets)
    return LogisticRegression(C=1e12).fit(*doubled).predict_proba(new[:, None])[:, 1]


class Cohort:
    def __init__(self, frame: pd.DataFrame, outcome: str, time: str, horizon: float) -> None:
        self.y = ((frame[outcome] == 1) & (frame[time] <= horizon)).to_numpy()
        self.time = frame[time].clip(upper=horizon).to_numpy()
        self.known = self.y | (self.time >= horizon)
        items = frame.columns.drop([outcome, time])
        dummies = {item: pd.get_dummies(frame[[item]], drop_first=True) for item in items}
        self.columns = {item: scale(part.to_numpy(float)) for item, part in dummies.items()}

    def matrix(self, items: list[str], rows: Ints) -> Floats:
        return np.hstack([self.columns[item][rows] for item in items])

    def cox_screen(self, rows: Ints) -> list[str]:
        def model(items: list[str]) -> PHReg:
            return PHReg(self.time[rows], self.matrix(items, rows), self.y[rows], ties="efron")

        def best(items: list[str]) -> float:
            # Its default, Newton's method with no step control, diverges on some splits.
            return model(items).fit(method="bfgs", disp=False).llf

        def p(item: str, gain: float) -> float:
            return chi2.sf(2 * gain, self.columns[item].shape[1])

        any_model = model(list(self.columns))
        null = any_model.loglike(np.zeros(any_model.exog.shape[1]))
        passed = [item for item in self.columns if p(item, best([item]) - null) < 0.10]
        full = best(passed)
        return [i for i in passed if p(i, full - best([o for o in passed if o != i])) < 0.05]

    def scores(self, train: Ints, test: Ints, trees: int) -> Floats:
        """(patients, classifiers), each fitted behind the screen."""
        items, train = self.cox_screen(train), train[self.known[train]]
        scaler = StandardScaler()
        X, new = scaler.fit_transform(self.matrix(items, train)), scaler.transform(self.matrix(items, test))
        network = MLPClassifier(
            Settings.hidden, "logistic", solver="lbfgs", alpha=1, max_iter=3000, random_state=0
        )
        models = LogisticRegression(C=1e12), RandomForestClassifier(trees, random_state=0), network
        logistic, forest, mlp = (model.fit(X, self.y[train]).predict_proba(new)[:, 1] for model in models)
        svm = expit(SVC(gamma="auto").fit(X, self.y[train]).decision_function(new))
        return np.column_stack([logistic, forest, svm, mlp])

    def one_split(self, train: Ints, test: Ints, trees: int) -> list[dict[str, object]]:
        warnings.simplefilter("ignore")
        held_out = np.empty((len(train), len(CLASSIFIERS)))
        for a, b in StratifiedKFold(5, shuffle=True, random_state=0).split(train, self.y[train]):
            held_out[b] = self.scores(train[a], train[b], trees)
        test, y, rows = test[self.known[test]], self.y[train][self.known[train]], []
        both = zip(CLASSIFIERS, held_out[self.known[train]].T, self.scores(train, test, trees).T, strict=True)
        for model, scores, new in both:
            margin = np.asarray if model == "forest" else logit
            risks = {
                "none": new,
                "platt": platt(margin(scores), y, margin(new)),
                "isotonic": IsotonicRegression(out_of_bounds="clip").fit(scores, y * 1.0).predict(new),
                "rpr": tuned_rpr(scores, y, new),
            }
            rows += [
                {"model": model, "calibrator": name} | figures(self.y[test], p) for name, p in risks.items()
            ]
        return rows

    def study(self, repeats: int, trees: int, jobs: int) -> pd.DataFrame:
        """Each split's figures, with a process a core."""
        splits = StratifiedShuffleSplit(repeats, test_size=0.2, random_state=0).split(self.y, self.y)
        parts = Parallel(jobs)(delayed(self.one_split)(train, test, trees) for train, test in splits)
        return pd.DataFrame([row for part in parts for row in part])


def figures(y: Bools, p: Floats) -> dict[str, object]:
    """Fewer than `calibrate` gives, which favours the peer."""
    observed, predicted = calibration_curve(y, p, n_bins=10, strategy="quantile")
    return {
        "auc": roc_auc_score(y, p),
        "brier": brier_score_loss(y, p),
        "mce": abs(observed - predicted).max(),
    }
