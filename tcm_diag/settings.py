"""The settings of every model, with their defaults and limits."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

from tcm_diag.problems import InputError

METHODS = ("rf", "ig")
PROTOCOLS = ("nested", "paper")
TIES = ("efron", "breslow")
CALIBRATORS = ("none", "platt", "isotonic", "rpr")
CLASSIFIERS = ("logistic", "forest", "svm", "mlp")  # those that the lymphoma study calibrates
SIZES = (112, 100, 70, 60, 50, 40, 30, 20, 15, 10, 5)
FOLDS = 10
RESAMPLES = 20


@dataclass(frozen=True)
class Settings:
    """What a model needs besides its training rows. Each model reads the settings that concern it."""

    method: str = "rf"
    k: int = 15  # items kept for each syndrome
    neighbors: int = 10
    smoothing: float = 1.0
    trees: int = 500
    seed: int = 0
    jobs: int | None = 1  # None is every core
    candidates: tuple[str, ...] = ()  # items that skip the univariate screen
    keep: tuple[str, ...] = ()  # items forced into the model
    ties: str = "efron"
    svm_c: float = 1.0
    svm_gamma: float | None = None  # None is 1 / the number of standardised columns
    hidden: int = 5
    weight_decay: float = 1.0
    degrees: tuple[int, ...] = (4, 6, 8, 12)  # RPR chooses among these
    l1_bounds: tuple[float, ...] = (1.0, 4.0, 16.0, 64.0)

    def __post_init__(self) -> None:
        require_one_of("method", self.method, METHODS)
        require_one_of("ties", self.ties, TIES)
        for name in ("k", "neighbors", "trees", "hidden"):
            require_count(name, getattr(self, name))
        require_count("seed", self.seed, least=0)
        for name in ("smoothing", "svm_c", "svm_gamma", "weight_decay"):
            value = getattr(self, name)
            if value is not None and not 0 < value < float("inf"):
                raise InputError("{name} must be a number above 0, not {value}.", name=name, value=value)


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


def as_list(value: object) -> list[str]:
    """The parts of a setting that may be given as `"a,b"`, as one value or as a sequence."""
    if value is None:
        return []
    parts = value.replace("，", ",").split(",") if isinstance(value, str) else value
    listed = [str(part).strip() for part in (parts if hasattr(parts, "__iter__") else [parts])]
    return list(dict.fromkeys(part for part in listed if part))


def some_of(name: str, value: object, choices: tuple[str, ...]) -> list[str]:
    """One or more of the choices."""
    chosen = as_list(value)
    for part in chosen or [""]:
        require_one_of(name, part, choices)
    return chosen


def split_settings(options: dict[str, Any]) -> tuple[Settings, dict[str, Any]]:
    """The options that are models' settings, with their lists parsed, and all the other options."""
    given = {name: value for name, value in options.items() if name in Settings.__dataclass_fields__}
    for name, kind in {"candidates": str, "keep": str, "degrees": int, "l1_bounds": float}.items():
        try:
            given[name] = tuple(map(kind, as_list(given.get(name, getattr(Settings, name)))))
        except ValueError:
            raise InputError(
                "{option} takes numbers such as 4,8, not '{value}'.",
                option=f"--{name.replace('_', '-')}",
                value=given[name],
            ) from None
    return Settings(**given), {name: value for name, value in options.items() if name not in given}
