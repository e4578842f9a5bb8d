"""Show a scale, write its entry template, or draft one from a data file."""

from pathlib import Path
from typing import Any

import pandas as pd

from tcm_diag import __version__
from tcm_diag.data.scale import DEFAULT_SCALE, Scale, ScaleItem, load_scale
from tcm_diag.data.scale_writer import scale_text
from tcm_diag.data.words import number_text
from tcm_diag.messages import LANGUAGES, Message, translate
from tcm_diag.problems import InputError
from tcm_diag.report.files import Place, check_replaceable, replacing
from tcm_diag.report.result import Result
from tcm_diag.settings import require_one_of
from tcm_diag.workflows.template import condition_text, write_entry_sheet


def show_scale(scale: Scale | Place = DEFAULT_SCALE, *, lang: str = "en") -> Result:
    """A scale's items, syndromes and exclusions as tables. `lang` is that of choices and dimensions."""
    require_one_of("lang", lang, LANGUAGES)
    scale = load_scale(scale)
    titles = {item.code: item.title(lang) for item in scale.items}
    dimensions = {entry.code: entry.title(lang) for entry in scale.dimensions}

    def listed(codes: tuple[str, ...]) -> str:
        return ("、" if lang == "zh" else ", ").join(titles[code] for code in codes)

    items = [
        (
            i.code,
            i.zh,
            i.en,
            dimensions.get(i.dimension, ""),
            i.kind,
            _choices(i, lang),
            condition_text(scale, i, lang),
            i.source,
        )
        for i in scale.items
    ]
    syndromes = [
        (s.code, s.zh, s.en, listed(s.evidence_for), listed(s.evidence_against)) for s in scale.syndromes
    ]
    names = ["code", "zh", "en"]
    tables = {
        "items": pd.DataFrame(
            items, columns=[*names, "dimension", "kind", "choices", "applies_to", "source"]
        ),
        "syndromes": pd.DataFrame(syndromes, columns=[*names, "evidence_for", "evidence_against"]),
        "exclusive": pd.DataFrame({"at_most_one_of": [listed(group) for group in scale.exclusive]}),
    }
    sizes = {"items": len(scale.items), "labels": len(scale.syndromes)}
    run = {
        "command": "scale",
        "settings": {"scale": scale.name},
        **sizes,
        "versions": {"tcm-diag": __version__},
    }
    findings = [
        Message(
            "{title}, version {version}: {items} items and {labels} syndromes.",
            title=scale.title.titles.get(lang, scale.name),
            version=scale.version or "1",
            **sizes,
        )
    ]
    about = [scale.description.titles.get(lang) or scale.description.zh or scale.description.en]
    about += [f"{source.code}: {source.title(lang)}" for source in scale.sources]
    return Result(tables, run, findings, notes=[Message("{text}", text=text) for text in about if text])


def _choices(item: ScaleItem, lang: str) -> str:
    if item.range:
        return " ~ ".join(map(number_text, item.range))
    answers = (dict.fromkeys([number_text(choice.value), choice.title(lang)]) for choice in item.choices)
    return ", ".join(map(" ".join, answers))


def write_template(
    scale: Scale | Place = DEFAULT_SCALE,
    out: Place = "template.xlsx",
    *,
    lang: str = "zh",
    force: bool = False,
) -> Path:
    """Write an Excel sheet with a column and a drop-down list for each of a scale's items and syndromes."""
    require_one_of("lang", lang, LANGUAGES)
    scale = load_scale(scale)
    _require_suffix(out, ".xlsx")
    with replacing(out, force) as scratch:
        write_entry_sheet(scale, scratch, lang)
    return Path(out)


def draft_scale(
    data: pd.DataFrame | Place,
    out: Place | None = None,
    *,
    lang: str = "en",
    force: bool = False,
    **reading: Any,
) -> Scale:
    """The scale that reads `data` as `reading` does, saved to `out` if given. `lang` is its comment's."""
    from tcm_diag.data.assemble import raise_first
    from tcm_diag.data.draft import draft
    from tcm_diag.data.read import inspect

    if out is not None:
        _require_suffix(out, ".toml")  # which also keeps --force from replacing the data
        check_replaceable(out, force)
    found = inspect(data, **reading)
    raise_first(found.problems)
    if not found.having("item"):
        raise InputError(
            "No column of {file} is left as an item. `tcm-diag check` shows how each was read.",
            file=found.table.source,
        )
    scale = draft(found, "draft" if out is None else Path(out).stem, reading)
    if out is not None:
        advice = Message(
            "A draft, with only the answers that the data held. Add any others, and correct each kind."
        )
        with replacing(out, force) as scratch:
            scratch.write_text(f"# {translate(advice, lang)}\n{scale_text(scale)}", "utf-8")
            load_scale(scratch)  # a draft that would not load must not be left behind
    return scale


def _require_suffix(out: Place, suffix: str) -> None:
    if Path(out).suffix.lower() != suffix:
        raise InputError(
            "{path} has the wrong ending. Give --out one of: {suffixes}", suffixes=[suffix], path=str(out)
        )
