"""The calibrators as scikit-learn estimators: `fit(scores, y)`, then `predict(scores)` for probabilities."""

import warnings
from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags, check_array, check_consistent_length, column_or_1d
from sklearn.utils.validation import check_is_fitted

from tcm_diag.arrays import Bools, Floats
from tcm_diag.calibration.catalogue import curve_notes
from tcm_diag.calibration.curve import Curve
from tcm_diag.calibration.isotonic import fit_isotonic
from tcm_diag.calibration.platt import fit_platt
from tcm_diag.calibration.rpr import fit_rpr
from tcm_diag.metrics.labels import as_labels
from tcm_diag.options import Settings


class _Calibrator(RegressorMixin, BaseEstimator):
    _name: ClassVar[str]

    def _fit_curve(self, scores: Floats, y: Bools, weights: Floats | None) -> Curve:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.one_d_array, tags.input_tags.two_d_array = True, False
        return tags

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from one score a patient, from a model that never saw them, and their outcomes.

        `sample_weight` says how much each patient counts, as censoring weights do. Only its ratios matter.
        """
        scores, outcomes = _as_scores(X), column_or_1d(as_labels(y))
        weights = None if sample_weight is None else _as_weights(sample_weight)
        check_consistent_length(scores, outcomes, weights)
        self.curve_ = self._fit_curve(scores, outcomes, weights)
        for note in curve_notes(self._name, self.curve_, scores):
            warnings.warn(note, stacklevel=2)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """A probability for each score."""
        check_is_fitted(self, "curve_")
        return self.curve_.risk(_as_scores(X))


class PlattCalibrator(_Calibrator):
    """A sigmoid of the score (Platt 1999).

    Parameters
    ----------
    on_log_odds : bool, default False
        Take the scores as probabilities and fit to their log-odds, which suits a logistic model.

    Attributes
    ----------
    curve_ : object
        The fitted curve.

    Examples
    --------
    >>> from tcm_diag.calibration import PlattCalibrator
    >>> scores, y = [0.1, 0.2, 0.4, 0.6, 0.8, 0.9], [0, 0, 1, 0, 1, 1]
    >>> low, high = PlattCalibrator().fit(scores, y).predict([0.1, 0.9])
    >>> bool(0 <= low < high <= 1)
    True
    """

    _name = "platt"

    def __init__(self, on_log_odds: bool = False) -> None:
        self.on_log_odds = on_log_odds

    def _fit_curve(self, scores: Floats, y: Bools, weights: Floats | None) -> Curve:
        if self.on_log_odds and not 0 <= scores.min() <= scores.max() <= 1:
            raise ValueError("on_log_odds needs scores from 0 to 1. Margins need on_log_odds=False.")
        return fit_platt(scores, y, self.on_log_odds, weights)


class IsotonicCalibrator(_Calibrator):
    """A rising step function of the score. It has no parameters.

    Attributes
    ----------
    curve_ : object
        The fitted curve.

    Examples
    --------
    >>> from tcm_diag.calibration import IsotonicCalibrator
    >>> scores, y = [0.1, 0.2, 0.4, 0.6, 0.8, 0.9], [0, 0, 1, 0, 1, 1]
    >>> low, high = IsotonicCalibrator().fit(scores, y).predict([0.1, 0.9])
    >>> bool(0 <= low < high <= 1)
    True
    """

    _name = "isotonic"

    def _fit_curve(self, scores: Floats, y: Bools, weights: Floats | None) -> Curve:
        return fit_isotonic(scores, y, weights)


class PolynomialCalibrator(_Calibrator):
    """Shape-restricted polynomial regression (RPR): a polynomial that never falls and stays in [0, 1].

    Parameters
    ----------
    degree : int or sequence of int, default (4, 6, 8, 12)
        The polynomial's degree, up to 20, or several to choose from by 3-fold Brier score.
    l1_bound : float or sequence of float, default (1, 4, 16, 64)
        The limit on the sum of its absolute coefficients, or several to choose from.
    random_state : int, default 0
        The seed of everything random.

    Attributes
    ----------
    curve_ : object
        The fitted curve.
    degree_ : int
        The degree that was used.
    l1_bound_ : float
        The bound that was used.

    Examples
    --------
    >>> from tcm_diag.calibration import PolynomialCalibrator
    >>> scores, y = [0.1, 0.2, 0.4, 0.6, 0.8, 0.9], [0, 0, 1, 0, 1, 1]
    >>> low, high = PolynomialCalibrator(degree=4, l1_bound=4).fit(scores, y).predict([0.1, 0.9])
    >>> bool(0 <= low < high <= 1)
    True
    """

    _name = "rpr"

    def __init__(
        self,
        degree: int | Sequence[int] = Settings.degrees,
        l1_bound: float | Sequence[float] = Settings.l1_bounds,
        random_state: int = 0,
    ) -> None:
        self.degree = degree
        self.l1_bound = l1_bound
        self.random_state = random_state

    def _fit_curve(self, scores: Floats, y: Bools, weights: Floats | None) -> Curve:
        degrees, bounds = np.ravel(self.degree).tolist(), np.ravel(self.l1_bound).tolist()
        curve = fit_rpr(scores, y, degrees, bounds, self.random_state, weights)
        self.degree_, self.l1_bound_ = len(curve.series) - 1, curve.l1_bound
        return curve


def _as_weights(sample_weight: ArrayLike) -> Floats:
    weights = column_or_1d(check_array(sample_weight, ensure_2d=False, dtype=np.float64))
    if weights.min() < 0 or not weights.any():
        raise ValueError("sample_weight must not be negative, nor all zero.")
    return weights


def _as_scores(X: ArrayLike) -> Floats:
    scores = check_array(X, ensure_2d=False, dtype=np.float64, input_name="scores")
    return scores if scores.ndim == 1 else column_or_1d(scores)
