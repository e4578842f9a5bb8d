"""How a file was read and what is wrong with it."""

from dataclasses import replace

import numpy as np
import pandas as pd

from tcm_diag.data.assemble import assemble, leave_out, missing_notes
from tcm_diag.data.checks.double_entry import Comparison, compare_entries
from tcm_diag.data.checks.forms import form_problems, identifier_problems, is_unclear
from tcm_diag.data.checks.patterns import alike_patients, table_problems
from tcm_diag.data.formats import Source
from tcm_diag.data.read import inspect
from tcm_diag.data.readings import Inspection, Reading
from tcm_diag.data.simulate import simulate
from tcm_diag.data.study import Study
from tcm_diag.data.table import few
from tcm_diag.data.words import number_text
from tcm_diag.messages import Message
from tcm_diag.problems import InputError, Problem
from tcm_diag.result import Result
from tcm_diag.workflows.command import Call
from tcm_diag.workflows.common import cooccurrence, make_result

AMBIGUOUS = ("undeclared_code", "unclear_coding")  # the problems that leave the tables provisional
_SENTENCES_OF_A_KIND = 10


def run(call: Call) -> Result:
    data, second, reading = call["data"], call["second"], call.reading
    if isinstance(data, Study) or isinstance(second, Study):
        raise InputError("A Study does not show how it was read. Give check the file or the DataFrame.")
    source = simulate() if data is None else data
    options = {name: value for name, value in reading.items() if name not in ("missing", "horizon")}
    found = inspect(source, **options)
    study, problems = _usable(found, source, drop=reading.get("missing") == "drop")
    alike = alike_patients(study)
    problems = [*form_problems(found), *problems, *table_problems(study, alike)]
    first, findings = {}, _findings(study, problems)
    settings = call.recorded()
    if second is not None:
        other = inspect(second, **options)
        comparison = compare_entries(found, other)
        problems = [*comparison.problems, *identifier_problems(other), *problems]
        first, findings = {"differences": comparison.differences}, [_verdict(comparison), findings[0]]
        settings["second"] = other.table.source
    tables = {
        **first,
        "overview": _overview(found, study, int(alike.sum()), problems),
        "items": _items(found),
        "labels": _labels(found, study),
        "cooccurrence": cooccurrence(study),
        "set_aside": _set_aside(found),
        **_problem_tables(problems),
    }
    notes = [*missing_notes(study), *_notes(found, problems)]
    result = make_result(call, study, settings, tables, findings, _methods(found, second), notes)
    if second is None:
        result.exit_code = 2 * any(problem.code in AMBIGUOUS for problem in problems)
    else:
        result.exit_code = int(len(tables["differences"]) > 0)
    return result


def _usable(found: Inspection, source: Source, drop: bool) -> tuple[Study, list[Problem]]:
    """The patients and labels that an analysis would use, and why the others are left out."""
    clear = [label for label in found.labels if not is_unclear(label)]
    study, known = assemble(replace(found, labels=clear), source, "impute")
    study = replace(study, time=next((reading.values for reading in found.having("time")), None))
    return leave_out(study, known, drop)


def _overview(found: Inspection, study: Study, alike: int, problems: list[Problem]) -> pd.DataFrame:
    each = study.Y.sum(axis=1)
    overview = {
        "patients": len(study),
        "items": len(study.items),
        "labels": len(found.labels),
        "left_out": sum(study.left_out.values()),
        "missing": sum(reading.missing for reading in found.having("item")),
        "no_label": int((each == 0).sum()) if study.labels else np.nan,
        "several_labels": int((each > 1).sum()) if study.labels else np.nan,
        "same_answers": alike,
        "problems": len(problems),
    }
    return pd.DataFrame([overview])


def _items(found: Inspection) -> pd.DataFrame:
    lines = [
        (
            r.name,
            r.item.kind,
            r.missing,
            r.inapplicable,
            int(r.outside.sum()),
            r.entry is not None,
            _coding(r),
        )
        for r in found.having("item")
        if r.item
    ]
    return pd.DataFrame(
        lines, columns=["item", "kind", "missing", "inapplicable", "outside", "in_scale", "coding"]
    )


def _coding(reading: Reading) -> str:
    """Each answer's number and count, such as `0 无 (41), 1 有 (19)`, or a measurement's range."""
    assert reading.item is not None
    item, values = reading.item, reading.values
    if item.kind == "numeric":
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        return "" if np.isnan(low) else f"{number_text(low)} ~ {number_text(high)} {item.unit}".strip()
    answers = [
        " ".join(dict.fromkeys([number_text(value), level])) + f" ({np.count_nonzero(values == value)})"
        for value, level in zip(item.values, item.levels, strict=True)
    ]
    return ", ".join(map(str, few(answers)))


def _labels(found: Inspection, study: Study) -> pd.DataFrame:
    cases = dict(zip(study.labels, study.Y.sum(axis=0).tolist(), strict=True))
    labels = pd.DataFrame({"label": pd.Series([reading.name for reading in found.labels], dtype=object)})
    labels["cases"] = np.array([cases.get(name, np.nan) for name in labels["label"]])
    labels["prevalence"] = labels["cases"] / (len(study) or np.nan)
    labels["missing"] = np.array([reading.missing for reading in found.labels], np.int64)
    return labels


def _set_aside(found: Inspection) -> pd.DataFrame:
    unused = (r for r in found.readings if r.role not in ("item", "label"))
    lines = [(r.name, r.reason or ("identifier" if r.role == "id" else r.role)) for r in unused]
    return pd.DataFrame(lines, columns=["column", "reason"])


def _problem_tables(problems: list[Problem]) -> dict[str, pd.DataFrame]:
    """A line for each problem, and a line for each row that a problem touches."""
    lines = [
        (
            p.code,
            p.column,
            p.other,
            len(p.rows) or None,
            ", ".join(map(str, few(list(p.rows[:20])))),
            p.stops,
        )
        for p in problems
    ]
    table = pd.DataFrame(lines, columns=["problem", "column", "other", "patients", "rows", "stops"])
    table = table.astype({"patients": "Int64", "stops": bool})
    by_row = table[["problem", "column", "other"]].take(
        np.repeat(table.index, [len(p.rows) for p in problems])
    )
    by_row.insert(0, "row", np.concatenate([np.empty(0, np.int64), *(p.rows for p in problems)]).astype(int))
    return {"problems": table, "problem_rows": by_row.sort_values("row", kind="stable", ignore_index=True)}


def _findings(study: Study, problems: list[Problem]) -> list[Message]:
    size = Message(
        "Read {patients} patients, {items} items and {labels} labels.",
        patients=len(study),
        items=len(study.items),
        labels=len(study.labels),
    )
    if stopping := sum(problem.stops for problem in problems):
        verdict = Message(
            "Problems found: {count}, of which {stopping} must be settled before any analysis.",
            count=len(problems),
            stopping=stopping,
        )
    elif problems:
        verdict = Message("Problems found: {count}. None stops an analysis.", count=len(problems))
    else:
        verdict = Message("No problem was found.")
    return [size, verdict]


def _verdict(comparison: Comparison) -> Message:
    sizes = {"patients": comparison.patients, "columns": comparison.columns}
    if comparison.differences.empty:
        return Message("The two entries agree, on {patients} patients and {columns} columns.", **sizes)
    answers = int((comparison.differences["kind"] == "answer").sum())
    return Message(
        "The two entries differ. Cells that disagree, over {patients} patients and {columns} columns: "
        "{answers}. Patients or columns in one entry only: {lone}. Look each up on the paper form.",
        answers=answers,
        lone=len(comparison.differences) - answers,
        **sizes,
    )


def _methods(found: Inspection, second: Source | None) -> list[Message]:
    methods = [
        Message(
            "The data were checked for missing and unreadable answers, constant items, duplicate patients, "
            "rare labels and items that give a label away."
        )
    ]
    if found.scale:
        methods.append(Message("Answers were checked against the scale {scale}.", scale=found.scale.name))
    if second is not None:
        methods.append(
            Message("Two entries of the forms were matched by identifier and compared cell by cell.")
        )
    return methods


def _notes(found: Inspection, problems: list[Problem]) -> list[Message]:
    notes = [] if found.labels else [Message("No labels were found. Name them with --labels or --outcome.")]
    for code in dict.fromkeys(problem.code for problem in problems):
        sentences = list(dict.fromkeys(problem.sentence for problem in problems if problem.code == code))
        notes += sentences[:_SENTENCES_OF_A_KIND]
        if more := len(sentences[_SENTENCES_OF_A_KIND:]):
            notes.append(
                Message("The table of problems has {count} more of the kind {code}.", count=more, code=code)
            )
    return notes
