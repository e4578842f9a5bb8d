"""Writing report.docx. Its look is in templates/word/styles.xml, so that Word's styles change it all."""

import io
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.shared import Cm, Inches

from tcm_diag.messages import Message
from tcm_diag.report.blocks import NumberedFigure
from tcm_diag.report.document import Document
from tcm_diag.report.templating import render
from tcm_diag.report.word.fitting import PADDING, bands

_PAGE, _MARGIN = (Cm(21), Cm(29.7)), Cm(2)
_WIDTH, _TALLEST_FIGURE = Cm(17), Cm(22.5)


def write_word(document: Document, path: Path) -> None:
    """An A4 document with three-line tables, and captions that Word can renumber."""
    words, file = document.words, docx.Document()
    section = file.sections[0]
    section.page_width, section.page_height = _PAGE
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = _MARGIN
    file.styles.element[:] = _elements("styles.xml", chinese=words.lang == "zh", padding=PADDING)
    section.footer.is_linked_to_previous = False
    section.footer.part.element[:] = _elements("footer.xml")
    file.element.body[:0] = _elements(
        "body.xml",
        title=document.title,
        blocks=document.blocks,
        bands=lambda table: bands(table, _WIDTH.pt),
        picture=lambda figure: _picture(file, figure),
        ids=count(1),
        continued=lambda label: words.say(Message("{table} (continued)", table=str(label))),
        note=lambda text: text and words.say(Message("Note: {note}", note=text)),
        no_font=words.say(
            Message(
                "The computer that drew this figure has no font for some of its characters. Word 2016 and "
                "later show them; other programs show boxes. Install a Chinese font and run again."
            )
        ),
    )
    _describe(file, document.title)
    file.save(content := io.BytesIO())  # on a full disk, python-docx would leave its archive open
    path.write_bytes(content.getbuffer())


def _elements(template: str, **parts: Any) -> list[Any]:
    return list(parse_xml(render(f"word/{template}", **parts)))


def _picture(file: Any, figure: NumberedFigure) -> dict[str, Any]:
    """Stores a figure in the file, at its print size or as near to it as the page allows."""
    width, height = map(Inches, figure.inches)
    scale = min(1, _WIDTH / width, _TALLEST_FIGURE / height)
    png, _ = file.part.get_or_add_image(io.BytesIO(figure.png))
    svg = None
    if figure.lacking:  # Word draws an SVG with the fonts of whoever opens it
        package = file.part.package
        name = package.next_partname("/word/media/drawing%d.svg")
        part = Part(name, "image/svg+xml", figure.svg.encode("utf-8"), package)
        svg = file.part.relate_to(part, RELATIONSHIP_TYPE.IMAGE)
    return {"png": png, "svg": svg, "width": int(width * scale), "height": int(height * scale)}


def _describe(file: Any, title: str) -> None:
    """Replaces what python-docx's empty document says of itself."""
    about = file.core_properties
    about.title, about.author, about.comments = title[:255], "", ""
    about.created = about.modified = datetime.now(UTC)
    settings = file.settings.element
    settings.find(qn("w:themeFontLang")).set(qn("w:eastAsia"), "zh-CN")
    for setting in settings.iter(qn("w:compatSetting")):
        if setting.get(qn("w:name")) == "compatibilityMode":
            setting.set(qn("w:val"), "15")
    for owner in (file.part, file.part.package):
        for key, link in list(owner.rels.items()):
            if link.reltype.endswith(("/stylesWithEffects", "/thumbnail")):
                del owner.rels[key]
