"""The files of a report."""

from pathlib import Path

from tcm_diag.messages import Message
from tcm_diag.report.files import write_csv
from tcm_diag.report.layout import Layout
from tcm_diag.report.outline import usual_document
from tcm_diag.report.page import report_page
from tcm_diag.report.word.writer import write_word
from tcm_diag.report.wording import Wording
from tcm_diag.report.workbook import write_workbook


def write_contents(words: Wording, layout: Layout, folder: Path) -> list[Message]:
    """Fill an empty folder. Returns what the user should be told."""
    for name in words.result.tables:
        write_csv(words.result.for_export(name), folder / f"{name}.csv")
    document = layout.document(words) if layout.document else usual_document(words, layout)
    write_workbook(document, folder / "tables.xlsx")
    for figure in document.figures:
        (folder / f"{figure.name}.svg").write_text(figure.svg, "utf-8")
        if not figure.lacking:
            (folder / f"{figure.name}.png").write_bytes(figure.png)
    (folder / "report.html").write_text(report_page(document), "utf-8")
    write_word(document, folder / "report.docx")
    if layout.attach:
        layout.attach(words, folder)
    if not (lacking := {character for figure in document.figures for character in figure.lacking}):
        return []
    return [
        Message(
            "Some PNG figures were not written, because no installed font has {characters}. For Chinese, "
            "install Noto Sans CJK SC and run again. The page and the SVG figures are complete.",
            characters=sorted(lacking)[-3:],
        )
    ]
