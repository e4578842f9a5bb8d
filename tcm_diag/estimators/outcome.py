"""The univariate screen and stepwise logistic regression as scikit-learn estimators."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from tcm_diag.arrays import Array, Bools
from tcm_diag.data.study import Study
from tcm_diag.estimators.base import TableClassifier, TableInput, seed_of
from tcm_diag.metrics.cutoffs import youden_cutoff
from tcm_diag.models.base import Predictor, side_by_side
from tcm_diag.models.regression.linear import Linear
from tcm_diag.models.regression.shrinkage import shrunk
from tcm_diag.options import Settings
from tcm_diag.problems import InputError
from tcm_diag.selection.stepwise import ENTRY_LEVEL, REMOVAL_LEVEL, Levels, stepwise
from tcm_diag.selection.univariate import SCREEN_LEVEL, named, univariate_tests
from tcm_diag.values import as_list

Columns: TypeAlias = str | Sequence[int | str] | None  # positions, or a DataFrame's names


class UnivariateScreen(SelectorMixin, TableInput):
    """Keeps the items whose own test against the outcome has a small p value.

    Categories and two-valued items get Pearson's chi-square test, with Yates' correction or Fisher's exact
    test in its place where counts are small. Other numbers get a logistic likelihood-ratio test. Each test
    uses the answers that were given. With several labels or classes, an item stays if it passes for any.

    Parameters
    ----------
    level : float, default 0.10
        An item passes at a p value below this.
    keep : str or sequence of int or str, optional
        Items that stay whatever their tests, by position or by a DataFrame's names.
    categorical : sequence of int, optional
        The positions of columns whose numbers have no order. A DataFrame's text columns need no listing.
    random_state : int, default 0
        Seeds Fisher's test of a table that is too large to enumerate.

    Attributes
    ----------
    tests_, statistics_, pvalues_ : ndarray
        Each item's test by name, its statistic and its p value; (labels, items) with several labels.

    Examples
    --------
    >>> from tcm_diag import UnivariateScreen
    >>> X = [[1, 0], [1, 1], [1, 0], [1, 1], [0, 0], [0, 1], [0, 0], [0, 1]]
    >>> UnivariateScreen().fit(X, [1, 1, 1, 1, 0, 0, 0, 0]).get_support().tolist()
    [True, False]
    """

    _takes_gaps = True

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
    """A univariate screen, then forward stepwise logistic regression by likelihood ratio.

    Missing training answers are imputed 20 times, and items are chosen and pooled by Rubin's rules. In a
    prediction, a missing answer makes its item's mean contribution. Under separation the estimates are
    Firth's. Probabilities come from coefficients that are shrunk for the choice of items.

    Parameters
    ----------
    screen : float or None, default 0.10
        An item passes the screen at a p value below this. None offers every item to the search.
    entry : float, default 0.05
        An item enters at a p value below this.
    removal : float, default 0.10
        An item leaves at a p value above this.
    candidates : str or sequence of int or str, optional
        Items that skip the screen, by position or by a DataFrame's names.
    keep : str or sequence of int or str, optional
        Items that are forced into the model.
    shrink : bool, default True
        Whether to shrink the coefficients for prediction.
    categorical : sequence of int, optional
        The positions of columns whose numbers have no order. A DataFrame's text columns need no listing.
    random_state : int, default 0
        Seeds the imputations, and Fisher's test of a large table.

    Attributes
    ----------
    selected_features_ : ndarray
        The items' positions, in order of entry. With several labels this and the next six are lists.
    terms_ : list of tuple
        The item, level and reference level of each coefficient.
    coef_, intercept_, standard_errors_ : ndarray, float, ndarray
        The unshrunk estimates, as `screen` reports them.
    shrinkage_ : float
        What `predict_proba` multiplies the coefficients by, with an intercept refitted to suit.
    cutoff_ : float
        Youden's cut-off. As everywhere in scikit-learn, `predict` cuts at 0.5.
    notes_ : list of str
        What the fit met, such as separation.

    Examples
    --------
    >>> from tcm_diag import StepwiseLogistic
    >>> from tcm_diag.data.simulate_outcome import simulate_outcome
    >>> patients = simulate_outcome()
    >>> model = StepwiseLogistic().fit(patients[["age", "sex", "albumin"]], patients["outcome"])
    >>> sorted(item for item, level, reference in model.terms_)
    ['age', 'albumin']
    """

    _takes_gaps = True

    def __init__(
        self,
        *,
        screen: float | None = SCREEN_LEVEL,
        entry: float = ENTRY_LEVEL,
        removal: float = REMOVAL_LEVEL,
        candidates: Columns = None,
        keep: Columns = None,
        shrink: bool = True,
        categorical: Sequence[int] | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.screen = screen
        self.entry = entry
        self.removal = removal
        self.candidates = candidates
        self.keep = keep
        self.shrink = shrink
        self.categorical = categorical
        self.random_state = random_state

    def _learn(self, study: Study) -> Predictor:
        self._check_levels()
        candidates, keep = _names(study, self.candidates, "candidates"), _names(study, self.keep, "keep")
        settings = Settings(candidates=candidates, keep=keep, seed=seed_of(self.random_state))
        models, learned = [], []
        for part in map(study.with_label, range(len(study.labels))):
            found = stepwise(part, settings, Levels(self.screen, self.entry, self.removal))
            regression, coefficients = found.regression, found.regression.coefficients(found.final)
            model = Linear(found.design, float(coefficients[0]), coefficients[1:], found.design.means(part))
            model = shrunk(part, found) if self.shrink else model
            models.append(replace(model, notes=tuple(found.notes)))
            learned.append(
                {
                    "selected_features_": np.array([*dict.fromkeys(found.design.items)], np.int64),
                    "terms_": [self._named(study, *term) for term in found.design.terms(study)],
                    "coef_": coefficients[1:],
                    "intercept_": float(coefficients[0]),
                    "standard_errors_": (
                        regression.spread(found.final).errors / regression.scales[found.chosen]
                    )[1:],
                    "shrinkage_": model.shrinkage,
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


def _names(study: Study, columns: Columns, option: str) -> tuple[str, ...]:
    return tuple(compress(study.item_names, _mask(study, columns, option)))


def _require_level(name: str, level: float) -> None:
    if not 0 < level <= 1:
        raise InputError("{name} must be above 0 and at most 1, not {value}.", name=name, value=level)
