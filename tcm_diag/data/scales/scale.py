"""A questionnaire as its scale file describes it. `format` holds the rules of the file itself."""

import os
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from tcm_diag.data.item import Kind
from tcm_diag.data.scales.format import MAX_BYTES, parse_scale
from tcm_diag.data.words import loose_name
from tcm_diag.problems import InputError

DEFAULT_SCALE = "gastritis"

_PACKAGE = Path(__file__).parents[2]
_BUNDLED = _PACKAGE / "scales" if (_PACKAGE / "scales").is_dir() else _PACKAGE.parent / "scales"


@dataclass(frozen=True, kw_only=True)
class Named:
    """What has a title in each language, and other spellings that a data file may use."""

    zh: str = ""
    en: str = ""
    aliases: tuple[str, ...] = ()

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for name in (self.zh, self.en, *self.aliases) if name))

    @property
    def titles(self) -> dict[str, str]:
        """{language: title}, as `Study.titles` holds them."""
        return {lang: title for lang, title in (("zh", self.zh), ("en", self.en)) if title}


@dataclass(frozen=True, kw_only=True)
class ScaleChoice(Named):
    """One answer. A data file holds its `value` or any of its `names`."""

    value: float
    codes: tuple[str, ...] = ()  # what the cells hold in place of the value

    def title(self, lang: str) -> str:
        return self.titles.get(lang) or self.zh or self.en or f"{self.value:.15g}"


@dataclass(frozen=True, kw_only=True)
class Entry(Named):
    """A part of a scale with a stable code. A header matches its code or any of its names."""

    code: str

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for name in (self.code, self.zh, self.en, *self.aliases) if name))

    def title(self, lang: str) -> str:
        return self.titles.get(lang, self.code)


@dataclass(frozen=True)
class Condition:
    """The patients who gave one of `answers` to the item with the code `item`."""

    item: str
    answers: tuple[float, ...]


@dataclass(frozen=True, kw_only=True)
class Answered(Entry):
    """An entry whose column holds answers."""

    choices: tuple[ScaleChoice, ...] = ()  # rising; none if numeric, or if a plain yes or no
    missing: tuple[str, ...] = ()  # codes that mean missing, besides the scale's own
    blank: str = ""  # "no" or "missing"; otherwise the cells decide
    listed_in: str = ""  # the column that lists it, if it has none of its own
    source: str = ""


@dataclass(frozen=True, kw_only=True)
class ScaleItem(Answered):
    kind: Kind
    dimension: str = ""
    range: tuple[float, float] | None = None  # a numeric item's lowest and highest answer
    dummies: bool = False  # grades that enter a regression as categories do
    unit: str = ""
    decimal: str = ""  # "," where a comma marks decimals
    limits: tuple[str, ...] = ()  # cells such as <5
    applies_to: Condition | None = None  # for anyone else a blank is the first value, and is not missing

    @property
    def values(self) -> tuple[float, ...]:
        """The numbers that its answers can take, rising; none if numeric."""
        return tuple(choice.value for choice in self.choices) or ((0.0, 1.0) if self.kind == "binary" else ())


@dataclass(frozen=True, kw_only=True)
class Syndrome(Answered):
    evidence_for: tuple[str, ...] = ()  # item codes, strongest first
    evidence_against: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class OtherColumn:
    """A column that is neither an item nor a syndrome. A data file need not have it."""

    name: str
    role: str
    blank: str = ""  # of a list
    missing: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True, repr=False)
class Scale:
    name: str
    items: tuple[ScaleItem, ...]
    syndromes: tuple[Syndrome, ...] = ()
    version: str = ""
    title: Named = Named()
    description: Named = Named()
    identifier: Entry | None = None
    dimensions: tuple[Entry, ...] = ()
    sources: tuple[Entry, ...] = ()
    missing: tuple[str, ...] = ()  # codes that mean missing in every item and syndrome
    exclusive: tuple[tuple[str, ...], ...] = ()  # item codes of which a patient has at most one
    columns: tuple[OtherColumn, ...] = ()
    layout: str = ""  # what a row is: a "visit", or one "syndrome" or "symptom" of a visit
    numbered_within: str = ""  # the column of centres, where each numbers its own patients
    # Defaults for the options of `read_study`; the caller's own win.
    reading: dict[str, Any] = field(default_factory=dict, hash=False)

    def __repr__(self) -> str:
        return f"<Scale {self.name} of {len(self.items)} items, {len(self.syndromes)} syndromes>"

    def find(self, header: str) -> Entry | None:
        """The item, syndrome or identifier that a header names, in any letter case or width."""
        return self._exact.get(header) or self._loose.get(loose_name(header))

    def item(self, header: str) -> ScaleItem | None:
        return entry if isinstance(entry := self.find(header), ScaleItem) else None

    def syndrome(self, header: str) -> Syndrome | None:
        return entry if isinstance(entry := self.find(header), Syndrome) else None

    def is_identifier(self, header: str) -> bool:
        return self.identifier is not None and self.find(header) is self.identifier

    @cached_property
    def _exact(self) -> dict[str, Entry]:
        entries = (*self.items, *self.syndromes, *filter(None, [self.identifier]))
        return {name: entry for entry in entries for name in entry.names}

    @cached_property
    def _loose(self) -> dict[str, Entry | None]:
        """Two entries whose names differ only in case or spacing must be spelt exactly."""
        found: dict[str, Entry | None] = {}
        for name, entry in self._exact.items():
            key = loose_name(name)
            found[key] = entry if found.get(key, entry) is entry else None
        return found


def bundled_scales() -> list[str]:
    """The names of the scales that come with the package."""
    return sorted(path.stem for path in _BUNDLED.glob("*.toml"))


def load_scale(scale: Scale | str | os.PathLike[str] = DEFAULT_SCALE) -> Scale:
    """Open a bundled scale by its name, or any other by its file.

    Parameters
    ----------
    scale : str, path or Scale, default "gastritis"
        The name of a bundled scale, or a TOML file of any format so far.

    Returns
    -------
    Scale
        Its `items` and `syndromes`. `item(header)` and `syndrome(header)` find one by any of its names.

    Examples
    --------
    >>> from tcm_diag import load_scale
    >>> load_scale("gastritis").item("灼痛").values
    (0.0, 1.0, 2.0, 3.0)
    """
    if isinstance(scale, Scale):
        return scale
    if scale in bundled_scales():
        return _load_bundled(str(scale))
    return _load_file(Path(scale))


@cache
def _load_bundled(name: str) -> Scale:
    return _load_file(_BUNDLED / f"{name}.toml")


def _load_file(path: Path) -> Scale:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(
            "Cannot open the scale {file} ({reason}). Give a scale file, or a bundled scale: {names}.",
            file=str(path),
            reason=error.strerror,
            names=bundled_scales(),
        ) from None
    return scale_from_fields(parse_scale(content, path.name))


def scale_from_fields(fields: dict[str, Any]) -> Scale:
    """The scale whose file holds these keys, which `format` has checked."""

    def item(choices: Any = (), applies_to: Any = None, **rest: Any) -> ScaleItem:
        condition = applies_to and Condition(**applies_to)
        return ScaleItem(choices=tuple(ScaleChoice(**each) for each in choices), applies_to=condition, **rest)

    def syndrome(choices: Any = (), **rest: Any) -> Syndrome:
        return Syndrome(choices=tuple(ScaleChoice(**each) for each in choices), **rest)

    one = {"title": Named, "description": Named, "identifier": Entry}
    many: dict[str, Any] = {
        "items": item,
        "syndromes": syndrome,
        "dimensions": Entry,
        "sources": Entry,
        "columns": OtherColumn,
    }
    built: dict[str, Any] = {key: make(**fields[key]) for key, make in one.items() if key in fields}
    built |= {key: tuple(make(**each) for each in fields.get(key, ())) for key, make in many.items()}
    return Scale(**(fields | built))
