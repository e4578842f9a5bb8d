"""The files of a report."""

from pathlib import Path

from tcm_diag.messages import Message
from tcm_diag.report.figures import fonts
from tcm_diag.report.files import write_csv
from tcm_diag.report.layout import Layout
from tcm_diag.report.page import report_page
from tcm_diag.report.table import tabulate
from tcm_diag.report.wording import Wording
from tcm_diag.report.workbook import write_workbook


def write_contents(words: Wording, layout: Layout, folder: Path) -> list[Message]:
    """Fill an empty folder. Returns what the user should be told."""
    result = words.result
    for name in result.tables:
        write_csv(result.for_export(name), folder / f"{name}.csv")
    tables = [tabulate(view, words) for view in layout.views_to_read(words) if not view.per_patient]
    write_workbook(tables, words, folder / "tables.xlsx")
    figures, lacking = [], set()
    for plan in layout.figures(words):
        figure = plan.draw()
        svg = figure.as_svg()
        figures.append((plan.caption, svg))
        (folder / f"{plan.name}.svg").write_text(svg, "utf-8")
        if missing := fonts.undrawable(svg):
            lacking.update(missing)
        else:
            figure.write_png(folder / f"{plan.name}.png")
    (folder / "report.html").write_text(report_page(layout.title, tables, figures, words), "utf-8")
    if not lacking:
        return []
    return [
        Message(
            "Some PNG figures were not written, because no installed font has {characters}. For Chinese, "
            "install Noto Sans CJK SC and run again. The page and the SVG figures are complete.",
            characters=sorted(lacking)[-3:],
        )
    ]
