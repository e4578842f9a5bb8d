"""The lasso's path and its cross-validation, added to a command's result."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from tcm_diag.data.study import Study
from tcm_diag.lazy import call_lazily
from tcm_diag.messages import Message
from tcm_diag.models.regression.lasso import LassoPath, best_places, lasso_paths
from tcm_diag.options import Settings
from tcm_diag.report.layout import Layout
from tcm_diag.report.table import View
from tcm_diag.report.wording import Wording
from tcm_diag.result import Result
from tcm_diag.selection.censoring import weighted

if TYPE_CHECKING:
    from tcm_diag.report.figures.plan import Plan

_HEADINGS = {
    "penalty": Message("Penalty λ"),
    "log_penalty": Message("ln λ"),
    "deviance": Message("Binomial deviance"),
    "deviance_se": Message("SE"),
    "standardized": Message("Standardised coefficient"),
    "penalty_rule": Message("Rule"),
    "chosen": Message("Chosen"),
    "terms": Message("Non-zero coefficients"),
}
RULES = {"min": Message("λ.min"), "1se": Message("λ.1se"), "given": Message("The given λ")}


def add_lasso(result: Result, study: Study, settings: Settings) -> None:
    """Give a result the tables and figures of the lasso on this whole study, which is in canonical order."""
    paths = lasso_paths(weighted(study), settings)
    for name, table in (("lasso_penalty", _rules), ("lasso_validation", _steps), ("lasso_path", _terms)):
        parts = [
            table(paths[at], study, settings).assign(label=study.labels[at]) for at in study.commonest_labels
        ]
        whole = pd.concat(parts, ignore_index=True)
        result.tables[name] = whole[["label", *whole.columns[:-1]]]
    result.headings = _HEADINGS | result.headings
    result.codes = result.codes | {"penalty_rule": RULES}
    before = result.layout
    result.layout = replace(before, views=partial(_views, before), figures=partial(_figures, before))


def _steps(path: LassoPath, study: Study, settings: Settings) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "penalty": path.penalties,
            "log_penalty": np.log(path.penalties),
            "terms": np.count_nonzero(path.coefficients, axis=1),
            "deviance": path.deviance,
            "deviance_se": path.errors,
        }
    )


def _rules(path: LassoPath, study: Study, settings: Settings) -> pd.DataFrame:
    """The penalties that the two usual rules choose, and any that the user gave."""
    places = best_places(path.deviance, path.errors)
    rows = dict(
        zip(places, _steps(path, study, settings).iloc[[*places.values()]].to_dict("records"), strict=True)
    )
    chosen = settings.penalty if isinstance(settings.penalty, str) else "given"
    used = {"penalty": path.penalty, "log_penalty": np.log(path.penalty), "terms": len(path.model.design)}
    rows[chosen] = rows.get(chosen, {}) | used
    return pd.DataFrame(
        [{"penalty_rule": rule, **row, "chosen": rule == chosen} for rule, row in rows.items()]
    )


def _terms(path: LassoPath, study: Study, settings: Settings) -> pd.DataFrame:
    """Every coefficient that is not 0, at each penalty, from the largest."""
    places, columns = path.coefficients.nonzero()
    terms = pd.DataFrame(path.design.terms(study), columns=["item", "level", "reference"], dtype=object)
    coefficients = path.coefficients[places, columns]
    return terms.iloc[columns].assign(
        penalty=path.penalties[places], coef=coefficients, standardized=coefficients * path.spreads[columns]
    )


def _views(before: Layout, words: Wording) -> Iterator[View]:
    yield from before.views(words)
    frame = words.result["lasso_penalty"]
    frame = frame.assign(penalty=[f"{penalty:#.3g}" for penalty in frame["penalty"]])
    note = Message(
        "λ.min had the least cross-validated deviance (mean ± SE over the folds); λ.1se is the largest "
        "penalty within one SE of that."
    )
    yield View(
        Message("The lasso's penalty, chosen on all patients"),
        frame.drop(columns="label") if words.is_of_one_outcome else frame,
        1 if words.is_of_one_outcome else 2,
        notes=[note],
        once=() if words.is_of_one_outcome else ("label",),
        optional=("log_penalty",),
        detail=not words.is_of_one_outcome,
        numeric=("penalty",),
        name="lasso",
    )


def _figures(before: Layout, words: Wording) -> Iterator["Plan"]:
    yield from before.figures(words)
    yield from call_lazily(f"{__package__}.figures:figures", words)
