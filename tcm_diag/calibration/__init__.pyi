from .estimators import IsotonicCalibrator as IsotonicCalibrator
from .estimators import PlattCalibrator as PlattCalibrator
from .estimators import PolynomialCalibrator as PolynomialCalibrator
