"""The app's waits as a user meets them, in a real browser, on 919 simulated patients.

python experiments/app_speed.py
"""

import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
import psutil
from app_harness import app, laptop_screen
from harness import print_table
from playwright.sync_api import Page

import tcm_diag

ANALYSES = ("select", "evaluate", "manuscript")
REPEATS = 3


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def until(page: Page, selector: str) -> None:
    """Looks at every frame, where Playwright's own waiting would look less and less often."""
    page.wait_for_function("selector => document.querySelector(selector)", arg=selector)


def wait_until_idle(pid: int) -> None:
    """Until the app has finished rehearsing."""
    processes = psutil.Process(pid).children(recursive=True)
    while sum(process.cpu_percent(0.5) for process in processes) > 5:
        pass


def drop(page: Page, address: str, file: Path) -> float:
    page.goto(f"{address}data")
    return seconds(lambda: (page.set_input_files("#file", file), until(page, "table.variables")))


def change(page: Page, address: str, row: int) -> float:
    page.goto(f"{address}variables")
    page.locator("button[name=only]").nth(row).click()
    page.fill("#na", "99")
    return seconds(lambda: (page.keyboard.press("Enter"), until(page, "body:not(:has(dialog))")))


def start(page: Page, address: str, name: str) -> None:
    page.goto(f"{address}analysis")
    page.focus(f"#run-{name}")


def analyse(page: Page, address: str, name: str) -> float:
    start(page, address, name)
    return seconds(lambda: (page.keyboard.press("Enter"), until(page, "#download")))


def cancel(page: Page, address: str, pid: int) -> float:
    """Until the page says so, which it does only when the process has ended."""
    wait_until_idle(pid)
    start(page, address, "compare")
    page.keyboard.press("Enter")
    until(page, "#cancel")
    time.sleep(0.3)
    page.focus("#cancel")
    return seconds(
        lambda: (page.keyboard.press("Enter"), until(page, ".runs a[aria-current] .tag:not(.ask)"))
    )


def measures(folder: Path) -> Iterator[tuple[str, float, float | None]]:
    csv, workbook, wide = folder / "simulated.csv", folder / "simulated.xlsx", folder / "wide.csv"
    cohort = tcm_diag.simulate()
    cohort.to_csv(csv, index=False)
    cohort.to_excel(workbook, index=False)
    pd.DataFrame(np.random.default_rng(0).integers(4, size=(919, 1000))).add_prefix("q").to_csv(
        wide, index=False
    )
    with laptop_screen() as page:
        began = time.perf_counter()
        with app() as (address, pid):
            page.goto(address)
            yield "First page, from the command", time.perf_counter() - began, 3
            yield "919 x 120 CSV shown, dropped at once", drop(page, address, csv), 2
            wait_until_idle(pid)
            yield "919 x 1,000 CSV shown", drop(page, address, wide), None
            yield (
                "A changed column among 1,000",
                median(change(page, address, 5 + n) for n in range(REPEATS)),
                0.5,
            )
            yield "919 x 120 workbook shown", drop(page, address, workbook), 2
            yield "919 x 120 CSV shown", drop(page, address, csv), 2
            for name in ANALYSES:
                call = getattr(tcm_diag, name)
                saved = lambda call=call: call(csv, out=folder / "out", force=True, lang="en")  # noqa: E731
                saved()
                python, inside = zip(
                    *((seconds(saved), analyse(page, address, name)) for _ in range(REPEATS)), strict=True
                )
                yield f"`{name}` with its report, warm in Python", median(python), None
                yield f"`{name}` in the app, the first time", inside[0], median(python) + 1
                yield f"`{name}` in the app", median(inside), median(python) + 1
            yield "A changed column", median(change(page, address, 5 + n) for n in range(REPEATS)), 0.5
            yield "Cancelling", median(cancel(page, address, pid) for _ in range(REPEATS)), 2


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print_table(
            {"Wait": what, "Seconds": took, "Target": most} for what, took, most in measures(Path(scratch))
        )
