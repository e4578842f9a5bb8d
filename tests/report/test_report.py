import html
import json
import re
import shlex
import sys
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import openpyxl
import pandas as pd
import pytest
from PIL import Image

import tcm_diag
from tcm_diag.problems import InputError
from tcm_diag.report.figures import fonts
from tcm_diag.report.references import REFERENCES, citations
from tcm_diag.workflows.protocols import both_protocols


def page_of(folder):
    return (folder / "report.html").read_text("utf-8")


def command_on(page):
    return html.unescape(re.sub("</?span>", "", re.search("<pre>(.*)</pre>", page)[1]))


def svg_texts(path):
    return [text.text for text in ElementTree.parse(path).findall(".//{*}text")]


def test_each_command_has_its_files(awkward_results, awkward_reports):
    figures = {
        "select": {"top-items-rf", "top-items-ig", "cooccurrence"},
        "evaluate": {"subset-sizes", "models", "roc", "calibration", "cooccurrence"},
        "compare": {"models", "differences", "roc", "calibration", "cooccurrence"},
        "fit": set(),
        "fit-points": {"questions", "roc", "calibration"},
        "fit-regression": {"nomogram", "roc", "calibration", "decision"},
        "predict": {"diagnoses", "roc", "calibration"},
        "check": {"cooccurrence"},
        "screen": {"ratios"},
        "crossval": {"roc", "roc-folds", "calibration", "decision"},
        "calibrate": {"reliability", "errors", "decision"},
    }
    for command, folder in awkward_reports.items():
        assert {path.stem for path in folder.glob("*.svg")} == figures[command]
        for name, table in awkward_results[command].tables.items():
            saved = pd.read_csv(folder / f"{name}.csv", encoding="utf-8-sig")
            assert (list(saved), len(saved)) == (list(table), len(table))
    with Image.open(awkward_reports["compare"] / "models.png") as image:
        assert image.info["dpi"] == pytest.approx((300, 300), abs=0.1)


def test_no_page_figure_or_notebook_names_a_patient(awkward_results, awkward_reports):
    assert "SECRET" in (awkward_reports["predict"] / "predictions.csv").read_text("utf-8")
    for command, folder in awkward_reports.items():
        assert "SECRET" not in page_of(folder) + awkward_results[command]._repr_html_()


def test_names_stay_text_everywhere(awkward_reports):
    folder, names = awkward_reports["select"], {"<b>bold</b>", "=1+1", "$x$"}
    assert all(f"<td>{html.escape(name)}</td>" in page_of(folder) for name in names)
    assert names <= set(svg_texts(folder / "top-items-rf.svg"))
    assert "'=1+1" in set(pd.read_csv(folder / "ranking.csv", encoding="utf-8-sig")["item"])
    for sheet in openpyxl.load_workbook(folder / "tables.xlsx").worksheets[:2]:
        cells = [cell for row in sheet for cell in row]
        assert names <= {cell.value for cell in cells}
        assert "f" not in {cell.data_type for cell in cells}


def test_the_workbook_has_three_line_tables_and_unrounded_numbers(awkward_results, awkward_reports):
    sheet = openpyxl.load_workbook(awkward_reports["compare"] / "tables.xlsx")["summary"]
    column = next(cells for cells in sheet.columns if cells[0].value == "Average precision")
    expected = awkward_results["compare"].summary["average_precision"].tolist()
    assert [cell.value for cell in column[1:]] == pytest.approx(expected, rel=1e-14)
    rules = [(cell.border.top.style, cell.border.bottom.style) for cell in column]
    assert rules == [("medium", "thin"), (None, None), (None, None), (None, "medium")]


def test_inline_figures_share_no_ids(awkward_reports):
    page = page_of(awkward_reports["evaluate"])
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'(?:href="|url\()#([^")]+)', page)) <= set(ids)


def test_the_command_on_the_page_repeats_the_run(
    awkward_results, awkward_reports, awkward_file, cli, monkeypatch
):
    monkeypatch.chdir(awkward_file.parent)
    for command, result in awkward_results.items():
        words = result.command
        assert sys.platform == "win32" or shlex.split(command_on(page_of(awkward_reports[command]))) == words
        extra = ["--force"] if command.startswith("fit") else []
        again = json.loads(cli(*words[1:], *extra, "--format", "json").stdout)
        assert again["run"]["data_hash"] == result.run["data_hash"]
        name, table = next(iter(result.tables.items()))
        figures = table.select_dtypes("float").drop(columns="seconds", errors="ignore")
        np.testing.assert_array_equal(
            pd.DataFrame(again["tables"][name])[list(figures)].astype(float), figures
        )


def test_the_figure_draws_the_tables_numbers(awkward_results):
    result = awkward_results["evaluate"]
    drawn = [line.get_xydata().tolist() for line in result.plot().axes[0].lines]
    for _, rows in both_protocols(result, "summary").query("model == 'real'").groupby(["method", "protocol"]):
        assert rows.sort_values("k")[["k", "average_precision"]].to_numpy(float).tolist() in drawn


def test_plotting_leaves_the_users_matplotlib_alone(awkward_results):
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        before = matplotlib.rcParams.copy()
        assert "$y$" in awkward_results["select"].plot("cooccurrence")._repr_html_()
        assert matplotlib.rcParams.copy() == before
    with pytest.raises(InputError, match="top-items-rf"):
        awkward_results["select"].plot("roc")


def test_without_a_chinese_font_no_png_has_empty_boxes(awkward_results, tmp_path, monkeypatch):
    monkeypatch.setattr(fonts, "families", lambda: ("DejaVu Sans",))
    (note,) = awkward_results["compare"].save(tmp_path, lang="en")
    assert "Noto Sans CJK" in note
    assert {path.stem for path in tmp_path.glob("*.png")} == {"models", "differences"}
    assert any("脾胃虚寒" in text for text in svg_texts(tmp_path / "cooccurrence.svg"))


def test_simulated_data_is_marked_in_every_file(tmp_path):
    result = tcm_diag.select(method="ig", k=3, resamples=0, jobs=1)
    result.save(tmp_path, lang="en")
    for path in [*tmp_path.glob("*.csv"), *tmp_path.glob("*.svg")]:
        assert "simulated" in path.read_text("utf-8").lower()
    for sheet in openpyxl.load_workbook(tmp_path / "tables.xlsx"):
        assert "simulated" in str(next(sheet.values)).lower()
    assert all("simulated" in caption for caption in re.findall("<caption>(.*)</caption>", page_of(tmp_path)))
    assert command_on(page_of(tmp_path)).startswith("tcm-diag select --method ig --k 3")


def test_a_full_folder_is_refused_before_the_work(cli, tmp_path):
    (tmp_path / "mine.txt").write_bytes(b"")
    finished = cli("evaluate", "no-such-file.csv", "--out", tmp_path)
    assert (finished.exit_code, "--force" in finished.stderr) == (2, True)


def test_every_cited_work_has_a_reference(awkward_results):
    source = "".join(path.read_text("utf-8") for path in Path(tcm_diag.__file__).parent.rglob("*.py"))
    cited = {
        key for keys in re.findall(r"cites=\[(.*?)\]", source, re.S) for key in re.findall('"(.*?)"', keys)
    }
    assert {"Breiman 2001"} < cited <= set(REFERENCES)
    calibration = citations(awkward_results["calibrate"].methods)  # these stand in clauses of a sentence
    assert {"Platt 1999", "Wang 2019"} <= set(calibration)


def test_a_figure_or_table_that_travels_alone_says_it_is_optimistic(awkward_reports):
    for command in ("screen", "predict"):
        assert (
            "optimistic"
            in re.findall("<figcaption>(.*)</figcaption>", page_of(awkward_reports[command]))[-1].lower()
        )
    assert "optimistic after selection" in page_of(awkward_reports["select"])


def test_the_baseline_table_gives_the_size_of_each_group(awkward_file, awkward_reports):
    cases = pd.read_csv(awkward_file, encoding="utf-8").iloc[:, -3].sum()
    page = page_of(awkward_reports["screen"])
    assert f"(n={cases})" in page
    assert f"(n={150 - cases})" in page
