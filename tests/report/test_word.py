import re
import zipfile

import docx
import openpyxl
import pandas as pd
import pytest
from docx.oxml.ns import qn

from tcm_diag.messages import Message
from tcm_diag.report.document import Document, Gap
from tcm_diag.report.figures import fonts
from tcm_diag.report.references import REFERENCES
from tcm_diag.report.table import View, number
from tcm_diag.report.word.writer import write_word


def cells_of(table):
    return [[cell.text for cell in row.cells] for row in table.rows]


def written(document, tmp_path):
    write_word(document, tmp_path / "report.docx")
    return docx.Document(tmp_path / "report.docx")


def test_word_has_the_pages_captions_and_figures_and_no_identifier(awkward_reports):
    for folder in awkward_reports.values():
        file, page = docx.Document(folder / "report.docx"), (folder / "report.html").read_text("utf-8")
        captions = [paragraph.text for paragraph in file.paragraphs if paragraph.style.name == "Caption"]
        numbered = [text for text in captions if not text.endswith(("(continued)", "（续）"))]
        assert len(numbered) == page.count("<caption>") + page.count("<figcaption>")
        assert len(file.inline_shapes) == page.count("<figcaption>")
        assert "SECRET" not in file.element.xml


def test_tables_have_three_lines_repeat_their_headers_and_fit_a4(awkward_reports):
    for folder in awkward_reports.values():
        file = docx.Document(folder / "report.docx")
        section = file.sections[0]
        room = section.page_width - section.left_margin - section.right_margin
        assert (section.page_width.mm, section.page_height.mm) == pytest.approx((210, 297), abs=0.1)
        assert all(shape.width <= room + 1000 for shape in file.inline_shapes)
        for table in file.tables:
            assert table.style.name == "Three-line Table"
            assert sum(column.width for column in table.columns) <= room + 1000
            assert len(table._tbl.xpath("w:tr/w:trPr/w:tblHeader")) == 1
            rules = [rule.tag for rule in table._tbl.xpath("w:tblPr/w:tblBorders/*")]
            assert rules == [qn("w:top"), qn("w:bottom")]


def test_the_fonts_are_set_by_styles_and_names_stay_text(awkward_reports):
    file = docx.Document(awkward_reports["select"] / "report.docx")
    normal = file.styles["Normal"].element.rPr.rFonts
    assert (normal.get(qn("w:ascii")), normal.get(qn("w:eastAsia"))) == ("Times New Roman", "宋体")
    assert not file.element.xpath("//w:rFonts")
    assert {"<b>bold</b>", "=1+1"} <= {cell for row in cells_of(file.tables[0]) for cell in row}


def test_a_table_too_wide_for_the_page_goes_on_in_bands(awkward_results, tmp_path):
    frame = pd.DataFrame({"item": ["a\x0bb", "c"], **{f"group{n}": [1000.5 + n, 2.0] for n in range(40)}})
    document = Document(awkward_results["select"].wording("en"), "A title")
    document.place(document.table(View("Wide", frame)))
    bands = list(map(cells_of, written(document, tmp_path).tables))
    assert len(bands) > 1
    assert all([row[0] for row in band] == ["Item", "a b", "c"] for band in bands)
    assert [cell for band in bands for cell in band[1][1:]] == [f"{1000.5 + n:.3f}" for n in range(40)]


@pytest.mark.parametrize(
    ("lang", "sentence", "entry"),
    [
        (
            "en",
            "B [1] (Table S1). A [1,2]. [Author: x]",
            "1.\tZhang ML, Zhou ZH. ML-KNN: a lazy learning approach to multi-label learning. Pattern "
            "Recognit. 2007;40(7):2038-2048.",
        ),
        (
            "zh",
            "B[1].A[1,2].【请作者补充：x】见附表 1。",
            "[1]\tZHANG M L, ZHOU Z H. ML-KNN: a lazy learning approach to multi-label learning[J]. Pattern "
            "Recognit, 2007, 40(7): 2038-2048.",
        ),
    ],
)
def test_references_are_numbered_as_first_cited(awkward_results, tmp_path, lang, sentence, entry):
    document = Document(awkward_results["select"].wording(lang), "A title")
    table = document.table(View("Long", pd.DataFrame({"item": ["a"]})), appendix=True)
    both = Message("A.", cites=["Breiman 2001", "Zhang 2007"])
    document.paragraph([Message("B.", cites=["Zhang 2007"]), both, Gap(Message("x"))], shown=[table.label])
    document.place(table)
    document.references()
    document.appendix()
    file = written(document, tmp_path)
    assert [paragraph.text for paragraph in file.paragraphs[1:4:2]] == [sentence, entry]
    (target,) = re.findall(r" REF (\S+)", file.element.xml)
    assert file.element.xpath("//w:bookmarkStart/@w:name") == [target]


def test_a_long_list_of_authors_is_cut_by_gbt_7714():
    assert REFERENCES["Liu 2012"].gbt_7714().startswith("LIU G P, YAN J J, WANG Y Q, et al. Application")
    assert "[M]//Advances" in REFERENCES["Platt 1999"].gbt_7714()


def test_without_a_chinese_font_word_still_has_every_figure(awkward_results, tmp_path, monkeypatch):
    monkeypatch.setattr(fonts, "families", lambda: ("DejaVu Sans",))
    awkward_results["check"].save(tmp_path, lang="en")
    file = docx.Document(tmp_path / "report.docx")
    assert len(file.inline_shapes) == len(list(tmp_path.glob("*.svg"))) == 1
    assert any("no font" in paragraph.text for paragraph in file.paragraphs)
    with zipfile.ZipFile(tmp_path / "report.docx") as parts:
        assert "脾胃虚寒" in parts.read("word/media/drawing1.svg").decode()


def test_the_workbooks_first_sheet_prints_one_page_wide(awkward_reports):
    sheet = openpyxl.load_workbook(awkward_reports["evaluate"] / "tables.xlsx").worksheets[0]
    assert (sheet.sheet_properties.pageSetUpPr.fitToPage, sheet.page_setup.fitToHeight) == (True, 0)
    assert sheet["A1"].alignment.wrap_text


@pytest.mark.parametrize(
    ("column", "value", "text"),
    [("ratio", 5.3e5, "5.3×10⁵"), ("ratio", 0.00083, "0.00083"), ("coef", -2.04e-6, "-2.0×10⁻⁶")],
)
def test_extreme_figures_are_printed_as_in_a_paper(column, value, text):
    assert number(column, value) == text


def test_a_line_cannot_end_between_a_sign_and_its_number(awkward_results, tmp_path):
    document = Document(awkward_results["select"].wording("en"), "A title")
    document.paragraph(["IL-6 gave -0.66 (-0.94 to -0.39)."])
    assert written(document, tmp_path).paragraphs[1].text == "IL-6 gave −0.66 (−0.94 to −0.39)."
