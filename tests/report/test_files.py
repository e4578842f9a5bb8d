import csv
import io
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tcm_diag.problems import InputError
from tcm_diag.report.files import csv_text, replacing, write_csv, write_xlsx
from tcm_diag.report.folder import check_free, fill

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@x", " =1", "\t=1"]
HARMLESS = ["+", "-", "++", "-1", "+0.5", "a=b", "007", "苔黄"]


def test_csv_disarms_formulas_and_nothing_else():
    table = pd.DataFrame({"=head": FORMULAS + HARMLESS, "number": -1.5})
    before = table.copy()
    header, *rows = csv.reader(io.StringIO(csv_text(table)))
    assert header == ["'=head", "number"]
    assert rows == [[text, "-1.5"] for text in [f"'{text}" for text in FORMULAS] + HARMLESS]
    pd.testing.assert_frame_equal(table, before)


def test_csv_tells_excel_that_it_is_utf8(tmp_path):
    write_csv(pd.DataFrame({"证候": ["湿热"]}), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes() == b"\xef\xbb\xbf" + "证候\n湿热\n".encode()


def test_xlsx_keeps_text_as_text_and_numbers_as_numbers(tmp_path):
    texts = ["007", "110101199003074518", "=1+1", "{=1+1}", "mailto:a"]
    write_xlsx(pd.DataFrame({"id": texts, "x": [1, 2.5, np.nan, np.inf, 0]}), tmp_path / "a.xlsx")
    ids, numbers = openpyxl.load_workbook(tmp_path / "a.xlsx").active.iter_cols(min_row=2)
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in ids] == [(t, "s", None) for t in texts]
    assert [cell.value for cell in numbers] == [1, 2.5, None, "inf", 0]


def test_a_file_is_replaced_whole_or_not_at_all(tmp_path):
    path = tmp_path / "model"
    path.write_bytes(b"old")
    with pytest.raises(InputError, match="--force"), replacing(path):
        pass
    with pytest.raises(KeyboardInterrupt), replacing(path, force=True) as draft:
        draft.write_bytes(b"half")
        raise KeyboardInterrupt
    assert contents(tmp_path) == {"model": b"old"}
    with replacing(path, force=True) as draft:
        draft.write_bytes(b"new")
    assert contents(tmp_path) == {"model": b"new"}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".sha256"}


def writer(**files):
    def write(folder):
        for name, content in files.items():
            (folder / name).write_bytes(content)
        return []

    return write


def test_a_folder_is_checked_without_being_made(tmp_path):
    check_free(tmp_path / "a" / "b")
    assert contents(tmp_path) == {}
    (tmp_path / "mine").write_bytes(b"")
    for folder, force, cause in [
        (tmp_path, False, "--force"),
        (tmp_path / "mine", True, "is a file"),
        (tmp_path / "mine" / "inside", True, "Cannot write"),
    ]:
        with pytest.raises(InputError, match=cause):
            check_free(folder, force)


def test_force_removes_our_stale_files_and_loses_none_of_the_users(tmp_path):
    fill(tmp_path, False, writer(same=b"1", stale=b"1", edited=b"1", annotated=b"1"))
    for name in ("edited", "annotated", "notes", "clash"):
        (tmp_path / name).write_bytes(b"mine")
    notes = fill(tmp_path, True, writer(same=b"2", edited=b"2", clash=b"2"))
    ours = dict.fromkeys(["same", "edited", "clash"], b"2")
    assert contents(tmp_path) == ours | dict.fromkeys(
        ["annotated", "notes", "edited.kept-1", "clash.kept-1"], b"mine"
    )
    assert [note.values["name"] for note in notes] == ["clash", "edited"]


@pytest.mark.parametrize("failing_move", range(6))
@pytest.mark.parametrize("fault", [KeyboardInterrupt, PermissionError])
def test_an_interrupted_save_leaves_earlier_results_whole(tmp_path, monkeypatch, failing_move, fault):
    fill(tmp_path, False, writer(a=b"1", b=b"1"))
    moves, rename = iter(range(100)), Path.rename

    def failing(source, target):
        if next(moves) == failing_move:
            raise fault
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", failing)
    with pytest.raises((KeyboardInterrupt, InputError)):
        fill(tmp_path, True, writer(a=b"2", c=b"2"))
    assert contents(tmp_path) == {"a": b"1", "b": b"1"}
    assert fill(tmp_path, True, writer(a=b"3")) == []
    assert contents(tmp_path) == {"a": b"3"}
