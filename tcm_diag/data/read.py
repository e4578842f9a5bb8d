"""A file as a `Study`: its cells are read, a codebook is inferred or given, and the codebook is applied."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from tcm_diag.arrays import Bools
from tcm_diag.data import formats
from tcm_diag.data.apply import build_study
from tcm_diag.data.codebook import Codebook
from tcm_diag.data.formats import Source
from tcm_diag.data.infer.codebook import infer
from tcm_diag.data.infer.known_scale import known_scale
from tcm_diag.data.infer.new_patients import adapt
from tcm_diag.data.inspection import Inspection
from tcm_diag.data.request import given
from tcm_diag.data.scales.scale import Scale, load_scale
from tcm_diag.data.study import Study
from tcm_diag.data.table import Table, few
from tcm_diag.data.usable import at_horizon, leave_out, missing_notes, require_answers
from tcm_diag.messages import Message
from tcm_diag.problems import InputError, Problem, Remedy

Names = str | Sequence[str] | None


def read_study(
    source: Source | Table,
    *,
    labels: Names = None,
    outcome: str | None = None,
    time: str | None = None,
    horizon: float | None = None,
    items: Names = None,
    exclude: Names = None,
    id: Names = None,
    group: str | None = None,
    split: Names = None,
    by: Names = None,
    positive: Any = None,
    na: Any = None,
    kind: Any = None,
    levels: Any = None,
    blank: Any = None,
    frequency: str | None = None,
    min_count: int | None = None,
    layout: str | None = None,
    missing: str | None = None,
    scale: Scale | str | os.PathLike[str] | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    labels_needed: bool = True,
) -> Study:
    """Read the patients of a file or a DataFrame.

    Each option is the flag of the same name. Those that say something of a column (`positive`, `na`, `kind`,
    `levels`, `blank`) take ``{"COL": value}``, ``"COL=value"`` or a list of those. `positive`, `na` and
    `blank` also take one value for all columns. Missing answers stay NaN, to be filled in from training rows.

    Parameters
    ----------
    source : str, path or DataFrame
        A CSV, Excel, SPSS, Stata, EpiData, ARFF or MATLAB file, or a table.
    labels : str or list of str, optional
        The syndromes' columns, ``"last:6"``, ``"first:6"``, or one column that lists them.
    outcome : str, optional
        The column of one yes/no outcome, in place of `labels`.
    time : str, optional
        The column of follow-up time.
    horizon : float, optional
        The outcome is the event by this time.
    items : str or list of str, optional
        Use only these columns as items.
    exclude : str or list of str, optional
        Leave these columns out.
    id : str or list of str, optional
        The columns that identify a patient.
    group : str, optional
        Rows with one value here stay in one fold.
    split : str or list of str, optional
        Columns that list several symptoms in one cell.
    by : str or list of str, optional
        Columns whose answers are also kept as text, in `Study.subgroups`.
    positive : str, list or dict, optional
        The value that means yes, where the coding does not say.
    na : str, list or dict, optional
        Codes that mean missing, or ``"none"`` if those that look so are real.
    kind : str, list or dict, optional
        ``"binary"``, ``"graded"``, ``"categorical"`` or ``"numeric"``. It makes any column an item.
    levels : str, list or dict, optional
        An item's answers in order. The first is a regression's reference.
    blank : str, list or dict, optional
        What an empty cell means: ``"no"`` or ``"missing"``.
    frequency : str, optional
        The column that says how many patients each row stands for.
    min_count : int, optional
        Leave out listed symptoms and syndromes that fewer patients have.
    layout : {"visit", "syndrome", "symptom"}, optional
        What a row is. A patient's rows for each syndrome or symptom are joined; visits never are.
    missing : {"impute", "drop", "error"}, default "impute"
        What to do about patients with a missing answer.
    scale : str, path or Scale, optional
        A scale or saved codebook, or ``"none"``. By default, a bundled scale is used if the headers match it.
    sheet : str or int, optional
        A workbook's sheet, by name or by number from 1.
    encoding : str, optional
        A text file's encoding.
    labels_needed : bool, default True
        Whether a file without syndromes or an outcome is an error.

    Returns
    -------
    Study

    Raises
    ------
    InputError
        If the file can be read in two ways. Its `problems` hold every open question, with `remedies`.

    Examples
    --------
    >>> import pandas as pd
    >>> from tcm_diag import read_study
    >>> forms = pd.DataFrame({"咳嗽": ["无", "重", "轻"], "证型": ["风寒", "风热、痰湿", "风热"]})
    >>> study = read_study(forms)
    >>> study.labels, study.X[:, 0].tolist()
    (('风寒', '风热', '痰湿'), [0.0, 3.0, 1.0])
    """
    options = dict(locals())
    found = inspect(options.pop("source"), **{k: v for k, v in options.items() if k != "labels_needed"})
    require_settled(found, labels_needed)
    study, known = _applied(found)
    study = _usable(study, known, found.codebook.reading)
    if "outcome" in found.codebook.reading:
        _require_both_outcomes(study)
    return study


def read_table(source: Source | Table, sheet: str | int | None = None, encoding: str | None = None) -> Table:
    """The cells of a file or a DataFrame, with a header for every column."""
    if isinstance(source, Table):
        return source
    table = formats.read_table(source, sheet, encoding)
    columns = [c if c.name else replace(c, name=f"Unnamed: {at}") for at, c in enumerate(table.columns)]
    simulated = isinstance(source, pd.DataFrame) and bool(source.attrs.get("simulated"))
    return replace(table, columns=columns, simulated=simulated)


def inspect(source: Source | Table, **options: Any) -> Inspection:
    """How each column is read under `read_study`'s options. Labels are optional, and questions stay open."""
    options = given(options)
    scale = options.pop("scale", None)
    if scale is not None and str(scale).lower() != "none":
        scale = load_scale(scale)
        options = _with_saved(options, scale.reading)
    if isinstance(source, pd.DataFrame):
        options = _with_saved(
            options, {k: source.attrs[k] for k in ("outcome", "time") if source.attrs.get(k) in source}
        )
    if "horizon" in options and not {"outcome", "time"} <= options.keys():
        raise InputError("--horizon needs --outcome and --time.")
    table = _table_for(source, options, scale)
    return Inspection.of(table, *infer(table, known_scale(table, scale), options))


def read_patients(source: Source | Table, codebook: Codebook, **options: Any) -> tuple[Study, Bools]:
    """Every row of a new file with exactly the codebook's items, and whose labels are known.

    Columns are matched by name, title or alias. The study has the labels only if the file holds them all, and
    for a `horizon` the follow-up time too.
    """
    options = given(options)
    table = read_table(source, options.get("sheet"), options.get("encoding"))
    adapted, decisions, notes = adapt(codebook, table, options)
    timed = {"horizon": options["horizon"]} if adapted.time else {}
    found = Inspection.of(table, replace(adapted, reading=timed), decisions)
    if found.problems:
        raise InputError.of(found.problems)
    study, known = build_study(found.codebook, table, found.variables)
    require_answers(study, options.get("missing", "impute"))
    known &= bool(study.labels)
    if codebook.time and study.follow_up is not None:
        known &= ~np.isnan(study.follow_up)
        study = at_horizon(study, codebook.time.name, options["horizon"], known, drop=True)
    notes = [
        *table.notes,
        *found.assumptions,
        *study.notes,
        *notes,
        *missing_notes(study),
        *_unusual(study, codebook),
    ]
    return replace(study, items=codebook.items, notes=tuple(notes)), known


def read_like(study: Study, source: Source | Table, **options: Any) -> Study:
    """Another file's patients, with this study's items and labels. Those without labels are left out."""
    codebook = (study.codebook or Codebook()).narrowed(study.items, study.labels)
    other, known = read_patients(source, codebook, horizon=study.horizon, **options)
    if not other.labels:
        raise InputError("{file} lacks the columns {columns}.", file=other.source, columns=few(study.labels))
    timeless = np.isnan(other.follow_up) if other.follow_up is not None else False
    other, gaps = leave_out(other, known, options.get("missing") == "drop", timeless)
    return replace(other, notes=(*other.notes, *(gap.sentence for gap in gaps)))


def require_settled(found: Inspection, labels_needed: bool = True) -> None:
    """Raises every open question at once."""
    problems, source = list(found.problems), found.table.source
    if labels_needed and not found.codebook.labels:
        sentence = Message(
            "Which columns of {file} are the syndromes or the outcome? Add --labels a,b,c or "
            "--labels last:6, or --outcome COL. Its last columns are {columns}.",
            file=source,
            columns=[column.name for column in found.table.columns[-8:]],
        )
        if found.codebook.having("syndromes"):
            sentence = Message(
                "No syndrome of {file} is left. Lower --min-count, or name others.", file=source
            )
        problems.insert(0, Problem("no_labels", sentence, stops=True, option="labels"))
    elif not found.codebook.items and not problems:
        sentence = Message(
            "No column of {file} is left as an item. `tcm-diag check` shows how each was read.", file=source
        )
        texts = found.codebook.having("text")
        if texts:
            hint = Message("If a column lists symptoms, name it with --split: {columns}.", columns=few(texts))
            sentence = Message("{first} {second}", first=sentence, second=hint)
        remedies = tuple(Remedy(Message("{column} lists symptoms", column=c), {"split": [c]}) for c in texts)
        problems.append(Problem("no_items", sentence, stops=True, remedies=remedies))
    if problems:
        raise InputError.of(problems)


def _with_saved(options: dict[str, Any], saved: Mapping[str, Any]) -> dict[str, Any]:
    """Another target makes a saved one void, with its horizon."""
    void = {"labels", "outcome"} if options.keys() & {"labels", "outcome"} else set()
    if "labels" in options or options.get("outcome", saved.get("outcome")) != saved.get("outcome"):
        void.add("horizon")
    return {name: value for name, value in saved.items() if name not in void} | options


def _table_for(source: Source | Table, options: dict[str, Any], scale: object) -> Table:
    """A scale's sheet and encoding are those of the file that it was drafted from, and may not fit."""
    saved = scale.reading if isinstance(scale, Scale) else {}
    inherited = [name for name in ("sheet", "encoding") if name in saved and options[name] is saved[name]]
    try:
        table = read_table(source, options.get("sheet"), options.get("encoding"))
        if not inherited or (isinstance(scale, Scale) and any(scale.find(c.name) for c in table.columns)):
            return table
    except InputError:
        if not inherited:
            raise
    return read_table(
        source, *(None if name in inherited else options.get(name) for name in ("sheet", "encoding"))
    )


def _applied(found: Inspection) -> tuple[Study, Bools]:
    study, known = build_study(found.codebook, found.table, found.variables)
    return replace(study, notes=(*found.notes, *study.notes), assumptions=tuple(found.assumptions)), known


def _usable(study: Study, known: Bools, reading: Mapping[str, Any]) -> Study:
    missing = reading.get("missing", "impute")
    require_answers(study, missing)
    timeless: Bools | bool = False
    if "horizon" in reading and study.follow_up is not None:
        timeless = np.isnan(study.follow_up)
        study = at_horizon(study, reading["time"], reading["horizon"], known, drop=missing == "drop")
    study, gaps = leave_out(study, known, missing == "drop", timeless)
    if not len(study):
        reason = gaps[-1].sentence if gaps else ""
        raise InputError("No patient of {file} is left. {reason}", file=study.source, reason=reason)
    return replace(study, notes=(*study.notes, *(gap.sentence for gap in gaps), *missing_notes(study)))


def _require_both_outcomes(study: Study) -> None:
    if study.horizon is not None and not study.Y.any():
        raise InputError(
            "Nobody has the event by the horizon {horizon:g}. Give a later --horizon, "
            "in the time column's unit.",
            horizon=study.horizon,
        )
    if study.horizon is None and study.Y.all() == study.Y.any():
        raise InputError(
            "The outcome {column} is the same for every patient. Choose one that has both values.",
            column=study.labels[0],
        )


def _unusual(study: Study, codebook: Codebook) -> list[Message]:
    ranges = [(*item.span, *item.values) or (-np.inf, np.inf) for item in codebook.items]
    beyond = ([min(each) for each in ranges] > study.X) | ([max(each) for each in ranges] < study.X)
    notes = []
    if names := [study.items[column].name for column in np.flatnonzero(beyond.any(axis=0))]:
        notes.append(
            Message("Some answers lie beyond those that the model has seen: {columns}.", columns=few(names))
        )
    return notes
