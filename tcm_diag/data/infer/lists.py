"""The `ColumnSplit` of a column that lists names, or that holds a pair of numbers."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

import numpy as np

from tcm_diag.data.codebook import ColumnSplit
from tcm_diag.data.decisions import Decision
from tcm_diag.data.infer.answers import GAP
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.header_words import says
from tcm_diag.data.infer.roles.several import separators_in
from tcm_diag.data.linking import PRIVATE_TEXT
from tcm_diag.data.scales.scale import Answered, Entry
from tcm_diag.data.splitting import joined_cells, names_in, term
from tcm_diag.data.table import Column, few
from tcm_diag.data.words import ANSWERS, INAPPLICABLE, MISSING, NO, is_number, key, words_of
from tcm_diag.messages import Message
from tcm_diag.problems import Remedy

NOTHING = NO | INAPPLICABLE | set(words_of(ANSWERS["nothing"]))


def pair_split(column: Column) -> ColumnSplit:
    sides = ("systolic", "diastolic") if column.name.isascii() else ("收缩压", "舒张压")
    return ColumnSplit((column.name,), tuple(f"{column.name} {side}" for side in sides), pair=True)


def cut_up(columns: Sequence[Column], context: Context, stored: ColumnSplit | None = None) -> ColumnSplit:
    """A split without parts, that knows these columns' separators, codes and missing cells."""
    every = [context.answers(column) for column in columns]
    codes = {c: text for a in every if a.labelled for c, text in a.column.value_labels.items()}
    codes = codes or dict(stored.codes if stored else ())
    missing = {a.column.key(place) for a in every for place, word in a.words.items() if word == GAP}
    missing |= {*(code for answers in every for code in answers.missing), *(stored.missing if stored else ())}
    cells = [text for column in columns for text in column.texts if key(text) not in missing]
    separators = separators_in([*cells, *codes.values()])
    if any(re.fullmatch(r"\d+\.\d+", cell) for cell in cells) and all(map(is_number, filter(None, cells))):
        separators = (".",)  # 2,4 was taken for a decimal
    if stored and len(stored.columns) == 1 and set(stored.separators) & set(ANSWERS["survey_separators"]):
        separators = stored.separators
    elif stored:  # a mark that stood within a training name does not separate names here either
        within = "".join(word for word, _ in stored.terms)
        separators = tuple(dict.fromkeys((*stored.separators, *(s for s in separators if s not in within))))
    if len(columns) > 1:
        separators = tuple(dict.fromkeys(("┋", *separators)))
    names = tuple(column.name for column in columns)
    return ColumnSplit(names, (), False, separators, (), tuple(codes.items()), tuple(sorted(missing - {"-"})))


def listed_names(split: ColumnSplit, columns: Sequence[Column]) -> list[list[str]]:
    """The names in each distinct cell, without the words for nothing, and without anyone's phone number."""
    lists = [names_in(cell, split.separators) for cell in joined_cells(split, columns)[1] if cell]
    unreal = NOTHING | MISSING | set(split.missing)
    counts_from_zero = len(columns) == 1 and any("0" in names and len(set(names)) > 1 for names in lists)
    if counts_from_zero or "0" in dict(split.codes) or "0" in dict(split.terms):
        unreal -= {"0"}
    real = {name for name in set().union(*lists) if key(name) not in unreal and not PRIVATE_TEXT.search(name)}
    return [[name for name in names if name in real] for names in lists]


def list_split(
    columns: Sequence[Column], context: Context, taken: Collection[str], of_labels: bool
) -> ColumnSplit:
    """`taken` are the headers in use, which a part must not repeat."""
    split, header = cut_up(columns, context), columns[0].name
    lists = listed_names(split, columns)
    entries = {name: _entry(name, header, context) for name in {name for names in lists for name in names}}
    same = {name: f"={entry.code}" if entry else term(name) for name, entry in entries.items()}
    if of_labels:  # 血瘀型 is 血瘀证
        known = {term(name): identity for name, identity in same.items()}
        same = {name: known.get(term(name).removesuffix("型"), identity) for name, identity in same.items()}
    spellings = defaultdict(list)
    for name in sorted(entries):
        spellings[same[name]].append(name)
    neighbours = {pair for names in lists for pair in pairwise(dict.fromkeys(map(same.__getitem__, names)))}
    scale = context.scale
    saved = [e for e in (*scale.items, *scale.syndromes) if e.listed_in == header] if scale else []
    parts = {f"={entry.code}": _own_name(entry, spellings.get(f"={entry.code}"), header) for entry in saved}
    of_a_part = not of_labels and not says(columns[0], "symptoms")  # 红 means little without 舌 or 面色
    for identity in _in_order(spellings, neighbours):
        name = _own_name(entries[spellings[identity][0]], spellings[identity], header)
        unclear = is_number(key(name)) or (len(name) == 1 and (name.isascii() or of_a_part)) or name in taken
        parts.setdefault(
            identity, f"{header}={key(name) if is_number(key(name)) else name}" if unclear else name
        )
    terms = {term(name): parts[same[name]] for name in entries}
    for entry in (*saved, *filter(None, entries.values())):
        names = (name.removeprefix(f"{header}=") for name in entry.names)
        terms = dict.fromkeys(map(term, names), parts[f"={entry.code}"]) | terms
    split = replace(split, parts=tuple(parts.values()), terms=tuple(sorted(terms.items())))
    return replace(split, blank=_blank(split, columns, context, of_labels))


def _entry(name: str, header: str, context: Context) -> Answered | None:
    if not context.scale:
        return None
    for entry in map(context.scale.find, (f"{header}={key(name)}", name, term(name), f"{name}证")):
        if isinstance(entry, Answered) and entry.listed_in in ("", header):
            return entry
    return None


def _own_name(entry: Entry | None, spellings: list[str] | None, header: str) -> str:
    """Of the ways in which the file writes a name, the one that the scale prefers."""
    if entry and (not spellings or entry.code.startswith(f"{header}=")):
        return (
            entry.code
            if entry.code.startswith(f"{header}=")
            else entry.title("en" if header.isascii() else "zh")
        )
    assert spellings
    return next(
        (name for name in spellings if entry and name in (entry.code, entry.zh, entry.en)), spellings[0]
    )


def _in_order(names: Collection[str], neighbours: set[tuple[str, str]]) -> list[str]:
    """The order that the cells keep, if they keep one; else sorted. The order of rows plays no part."""
    if all(map(is_number, names)):
        return sorted(names, key=float)
    sorter: TopologicalSorter[str] = TopologicalSorter(dict.fromkeys(sorted(names), ()))
    for earlier, later in sorted(neighbours):
        sorter.add(later, earlier)
    try:
        return list(sorter.static_order())
    except CycleError:
        return sorted(names)


def _blank(split: ColumnSplit, columns: Sequence[Column], context: Context, of_labels: bool) -> str:
    column = columns[0]
    said = next(filter(None, map(context.blank_of, columns)), "")
    codes, cells = joined_cells(split, columns)
    blank = np.array([cell == "" for cell in cells])[codes]
    if not blank.any():
        return said
    no, missing = (
        Remedy(answer, {"blank": {column.name: meaning}})
        for answer, meaning in (
            (Message("The patient has none"), "no"),
            (
                Message("It is not known, so leave those rows out")
                if of_labels
                else Message("A blank is missing"),
                "missing",
            ),
        )
    )
    if said:
        reason = Message("A blank means no") if said == "no" else Message("A blank is missing")
        context.decide(column, "blank", "declared", reason)
        return said
    nothing = NOTHING - dict(split.terms).keys()
    if any(cell and key(cell) in nothing for cell in cells):
        context.decide(column, "blank", "clear", Message("Other cells say none, so a blank is missing"), no)
        return "missing"
    if not of_labels:
        context.decide(column, "blank", "assumed", Message("A blank was read as no"), missing)
        return "no"
    rows = context.table.rows[blank]
    question = Message(
        "Column {column} of {file} is blank in rows {rows}. Does a blank mean no syndrome, or no diagnosis "
        "yet?",
        column=column.name,
        file=context.table.source,
        rows=few(rows.tolist(), 6),
    )
    context.decisions.append(Decision(column.name, "unclear_blank", "open", question, (no, missing), rows))
    return "no"
