"""CSV files and workbooks, as people save them."""

import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt

from tcm_diag import InputError, read_study
from tcm_diag.data import table as limits
from tcm_diag.data.read import read_table


def rows_of(frame):
    return [list(frame.columns), *frame.astype(object).to_numpy().tolist()]


def as_text(rows, separator=","):
    width = max(map(len, rows))
    return "".join(separator.join(map(str, row + [""] * (width - len(row)))) + "\n" for row in rows)


def save_workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    book.save(path)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
@pytest.mark.parametrize(
    ("separator", "end"), [(",", "\r\n"), ("\t", "\n"), (";", "\r"), ("|", "\n"), ("，", "\n")]
)
def test_encodings_separators_and_line_ends(spelled, write, assert_clean, encoding, separator, end):
    text = as_text(rows_of(spelled("无", "有")), separator).replace("\n", end)
    assert assert_clean(write(text, encoding=encoding)).item_names[-1] == "面色㿠白"


@pytest.mark.parametrize(("encoding", "no"), [("big5", "無"), ("gb18030", "无"), ("utf-8", "无")])
def test_a_small_table_keeps_its_characters(write, encoding, no):
    text = "苔厚,乏力,失眠,口苦,y\n" + f"有,有,{no},{no},1\n{no},{no},有,有,0\n" * 10
    study = read_study(write(text, encoding=encoding), labels="y")
    assert (study.item_names[0], study.X[:2, 0].tolist()) == ("苔厚", [1, 0])


def test_ticks_that_come_out_garbled_are_not_taken_for_a_constant(write):
    file = write("a,b,y\n" + "√,,1\n,√,0\n" * 10, encoding="gb18030")
    with pytest.raises(InputError, match="--encoding gb18030"):
        read_study(file, labels="y", encoding="big5")
    assert read_study(file, labels="y", encoding="gb18030").X[:2].tolist() == [[1, 0], [0, 1]]


LAYOUTS = {
    "titles": lambda r: [["慢性胃炎量表"], ["填表人:", "张三", "日期:", "2024-01-02"], [], *r],
    "groups": lambda r: [["编号", "舌象", "", "问诊", "", "", "望诊", "证型"], ["", *r[0][1:]], *r[1:]],
    "repeated groups": lambda r: [["资料"] + ["四诊"] * 6 + ["辨证"] * 3, *r],
    "units": lambda r: [r[0], ["", "0=无 1=有", "", "", "分"], *r[1:]],
    "second header": lambda r: [r[0], ["ID", *(f"Question {n}" for n in range(9))], *r[1:]],
    "total": lambda r: [*r, ["合计", *range(20, 29)]],
    "english total": lambda r: [*r, [], ["Total", *range(20, 29)], ["Mean", *[0.5] * 9]],
    "subtotal": lambda r: [*r[:30], ["小计", *range(9)], *r[30:]],
    "footnote": lambda r: [*r, [], ["注：1 为有"], ["", "", "Entered by two people"]],
    "gaps": lambda r: [*r[:9], [], *r[9:], [], []],
    "margin": lambda r: [[], *(["", *row] for row in r)],
    "stray cell": lambda r: [*r[:5], [*r[5], "", "check this"], *r[6:]],
    "header again": lambda r: [*r[:31], r[0], *r[31:]],
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("words", [(0, 1), ("", "√")])
def test_layouts(clean, spelled, write, tmp_path, assert_clean, layout, words):
    rows = LAYOUTS[layout](rows_of(spelled(*words)))
    expected = [number for number, row in enumerate(rows, 1) if set(row) & set(clean["编号"])]
    for path in (write(as_text(rows)), save_workbook(tmp_path / "study.xlsx", data=rows)):
        assert assert_clean(path).rows.tolist() == expected


def test_skipped_rows_are_named(clean, write):
    notes = read_study(write(as_text(LAYOUTS["total"](rows_of(clean))))).notes
    assert any("totals" in note and "62" in note for note in notes)


@pytest.mark.parametrize(
    "text",
    [
        'symptoms,patterns\n"1,2,3","6,7"\n' + "2,6\n3,7\n" * 5,
        "症状,兼证\n苔黄、乏力,湿热、气虚\n" + "苔黄,无\n乏力,无\n乏力,无\n苔黄,湿热\n乏力,气虚\n" * 3,
        "id,x\nP-1,<5\n" + "P-2,7\nP-3,8\n" * 5,
    ],
)
def test_the_first_patient_is_no_row_of_units(write, text):
    assert len(read_table(write(text))) == text.count("\n") - 1


def test_total_can_be_an_answer(write):
    text = "gastrectomy,y\n" + "Total,1\nSubtotal,0\n" * 6
    assert len(read_study(write(text), outcome="y")) == 12


def test_items_called_by_number(write):
    study = read_study(write("id,1,2,3,y\n" + "a,0,1,0,1\nb,1,1,0,0\n"), labels="y")
    assert study.item_names == ["1", "2", "3"]


def test_old_excel_and_a_wrong_suffix(clean, tmp_path, write, assert_clean):
    book = xlwt.Workbook()
    sheet = book.add_sheet("数据")
    for (row, column), cell in np.ndenumerate(np.array(rows_of(clean), object)):
        sheet.write(row, column, cell)
    book.save(tmp_path / "old.xls")
    assert_clean(tmp_path / "old.xls")
    assert_clean(write(as_text(rows_of(clean), "\t"), "export.xls"))
    assert_clean(save_workbook(tmp_path / "book.csv", data=rows_of(clean)))


def test_sheets(clean, tmp_path, assert_clean):
    rows = rows_of(clean)
    assert_clean(save_workbook(tmp_path / "one.xlsx", 填表说明=[["a", "b"], ["c", "d"]], 数据=rows))
    path = save_workbook(tmp_path / "two.xlsx", first=rows[:9], second=rows)
    with pytest.raises(InputError, match=r"first, second.*--sheet"):
        read_study(path)
    with pytest.raises(InputError, match="no sheet third"):
        read_study(path, sheet="third")
    assert_clean(path, sheet="second")


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("x;y\n1,5;0\n1.200,25;1\n", [1.5, 1200.25]),
        ('x,y\n"1,500",0\n900,1\n', [1500, 900]),
        ("x,y\n45岁,0\n50,1\n", [45, 50]),
        ("sep=;\nx;y\n11.5;0\n2e1;1\n", [11.5, 20]),
    ],
)
def test_numbers(write, text, values):
    assert read_study(write(text), labels="y").X[:, 0].tolist() == values


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no patients"),
        ("a,y\n", "holds no patients"),
        ("0,1,0\n1,1,0\n", "no header"),
        ("a,b,y\n0,1,0\n1,1,0,1\n", "Row 3 .* more cells"),
        ("a,b,y\n" + "0,1,0\n" * 300 + "1,1,0,1\n", "Row 302 .* more cells"),
        ('a,b,y\n0,"1,0\n1,1,0\n1,1",0\n', "quotation mark in row 2"),
        ('a,b,y\n0,"1,0\n1,1,0\n', "Cannot read"),
        ("a;y\n1,500;0\n2,250;1\n", "point or a comma"),
        (b"PK\x03\x04 cut short", "Cannot read"),
        (bytes(range(256)) * 4, "study.csv"),
        ("<html><table></table></html>", "web page"),
    ],
)
def test_refusals(write, content, message):
    with pytest.raises(InputError, match=message):
        read_study(write(content), labels="y")


def test_missing_file_folder_and_encoding(tmp_path, write):
    with pytest.raises(InputError, match="does not exist"):
        read_study(tmp_path / "none.csv")
    with pytest.raises(InputError, match="folder"):
        read_study(tmp_path)
    with pytest.raises(InputError, match="--encoding"):
        read_study(write("苔黄,y\n1,1\n", encoding="gb18030"), encoding="utf-8")


def test_a_short_row_is_reported(write):
    notes = read_study(write("y,a,b\n0,1,0\n1,1\n1,0,1\n"), labels="y").notes
    assert any("fewer cells" in note and "3" in note for note in notes)


def test_a_word_far_down_a_long_file_is_read(write):
    path = write("a,b,y\n" + "0,1,0\n1,0,1\n" * 150_000 + "有,NA,1\n")
    np.testing.assert_array_equal(read_study(path, labels="y").X[-2:], [[1, 0], [1, np.nan]])


def test_limits(write, tmp_path, monkeypatch):
    monkeypatch.setattr(pd, "read_csv", None)  # refused before anything is parsed
    for text in (
        "a,y\n" + "0,1\n" * limits.MAX_ROWS + "0,1\n",
        "a," * 20_000 + "y\n",
        "a," * 999 + "y\n" + "0\n" * 300_000,
    ):
        with pytest.raises(InputError, match="too large"):
            read_table(write(text))


@pytest.mark.parametrize(("cell", "message"), [("XFD1048576", "too large"), ("CZ1000000", "stray cells")])
def test_a_small_workbook_with_a_huge_table(tmp_path, cell, message):
    book = openpyxl.Workbook()
    book.active["A1"], book.active[cell] = "a", 1
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(InputError, match=message):
        read_table(tmp_path / "far.xlsx")


def test_a_zip_file_is_no_workbook(tmp_path):
    with zipfile.ZipFile(tmp_path / "form.xlsx", "w") as archive:
        archive.writestr("word/document.xml", "<a/>")
    with pytest.raises(InputError, match="not an Excel workbook"):
        read_table(tmp_path / "form.xlsx")


def test_ten_thousand_items(write):
    frame = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (4, 10_006))).add_prefix("c")
    assert read_study(write(frame), labels="last:6").X.tolist() == frame.iloc[:, :-6].to_numpy().tolist()
