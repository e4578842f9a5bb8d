"""Calibration as a scikit-learn estimator."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from sklearn.base import clone

from tcm_diag.data.study import Study
from tcm_diag.estimators.base import TableClassifier, seed_of
from tcm_diag.models.base import Predictor
from tcm_diag.models.calibrated import fit_variants
from tcm_diag.models.catalogue import learner
from tcm_diag.options import Settings


class CalibratedClassifier(TableClassifier):
    """A model whose scores pass through a calibrator that is fitted to its 5-fold out-of-fold scores.

    Parameters
    ----------
    estimator : str or estimator, default "forest"
        One of this package's classifiers, or a model's name such as "svm". It gets every item.
    calibrator : {"platt", "isotonic", "rpr", "none"}, default "rpr"
        The kind of curve.
    model_settings : dict, optional
        The settings of a model that is given by name, such as `{"trees": 200}`.
    categorical : sequence of int, optional
        The positions of columns whose numbers have no order. A DataFrame's text columns need no listing.
    random_state : int, default 0
        The seed of everything random.
    n_jobs : int, optional
        Cores to use; -1 is all. By default, one.

    Attributes
    ----------
    curves_ : tuple
        Each label's fitted curve.
    classes_ : ndarray
        The classes of 1-D labels; for a label matrix, 0 and 1 for each label.

    Examples
    --------
    >>> from sklearn.datasets import make_multilabel_classification
    >>> from tcm_diag import CalibratedClassifier
    >>> X, Y = make_multilabel_classification(n_samples=120, n_classes=3, random_state=0)  # simulated
    >>> model = CalibratedClassifier("logistic", "platt").fit(X, Y)
    >>> len(model.curves_)
    3
    """

    def __init__(
        self,
        estimator: str | TableClassifier = "forest",
        calibrator: str = "rpr",
        model_settings: dict[str, Any] | None = None,
        categorical: Sequence[int] | None = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.calibrator = calibrator
        self.model_settings = model_settings
        self.categorical = categorical
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _learn(self, study: Study) -> Predictor:
        if not isinstance(self.estimator, str | TableClassifier):
            raise TypeError(
                "estimator must be a tcm_diag classifier or a model's name. For another library's model, fit "
                "a calibrator of tcm_diag.calibration to its out-of-fold scores."
            )
        if len(study) < 2:
            raise ValueError("Calibration holds patients out, which cannot be done with 1 sample.")
        settings = Settings(
            seed=seed_of(self.random_state), jobs=self.n_jobs or 1, **(self.model_settings or {})
        )
        (variants,) = fit_variants(partial(_fit, self.estimator), [self.calibrator], study, settings).values()
        self.curves_ = variants[self.calibrator].curves
        return variants[self.calibrator]


def _fit(estimator: str | TableClassifier, study: Study, settings: Settings) -> dict[str, Predictor]:
    if isinstance(estimator, str):
        return {estimator: learner(estimator)(study, settings)}
    return {type(estimator).__name__: clone(estimator)._learn(study)}
