"""Checks of arguments that are not declared options."""

from numbers import Integral

from tcm_diag import options
from tcm_diag.options import Settings
from tcm_diag.problems import InputError
from tcm_diag.values import as_list

__all__ = ["CALIBRATORS", "CLASSIFIERS", "Settings", "as_list", "require_count", "require_one_of"]

CALIBRATORS = tuple(options.CALIBRATORS)
CLASSIFIERS = ("logistic", "forest", "svm", "mlp")  # those that the lymphoma study calibrates


def require_count(name: str, value: object, least: int = 1) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(
            "{name} must be a whole number of {least} or more, not {value}.",
            name=name,
            least=least,
            value=value,
        )


def require_one_of(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(
            "Unknown {name} '{value}'. Choose from {choices}.", name=name, value=value, choices=choices
        )
