"""Editors and mypy see every public name, and its docstring is true."""

import doctest
import inspect
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import tcm_diag
import tcm_diag.calibration
import tcm_diag.metrics
import tcm_diag.selection

ROOT = Path(__file__).parents[1]
PACKAGES = (tcm_diag, tcm_diag.metrics, tcm_diag.selection, tcm_diag.calibration)
PUBLIC = [(package, name) for package in PACKAGES for name in package.__all__]
NOT_BUILT_BY_USERS = {"Result", "Study"}


def entries(docstring, section):
    """The names that a numpydoc section lists."""
    body = re.search(rf"(?ms)^{section}\n-+\n(.*?)(?=^\w[\w ]*\n-+$|\Z)", docstring)
    heads = re.findall(r"(?m)^\**(\w+(?:, \w+)*)(?: :|$)", body[1] if body else "")
    return [name for head in heads for name in head.split(", ")]


@pytest.mark.parametrize(("package", "name"), PUBLIC, ids=[name for _, name in PUBLIC])
def test_a_docstring_lists_the_parameters_and_its_example_runs(package, name, tmp_path, monkeypatch):
    public = getattr(package, name)
    docstring = inspect.getdoc(public)
    if name not in NOT_BUILT_BY_USERS:
        assert sorted(entries(docstring, "Parameters")) == sorted(inspect.signature(public).parameters)
    assert re.search(r"(?m)^Attributes\n-" if inspect.isclass(public) else r"(?m)^Returns\n-", docstring)
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(docstring, {}, name, None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert attempted and not failed


def test_the_stub_is_as_the_declarations_would_write_it():
    script = runpy.run_path(str(ROOT / ".ci" / "write_stub.py"))
    assert script["STUB"].read_text("utf-8") == script["stub_text"](), "run: python .ci/write_stub.py"


def test_mypy_finds_a_users_mistakes_and_no_others(tmp_path):
    pytest.importorskip("mypy")
    script = tmp_path / "script.py"
    lines = [
        "from tcm_diag import REAL, evaluate, fit",
        "REAL(n_featurs=3)",
        "evaluate('a.csv', fold=3)",
        "evaluate('a.csv', trees='many')",
        "REAL(n_features=3).fit([[0]], [0])",
        "evaluate('a.csv', k=[5, 15], method='rf', labels=['a', 'b']).summary",
        "fit('a.csv', smoothing=2).model.predict_proba({'a': 1})",
    ]
    script.write_text("\n".join(lines), "utf-8")
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", str(script)]
    report = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False).stdout
    assert re.findall(r"script\.py:(\d+): error", report) == ["2", "3", "4"], report
