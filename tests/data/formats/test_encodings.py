"""Chinese text in files that do not say how it is encoded, or say it wrongly."""

import struct

import pandas as pd
import pyreadstat
import pytest

from tcm_diag import InputError
from tcm_diag.data.formats import read_table

GRADES = ["无", "轻", "中", "重"]


@pytest.mark.parametrize("tick", "√✓✔")
def test_ticks_under_english_headers(write, tick):
    table = read_table(write("a,b,y\n" + f"{tick},,1\n{tick},{tick},0\n,,1\n" * 10))
    assert [column.cells[:3].tolist() for column in table.columns[:2]] == [[tick, tick, ""], ["", tick, ""]]


@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("gb18030", "唇紫暗,肢冷,呃逆,脉弦,脾胃虚寒"),
        ("gb18030", "口苦,便溏,纳呆,舌红,肝气郁滞"),
        ("big5", "口乾,便溏,頭暈,舌紅,肝氣鬱滯"),
        ("cp1252", "fièvre,toux,âge,anxiété,santé"),
        ("utf-16-le", "口苦,便溏,纳呆,舌红,肝气郁滞"),
    ],
)
def test_a_header_is_the_only_text(write, encoding, header):
    table = read_table(write(f"{header}\n" + "0,1,0,1,1\n1,0,0,1,0\n" * 15, encoding=encoding))
    assert [column.name for column in table.columns] == header.split(",")


def test_the_end_mark_of_dos(write):
    assert read_table(write(b"a,y\r\n1,0\r\n0,1\x1a")).columns[1].cells.tolist() == ["0", "1"]


def legacy_file(path, save, **options):
    """A file with GBK in place of each stand-in of the same length, and one cell cut within a character."""
    frame = pd.DataFrame({"NNNN": [0.0, 1, 2, 3], "note": ["CCCCCCC", "DDDD", "", "x"]})
    labels = {"NNNN": {code: f"L{code}" for code in range(4)}}
    save(frame, path, column_labels=["TTTTTTTT", "x"], variable_value_labels=labels, **options)
    content = path.read_bytes().replace(b"CCCCCCC", "胃痛三年".encode("gbk")[:7])
    words = {
        "NNNN": "乏力",
        "DDDD": "口苦",
        "TTTTTTTT": "神疲乏力",
        **{f"L{n}": w for n, w in enumerate(GRADES)},
    }
    for stand_in, word in words.items():
        content = content.replace(stand_in.encode(), word.encode("gbk"))
    path.write_bytes(content.replace(b"$F" + "中".encode("gbk"), b"$FL2"))
    return path


def assert_chinese(table):
    grade, note = table.columns
    assert (grade.name, grade.title, list(grade.value_labels.values())) == ("乏力", "神疲乏力", GRADES)
    assert note.cells.tolist() == ["胃痛三", "口苦", "", "x"]


@pytest.mark.parametrize("version", [10, 12, 13, 14])
def test_gbk_in_stata(tmp_path, version):
    path = legacy_file(tmp_path / "问诊.dta", pyreadstat.write_dta, version=version)
    assert_chinese(read_table(path))
    assert_chinese(read_table(path, encoding="gbk"))
    with pytest.raises(InputError, match="cannot be read as utf-8"):
        read_table(path, encoding="utf-8")


@pytest.mark.parametrize("declared", [2, 936, 1252, 65001])
def test_gbk_in_spss_whatever_it_declares(tmp_path, declared):
    path = legacy_file(tmp_path / "问诊.sav", pyreadstat.write_sav)
    path.write_bytes(path.read_bytes().replace(struct.pack("<i", 65001), struct.pack("<i", declared)))
    assert_chinese(read_table(path))


@pytest.mark.parametrize("version", [13, 14])
def test_utf8_in_stata(tmp_path, version):
    frame = pd.DataFrame({"q": [0, 1]})
    pyreadstat.write_dta(frame, tmp_path / "a.dta", column_labels=["苔黄"], version=version)
    assert read_table(tmp_path / "a.dta").columns[0].title == "苔黄"
