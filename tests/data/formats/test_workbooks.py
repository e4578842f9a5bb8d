"""What a workbook holds besides plain cells, and what only calls itself one."""

import io
import zipfile

import numpy as np
import openpyxl
import pytest
import xlsxwriter
import xlwt

from tcm_diag import InputError, read_study
from tcm_diag.data.formats import list_sheets, read_table

HEADER = ["编号", "苔黄", "乏力", "湿热"]
ROWS = [[f"P{n}", n % 2, n // 2 % 2, n // 3 % 2] for n in range(1, 13)]


def xlsx_book(rows=ROWS):
    book = openpyxl.Workbook()
    for row in (HEADER, *rows):
        book.active.append(row)
    return book


def xls_book(rows=ROWS):
    book = xlwt.Workbook()
    book.add_sheet("empty")
    sheet = book.add_sheet("数据")
    for top, row in enumerate((HEADER, *rows)):
        for left, cell in enumerate(row):
            sheet.write(top, left, cell)
    return book, sheet


def cells(table):
    return np.column_stack([column.cells for column in table.columns]).tolist()


def test_an_xls_with_a_zip_inside(tmp_path):
    theme, path = io.BytesIO(), tmp_path / "a.xls"
    with zipfile.ZipFile(theme, "w") as archive:
        archive.writestr("theme/theme1.xml", "<a/>")
    xls_book()[0].save(path)
    path.write_bytes(path.read_bytes() + theme.getvalue().ljust(512, b"\0"))
    assert zipfile.is_zipfile(path)
    assert len(read_table(path)) == 12


def test_an_xls_that_excel_saved(public_data):
    assert list_sheets(public_data / "formats/saved-by-excel.xls")


@pytest.mark.parametrize("error", ["#N/A", "#DIV/0!", "#VALUE!", "#REF!"])
def test_an_error_cell_is_missing_and_never_a_blank(tmp_path, error):
    rows = [[*row[:3], error if n < 3 else "√" if row[3] else None] for n, row in enumerate(ROWS)]
    xlsx_book(rows).save(tmp_path / "a.xlsx")
    assert read_table(tmp_path / "a.xlsx").columns[3].cells[:3].tolist() == [error] * 3
    assert read_study(tmp_path / "a.xlsx", labels="湿热").Y[:, 0].tolist() == [row[3] for row in ROWS[3:]]


def test_formulas_without_values_are_refused(tmp_path):
    rows = [[*row[:3], f"=B{n}*C{n}"] for n, row in enumerate(ROWS, 2)]
    xlsx_book(rows).save(tmp_path / "none.xlsx")
    xls_book([[*row[:3], xlwt.Formula(row[3][1:])] for row in rows])[0].save(tmp_path / "empty.xls")
    with xlsxwriter.Workbook(tmp_path / "zeros.xlsx") as book:
        sheet = book.add_worksheet()
        for top, row in enumerate((HEADER, *rows)):
            sheet.write_row(top + 2, 1, row)
    for name in ("none.xlsx", "empty.xls", "zeros.xlsx"):
        with pytest.raises(InputError, match=r"湿热 holds formulas with no values.*Excel"):
            read_table(tmp_path / name)


def test_calculated_formulas_and_those_of_a_total_are_no_fault(tmp_path):
    xlsx_book([*ROWS, ["合计", "=SUM(B2:B13)", "=SUM(C2:C13)"]]).save(tmp_path / "total.xlsx")
    with xlsxwriter.Workbook(tmp_path / "values.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, HEADER)
        for top, row in enumerate(ROWS, 1):
            sheet.write_row(top, 0, row[:3])
            sheet.write_formula(top, 3, f"={row[3]}", value=row[3])
    for name in ("total.xlsx", "values.xlsx"):
        assert cells(read_table(tmp_path / name)) == [list(map(str, row)) for row in ROWS]


def test_hidden_rows_and_columns_are_read_with_a_note(tmp_path):
    book = xlsx_book()
    sheet = book.active
    book.create_sheet("other", 0).row_dimensions[9].hidden = True
    for part in (*(sheet.row_dimensions[n] for n in (3, 5, 40)), *(sheet.column_dimensions[c] for c in "CZ")):
        part.hidden = True
    book.save(tmp_path / "a.xlsx")
    book, sheet = xls_book()
    for part in (sheet.row(2), sheet.row(4), sheet.row(39), sheet.col(2), sheet.col(25)):
        part.hidden = True
    book.save(tmp_path / "a.xls")
    for name in ("a.xlsx", "a.xls"):
        table = read_table(tmp_path / name)
        rows, columns = table.notes
        assert (len(table), rows.values["rows"], columns.values["columns"]) == (12, [3, 5], ["乏力"])


def test_sheets_are_listed_and_each_remedy_reads_one(tmp_path, write):
    book = xlsx_book()
    book.active.title = "门诊"
    book.create_sheet("blank")
    book.copy_worksheet(book["门诊"]).title = "住院"
    book.copy_worksheet(book["门诊"]).sheet_state = "hidden"
    book["住院"].delete_rows(2, 4)
    book.save(path := tmp_path / "a.xlsx")
    assert (list_sheets(path), list_sheets(write("a,b\n1,0\n"))) == (["门诊", "住院"], [])
    with pytest.raises(InputError) as caught:
        read_table(path)
    assert [len(read_table(path, **r.options)) for r in caught.value.problems[0].remedies] == [12, 8]


def test_an_xls_with_a_password(tmp_path):
    xls_book()[0].save(path := tmp_path / "a.xls")
    path.write_bytes(path.read_bytes().replace(b"\xe1\x00\x02\x00", b"\x2f\x00\x02\x00", 1))
    with pytest.raises(InputError, match="password"):
        read_table(path)


@pytest.mark.parametrize("encoding", ["gb18030", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("start", ["", "\n<!DOCTYPE html><html><style>td {a: b}</style>"])
def test_a_web_page_named_xls(write, encoding, start):
    page = f"""{start}<TABLE><tr><td colspan=4>问诊记录</table>
    <table border=1><tr><th rowspan=2>编号<th colspan="2">症状<th rowspan=2>湿热<tr><th>苔黄<th>乏力
    <tr><td rowspan=2>007</td><td><b>有</b></td><td>&nbsp;</td><td>1</td></tr>
    <tr><td>无</td><td>&lt;5</td><td>0</td></tr></table>"""
    table = read_table(write(page, "a.xls", encoding))
    assert [column.name for column in table.columns] == HEADER
    assert cells(table) == [["007", "有", "", "1"], ["007", "无", "<5", "0"]]


def test_a_page_of_several_tables(write):
    def table(*rows):
        return "<table>" + "".join("<tr>" + "".join(f"<td>{c}" for c in row) for row in rows) + "</table>"

    legend = table([0, "无"], [1, "有"], [9, "不详"])
    found = read_table(write(table(HEADER) + table(*ROWS[:8]) + table(HEADER, *ROWS[8:]) + legend, "a.xls"))
    assert cells(found) == [list(map(str, row)) for row in ROWS]
    assert "several tables" in found.notes[-1]


@pytest.mark.parametrize(
    "content",
    [
        '<?xml version="1.0"?><Workbook><Table><Row><Cell><Data>a</Data></Cell></Row></Table></Workbook>',
        "MIME-Version: 1.0\n\n<table border=3D1><tr><td>=E8=8B</td></tr></table>",
        '<html><frameset><frame src="a.files/sheet001.htm"></frameset></html>',
    ],
)
def test_other_markup_is_told_how_to_be_saved(write, content):
    with pytest.raises(InputError, match=r"web page.*xlsx"):
        read_table(write(content, "a.xls"))
