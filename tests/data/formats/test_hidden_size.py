"""Small files whose size shows only in their contents."""

import struct
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlwt
from scipy import io, sparse

from tcm_diag import InputError
from tcm_diag.data.formats import read_table


def test_a_wide_sparse_matrix_is_not_loaded(tmp_path, monkeypatch):
    io.savemat(tmp_path / "wide.mat", {"X": sparse.csc_matrix((20, 20_000)), "Y": np.zeros((20, 1))})
    monkeypatch.delattr(io, "loadmat")
    with pytest.raises(InputError, match="too large"):
        read_table(tmp_path / "wide.mat")


def test_spss_without_a_row_count(tmp_path, monkeypatch):
    path = tmp_path / "study.zsav"
    pyreadstat.write_sav(pd.DataFrame({"a": np.zeros(777), "b": 1.0}), str(path), compress=True)
    content = bytearray(path.read_bytes())
    content[80:84] = struct.pack("<i", -1)
    path.write_bytes(content.replace(struct.pack("<q", 777), struct.pack("<q", -1)))
    assert len(read_table(path)) == 777
    monkeypatch.setattr("tcm_diag.data.table.MAX_ROWS", 500)
    with pytest.raises(InputError, match="too large"):
        read_table(path)


@pytest.mark.parametrize(("end", "encoding"), [("\r", "utf-8"), ("\n", "utf-16")])
def test_sparse_arff_in_any_text_form(write, monkeypatch, end, encoding):
    monkeypatch.setattr("tcm_diag.data.table.MAX_CELLS", 500)
    lines = ["@relation r", *(f"@attribute a{i} numeric" for i in range(30)), "@data", *["{1 1}"] * 30]
    with pytest.raises(InputError, match="too large"):
        read_table(write(end.join(lines), "study.arff", encoding))


def test_xls_with_a_cell_in_the_far_corner(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    sheet.write(0, 0, "a")
    sheet.write(65_535, 255, 1)
    book.save(tmp_path / "study.xls")
    with pytest.raises(InputError, match="row 65536 and column 256"):
        read_table(tmp_path / "study.xls")


def test_xlsx_whose_cells_have_no_addresses(tmp_path):
    with zipfile.ZipFile(tmp_path / "study.xlsx", "w") as archive:
        archive.writestr("xl/workbook.xml", "")
        archive.writestr("xl/worksheets/sheet1.xml", "<row>" + "<c><v>1</v></c>" * 20_000 + "</row>")
    with pytest.raises(InputError, match="too large"):
        read_table(tmp_path / "study.xlsx")
