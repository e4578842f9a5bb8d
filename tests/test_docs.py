"""The manual's examples run as written and print what it shows, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("README*.md"), *sorted(ROOT.glob("docs/*.md"))]


def examples(page):
    return re.findall(r"^```(python|console)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    names = {}
    for language, text in examples(page):
        if language == "python":
            exec(compile(text, page.name, "exec"), names)
            continue
        commands = re.findall(r"^\$ tcm-diag (.*)", text, re.MULTILINE)
        assert len(commands) == len(re.findall(r"^\$", text, re.MULTILINE)) > 0
        for command, shown in zip(commands, re.split(r"(?m)^\$.*\n", text)[1:], strict=True):
            finished = cli(*shlex.split(command, comments=True))
            assert finished.exit_code == 0, f"{command}\n{finished.stderr}"
            assert " ".join(shown.split()) in " ".join(finished.output.split()), command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_named_scripts_exist(page):
    text = page.read_text("utf-8")
    links = [page.parent / link for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", text)]
    scripts = [ROOT / script for script in re.findall(r"experiments/\w+\.\w+", text)]
    assert [path for path in links + scripts if not path.exists()] == []
