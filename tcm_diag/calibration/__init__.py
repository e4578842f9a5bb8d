"""Curves that turn a classifier's scores into probabilities."""

from tcm_diag.lazy import lazy_names

__getattr__, __dir__, __all__ = lazy_names(
    __name__, {"estimators": ["PlattCalibrator", "IsotonicCalibrator", "PolynomialCalibrator"]}
)
