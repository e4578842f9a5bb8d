"""The patients whom a model is built on, and those who are kept to validate it."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from tcm_diag.arrays import Bools
from tcm_diag.data.codebook import Codebook
from tcm_diag.data.infer.new_patients import items_held
from tcm_diag.data.read import read_like, read_table
from tcm_diag.data.study import Study, row_ranks
from tcm_diag.data.table import few
from tcm_diag.data.words import key
from tcm_diag.messages import Message
from tcm_diag.problems import InputError
from tcm_diag.validation.splits import fold_numbers
from tcm_diag.values import as_list
from tcm_diag.workflows.describe.run import open_with_subgroups

_FEWEST = 10  # patients in either set
_MOST_PARTS = 20


@dataclass(frozen=True, eq=False)
class Sets:
    training: Study
    test: Study | None = None
    how: Message | None = None  # the methods sentence
    origin: Literal["", "share", "answer", "file"] = ""  # of the validation set
    left_out: dict[Message, int] = field(default_factory=dict)  # reason: rows, of both files
    lacking: tuple[str, ...] = ()  # the items that a second file has no column for; they are gaps in `test`

    def comparable(self) -> tuple[Study, Study]:
        """Both sets, with the items that both have."""
        assert self.test is not None
        return _without(self.training, self.lacking), _without(self.test, self.lacking)

    def require_items(self, used: Collection[str]) -> None:
        if self.test is not None and (absent := [name for name in self.lacking if name in used]):
            raise InputError(
                "The validation file {file} lacks items that the model uses: {items}. Add their columns to "
                "it, or leave them out of the study with --exclude.",
                file=self.test.source,
                items=few(absent, 40),
            )


def open_sets(data: Any, test: Any, by: str | None, reading: dict[str, Any], seed: int) -> Sets:
    """`test` is a share, `COL=VALUE`, a second file or None."""
    test = None if isinstance(test, str) and not test.strip() else test
    share, (column, wanted) = _share(test), _condition(test)
    try:
        study, (column, by) = open_with_subgroups(data, reading, [column, by])
    except InputError:
        if not column:
            raise
        open_with_subgroups(data, reading, [by])  # raises if the fault lies elsewhere
        raise InputError(
            "--test cannot divide the patients by {column}: there is no such column, or it identifies them.",
            column=column,
        ) from None
    if test is None:
        return Sets(study, left_out=study.left_out)
    if share is not None:
        sets = _by_share(study, share, seed)
    elif column:
        sets = _by_answer(study, column, wanted, by)
    else:
        sets = _by_file(study, *_read_second(study, test, by, reading))
    assert sets.test is not None
    if min(sets.training.n_patients, sets.test.n_patients) < _FEWEST:
        raise InputError(
            "--test leaves {training} patients to build on and {test} to validate, and each set needs at "
            "least {fewest}.",
            training=sets.training.n_patients,
            test=sets.test.n_patients,
            fewest=_FEWEST,
        )
    return sets


def _share(test: Any) -> float | None:
    try:
        share = float(str(test).removesuffix("%")) / (100 if str(test).endswith("%") else 1)
    except ValueError:
        return None
    if not 1 / _MOST_PARTS <= share <= 1 - 1 / _MOST_PARTS:
        raise InputError(
            "As a share, --test must be from 0.05 to 0.95, such as 0.3, not {value}.", value=str(test)
        )
    return share


def _condition(test: Any) -> tuple[str, list[str]]:
    if not isinstance(test, str) or os.path.isfile(test) or not re.search("[=＝]", test):  # noqa: PTH113 (it never raises)
        return "", []
    column, _, values = test.replace("＝", "=").rpartition("=")
    return column.strip(), as_list(values)


def _by_share(study: Study, share: float, seed: int) -> Sets:
    """Whole folds, so that the sets are stratified and no patient's visits are parted."""
    parts = Fraction(share).limit_denominator(min(_MOST_PARTS, max(2, study.n_units)))
    held = fold_numbers(study, max(2, parts.denominator), seed) < max(1, parts.numerator)
    how = Message(
        "Before any analysis, about {share:.0%} of the patients were drawn at random as the validation set, "
        "stratified by the diagnosis or outcome.",
        share=held.mean(),
    )
    return Sets(_training(study, ~held), _part(study, held), how, "share", study.left_out)


def _by_answer(study: Study, column: str, wanted: list[str], by: str) -> Sets:
    levels = {key(level): level for level in study.subgroup_levels[column]}
    if unknown := [value for value in wanted or [""] if key(value) not in levels]:
        raise InputError(
            "No patient has {column} = {value}. For --test, choose from {levels}.",
            column=column,
            value=unknown[0],
            levels=few(list(levels.values()), 20),
        )
    values = [levels[key(value)] for value in wanted]
    held = np.isin(study.subgroups[column], values)
    in_both = np.zeros(len(study), bool)
    if study.patients is not None:
        in_both = ~held & np.isin(study.patients, study.patients[held])
    left_out = study.left_out | _counted(Message("Other visits of validation patients"), in_both)
    # The column says which set a patient is in, so no model may learn from it.
    study = _without(study, [column])
    if column != by:
        study = replace(
            study, subgroups={name: part for name, part in study.subgroups.items() if name != column}
        )
    how = Message(
        "The patients whose {column} was {values} formed the validation set.", column=column, values=values
    )
    return Sets(_training(study, ~held & ~in_both), _part(study, held), how, "answer", left_out)


def _read_second(
    study: Study, source: Any, by: str, reading: dict[str, Any]
) -> tuple[Study, tuple[str, ...]]:
    """Its patients, and the items that it lacks: another centre may have asked only the model's."""
    lacking: tuple[str, ...] = ()
    if not isinstance(source, Study):
        shared = {name: reading.get(name) for name in ("na", "missing", "encoding")}
        table = read_table(source, encoding=shared["encoding"])
        # With none of them, the reader says what it found in their place.
        held = items_held((study.codebook or Codebook()).narrowed(study.items, study.labels), table)
        lacking = tuple(name for name in study.item_names if held and name not in held)
        source = read_like(_without(study, lacking), table, by=by or None, **shared)
        if lacking:
            X = np.full((len(source), len(study.items)), np.nan)
            X[:, np.isin(study.item_names, lacking, invert=True)] = source.X
            source = replace(source, X=X, items=study.items)
    codings = [[(item.name, item.values, item.levels) for item in one.items] for one in (source, study)]
    if codings[0] != codings[1] or source.labels != study.labels:
        raise InputError("The two studies must have the same items and labels. Give `test` the file instead.")
    return source.in_canonical_order(), lacking


def _without(study: Study, names: Collection[str]) -> Study:
    return study.with_items([place for place, name in enumerate(study.item_names) if name not in names])


def _by_file(training: Study, test: Study, lacking: tuple[str, ...]) -> Sets:
    seen = _also_in(_without(training, lacking), _without(test, lacking))
    reasons = dict.fromkeys([*training.left_out, *test.left_out])
    left_out = {reason: training.left_out.get(reason, 0) + test.left_out.get(reason, 0) for reason in reasons}
    left_out |= _counted(Message("In the validation file, but also in the training file"), seen)
    if seen.all():
        raise InputError(
            "The patients of {file} are all in the training data. Give --test other patients.",
            file=test.source,
        )
    how = Message("The validation set came from a separate file.")
    return Sets(training, _part(test, ~seen), how, "file", left_out, lacking)


def _also_in(training: Study, test: Study) -> Bools:
    """The validation rows that are training patients: by identifier, or by a copy that is no accident."""
    ranks = row_ranks(np.vstack([np.column_stack([study.X, study.Y]) for study in (training, test)]))
    own, theirs = ranks[: len(training)], ranks[len(training) :]
    # Where training patients often answer alike, a validation patient who does so is no copy.
    copied = np.isin(theirs, own) & (len(np.unique(own)) > 0.98 * len(own))
    if training.ids is None or test.ids is None:
        return copied
    ids, others = (set(study.ids.tolist()) - {""} for study in (training, test) if study.ids is not None)
    if ids and others and min(ids) == min(others) and len(ids & others) > min(len(ids), len(others)) / 2:
        same = set(zip(training.ids.tolist(), own.tolist(), strict=True))  # each file numbers its own rows
        matched = np.array([pair in same for pair in zip(test.ids.tolist(), theirs.tolist(), strict=True)])
        return copied | (matched if matched.mean() > 0.5 else False)
    return copied | np.array([name in ids for name in test.ids.tolist()])


def _counted(reason: Message, rows: Bools) -> dict[Message, int]:
    return {reason: int(rows.sum())} if rows.any() else {}


def _part(study: Study, rows: Bools) -> Study:
    return replace(study.take(rows), left_out={}).in_canonical_order()


def _training(study: Study, rows: Bools) -> Study:
    """These rows, with no trace of the others in what is known of the measurements' ranges."""
    part, items = _part(study, rows), list(study.items)
    for column, item in enumerate(items):
        if item.span and not item.declared and len(given := part.X[~np.isnan(part.X[:, column]), column]):
            items[column] = replace(item, span=(float(given.min()), float(given.max())))
    return replace(part, items=tuple(items))
