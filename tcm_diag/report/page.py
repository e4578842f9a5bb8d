"""HTML: a document as the report page, and the short form of a result that a notebook shows."""

import re
from typing import Any

from tcm_diag.report.document import Document
from tcm_diag.report.layout import Layout
from tcm_diag.report.table import tabulate
from tcm_diag.report.templating import render
from tcm_diag.report.wording import SIMULATED, Wording


def report_page(document: Document) -> str:
    """One page that needs no other file."""
    return _render("report.html", document.words, document=document, with_own_ids=_with_own_ids)


def notebook_html(words: Wording, layout: Layout) -> str:
    # A notebook is saved and shared like a report, so it names no patient unless a table is asked for.
    shown = [view for view in layout.views_to_read(words, brief=True) if not view.per_patient]
    return _render(
        "notebook.html",
        words,
        banner=words.say(SIMULATED) if words.result.simulated else "",
        findings=words.paragraph(words.result.findings),
        notes=[words.say(note) for note in words.result.notes],
        tables=[tabulate(view, words) for view in shown],
    )


def _render(template: str, words: Wording, **parts: Any) -> str:
    return render(template, language="zh-CN" if words.lang == "zh" else words.lang, **parts)


def _with_own_ids(svg: str, prefix: str) -> str:
    """Inline figures share one set of ids, and matplotlib numbers each figure's alike."""
    reference = re.compile(r' id="|href="#|url\(#')
    return re.sub(r"<[^>]+>", lambda tag: reference.sub(rf"\g<0>{prefix}-", tag[0]), svg)
