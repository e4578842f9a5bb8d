"""What the app's benchmark and its pictures share: the app in its own process, and a browser."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

from harness import TCM_DIAG
from playwright.sync_api import Page, sync_playwright

_QUIET = ["--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def laptop_screen() -> Iterator[Page]:
    """A page of 1366 x 768 in the Chromium on PATH."""
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium") or shutil.which("chromium-browser")
        browser = playwright.chromium.launch(executable_path=chromium, args=_QUIET)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(120_000)
        yield page


@contextmanager
def app(lang: str = "en") -> Iterator[tuple[str, int]]:
    """Yields its address and its process's number."""
    command = [*TCM_DIAG, "app", "--no-browser", "--lang", lang]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip(), process.pid
        finally:
            process.terminate()
