"""A table read as a codebook says, with no guess: the one path for training, `check` and new patients."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from tcm_diag.arrays import Array, Bools, Floats, Ints
from tcm_diag.data.codebook import Codebook
from tcm_diag.data.linking import alike_rows, copies, joined, person_links, repeats, row_above, together
from tcm_diag.data.splitting import split_columns
from tcm_diag.data.study import Study
from tcm_diag.data.table import Column, Table, check_size
from tcm_diag.data.variable import Variable
from tcm_diag.data.words import all_normal
from tcm_diag.messages import Message
from tcm_diag.problems import InputError

_BLOCK = 128  # bytes of a row gathered at once, so that each row of X is visited seldom
_CLOCK = re.compile(r"[ T]\d\d?:\d\d.*")
_PASTED = 0.2  # where more rows than this are copies, they are not counted as further patients


def code_columns(codebook: Codebook, table: Table) -> list[Variable]:
    """Every column in the file's order, each list followed by its parts."""
    columns = {column.name: column for column in table.columns}
    for split in codebook.splits:
        parts = split_columns(split, [columns[name] for name in split.columns], table.source)
        columns |= {part.name: part for part in parts}
    coded = (*codebook.items, *codebook.labels, *filter(None, [codebook.time]))
    items = {codebook.headers.get(item.name, item.name): item for item in coded}
    return [
        Variable.of(columns[name], role, item, columns.get(item.depends_on[0]) if item.depends_on else None)
        if (item := items.get(name))
        else Variable(columns[name], role)
        for name, role in codebook.roles.items()
    ]


def build_study(codebook: Codebook, table: Table, variables: Sequence[Variable]) -> tuple[Study, Bools]:
    """A row for each visit or patient that the table stands for, and whose labels are all known."""
    coded = {variable.name: variable for variable in variables if variable.item}
    columns = {variable.column.name: variable.column for variable in variables}
    items, labels = ([coded[item.name] for item in part] for part in (codebook.items, codebook.labels))
    X, Y = _matrix(items, len(table)), _matrix(labels, len(table))
    ids = columns[codebook.id] if codebook.id else None
    study = Study(
        X,
        Y == 1,
        codebook.items,
        tuple(label.name for label in labels),
        table.rows,
        ids=ids.cells if ids else None,
        source=table.source,
        simulated=table.simulated or are_simulated(ids),
        titles=codebook.titles,
        left_out=table.left_out,
        files=table.files,
        label_levels={label.name: label.levels for label in codebook.labels},
        follow_up=coded[codebook.time.name].values if codebook.time else None,
        codebook=codebook,
    )
    for item in codebook.subgroups:
        study = _with_subgroups(study, coded.get(item.name) or Variable.of(columns[item.name], "by", item))
    defining, sharing = person_links(codebook, columns)
    rows, notes = np.arange(len(table)), []
    answers = [variable.column for variable in items]
    if codebook.row_a_syndrome:
        visit = joined([same_visit(codebook, columns, answers, list(defining.values()))], len(table))
        rows = np.unique(visit, return_index=True)[1]
        Y = pd.DataFrame(Y).groupby(visit).max().to_numpy()[visit]
        parts = set(codebook.parts_of(codebook.row_a_symptom))
        listed = [place for place, column in enumerate(answers) if column.name in parts]
        X[:, listed] = pd.DataFrame(X[:, listed]).groupby(visit).max().to_numpy()[visit] if listed else 0
        notes.append(_joining(codebook, len(table), len(rows)))
    copied = np.full(len(table), -1)
    if frequency := codebook.having("frequency"):
        rows = np.repeat(rows, _frequencies(columns[frequency[0]], table)[rows])
        defining, sharing = {}, {}  # an identifier then names a row, not any one of its patients
        notes.append(
            Message(
                "Each row stands for the number of patients in {column}: {count} in all.",
                column=frequency[0],
                count=len(rows),
            )
        )
    elif not table.as_is and items and not codebook.row_a_symptom:
        timed = [columns[name] for name in codebook.having("time")]
        copied = copies([*answers, *(label.column for label in labels), *timed], len(table))
        if codebook.having("syndromes") and not codebook.row_a_syndrome:  # one form under several diagnoses
            copied = joined([copied, copies(answers, len(table))], len(table))
    study = replace(study, Y=Y == 1, events=Y[:, 0] == 1 if codebook.time and labels else None)
    study = study.take(rows) if notes else study
    defining, sharing = ({name: link[rows] for name, link in each.items()} for each in (defining, sharing))
    groups = [_groups(columns[codebook.group], table)[rows]] if codebook.group else []
    study = _linked(study, defining, sharing, copied[rows], groups)
    counted = [Message("{reason}: {count} left out.", reason=r, count=n) for r, n in table.left_out.items()]
    return replace(study, notes=(*counted, *notes, *study.notes)), np.isnan(Y).sum(axis=1)[rows] == 0


def same_visit(
    codebook: Codebook, columns: Mapping[str, Column], answers: Sequence[Column], links: Sequence[Ints]
) -> Ints:
    """A number that rows share if they hold one patient's answers of one day; -1 if there is no other."""
    rows, apart = len(answers[0].codes), set(codebook.parts_of(codebook.row_a_symptom))
    same = [column for column in answers if column.name not in apart]
    same += [*dates(codebook, columns), *(columns[name] for name in codebook.having("time"))]
    if not links:
        return copies(same, rows)
    sources = {part: split.columns for split in codebook.splits for part in split.parts}
    bare = np.ones(rows, bool)
    for name in {name for column in same for name in sources.get(column.name, [column.name])}:
        bare &= columns[name].blank[columns[name].codes]
    patients = joined(links, rows)
    # Merged cells, once saved as text, leave a patient's further rows blank but for the syndrome.
    owners = patients[row_above(np.all([link < 0 for link in links], axis=0))]
    continued = row_above(bare & np.r_[False, owners[1:] == owners[:-1]])
    alike = together(alike_rows(same, rows), patients) if same else patients
    visits = joined([np.where(continued == np.arange(rows), alike, -1), continued], rows)
    # Masked names, or a number for each row, say nothing of whose rows they are.
    if not (repeats(patients) or repeats(visits)) and repeats(copied := copies(same, rows)) > _PASTED * rows:
        return copied
    return visits


def dates(codebook: Codebook, columns: Mapping[str, Column]) -> list[Column]:
    """Without the time of day, since a system stamps each diagnosis as it is typed."""
    dated = (columns[name] for name in codebook.having("date"))
    days = ((c, Column.of(c.name, [_CLOCK.sub("", text) for text in c.texts])) for c in dated)
    return [replace(day, codes=day.codes[column.codes]) for column, day in days]


def _joining(codebook: Codebook, rows: int, count: int) -> Message:
    if codebook.row_a_symptom:
        return Message(
            "The file has a row for each symptom of a patient, so its {rows} rows were joined into {count}.",
            rows=rows,
            count=count,
        )
    return Message(
        "The file has a row for each syndrome of a patient, so its {rows} rows were joined into {count}.",
        rows=rows,
        count=count,
    )


def _linked(
    study: Study, defining: dict[str, Ints], sharing: dict[str, Ints], copied: Ints, groups: list[Ints]
) -> Study:
    rows = len(study)
    patients, notes = joined(defining.values(), rows), []
    for name, link in (defining | sharing).items():
        if count := repeats(link):
            sentence = Message(
                "Rows that repeat an earlier {column}: {count}. Each patient's rows stay in one fold.",
                column=name,
                count=count,
            )
            notes.append(sentence)
    if count := repeats(joined([patients, copied], rows)) - repeats(patients):
        sentence = Message(
            "Rows that copy an earlier one in more answers than chance explains: {count}. Copies stay in one "
            "fold; `tcm-diag check` lists them.",
            count=count,
        )
        notes.append(sentence)
        if not defining and count > _PASTED * rows:
            patients = joined([copied], rows)
    folds = joined([patients, copied, *sharing.values(), *groups], rows)
    return replace(
        study,
        patients=patients if repeats(patients) else None,
        groups=folds if groups or repeats(folds) else None,
        notes=tuple(notes),
    )


def _matrix(variables: Sequence[Variable], rows: int) -> Floats:
    matrix, block, widest = np.empty((rows, len(variables))), list[Array](), 1
    for end, variable in enumerate(variables, 1):
        block.append(variable.compact)
        widest = max(widest, block[-1].itemsize)
        if end == len(variables) or len(block) * widest >= _BLOCK:
            matrix[:, end - len(block) : end], block, widest = np.array(block).T, [], 1
    return matrix


def are_simulated(ids: Column | None) -> bool:
    if ids is None or not ids.text(0).startswith("simulated-"):
        return False
    return "".join(ids.texts).count("simulated-") == len(ids.texts)


def _groups(column: Column, table: Table) -> Ints:
    if column.blank.any():
        raise InputError(
            "{file}, row {row}, column {column}: the group is missing. Fill it in.",
            file=table.source,
            row=int(table.rows[column.blank[column.codes].argmax()]),
            column=column.name,
        )
    return pd.factorize(np.array(all_normal(column.texts), object))[0][column.codes]


def _frequencies(column: Column, table: Table) -> Ints:
    counts = column.parsed()[0][column.codes]
    if (wrong := ~(counts >= 0) | (counts != np.floor(counts))).any():
        raise InputError(
            "{file}, row {row}, column {column}: a number of patients must be a whole number from 0. "
            "Correct it.",
            file=table.source,
            row=int(table.rows[wrong.argmax()]),
            column=column.name,
        )
    check_size(int(min(counts.sum(), 1e18)), len(table.columns), table.source)
    return counts.astype(np.int64)


def _with_subgroups(study: Study, variable: Variable) -> Study:
    """With each row's answer in this column, as text."""
    assert variable.item is not None
    values, places = np.unique(variable.values, return_inverse=True)
    levels: Array = np.array(["" if x != x else variable.item.answer(x) for x in values.tolist()], object)
    return replace(
        study,
        subgroups={**study.subgroups, variable.name: levels[places]},
        subgroup_levels={**study.subgroup_levels, variable.name: tuple(filter(None, levels))},
    )
