"""Filling the templates of the page and of the Word file, with users' text left as text."""

import re
from functools import cache
from typing import Any

import jinja2

from tcm_diag.report.blocks import Span

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_SYMBOL = re.compile(r"(?<![A-Za-z0-9_])([PpntFZH](?= ?[<=>值])|^[Pp]$|χ(?=²))")


def render(template: str, **parts: Any) -> str:
    return _NOT_IN_XML.sub(" ", _templates().get_template(template).render(**parts))


def with_symbols(text: str) -> list[Span]:
    """The text, with the letters that journals set in italics apart from the rest."""
    parts = _SYMBOL.split(text)
    return [Span(part, "symbol" if place % 2 else "text") for place, part in enumerate(parts) if part]


def with_minus(text: str) -> str:
    """Negative numbers with a true minus sign, since a line may end after a hyphen."""
    return re.sub(r"(?<![\w)])-(?=\d)", "−", text, flags=re.ASCII)


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("tcm_diag.report"),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters["with_symbols"] = with_symbols
    templates.filters["with_minus"] = with_minus
    return templates
