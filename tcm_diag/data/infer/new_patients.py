"""A model's codebook, matched to a new file's headers and spellings. The answers keep their values."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from tcm_diag.data.codebook import Codebook, ColumnSplit, digest
from tcm_diag.data.decisions import LINKING, Decision
from tcm_diag.data.headers import Headers
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.items.blanks import Habit
from tcm_diag.data.infer.items.labels import infer_label, infer_time
from tcm_diag.data.infer.items.stored import stored_answers, stored_item
from tcm_diag.data.infer.known_scale import KnownScale
from tcm_diag.data.infer.layout import has_row_a_syndrome, with_symptom_rows
from tcm_diag.data.infer.lists import cut_up, listed_names
from tcm_diag.data.infer.people import settle_people
from tcm_diag.data.infer.roles.choose import inferred_role
from tcm_diag.data.infer.subgroups import subgroup_items
from tcm_diag.data.infer.targets import syndrome_lists
from tcm_diag.data.item import Item
from tcm_diag.data.splitting import split_columns, term
from tcm_diag.data.table import Column, Table, few
from tcm_diag.data.words import ANSWERS
from tcm_diag.messages import Message
from tcm_diag.problems import InputError


def adapt(
    stored: Codebook, table: Table, options: Mapping[str, Any]
) -> tuple[Codebook, list[Decision], list[Message]]:
    """The codebook for this table, the decisions that it took, and notes. It has the labels only if the table
    holds them all, with the follow-up time if there is one."""
    context = Context(table, KnownScale(), options)
    notes: list[Message] = []
    asked, item_splits = _find(stored, stored.items, context.request.split, context, notes)
    if absent := [item.name for item in stored.items if item.name not in asked]:
        raise InputError(
            "{file} lacks items that the model uses: {items}. Add their columns. Its headers were read as "
            "{headers}; if they are garbled, add --encoding gb18030.",
            file=table.source,
            items=few(absent, 40),
            headers=few([column.name for column in table.columns], 4),
        )
    named = context.headers.many(options.get("labels"), "--labels")
    lists = [column.name for column in named or syndrome_lists(context) if column not in asked.values()]
    told, label_splits = _find(stored, stored.labels, lists, context, notes, of_labels=True)
    time = context.headers.get(stored.time.name) if stored.time and "horizon" in options else None
    lacking = [label.name for label in stored.labels if label.name not in told]
    lacking += [stored.time.name] if stored.time and "horizon" in options and not time else []
    if told and lacking:
        notes.append(Message("No validation, because the file lacks: {columns}.", columns=lacking))
    if lacking or all(column.blank.all() for column in told.values()):
        told, label_splits, time = {}, [], None
    used = asked | told
    parts = [column for column in used.values() if column not in context.columns]
    context.add_parts(parts, optional=[label.name for label in stored.labels])
    splits = (*item_splits, *label_splits)
    roles = _other_roles(stored, {column.name for column in used.values()}, splits, bool(told), context)
    roles |= {name: "syndromes" for split in label_splits for name in split.columns}
    roles |= {column.name: "label" if name in told else "item" for name, column in used.items()}
    roles |= {time.name: "time"} if time else {}
    items, labels = _coded(stored, asked, told, context)
    codebook = replace(
        stored,
        items=items,
        labels=labels,
        time=replace(infer_time(time, context), name=time.name) if time else None,
        splits=splits,
        roles=roles,
        headers={name: column.name for name, column in used.items()},
    )
    start = len(context.decisions)
    codebook = settle_people(codebook, context)
    if not told:  # who is one patient matters only for validation
        del context.decisions[start:]
    columns = {column.name: column for column in (*context.columns, *parts)}
    sources = [columns[split.columns[0]] for split in item_splits if not split.pair]
    as_before = stored.row_a_syndrome and not any(
        set(split.separators) & set(ANSWERS["separators"])
        for split in stored.splits
        if set(split.parts) & asked.keys()
    )
    codebook = with_symptom_rows(codebook, sources, context, as_before)
    joins = bool(told or codebook.row_a_symptom) and has_row_a_syndrome(codebook, columns, context)
    codebook = replace(codebook, row_a_syndrome=joins, subgroups=subgroup_items(codebook, context))
    return codebook, context.decisions, notes


def _coded(
    stored: Codebook, asked: dict[str, Column], told: dict[str, Column], context: Context
) -> tuple[tuple[Item, ...], tuple[Item, ...]]:
    answers = [(item, stored_answers(asked[item.name], item, context)) for item in stored.items]
    own = [(item, each) for item, each in answers if each.name not in context.listed]
    labelled = [context.answers(column) for column in told.values() if column.name not in context.listed]
    # A 0 where the training file had 0 too does not show that the ticks have given way to 0 and 1.
    as_before = Habit.of([each for item, each in own if item.ticks])
    changed = Habit.of([each for item, each in own if item.kind == "binary" and not item.ticks] + labelled)
    habit = Habit(changed.ticked, changed.crossed or as_before.crossed, as_before.says_no)
    items = tuple(stored_item(item, each, context, habit) for item, each in answers)
    labels = tuple(
        replace(infer_label(told[label.name], context, habit, label), name=label.name)
        for label in stored.labels
        if told
    )
    return items, labels


def items_held(stored: Codebook, table: Table) -> set[str]:
    """The names of the codebook's items for which the table has a column."""
    return set(_find(stored, stored.items, (), Context(table, KnownScale(), {}), [])[0])


def _find(
    stored: Codebook,
    wanted: Sequence[Item],
    lists: Sequence[str],
    context: Context,
    notes: list[Message],
    of_labels: bool = False,
) -> tuple[dict[str, Column], list[ColumnSplit]]:
    """The column for each item that has one: its own, or a part of a list as in training or in `lists`."""
    headers = context.headers
    names = {
        item.name: (item.name, *item.aliases, *stored.titles.get(item.name, {}).values()) for item in wanted
    }
    found = _own_columns(names, headers)
    splits = []
    for old in stored.splits:
        sources = list(filter(None, map(headers.get, old.columns)))
        if sources and (parts := [part for part in old.parts if part in names and part not in found]):
            split = _same_split(old, sources, parts, context, notes, of_labels)
            found |= _parts(split, sources, parts, context)
            splits.append(split)
    rest = [item.name for item in wanted if item.name not in found and item.kind != "numeric"]
    fresh = [headers.one(name, "--split") for name in lists if not any(name in s.columns for s in splits)]
    if rest and fresh and not (of_labels and found):
        terms = {term(name.rpartition("=")[2]): part for part in rest for name in reversed(names[part])}
        known = [pair for old in stored.splits for pair in old.terms if pair[0] not in terms]
        old = ColumnSplit((), tuple(rest), terms=(*known, *terms.items()))
        old = replace(old, others=tuple(other for split in stored.splits for other in split.others))
        split = _same_split(old, fresh, rest, context, notes, of_labels)
        found |= _parts(split, fresh, rest, context)
        splits.append(split)
    return found, splits


def _own_columns(names: Mapping[str, Sequence[str]], headers: Headers) -> dict[str, Column]:
    found = {
        name: column
        for name, others in names.items()
        if (column := headers.get(*others, f"{name}证", name.removesuffix("证")))
    }
    uses, repeats = Counter(found.values()), Counter(column.name for column in headers.columns)
    for column in found.values():
        if repeats[column.name] > 1:
            raise InputError(
                "{file} has the column {column} twice. Rename or delete one.",
                file=headers.source,
                column=column.name,
            )
    return {name: column for name, column in found.items() if uses[column] == 1 or column.name == name}


def _same_split(
    old: ColumnSplit,
    sources: list[Column],
    parts: list[str],
    context: Context,
    notes: list[Message],
    of_labels: bool,
) -> ColumnSplit:
    if old.pair:
        return replace(old, columns=(sources[0].name,))
    blank = next(filter(None, map(context.blank_of, sources)), old.blank)
    blank = blank or ("missing" if of_labels else "no")
    split = replace(cut_up(sources, context, old), parts=tuple(parts), terms=old.terms, blank=blank)
    known = {*old.others, *(digest(word) for word, _ in old.terms)}
    listed = {name for names in listed_names(split, sources) for name in names}
    if unknown := sorted(name for name in listed if digest(term(name)) not in known):
        notes.append(
            Message(
                "{column} lists names that the model does not know, which play no part: {names}.",
                column=sources[0].name,
                names=few([name[:20] for name in unknown], 30),
            )
        )
    return split


def _parts(
    split: ColumnSplit, sources: list[Column], wanted: list[str], context: Context
) -> dict[str, Column]:
    if not split.pair:
        context.listed |= dict.fromkeys(wanted, sources[0].name)
    parts = split_columns(split, sources, context.table.source)
    return {part.name: part for part in parts if part.name in wanted}


def _other_roles(
    stored: Codebook, used: set[str], splits: Sequence[ColumnSplit], validating: bool, context: Context
) -> dict[str, str]:
    """Of the columns that the model does not read, only those that point to people or dates matter."""
    sources = {name: "pair" if split.pair else "list" for split in splits for name in split.columns}
    known = {
        column.name: role for name, role in stored.roles.items() if (column := context.headers.get(name))
    }
    known |= {name: role for role, name in context.request.roles.items()}
    known |= dict.fromkeys(context.request.id, "identifier")
    roles = {}
    for column in context.columns:
        role = sources.get(column.name) or known.get(column.name)
        if not role and column.name not in used:
            found = inferred_role(column, context)
            role = (
                found.role
                if found and found.status != "open" and found.role in (*LINKING, "date", "centre")
                else ""
            )
        roles[column.name] = role if role and (validating or role != "frequency") else "excluded"
    return roles
