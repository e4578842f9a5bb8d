"""A questionnaire as its scale file describes it. `scale_format` holds the rules of the file itself."""

import os
import unicodedata
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from tcm_diag.data.item import Kind
from tcm_diag.data.scale_format import MAX_BYTES, parse_scale
from tcm_diag.problems import InputError

DEFAULT_SCALE = "gastritis"

_PACKAGE = Path(__file__).parents[1]
_BUNDLED = _PACKAGE / "scales" if (_PACKAGE / "scales").is_dir() else _PACKAGE.parent / "scales"


@dataclass(frozen=True, kw_only=True)
class Named:
    """What has a title in each language, and other spellings that a data file may use."""

    zh: str = ""
    en: str = ""
    aliases: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for name in (self.zh, self.en, *self.aliases) if name))

    @property
    def titles(self) -> dict[str, str]:
        """{language: title}, as `Study.titles` holds them."""
        return {lang: title for lang, title in (("zh", self.zh), ("en", self.en)) if title}


@dataclass(frozen=True, kw_only=True)
class Choice(Named):
    """One answer. A data file holds its `value` or any of its `names`."""

    value: float

    def title(self, lang: str) -> str:
        return self.titles.get(lang) or self.zh or self.en or f"{self.value:.15g}"


@dataclass(frozen=True, kw_only=True)
class Entry(Named):
    """A part of a scale with a stable code. A header matches its code or any of its names."""

    code: str

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self.code, *super().names)))

    def title(self, lang: str) -> str:
        return self.titles.get(lang, self.code)


@dataclass(frozen=True)
class Condition:
    """The patients who gave one of `answers` to the item with the code `item`."""

    item: str
    answers: tuple[float, ...]


@dataclass(frozen=True, kw_only=True)
class ScaleItem(Entry):
    kind: Kind
    dimension: str = ""
    choices: tuple[Choice, ...] = ()  # rising; none if numeric, or if binary and answered 0/1, 有/无, ...
    range: tuple[float, float] | None = None  # a numeric item's lowest and highest answer
    missing: tuple[str, ...] = ()  # codes that mean missing, besides the scale's own
    applies_to: Condition | None = None  # for anyone else a blank is the first value, and is not missing
    source: str = ""

    @property
    def values(self) -> tuple[float, ...]:
        """The numbers that its answers can take, rising; none if numeric."""
        return tuple(choice.value for choice in self.choices) or ((0.0, 1.0) if self.kind == "binary" else ())


@dataclass(frozen=True, kw_only=True)
class Syndrome(Entry):
    evidence_for: tuple[str, ...] = ()  # item codes, strongest first
    evidence_against: tuple[str, ...] = ()
    source: str = ""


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
    # Defaults for `read_study`'s labels, exclude, group, split, positive and na; the caller's own win.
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


def loose_name(name: str) -> str:
    """A name without its letter case, width, spaces and underscores."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


def bundled_scales() -> list[str]:
    """The names of the scales that come with the package."""
    return sorted(path.stem for path in _BUNDLED.glob("*.toml"))


def load_scale(scale: Scale | str | os.PathLike[str] = DEFAULT_SCALE) -> Scale:
    """A bundled scale by its name, or any other by its file."""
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
    """The scale whose file holds these keys, which `scale_format` has checked."""

    def item(choices: Any = (), applies_to: Any = None, **rest: Any) -> ScaleItem:
        condition = applies_to and Condition(**applies_to)
        return ScaleItem(choices=tuple(Choice(**each) for each in choices), applies_to=condition, **rest)

    one = {"title": Named, "description": Named, "identifier": Entry}
    many: dict[str, Any] = {"items": item, "syndromes": Syndrome, "dimensions": Entry, "sources": Entry}
    built: dict[str, Any] = {key: make(**fields[key]) for key, make in one.items() if key in fields}
    built |= {key: tuple(make(**each) for each in fields.get(key, ())) for key, make in many.items()}
    return Scale(**(fields | built))
