"""New patients, read in the coding that a model was fitted with."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tcm_diag.arrays import Bools
from tcm_diag.data import roles
from tcm_diag.data.answers import Answers, Style
from tcm_diag.data.assemble import assemble, at_horizon, missing_notes, raise_first, with_subgroups
from tcm_diag.data.columns import exempt_rows
from tcm_diag.data.formats import Source, read_table
from tcm_diag.data.item import Item
from tcm_diag.data.lists import split_column
from tcm_diag.data.options import Headers, PerColumn, missing_codes, repeated_header
from tcm_diag.data.reader import Reader
from tcm_diag.data.readings import Inspection
from tcm_diag.data.study import Study
from tcm_diag.data.table import Column, few
from tcm_diag.messages import Message
from tcm_diag.problems import InputError


def read_patients(
    source: Source,
    items: Sequence[Item],
    labels: Sequence[str],
    *,
    titles: Mapping[str, Mapping[str, str]] | None = None,
    codings: Sequence[Item] = (),
    time: str | None = None,
    horizon: float | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    na: Any = None,
    id: str | None = None,
    split: str | Sequence[str] | None = None,
    by: str | Sequence[str] | None = None,
    positive: Any = None,
    missing: str = "impute",
    label_column: str | None = None,
) -> tuple[Study, Bools]:
    """Every row of the file with exactly these items, and whose labels are known.

    Columns are matched by name, title or alias. The study has the labels only if the file holds them all, as
    columns or listed in `label_column`, and for a horizon the `time` too. No row is left out. `codings`
    say which value of a label meant yes, unless `positive` does.
    """
    table = read_table(source, sheet, encoding)
    headers = Headers(table.columns, table.source)
    codes, yes = headers.values(na, "--na", labels), headers.values(positive, "--positive", labels)
    titled = {name: dict(each) for name, each in (titles or {}).items()}

    def answers_to(names: dict[str, tuple[str, ...]], lists: Sequence[Column]) -> dict[str, Column]:
        aliases = {name: (*others, *titled.get(name, {}).values()) for name, others in names.items()}
        return _match(aliases, headers, lists, codes)

    columns = answers_to({item.name: item.aliases for item in items}, headers.many(split, "--split"))
    if absent := [item.name for item in items if item.name not in columns]:
        raise InputError(
            "{file} lacks items that the model uses: {items}. Add their columns. Its headers were read as "
            "{headers}; if they are garbled, add --encoding gb18030.",
            file=table.source,
            items=few(absent, 40),
            headers=few([column.name for column in table.columns], 4),
        )
    truth = answers_to(dict.fromkeys(labels, ()), [])
    if not truth:
        lists = [headers.get(label_column)] if label_column else filter(roles.lists_syndromes, table.columns)
        truth = answers_to(dict.fromkeys(labels, ()), [c for c in lists if c and not c.blank.all()][:1])
    follow_up = headers.get(time) if time and horizon is not None else None
    lacking = [name for name in labels if name not in truth]
    lacking += [str(time)] if horizon is not None and follow_up is None else []
    notes = (
        [Message("No validation, because the file lacks: {columns}.", columns=lacking)]
        if truth and lacking
        else []
    )
    if lacking or all(column.blank.all() for column in truth.values()):
        truth = {}

    asked = [Answers.of(c := columns[item.name], missing_codes(codes, c, item.missing)) for item in items]
    told = [Answers.of(column, missing_codes(codes, column)) for column in truth.values()]
    yes_no = [answers for answers, item in zip(asked, items, strict=True) if item.kind == "binary"]
    ticked = [answers for answers, item in zip(asked, items, strict=True) if item.ticks]
    # A 0 where the training file had 0 too does not show that the ticks have given way to 0 and 1.
    style = replace(Style.of(yes_no + told), says_no=Style.of(ticked).says_no)
    reader = Reader(table, style, codes, yes)
    readings = [
        replace(reader.stored_item(answers, item), exempt=exempt_rows(item, headers))
        for answers, item in zip(asked, items, strict=True)
    ]
    used = {*columns.values(), *truth.values()}
    others = [column for column in table.columns if column not in used]
    identifiers = [headers.one(id, "--id")] if id else roles.find_identifiers(others)
    remembered = {} if positive else {item.name: item for item in codings}
    true_labels = [
        reader.stored_item(answers, remembered[name]) if name in remembered else reader.label(answers)
        for name, answers in zip(truth, told, strict=True)
    ]
    found = Inspection(table, None, readings, true_labels, identifiers)
    raise_first(found.problems)
    study, known = assemble(found, source, missing)
    study = with_subgroups(study, found, by)
    known &= bool(truth)
    if truth and follow_up and horizon is not None:
        reading = reader.time(Answers.of(follow_up, missing_codes(codes, follow_up)))
        raise_first(list(filter(None, [reading.problem])))
        study = at_horizon(study, reading, horizon, known, drop=True)
        known &= ~np.isnan(reading.values) & ~study.censored
    all_notes = (*study.notes, *notes, *missing_notes(study), *_unusual(study))
    return replace(study, labels=tuple(truth), titles=titled, notes=all_notes), known


def _match(
    aliases: Mapping[str, Sequence[str]], headers: Headers, lists: Sequence[Column], codes: PerColumn
) -> dict[str, Column]:
    """The column for each name that has one. With `lists`, a name that no cell holds is a no for everyone."""
    listed = [part for c in lists for part in split_column(c, missing_codes(codes, c), None, headers.source)]
    every = Headers([*headers.columns, *listed], headers.source)
    found = {
        name: column
        for name, others in aliases.items()
        if (column := every.get(name, *others, f"{name}证", name.removesuffix("证")))
    }
    uses, repeats = Counter(found.values()), Counter(column.name for column in headers.columns)
    for column in found.values():
        if repeats[column.name] > 1:
            raise repeated_header(column.name, headers.source)
    found = {name: column for name, column in found.items() if uses[column] == 1 or column.name == name}
    if lists:
        unknown = np.isnan(listed[0].distinct)[listed[0].codes] if listed else np.zeros(len(lists[0].codes))
        nobody = np.where(unknown, np.nan, 0.0)
        return {name: found.get(name) or Column.of(name, nobody) for name in aliases}
    return found


def _unusual(study: Study) -> list[Message]:
    notes = []
    ranges = [item.span or item.values or (-np.inf, np.inf) for item in study.items]
    beyond = ([min(each) for each in ranges] > study.X) | ([max(each) for each in ranges] < study.X)
    if names := [study.items[column].name for column in np.flatnonzero(beyond.any(axis=0))]:
        notes.append(
            Message("Some answers lie beyond those that the model has seen: {columns}.", columns=few(names))
        )
    if study.items and (rows := study.rows[np.isnan(study.X).all(axis=1)].tolist()):
        notes.append(Message("Rows with no answer that the model uses: {rows}.", rows=few(rows)))
    return notes
