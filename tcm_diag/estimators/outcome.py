"""The univariate screen and stepwise logistic regression as scikit-learn estimators."""

from collections.abc import Sequence
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from tcm_diag.arrays import Array, Bools
from tcm_diag.data.study import Study
from tcm_diag.estimators.base import TableClassifier, TableInput, seed_of
from tcm_diag.metrics.roc import youden_cutoff
from tcm_diag.models.base import Predictor, side_by_side
from tcm_diag.models.regression.stepwise import as_predictor
from tcm_diag.problems import InputError
from tcm_diag.selection.stepwise import ENTRY_LEVEL, REMOVAL_LEVEL, stepwise
from tcm_diag.selection.univariate import SCREEN_LEVEL, named, univariate_tests
from tcm_diag.settings import as_list

Columns: TypeAlias = str | Sequence[int | str] | None  # positions, or a DataFrame's names


class UnivariateScreen(SelectorMixin, TableInput):
    """Keeps the items whose own test against the outcome has p below `level`, and those in `keep`.

    Categories and two-valued items get chi-square or Fisher's test, and other numbers a logistic
    likelihood-ratio test. With several labels or classes, an item stays if it passes for any.

    Learned: `tests_`, `statistics_` and `pvalues_`, one an item, or (labels, items) with several labels.
    """

    def __init__(
        self,
        level: float = SCREEN_LEVEL,
        *,
        keep: Columns = None,
        categorical: Sequence[int] | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.level = level
        self.keep = keep
        self.categorical = categorical
        self.random_state = random_state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        _require_level("level", self.level)
        study, seed = self._study(self._answers(X, reset=True), self._labels(y)), seed_of(self.random_state)
        by_label = [univariate_tests(study.with_label(label), seed) for label in range(len(study.labels))]
        self.tests_, self.statistics_, _, self.pvalues_ = map(_one_or_each, zip(*by_label, strict=True))
        self.support_ = (np.atleast_2d(self.pvalues_) < self.level).any(axis=0) | _mask(
            study, self.keep, "keep"
        )
        return self

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self, "support_")
        return self.support_


class StepwiseLogistic(TableClassifier):
    """A univariate screen at `screen` (None for none), then forward stepwise logistic regression.

    Items enter at p < `entry` and leave at p > `removal`, by likelihood ratio. `candidates` skip the screen,
    and `keep` are forced in. Under separation the estimates are Firth's.

    Learned: `selected_features_` (positions, in order of entry), `terms_` (item, level and reference of each
    coefficient), `coef_`, `intercept_`, `standard_errors_` and `cutoff_`; each is a list, one a label, when
    there are several. `notes_` says what the fit met. As everywhere in scikit-learn, `predict` cuts at 0.5:
    compare `predict_proba` with `cutoff_` for Youden's diagnosis.
    """

    def __init__(
        self,
        *,
        screen: float | None = SCREEN_LEVEL,
        entry: float = ENTRY_LEVEL,
        removal: float = REMOVAL_LEVEL,
        candidates: Columns = None,
        keep: Columns = None,
        categorical: Sequence[int] | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.screen = screen
        self.entry = entry
        self.removal = removal
        self.candidates = candidates
        self.keep = keep
        self.categorical = categorical
        self.random_state = random_state

    def _learn(self, study: Study) -> Predictor:
        self._check_levels()
        forced, seed = _mask(study, self.keep, "keep"), seed_of(self.random_state)
        exempt = forced | _mask(study, self.candidates, "candidates") | (self.screen is None)
        models, learned = [], []
        for part in map(study.with_label, range(len(study.labels))):
            offered = exempt | (univariate_tests(part, seed).p < (self.screen or 0))
            found = stepwise(part, np.flatnonzero(offered), forced, self.entry, self.removal)
            models.append(model := as_predictor(found, part))
            learned.append(
                {
                    "selected_features_": np.array([*dict.fromkeys(found.design.items)], np.int64),
                    "terms_": [self._named(study, *term) for term in found.design.terms(study)],
                    "coef_": model.coefficients,
                    "intercept_": model.intercept,
                    "standard_errors_": found.estimates.standard_errors[1:],
                    "cutoff_": youden_cutoff(part.Y, model.predict(part.X)),
                }
            )
        for name, only in learned[0].items():
            setattr(self, name, only if len(learned) == 1 else [each[name] for each in learned])
        predictor = side_by_side(study, [*models])
        self.notes_ = list(dict.fromkeys(predictor.notes))
        return predictor

    def _check_levels(self) -> None:
        _require_level("screen", 1 if self.screen is None else self.screen)
        _require_level("entry", self.entry)
        _require_level("removal", self.removal)
        if self.entry > self.removal:
            raise InputError("entry must not be above removal, or an item would enter and leave for ever.")

    def _named(self, study: Study, item: str, *codes: str | None) -> tuple[str | None, ...]:
        """A term with a DataFrame's own categories in place of their codes."""
        known = self.categories_.get(study.item_names.index(item))
        return item, *(str(known.categories[int(code)]) if known and code else code for code in codes)


def _one_or_each(parts: Sequence[Array]) -> Array:
    return parts[0] if len(parts) == 1 else np.array(parts)


def _mask(study: Study, columns: Columns, option: str) -> Bools:
    listed = as_list(columns) if columns is None or isinstance(columns, str) else columns
    by_position = dict[object, str](enumerate(study.item_names))
    return named(study, [by_position.get(column, str(column)) for column in listed], option)


def _require_level(name: str, level: float) -> None:
    if not 0 < level <= 1:
        raise InputError("{name} must be above 0 and at most 1, not {value}.", name=name, value=level)
