"""The steps from a table to its codebook: targets, roles, lists, people, layout, and then each item."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tcm_diag.data.codebook import Codebook, ColumnSplit
from tcm_diag.data.decisions import Decision
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.header_words import says
from tcm_diag.data.infer.items.blanks import Habit
from tcm_diag.data.infer.items.choose import infer_item
from tcm_diag.data.infer.items.labels import infer_label, infer_time
from tcm_diag.data.infer.items.numbers import rated_columns
from tcm_diag.data.infer.known_scale import KnownScale
from tcm_diag.data.infer.layout import has_row_a_syndrome, with_symptom_rows, without_ranks, without_rare
from tcm_diag.data.infer.lists import list_split, pair_split
from tcm_diag.data.infer.people import ask_about_blank_names, settle_people
from tcm_diag.data.infer.roles.choose import FLAG, SCALE, role_of
from tcm_diag.data.infer.roles.rule import as_excluded
from tcm_diag.data.infer.roles.syndromes import recoded_syndromes
from tcm_diag.data.infer.subgroups import subgroup_items
from tcm_diag.data.infer.targets import Targets, are_syndromes, find_targets
from tcm_diag.data.scales.scale import Answered
from tcm_diag.data.splitting import split_columns
from tcm_diag.data.table import Column, Table
from tcm_diag.data.words import bare
from tcm_diag.messages import Message
from tcm_diag.problems import InputError

_SAVED = (
    "outcome",
    "time",
    "horizon",
    "group",
    "frequency",
    "min_count",
    "layout",
    "missing",
    "sheet",
    "encoding",
)


def infer(table: Table, known: KnownScale, options: Mapping[str, Any]) -> tuple[Codebook, list[Decision]]:
    """It raises only for an option that cannot be followed. What is ambiguous becomes an open decision."""
    context = Context(table, known, options)
    targets = find_targets(context)
    roles = _file_roles(targets, context)
    if symptoms := _symptom_rows(roles, context):
        roles[symptoms] = "list"
    codebook, columns = _with_parts(roles, targets, context)
    codebook = settle_people(replace(codebook, row_a_symptom=symptoms), context)
    codebook = without_ranks(codebook, columns, context)
    codebook = replace(codebook, row_a_syndrome=has_row_a_syndrome(codebook, columns, context))
    ask_about_blank_names(codebook, context)
    codebook = _with_items(without_rare(codebook, columns, context), targets, columns, context)
    reading = {name: options[name] for name in (*_SAVED, "layout") if name in options} | context.request.roles
    if "outcome" in options:
        reading["outcome"] = codebook.labels[0].name if codebook.labels else ""
    group = context.request.roles.get("group", "")
    subgroups = subgroup_items(codebook, context)
    return replace(codebook, group=group, subgroups=subgroups, reading=reading), context.decisions


def _file_roles(targets: Targets, context: Context) -> dict[str, str]:
    request, diagnosing = context.request, are_syndromes(targets, context)
    given = [*(c.name for c in (*targets.columns, *targets.lists)), *request.id]
    given += [name for role, name in request.roles.items() if role != "group"]
    if twice := [name for name, count in Counter(given).items() if count > 1]:
        raise InputError("Column {column} is named for two roles. Choose one.", column=twice[0])
    asked = "labels" in context.options or "outcome" in context.options
    roles = {}
    for column in context.columns:
        if column in targets.columns or column in targets.lists:
            role = "label" if column in targets.columns else "syndromes"
            own = Message("The file's own labels say so") if column.name in context.table.labels else SCALE
            reason = FLAG if asked else own if role == "label" else Message("Its header says so")
            found: Decision | None = Decision(column.name, role, targets.status, reason)
        else:
            found = role_of(column, context, diagnosing)
            if (
                not found
                and targets.lists
                and column.name not in request.items
                and not request.describes(column.name)
            ):
                found = recoded_syndromes(column, targets.lists[0], context)
        roles[column.name] = found.role if found else "item"
        context.decisions += filter(None, [found])
    return _without_repeats(roles, context)


def _symptom_rows(roles: dict[str, str], context: Context) -> str:
    """The column that holds one symptom a row, which alone would pass for categories or free text."""
    request = context.request
    candidates = [
        column
        for column in context.columns
        if roles[column.name] == "list"
        or (
            says(column, "symptoms")
            and roles[column.name] in ("item", "text", "personal")
            and not request.describes(column.name)
        )
    ]
    name = with_symptom_rows(Codebook(roles=roles), candidates, context).row_a_symptom
    if name and roles[name] != "list":
        context.decisions[:] = [d for d in context.decisions if d.column != name or d.code == "layout"]
    for column in context.columns if name else ():
        if roles[column.name] == "item" and column.name != name and says(column, "of_a_symptom"):
            roles[column.name] = "excluded"
            context.decide(
                column, "of_a_symptom", "assumed", Message("Left out, as it describes a row's symptom")
            )
    return name


def _without_repeats(roles: dict[str, str], context: Context) -> dict[str, str]:
    """Among the columns in use. Two names for one of the scale's entries are a repeat too."""
    used = ("item", "label", "list", "pair", "syndromes", "identifier", "time", "group", "frequency")
    names = Counter(column.name for column in context.columns)
    entries = {
        name: entry.code
        for name, role in roles.items()
        if role in used[:2] and (entry := context.scale and context.scale.find(name))
    }
    codes = Counter(entries.values()) if context.known.chosen else Counter()
    for column in {column.name: column for column in context.columns}.values():
        if roles[column.name] in used and (names[column.name] > 1 or codes[entries.get(column.name, "")] > 1):
            question = Message(
                "{file} has the column {column} twice. Rename or delete one, or leave both out.",
                file=context.table.source,
                column=column.name,
            )
            context.decide(column, "repeated", "open", question, as_excluded(column))
            roles[column.name] = "repeated"
    return roles


def _with_parts(
    file_roles: dict[str, str], targets: Targets, context: Context
) -> tuple[Codebook, dict[str, Column]]:
    """With each list's parts after it, and every column by its name."""
    columns = {column.name: column for column in context.columns}
    splits: dict[str, ColumnSplit] = {}
    symptoms = [c for c in context.columns if file_roles[c.name] == "list" and says(c, "symptoms")]
    together = {column.name: group for group in (symptoms, list(targets.lists)) for column in group}
    for name, role in file_roles.items():
        sources = together.get(name, [columns[name]])
        if role == "pair":
            splits[name] = pair_split(columns[name])
        elif role in ("list", "syndromes") and name == sources[0].name:
            splits[name] = list_split(sources, context, columns, of_labels=role == "syndromes")
            context.listed |= dict.fromkeys(splits[name].parts, name)
        if split := splits.get(name):
            parts = split_columns(split, [columns[each] for each in split.columns], context.table.source)
            columns |= {part.name: part for part in parts}
    context.add_parts([columns[part] for split in splits.values() for part in split.parts])
    chosen = context.headers.many(context.options.get(targets.chosen), f"--{targets.chosen}")
    roles: dict[str, str] = {}
    for name, role in file_roles.items():
        roles[name] = role
        for part in splits[name].parts if name in splits else ():
            roles[part] = _role_of_part(part, name, role, bool(chosen), context)
    roles |= {column.name: "label" for column in chosen}
    for name in [name for name, split in splits.items() if file_roles[name] != "syndromes"]:
        if "items" in context.options and all(roles[part] == "excluded" for part in splits[name].parts):
            split = splits.pop(name)
            context.decisions[:] = [d for d in context.decisions if d.column not in split.columns]
            roles = {c: role for c, role in roles.items() if c not in split.parts}
            roles |= dict.fromkeys(split.columns, "excluded")
    return Codebook(splits=tuple(splits.values()), roles=roles, scale=context.scale), columns


def _role_of_part(part: str, header: str, role: str, some_chosen: bool, context: Context) -> str:
    request = context.request
    if part in request.exclude:
        return "excluded"
    if part in context.saved and part not in request.items and context.saved[part].role != "rare":
        return context.saved[part].role
    if role == "syndromes":
        return "syndrome" if some_chosen else "label"
    return "excluded" if "items" in context.options and not {part, header} & request.items else "item"


def _with_items(
    codebook: Codebook, targets: Targets, columns: dict[str, Column], context: Context
) -> Codebook:
    roles = dict(codebook.roles)
    habit = Habit.of(
        [
            context.answers(columns[name])
            for name in codebook.having("item", "label")
            if name not in context.listed
        ]
    )
    for name in codebook.having("empty"):  # nobody ticked it
        ticks = context.blank_of(columns[name]) == "no" or (
            habit.ticked and not context.blank_of(columns[name])
        )
        if (
            ticks
            and columns[name].blank.all()
            and not says(columns[name], "patient", "name", "serial", "amount")
            and name not in context.saved
        ):
            roles[name] = "item"
            context.decisions[:] = [decision for decision in context.decisions if decision.column != name]
    codebook = replace(codebook, roles=roles)
    asked = [columns[name] for name in codebook.having("item")]
    rated = rated_columns(list(map(context.answers, asked)))
    items = tuple(infer_item(column, context, habit, column.name in rated) for column in asked)
    named = (
        context.headers.many(context.options.get(targets.chosen), "") if targets.chosen else targets.columns
    )
    order = dict.fromkeys([*(column.name for column in named), *codebook.having("label")])
    labels = tuple(infer_label(columns[name], context, habit) for name in order if roles[name] == "label")
    time = next((infer_time(columns[name], context) for name in codebook.having("time")), None)
    entries = {item.name: context.entry(columns[item.name]) for item in (*items, *labels)}
    titles = {name: _titles(columns[name], entry, context.known.whole) for name, entry in entries.items()}
    gates = {name for item in items for name in item.depends_on[:1]}
    scale = context.scale
    places = {entry.code: place for place, entry in enumerate(scale.items)} if scale else {}
    in_scale = sorted(
        items, key=lambda item: places.get(getattr(entries[item.name], "code", ""), len(places))
    )
    return replace(
        codebook,
        items=items,
        labels=labels,
        time=time,
        titles={name: each for name, each in titles.items() if each},
        dimensions={entry.code: entry.titles for entry in scale.dimensions} if scale else {},
        gates=tuple(item for item in items if item.name in gates),
        order=tuple(item.name for item in in_scale),
    )


def _titles(column: Column, entry: object, is_the_scale: bool) -> dict[str, str]:
    if isinstance(entry, Answered) and entry.titles:
        # A file that only resembles the scale keeps its own words and units: 纳差, or 年龄（岁）.
        own = not (is_the_scale or column.name.isascii() or column.value_labels or column.name[0].isdigit())
        return entry.titles | {"zh": column.name} if own else entry.titles
    title = column.title
    if not title and column.value_labels and bare(column.name) != column.name.casefold():
        title = _without_codes(column.name)
    return {"en": title, "zh": title} if len(title) > 1 and title != column.name else {}


def _without_codes(header: str) -> str:
    """舌色 of 舌色(1=淡白,2=红), in the header's own letter case."""
    plain = bare(header)
    start = header.casefold().find(plain)
    return header[start : start + len(plain)] if start >= 0 else plain
