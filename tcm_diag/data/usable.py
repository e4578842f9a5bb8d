"""The patients whom an analysis can use, and their outcome by a horizon."""

from dataclasses import replace

import numpy as np

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.data.table import few
from tcm_diag.data.words import is_number
from tcm_diag.messages import Message
from tcm_diag.problems import InputError, Problem


def at_horizon(study: Study, column: str, horizon: float, known: Bools, drop: bool) -> Study:
    """With the event by the horizon as the outcome, and follow-up cut there. `drop` allows missing times."""
    horizon = float(horizon) if is_number(str(horizon)) else 0.0
    if horizon <= 0:
        raise InputError("--horizon must be above 0, in the time column's unit.")
    time = study.follow_up
    assert time is not None
    where = {"file": study.source, "column": column}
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
    return replace(study, Y=events, time=np.minimum(time, horizon), horizon=horizon, time_column=column)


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


def require_answers(study: Study, missing: str) -> None:
    if missing not in ("impute", "drop", "error"):
        raise InputError("--missing takes impute, drop or error, not {value}.", value=missing)
    if missing == "error" and np.isnan(study.X).any():
        row, column = divmod(int(np.isnan(study.X).argmax()), len(study.items))
        raise InputError(
            "{file}, row {row}, column {column}: the answer is missing. Fill it in, or use --missing impute.",
            file=study.source,
            row=int(study.rows[row]),
            column=study.items[column].name,
        )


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
