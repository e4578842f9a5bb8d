"""Joining the columns that were read into a `Study`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.data.answers import Answers, Style
from tcm_diag.data.coding import code, infer_item
from tcm_diag.data.formats import Source
from tcm_diag.data.options import Headers
from tcm_diag.data.readings import Inspection, Reading
from tcm_diag.data.roles import reason_by_header
from tcm_diag.data.study import Study
from tcm_diag.data.table import Column, few
from tcm_diag.data.words import MISSING, all_normal, is_number
from tcm_diag.messages import Message
from tcm_diag.problems import InputError, Problem

_BLOCK = 16  # columns written at once, so that each row of X is visited seldom
_PAIRS_BY_CHANCE = 0.05
_NO_IDENTIFIER = MISSING | {"-", "无", "none"}


def raise_first(problems: Sequence[Message]) -> None:
    if problems:
        # The template is not a literal here, as the message was written where the fault was found.
        raise partial(InputError, problems[0].template)(**problems[0].values)


def assemble(found: Inspection, source: Source, missing: str) -> tuple[Study, Bools]:
    """Every row of the table, and whose labels are all known."""
    if missing not in ("impute", "drop", "error"):
        raise InputError("--missing takes impute, drop or error, not {value}.", value=missing)
    table, items = found.table, found.having("item")
    X, Y = _matrix(items, len(table)), _matrix(found.labels, len(table))
    if missing == "error" and np.isnan(X).any():
        row, column = divmod(int(np.isnan(X).argmax()), X.shape[1])
        raise InputError(
            "{file}, row {row}, column {column}: the answer is missing. Fill it in, or use --missing impute.",
            file=table.source,
            row=int(table.rows[row]),
            column=items[column].name,
        )
    ids = found.identifiers[0] if found.identifiers else None
    patients, groups, group_notes = _groups(found, _copies(found))
    counted = [
        Message("{reason}: {count} left out.", reason=why, count=n) for why, n in table.left_out.items()
    ]
    simulated = isinstance(source, pd.DataFrame) and bool(source.attrs.get("simulated"))
    study = Study(
        X,
        Y == 1,
        tuple(reading.item for reading in items if reading.item),
        tuple(reading.name for reading in found.labels),
        table.rows,
        codings=tuple(r.item for r in found.labels if r.item and r.item.spellings),
        ids=ids.cells if ids else None,
        groups=groups,
        patients=patients,
        files=table.files,
        label_levels={r.name: r.item.levels for r in found.labels if r.item},
        source=table.source,
        simulated=simulated or (ids is not None and "".join(ids.texts).count("simulated-") == len(ids.texts)),
        titles={r.name: titles for r in (*items, *found.labels) if (titles := _titles(r))},
        left_out=table.left_out,
        notes=(*counted, *found.notes, *group_notes),
    )
    return study, np.isnan(Y).sum(axis=1) == 0


def at_horizon(study: Study, reading: Reading, horizon: float, known: Bools, drop: bool) -> Study:
    """With the event by the horizon as the outcome, and follow-up cut there. `drop` allows missing times."""
    horizon = float(horizon) if is_number(str(horizon)) else 0.0
    if horizon <= 0:
        raise InputError("--horizon must be above 0, in the time column's unit.")
    time = reading.values
    where = {"file": study.source, "column": reading.name}
    if (time < 0).any():
        raise InputError(
            "{file}, row {row}, column {column}: the follow-up time {value:g} is negative. Correct it.",
            row=int(study.rows[(time < 0).argmax()]),
            value=time[(time < 0).argmax()],
            **where,
        )
    if not drop and (gaps := np.isnan(time) & known).any():
        raise InputError(
            "{file}, row {row}, column {column}: the follow-up time is missing. Fill it in, or leave out "
            "incomplete patients with --missing drop.",
            row=int(study.rows[gaps.argmax()]),
            **where,
        )
    events = study.Y & (time <= horizon)[:, None]
    return replace(study, Y=events, time=np.minimum(time, horizon), horizon=horizon, time_column=reading.name)


def leave_out(
    study: Study, known: Bools, drop: bool, timeless: Bools | bool = False
) -> tuple[Study, list[Problem]]:
    """The patients whom an analysis can use, and why the others are left out. `drop` wants every answer."""
    gaps, n_items = _count_missing(study.X, axis=1), len(study.items)
    reasons = [
        ("missing_label", Message("A label is missing"), ~known),
        ("missing_time", Message("The follow-up time is missing"), timeless),
        ("missing_answer", Message("An answer is missing"), drop & (gaps > 0)),
        ("no_answers", Message("No item is answered"), (n_items > 2) & (gaps == n_items)),
    ]
    keep, left_out, problems = np.ones(len(study), bool), dict(study.left_out), []
    for name, reason, lacking in reasons:
        if len(rows := study.rows[lacking & keep]):
            sentence = Message(
                "{reason}: {count} left out (rows {rows}).",
                reason=reason,
                count=len(rows),
                rows=few(rows.tolist()),
            )
            problems.append(Problem(name, sentence, rows=rows))
            left_out[reason] = len(rows)
            keep &= np.logical_not(lacking)
    return replace(study if keep.all() else study.take(keep), left_out=left_out), problems


def missing_notes(study: Study) -> list[Message]:
    counts = _count_missing(study.X, axis=0)
    worst = [f"{study.items[i].name} {counts[i]}" for i in np.argsort(-counts, kind="stable") if counts[i]]
    note = Message(
        "Missing answers, which a model fills in from its training patients: {count} ({columns}).",
        count=int(counts.sum()),
        columns=few(worst, 8),
    )
    return [note] if worst else []


def _count_missing(X: Floats, axis: int) -> Ints:
    gaps = np.isnan(X)
    return gaps.sum(axis=axis) if gaps.any() else np.zeros(X.shape[1 - axis], int)


def _matrix(readings: Sequence[Reading], rows: int) -> Floats:
    matrix = np.empty((rows, len(readings)))
    for start in range(0, len(readings), _BLOCK):
        matrix[:, start : start + _BLOCK] = np.array([r.values for r in readings[start : start + _BLOCK]]).T
    return matrix


def _titles(reading: Reading) -> dict[str, str]:
    if reading.entry:
        return reading.entry.titles
    title = reading.column.title
    return {"en": title, "zh": title} if len(title) > 1 and title != reading.name else {}


def _copies(found: Inspection) -> Ints | None:
    """A number for each row, shared by rows too alike to be two patients. None if there are none."""
    items, rows = found.having("item"), len(found.table)
    measured = [reading for reading in items if reading.item and not reading.item.values]
    if found.table.as_is or len(measured) < 2:  # many patients give the same yes/no answers
        return None
    digests = np.zeros(rows, np.int64)
    for reading in (*items, *found.labels):
        digests *= 0x1E3779B97F4A7C15
        digests += reading.column.codes
    unmeasured = np.all([reading.column.blank[reading.column.codes] for reading in measured], axis=0)
    alike = np.where(unmeasured, rows + np.arange(rows), pd.factorize(digests)[0])
    if np.bincount(alike).max() == 1:
        return None
    agreeing = np.prod([((reading.column.counts / rows) ** 2).sum() for reading in items])
    return alike if agreeing * rows**2 / 2 < _PAIRS_BY_CHANCE else None


def _groups(found: Inspection, copies: Ints | None) -> tuple[Ints | None, Ints | None, list[Message]]:
    """Rows are joined by a shared group or identifier, directly or through other rows."""
    links, notes = [], []
    if copies is not None:
        links.append(copies)
        notes.append(
            Message(
                "Rows that copy an earlier one, measurements included: {count}. Copies stay in one fold; "
                "`tcm-diag check` lists them.",
                count=len(copies) - len(np.unique(copies)),
            )
        )
    for column in found.identifiers:
        link = _link(column)
        if repeats := len(link) - np.count_nonzero(np.bincount(link)):
            links.append(link)
            notes.append(
                Message(
                    "Rows that repeat an earlier {column}: {count}. Each patient's rows stay in one fold.",
                    column=column.name,
                    count=repeats,
                )
            )
    patients = _joined(links) if links else None
    for reading in found.having("group"):
        column = reading.column
        if column.blank.any():
            raise InputError(
                "{file}, row {row}, column {column}: the group is missing. Fill it in.",
                file=found.table.source,
                row=int(found.table.rows[column.blank[column.codes].argmax()]),
                column=column.name,
            )
        links.append(pd.factorize(np.array(all_normal(column.texts), object))[0][column.codes])
    if not links:
        return None, None, notes
    groups = _joined(links)
    for reading in found.having("group"):
        if not groups.any() and links[-1].any() and found.identifiers:
            raise InputError(
                "The same {column} stands under every {group}, so all rows would share one fold. If each "
                "{group} numbers its own patients, make the numbers differ, as in A001 and B001.",
                column=found.identifiers[0].name,
                group=reading.name,
            )
    return patients, groups, notes


def _link(column: Column) -> Ints:
    """A number for each row, shared by rows with one identifier. Rows without one share nothing."""
    spellings = all_normal(column.texts)
    if len(set(spellings)) == len(column.codes):
        return np.arange(len(spellings))
    words = pd.Series(spellings, dtype=object)
    link = pd.factorize(words.mask(words.isin(_NO_IDENTIFIER)))[0][column.codes]
    return np.where(link < 0, len(words) + np.arange(len(link)), link)


def _joined(links: list[Ints]) -> Ints:
    groups, before = np.arange(len(links[0])), None
    while before is None or (groups != before).any():
        before = groups
        for link in links:
            first = np.full(link.max() + 1, len(groups))
            np.minimum.at(first, link, groups)
            groups = first[link]
        groups = groups[groups]
    return np.unique(groups, return_inverse=True)[1]


def with_subgroups(study: Study, found: Inspection, by: object) -> Study:
    """With each row's answer, as text, in the columns that `by` names."""
    headers = Headers([*(r.column for r in found.readings), *found.table.columns], study.source, found.scale)
    answers, levels = {}, {}
    for column in headers.many(by, "--by"):
        if column in found.identifiers or reason_by_header(column) in ("identifier", "name"):
            raise InputError(
                "Column {column} identifies patients. Choose another for --by.", column=column.name
            )
        cells = Answers.of(column)
        item = infer_item(cells)
        values = code(cells, item, Style()).values
        names = np.array(["" if value != value else item.answer(value) for value in values.tolist()], object)
        answers[column.name] = names[column.codes]
        levels[column.name] = tuple(dict.fromkeys(filter(None, names[np.argsort(values)])))
    return replace(study, subgroups=answers, subgroup_levels=levels)
