"""No command writes over one of its inputs, by any path to it."""

import os
from pathlib import Path

import pytest

import tcm_diag
from tcm_diag import InputError


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tcm_diag.simulate(60).to_csv("p.csv", index=False)
    return tmp_path / "p.csv"


def assert_refused(cli, file, *command):
    before = Path(file).read_bytes()
    finished = cli(*command, "--force")
    assert (finished.exit_code, Path(file).read_bytes()) == (2, before)
    assert "inputs" in finished.stderr


@pytest.mark.parametrize("way", ["same", "absolute", "roundabout", "symlink", "link", "linked folder"])
def test_a_model_never_replaces_the_patients(cli, data, way):
    out = {"same": "p.csv", "absolute": data, "roundabout": "new/../p.csv", "linked folder": "other/p.csv"}
    try:
        if way == "linked folder":
            Path("other").symlink_to(data.parent, target_is_directory=True)
        elif way not in out:
            getattr(os, way)(data, "other")
    except OSError:
        pytest.skip("this user cannot make links")
    if way != "roundabout" and not Path(out.get(way, "other")).exists():
        pytest.skip("this system does not follow links")
    assert_refused(cli, data, "fit", "p.csv", "--model", "prevalence", "--out", out.get(way, "other"))


def test_a_study_remembers_the_file_that_it_came_from(data):
    with pytest.raises(InputError, match="inputs"):
        tcm_diag.fit(tcm_diag.read_study(data), model="prevalence", out=data, force=True)


def test_a_scale_is_an_input_too(cli, data):
    assert cli("scale", "draft", data, "--out", "s.toml").exit_code == 0
    assert_refused(cli, "s.toml", "fit", data, "--scale", "s.toml", "--out", "s.toml")
    assert_refused(cli, "s.toml", "scale", "draft", data, "--scale", "s.toml", "--out", "s.toml")


def test_a_report_neither_replaces_nor_renames_an_input_in_its_folder(cli, data):
    data.rename("items.csv")  # as one of check's tables is called
    assert_refused(cli, "items.csv", "check", "items.csv", "--out", ".")
    assert [file.name for file in Path().iterdir()] == ["items.csv"]


def test_an_earlier_result_that_is_now_the_input_stays(cli, data):
    assert cli("check", data, "--out", "results").exit_code == 0
    assert_refused(cli, "results/items.csv", "check", "results/items.csv", "--out", "results")
