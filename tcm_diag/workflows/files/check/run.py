"""How a file was read and what is wrong with it."""

import numpy as np
import pandas as pd

from tcm_diag.data.checks.double_entry import Comparison, compare_entries
from tcm_diag.data.checks.forms import identifier_problems
from tcm_diag.data.checks.review import Review
from tcm_diag.data.decisions import flags
from tcm_diag.data.formats import Source
from tcm_diag.data.inspection import Inspection
from tcm_diag.data.read import inspect
from tcm_diag.data.simulate import simulate
from tcm_diag.data.study import Study
from tcm_diag.data.table import few
from tcm_diag.data.usable import missing_notes
from tcm_diag.data.variable import Variable
from tcm_diag.data.words import INAPPLICABLE, key, number_text
from tcm_diag.messages import Message
from tcm_diag.problems import InputError, Problem
from tcm_diag.result import Result
from tcm_diag.workflows.command import Call
from tcm_diag.workflows.common import cooccurrence, make_result

_SENTENCES_OF_A_KIND = 10


def run(call: Call) -> Result:
    data, second, reading = call["data"], call["second"], call.reading
    if isinstance(data, Study) or isinstance(second, Study):
        raise InputError("A Study does not show how it was read. Give check the file or the DataFrame.")
    source = simulate() if data is None else data
    found = inspect(source, **reading)
    review = Review.of(found)
    study, problems = review.study, review.problems
    first, findings = {}, _findings(study, problems)
    settings = call.recorded()
    if second is not None:
        other = inspect(second, **reading)
        comparison = compare_entries(found, other)
        problems = [*comparison.problems, *identifier_problems(other), *problems]
        first, findings = {"differences": comparison.differences}, [_verdict(comparison), findings[0]]
        settings["second"] = other.table.source
    tables = {
        **first,
        "overview": _overview(found, study, review.same_answers, problems),
        "decisions": _decisions(found),
        "items": _items(found),
        "labels": _labels(found, study),
        "cooccurrence": cooccurrence(study),
        "set_aside": _set_aside(found),
        **_problem_tables(problems),
    }
    notes = [*missing_notes(study), *_notes(found, problems)]
    result = make_result(call, study, settings, tables, findings, _methods(found, second), notes)
    if second is None:
        result.exit_code = 2 * _is_ambiguous(found)
    else:
        result.exit_code = int(len(tables["differences"]) > 0)
    return result


def _is_ambiguous(found: Inspection) -> bool:
    """Whether the tables are provisional. An answer that the scale rules out is a plain fault."""
    fixed = {v.column.name for v in found.variables if v.item and v.item.declared}
    asked = (decision for decision in found.decisions if decision.status == "open")
    return any(decision.code != "outside_scale" or decision.column not in fixed for decision in asked)


def _decisions(found: Inspection) -> pd.DataFrame:
    """A line for each column of the file. Other readings are offered where this one is not certain."""
    lines = []
    for column in found.columns:
        alike = [decision for decision in column.decisions if decision.status == column.status]
        reason = column.reason
        for other in dict.fromkeys(decision.reason for decision in alike[1:]):
            reason = Message("{first}; {second}", first=reason, second=other)
        offered = (flags(r.options) for d in alike for r in d.remedies if d.status in ("assumed", "open"))
        lines.append(
            (column.name, column.role, column.kind or None, column.status, reason, " | ".join(offered))
        )
    return pd.DataFrame(lines, columns=["column", "role", "kind", "status", "reason", "remedy"], dtype=object)


def _overview(found: Inspection, study: Study, alike: int, problems: list[Problem]) -> pd.DataFrame:
    each = study.Y.sum(axis=1)
    overview = {
        "patients": study.n_patients,
        "items": len(study.items),
        "labels": len(found.labels),
        "left_out": sum(study.left_out.values()),
        "missing": sum(variable.missing for variable in found.having("item")),
        "no_label": int((each == 0).sum()) if study.labels else np.nan,
        "several_labels": int((each > 1).sum()) if study.labels else np.nan,
        "same_answers": alike,
        "problems": len(problems),
        "rows": len(study),
    }
    return pd.DataFrame([overview])


def _items(found: Inspection) -> pd.DataFrame:
    off_scale = {d.column: len(d.rows) for d in found.decisions if d.code == "off_scale"}
    lines = [
        (
            r.name,
            r.item.kind,
            r.missing,
            _inapplicable(r),
            int(r.outside.sum()) + off_scale.get(r.name, 0),
            found.entry(r) is not None,
            _coding(r),
        )
        for r in found.having("item")
        if r.item
    ]
    return pd.DataFrame(
        lines, columns=["item", "kind", "missing", "inapplicable", "outside", "in_scale", "coding"]
    )


def _inapplicable(variable: Variable) -> int:
    column, skipped = variable.column, np.zeros(len(variable.column.distinct), bool)
    codes = {code for code, label in column.value_labels.items() if key(label) in INAPPLICABLE}
    skipped[[place for place, word in column.parsed()[1].items() if word in INAPPLICABLE]] = True
    rows = (skipped | np.isin(column.keys, list(codes)) if codes else skipped)[column.codes]
    return int((rows if variable.exempt is None else rows | variable.exempt).sum())


def _coding(variable: Variable) -> str:
    """Each answer's number and count, such as `0 无 (41), 1 有 (19)`, or a measurement's range."""
    assert variable.item is not None
    item, values = variable.item, variable.values
    if item.kind == "numeric":
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        return "" if np.isnan(low) else f"{number_text(low)} ~ {number_text(high)} {item.unit}".strip()
    answers = [
        " ".join(dict.fromkeys([number_text(value), level])) + f" ({np.count_nonzero(values == value)})"
        for value, level in zip(item.values, item.levels, strict=True)
    ]
    return ", ".join(map(str, few(answers)))


def _labels(found: Inspection, study: Study) -> pd.DataFrame:
    ever = (
        study.Y if study.patients is None else pd.DataFrame(study.Y).groupby(study.patients).any().to_numpy()
    )
    cases = dict(zip(study.labels, ever.sum(axis=0).tolist(), strict=True))
    labels = pd.DataFrame({"label": pd.Series([variable.name for variable in found.labels], dtype=object)})
    labels["cases"] = np.array([cases.get(name, np.nan) for name in labels["label"]])
    labels["prevalence"] = labels["cases"] / (len(ever) or np.nan)
    labels["missing"] = np.array([variable.missing for variable in found.labels], np.int64)
    return labels


def _set_aside(found: Inspection) -> pd.DataFrame:
    used = ("item", "label", "list", "pair", "syndromes")
    lines = [(name, role) for name, role in found.codebook.roles.items() if role not in used]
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
        patients=study.n_patients,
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
    notes += [problem.sentence for problem in found.problems]
    problems = [problem for problem in problems if problem.question is None]
    for code in dict.fromkeys(problem.code for problem in problems):
        sentences = list(dict.fromkeys(problem.sentence for problem in problems if problem.code == code))
        notes += sentences[:_SENTENCES_OF_A_KIND]
        if more := len(sentences[_SENTENCES_OF_A_KIND:]):
            notes.append(
                Message("The table of problems has {count} more of the kind {code}.", count=more, code=code)
            )
    return notes
