"""A result as HTML: the report page, and the short form that a notebook shows."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import jinja2

from tcm_diag.messages import Message
from tcm_diag.report.command import command_line
from tcm_diag.report.layout import Layout
from tcm_diag.report.references import cited_in
from tcm_diag.report.table import Table, tabulate
from tcm_diag.report.wording import SIMULATED, Wording

_HEADINGS = {
    "data": Message("Data"),
    "notes": Message("Notes"),
    "tables": Message("Tables"),
    "figures": Message("Figures"),
    "methods": Message("Methods"),
    "references": Message("References"),
    "repeat": Message("To repeat this run"),
}


def report_page(
    title: str, tables: Sequence[Table], figures: Sequence[tuple[str, str]], words: Wording
) -> str:
    """The whole page. `figures` holds each figure's caption and SVG."""
    result = words.result
    return _render(
        "report.html",
        words,
        title=words.say(title),
        headings={part: words.say(heading) for part, heading in _HEADINGS.items()},
        data=[(words.say(name), value) for name, value in _data(words)],
        tables=[(words.numbered_table(n, table.title), table) for n, table in enumerate(tables, 1)],
        figures=[
            (words.numbered_figure(n, caption), _with_own_ids(svg, f"figure{n}-"))
            for n, (caption, svg) in enumerate(figures, 1)
        ],
        methods=words.paragraph(result.methods),
        references=cited_in(result.methods),
        command=re.split(" (?=--)", command_line(result.command)),  # a browser would break lines at hyphens
        provenance=[(words.say(name), value) for name, value in _provenance(result.run)],
    )


def notebook_html(words: Wording, layout: Layout) -> str:
    # A notebook is saved and shared like a report, so it names no patient unless a table is asked for.
    shown = [view for view in layout.views_to_read(words, brief=True) if not view.per_patient]
    return _render("notebook.html", words, tables=[tabulate(view, words) for view in shown])


def _render(template: str, words: Wording, **parts: Any) -> str:
    result = words.result
    return (
        _templates()
        .get_template(template)
        .render(
            language="zh-CN" if words.lang == "zh" else words.lang,
            banner=words.say(SIMULATED) if result.simulated else "",
            findings=words.paragraph(result.findings),
            notes=[words.say(note) for note in result.notes],
            **parts,
        )
    )


@cache
def _templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader("tcm_diag.report"),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )


def _data(words: Wording) -> list[tuple[Message, object]]:
    run, left_out = words.result.run, words.result.left_out
    if "patients" not in run:
        return [(Message("Items"), run["items"]), (Message("Syndromes"), run["labels"])]
    facts: list[tuple[Message, object]] = []
    if words.result.data_file or run["simulated"]:
        facts.append((Message("Source"), words.result.data_file or words.say(Message("Simulated data"))))
    if left_out:
        facts.append((Message("Rows read"), run["patients"] + sum(left_out.values())))
    facts += [(Message("Left out: {reason}", reason=reason), count) for reason, count in left_out.items()]
    facts += [(Message("Patients analysed"), run["patients"]), (Message("Items"), run["items"])]
    if outcome := run["settings"].get("outcome"):
        return [*facts, (Message("Outcome"), words.both(outcome))]
    return facts if words.is_of_one_outcome else [*facts, (Message("Syndromes"), run["labels"])]


def _provenance(run: dict[str, Any]) -> list[tuple[Message, object]]:
    versions = ", ".join(f"{name} {version}" for name, version in run["versions"].items())
    facts = {
        Message("Seed"): run["settings"].get("seed"),
        Message("Versions"): versions,
        Message("Data hash"): run.get("data_hash"),
    }
    return [(name, value) for name, value in facts.items() if value is not None]


def _with_own_ids(svg: str, prefix: str) -> str:
    """Inline figures share one set of ids, and matplotlib numbers each figure's alike."""
    reference = re.compile(r' id="|href="#|url\(#')
    return re.sub(r"<[^>]+>", lambda tag: reference.sub(rf"\g<0>{prefix}", tag[0]), svg)
