import json
import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets that TCM_DIAG_DATA names."""
    folder = os.environ.get("TCM_DIAG_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("needs the public data sets: set TCM_DIAG_DATA")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def r_reference(public_data):
    """The folder of R's figures on the public data sets, beside them."""
    folder = public_data.parent / "reference"
    if not folder.is_dir():
        pytest.skip("needs R's figures in a `reference` folder beside TCM_DIAG_DATA")
    return folder


@pytest.fixture
def english_locale(monkeypatch):
    """A printed result follows the locale, which is Chinese on most users' machines."""
    monkeypatch.setenv("LC_ALL", "en_US.UTF-8")


@pytest.fixture
def cli():
    """Runs `tcm-diag` in English and returns click's result. A traceback fails the test."""
    from tcm_diag.cli.commands import TCM_DIAG

    def run(*arguments, env=None):
        words = [str(argument) for argument in arguments]
        return CliRunner().invoke(
            TCM_DIAG, words, catch_exceptions=False, env=env or {"LC_ALL": "en_US.UTF-8"}
        )

    return run


@pytest.fixture
def cli_json(cli):
    """Runs a command that must succeed and returns its JSON."""

    def run(*arguments):
        finished = cli(*arguments, "--format", "json")
        assert finished.exit_code == 0, finished.stderr
        return json.loads(finished.stdout)

    return run


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("needs chromium on PATH")
    assert chromium, "CI must install chromium"
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)
