"""A codebook as a scale, to save and to edit. It holds headers and choices, and no patient."""

from collections import Counter
from dataclasses import replace
from typing import Any, TypeVar

from tcm_diag.data.codebook import Codebook
from tcm_diag.data.item import Item
from tcm_diag.data.scales.entries import item_of_entry
from tcm_diag.data.scales.scale import Answered, Entry, OtherColumn, Scale, ScaleChoice, ScaleItem, Syndrome
from tcm_diag.data.scales.writer import scale_text
from tcm_diag.data.words import KNOWN, MISSING, bare, key, number_text

AnyEntry = TypeVar("AnyEntry", bound=Answered)


def codebook_text(codebook: Codebook, name: str = "codebook") -> str:
    """The text of the scale file with which a table needs no other option."""
    return scale_text(draft(codebook, name))


def draft(codebook: Codebook, name: str) -> Scale:
    """What a known scale says of a column is kept."""
    known = codebook.scale or Scale(name="", items=())
    entries = _known_entries(codebook, known)
    taken = Counter(
        [*codebook.roles, *(t for titles in codebook.titles.values() for t in set(titles.values()))]
    )
    listed = {part: s.columns[0] for s in codebook.splits if not s.pair for part in s.parts}

    def shared(item: Item, entry: AnyEntry | None, blank: AnyEntry) -> AnyEntry:
        titles = [title for title in codebook.titles.get(item.name, {}).values() if taken[title] == 1]
        own: dict[str, Any] = {"en" if title.isascii() else "zh": title for title in titles}
        named = entry or replace(blank, **own)
        aliases = named.aliases if item.name in named.names else (*named.aliases, item.name)
        means = "no" if item.ticks else item.blank or "missing" * ("" in item.missing)
        missing = tuple(code for code in item.missing if code not in MISSING and code not in known.missing)
        missing += ("none",) * item.real_codes
        if item.name in listed:
            return replace(named, aliases=aliases, listed_in=listed[item.name], choices=())
        return replace(
            named, aliases=aliases, listed_in="", blank=means, missing=missing, choices=_choices(item, named)
        )

    items = []
    for item in codebook.items:
        entry = found if isinstance(found := entries.get(item.name), ScaleItem) else None
        items.append(_with_kind(shared(item, entry, ScaleItem(code=item.name, kind=item.kind)), item))
    fitting = {e.code for e, i in zip(items, codebook.items, strict=True) if i.declared}
    codes = {entry.code for entry in items}
    items = [
        e if not e.applies_to or e.applies_to.item in fitting else replace(e, applies_to=None) for e in items
    ]
    syndromes = []
    for label in codebook.labels:
        own = found if isinstance(found := entries.get(label.name), Syndrome) else None
        syndromes.append(_with_evidence(shared(label, own, Syndrome(code=label.name)), codes))
    groups = (tuple(code for code in group if code in fitting) for group in known.exclusive)
    used = {entry.source for entry in (*items, *syndromes)} | {item.dimension for item in items}
    return Scale(
        name=name,
        version="1",
        identifier=Entry(code=codebook.id) if codebook.roles.get(codebook.id) == "identifier" else None,
        items=tuple(items),
        syndromes=tuple(syndromes),
        dimensions=tuple(entry for entry in known.dimensions if entry.code in used),
        sources=tuple(entry for entry in known.sources if entry.code in used),
        exclusive=tuple(dict.fromkeys(group for group in groups if len(group) > 1)),
        missing=known.missing,
        columns=_other_columns(codebook),
        layout=_layout(codebook),
        numbered_within=codebook.numbered_within,
        reading=_reading(codebook),
    )


def _layout(codebook: Codebook) -> str:
    if codebook.row_a_symptom:
        return "symptom"
    return "syndrome" if codebook.row_a_syndrome else codebook.reading.get("layout", "")


def _known_entries(codebook: Codebook, known: Scale) -> dict[str, Entry]:
    """An entry that two columns match, or whose name is another column's header, serves neither."""
    found = {
        item.name: entry
        for item in (*codebook.items, *codebook.labels)
        if (entry := next(filter(None, map(known.find, (item.name, bare(item.name), *item.aliases))), None))
    }
    uses = Counter(entry.code for entry in found.values())
    return {
        name: entry
        for name, entry in found.items()
        if uses[entry.code] == 1 and not (set(entry.names) - {name}) & codebook.roles.keys()
    }


def _with_kind(entry: ScaleItem, item: Item) -> ScaleItem:
    return replace(
        entry,
        kind=item.kind,
        range=entry.range if item.declared else None,
        dummies=item.dummies and item.kind == "graded",
        unit=item.unit,
        decimal="," * item.comma,
        limits=tuple(text for text, _ in item.limits),
        applies_to=entry.applies_to if item.depends_on else None,
    )


def _with_evidence(entry: Syndrome, items: set[str]) -> Syndrome:
    return replace(
        entry,
        evidence_for=tuple(code for code in entry.evidence_for if code in items),
        evidence_against=tuple(code for code in entry.evidence_against if code in items),
    )


def _choices(item: Item, entry: Answered) -> tuple[ScaleChoice, ...]:
    """The simplest list of choices that reads the item's cells as the item does."""
    if item.kind == "numeric":
        return ()
    plain, coded = [], []
    for value, level in zip(item.values, item.levels, strict=True):
        title: dict[str, Any] = (
            {} if level == number_text(value) else {"en" if level.isascii() else "zh": level}
        )
        cells = tuple(word for word, means in item.spellings if means == value and word != key(level))
        plain.append(
            ScaleChoice(value=value, aliases=tuple(w for w in cells if w != number_text(value)), **title)
        )
        coded.append(ScaleChoice(value=value, codes=cells or (key(level),), **title))
    candidates = (*[entry.choices] * item.declared, *[()] * (item.levels == ("0", "1")), tuple(plain))
    for choices in candidates:
        probe = item_of_entry(item.name, ScaleItem(code="", kind=item.kind, choices=choices))
        spelt = dict(probe.spellings)
        same = all(
            spelt.get(word, value if word in KNOWN else None) == value for word, value in item.spellings
        )
        if same and (probe.values, probe.levels) == (item.values, item.levels):
            return choices
    return tuple(coded)


def _other_columns(codebook: Codebook) -> tuple[OtherColumn, ...]:
    splits = {name: split for split in codebook.splits for name in split.columns}
    columns = []
    for name, role in codebook.roles.items():
        split = splits.get(name)
        time = (
            (*codebook.time.missing, *["none"] * codebook.time.real_codes)
            if codebook.time and role == "time"
            else ()
        )
        missing = tuple(code for code in (split.missing if split else time) if code not in MISSING)
        if role not in ("item", "label", "rare"):
            columns.append(
                OtherColumn(name=name, role=role, blank=split.blank if split else "", missing=missing)
            )
    return tuple(columns)


def _reading(codebook: Codebook) -> dict[str, Any]:
    reading = {
        name: value
        for name, value in codebook.reading.items()
        if (name, value) != ("missing", "impute") and name != "layout"
    }
    labels = [label.name for label in codebook.labels]
    if "outcome" not in reading and labels != codebook.having("label"):
        reading["labels"] = tuple(labels)
    numbers = {name: float(reading[name]) for name in ("horizon", "min_count") if name in reading}
    return reading | numbers | ({"sheet": str(reading["sheet"])} if "sheet" in reading else {})
