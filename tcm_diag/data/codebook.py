"""Everything that is needed to read a file without a guess."""

import hashlib
import math
from collections.abc import Collection, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Self

from tcm_diag.data.decisions import LINKING
from tcm_diag.data.item import Item
from tcm_diag.data.scales.scale import Scale
from tcm_diag.data.words import key


@dataclass(frozen=True)
class ColumnSplit:
    """How a column becomes several: a yes/no for each name that it lists, or the two numbers of 120/80."""

    columns: tuple[str, ...]  # several are read as one, as 主证 and 兼证 are
    parts: tuple[str, ...]  # the names of the columns that it gives
    pair: bool = False
    separators: tuple[str, ...] = ()
    terms: tuple[tuple[str, str], ...] = ()  # each way to write a name, and the part that it stands for
    codes: tuple[tuple[str, str], ...] = ()  # a cell that is a code, and the text that it stands for
    missing: tuple[str, ...] = ()
    blank: str = ""  # "no" lists nothing and "missing" is a gap; empty if the file had no blank
    others: tuple[str, ...] = ()  # a model's digests of the names that it has seen and does not use

    def narrowed(self, used: Collection[str], rare: Collection[str]) -> Self:
        """With only the `used` parts spelt out, since a list may hold free text too."""
        if self.pair:
            return self
        unused = (digest(word) for word, part in self.terms if part not in used and part not in rare)
        return replace(
            self,
            parts=tuple(part for part in self.parts if part in used),
            terms=tuple((word, part) for word, part in self.terms if part in used),
            others=tuple(sorted({*self.others, *unused})),
        )


def digest(word: str) -> str:
    return hashlib.sha256(word.encode()).hexdigest()[:8]


@dataclass(frozen=True, eq=False)
class Codebook:
    """How each column of a file is read. Inference writes it, and `apply` follows it."""

    items: tuple[Item, ...] = ()
    labels: tuple[Item, ...] = ()
    time: Item | None = None
    splits: tuple[ColumnSplit, ...] = ()
    roles: dict[str, str] = field(default_factory=dict)  # of every column, each list followed by its parts
    row_a_syndrome: bool = False  # a patient has a row for each of their syndromes
    titles: dict[str, dict[str, str]] = field(default_factory=dict)  # item or label: {language: title}
    dimensions: dict[str, dict[str, str]] = field(default_factory=dict)  # code: {language: title}
    gates: tuple[Item, ...] = ()  # the items that say to whom others apply
    order: tuple[str, ...] = ()  # the items as the scale orders them, and then the others
    _: KW_ONLY  # a model file holds none of the rest
    id: str = ""  # the identifier that tables of patients show
    row_a_symptom: str = ""  # the list, if a patient has a row for each of their symptoms
    numbered_within: str = ""  # the column of centres, where each numbers its own patients
    group: str = ""  # rows with one value here stay in one fold
    subgroups: tuple[Item, ...] = ()  # the columns whose answers are also kept as text
    headers: dict[str, str] = field(default_factory=dict)  # name: its header, where a new file's differs
    scale: Scale | None = None  # whose titles and rules it drew on
    reading: dict[str, Any] = field(default_factory=dict)  # the options that no other field expresses

    def having(self, *roles: str) -> list[str]:
        """The columns with one of these roles."""
        return [name for name, role in self.roles.items() if role in roles]

    def parts_of(self, column: str) -> tuple[str, ...]:
        return next((split.parts for split in self.splits if column in split.columns), ())

    def place_of(self, item: Item) -> int:
        """Where an item stands in the questionnaire."""
        return self.order.index(item.name) if item.name in self.order else len(self.order)

    def dimension_of(self, item: Item, lang: str) -> str:
        """The title of the part of the questionnaire that an item is in, if it is in one."""
        titles = self.dimensions.get(item.dimension, {})
        return titles.get(lang) or next(iter(titles.values()), item.dimension)

    def condition_of(self, item: Item) -> tuple[Item, tuple[float, ...]] | None:
        """The item that says whether this one is asked, and its values for which it is."""
        for gate in self.gates:
            if {gate.name, *gate.aliases} & set(item.depends_on):
                applies = dict(item.applies)
                spelt = (*zip(map(key, gate.levels), gate.values, strict=True), *gate.spellings)
                return gate, tuple(sorted({value for word, value in spelt if applies.get(word)}))
        return None

    def narrowed(self, items: Sequence[Item], labels: Sequence[str]) -> Self:
        """What a model with these items and labels needs to read the next file."""
        known = {label.name: label for label in self.labels}
        gates = tuple(dict.fromkeys(gate for gate, _ in filter(None, map(self.condition_of, items))))
        names = {*(item.name for item in (*items, *gates)), *labels}
        rare = set(self.having("rare"))
        splits = tuple(split.narrowed(names, rare) for split in self.splits if names & set(split.parts))
        kept = (*LINKING, "frequency")
        return replace(
            self,
            items=tuple(map(_with_round_span, items)),
            labels=tuple(known.get(name) or yes_no_item(name) for name in labels),
            splits=splits,
            roles={name: self.roles[name] for name in self.having(*kept)},
            titles={name: titles for name, titles in self.titles.items() if name in names},
            gates=gates,
            order=tuple(name for name in self.order if name in names),
            id="",
            row_a_symptom="",
            numbered_within="",
            group="",
            subgroups=(),
            headers={},
            scale=None,
            reading={},
        )


def _with_round_span(item: Item) -> Item:
    """The lowest and highest answers are two patients' own, which a model must not hold."""
    if item.declared or not item.span:
        return item
    low, high = item.span
    step = 10 ** math.floor(math.log10(high - low or abs(high) or 1)) / 2
    below, above = (math.ceil(low / step) - 1) * step, (math.floor(high / step) + 1) * step
    below = max(below, 0.0) if low >= 0 else below
    return replace(item, span=(float(f"{below:.12g}"), float(f"{above:.12g}")))


def yes_no_item(name: str) -> Item:
    return Item(name, "binary", (0.0, 1.0), ("0", "1"))
