"""Show a scale, write its entry template, or draft one from a data file."""

from pathlib import Path
from typing import Any

import pandas as pd

from tcm_diag import __version__
from tcm_diag.data.scales.scale import DEFAULT_SCALE, Scale, ScaleItem, load_scale
from tcm_diag.data.scales.writer import scale_text
from tcm_diag.data.words import number_text
from tcm_diag.language import default_language
from tcm_diag.messages import Message, translate
from tcm_diag.options import LANG
from tcm_diag.report.files import Place, check_replaceable, replacing, require_suffix
from tcm_diag.result import Result
from tcm_diag.workflows.command import Call, Written
from tcm_diag.workflows.common import presentation
from tcm_diag.workflows.files.scale import DRAFT, SHOW
from tcm_diag.workflows.files.scale.template import condition_text, write_entry_sheet


def show(call: Call) -> Result:
    return show_scale(call["scale"], lang=call["lang"] or default_language())


def template(call: Call) -> Written:
    write_template(call["scale"], call["out"], lang=call["lang"], force=call["force"])
    return Written(Message("Wrote {path}. Enter one patient a row.", path=call["out"]))


def draft(call: Call) -> Written:
    out, lang = call["out"], call["lang"] or default_language()
    drafted = draft_scale(call["data"], out, lang=lang, force=call["force"], **call.reading)
    if out is None:
        return Written(None, scale_text(drafted))
    return Written(
        Message(
            "Wrote {path}, with {items} items and {labels} syndromes. Edit it, then give it to --scale.",
            path=out,
            items=len(drafted.items),
            labels=len(drafted.syndromes),
        )
    )


def show_scale(scale: Scale | Place = DEFAULT_SCALE, *, lang: str = "en") -> Result:
    """List a scale's items, syndromes and exclusions.

    Parameters
    ----------
    scale : str, path or Scale, default "gastritis"
        A bundled scale's name, or a scale file.
    lang : {"en", "zh"}, default "en"
        The language of choices and dimensions.

    Returns
    -------
    Result
        With the tables `items`, `syndromes` and `exclusive`.

    Examples
    --------
    >>> from tcm_diag import show_scale
    >>> len(show_scale().tables["items"])
    113
    """
    lang = LANG.parse(lang)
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
    notes = [Message("{text}", text=text) for text in about if text]
    command = ["tcm-diag", "scale", scale.name]
    return Result(tables, run, findings, notes=notes, command=command, **presentation(SHOW))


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
    """Write an Excel sheet with a column and a drop-down list for each of a scale's items and syndromes.

    Parameters
    ----------
    scale : str, path or Scale, default "gastritis"
        A bundled scale's name, or a scale file.
    out : str or path, default "template.xlsx"
        The workbook to write.
    lang : {"zh", "en"}, default "zh"
        The language of headers and choices.
    force : bool, default False
        Whether to replace a file that is there.

    Returns
    -------
    Path
        The workbook.

    Examples
    --------
    >>> import tempfile
    >>> from tcm_diag import write_template
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_template(out=f"{folder}/entry.xlsx").name
    'entry.xlsx'
    """
    lang = LANG.parse(lang)
    inputs = [] if isinstance(scale, Scale) else [scale]
    scale = load_scale(scale)
    require_suffix(out, ".xlsx")
    with replacing(out, force, inputs) as scratch:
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
    """Save how a file is read as a scale, with which it needs no other option.

    Parameters
    ----------
    data : str, path or DataFrame
        The patients. The scale holds their headers and choices, and no identifier, name or free text.
    out : str or path, optional
        The .toml file to write.
    lang : {"en", "zh"}, default "en"
        The language of the file's opening comment.
    force : bool, default False
        Whether to replace a file that is there.
    **reading
        The options of `read_study` that the file needs.

    Returns
    -------
    Scale

    Examples
    --------
    >>> from tcm_diag import draft_scale, simulate
    >>> len(draft_scale(simulate(100), exclude="年龄").items)
    112
    """
    from tcm_diag.data.read import inspect, require_settled
    from tcm_diag.data.scales.draft import draft as drafted_from

    if out is not None:
        require_suffix(out, ".toml")
        check_replaceable(out, force, DRAFT.prepare({"data": data, **reading}).inputs)
    found = inspect(data, **reading)
    require_settled(found, labels_needed=False)
    scale = drafted_from(found.codebook, "draft" if out is None else Path(out).stem)
    if out is not None:
        advice = Message(
            "A draft, with only the answers that the data held. Add any others, and correct each kind."
        )
        with replacing(out, force) as scratch:
            scratch.write_text(f"# {translate(advice, lang)}\n{scale_text(scale)}", "utf-8")
            load_scale(scratch)  # a draft that would not load must not be left behind
    return scale
