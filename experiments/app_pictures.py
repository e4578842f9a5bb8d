"""Pictures of the app's main screens on simulated patients, in both languages, for the manual.

python experiments/app_pictures.py
"""

import io
from pathlib import Path

from app_harness import app, laptop_screen
from PIL import Image
from playwright.sync_api import Page

from tcm_diag.messages import LANGUAGES

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"
COLOURS = 256  # a palette makes the file much smaller


def take_pictures(page: Page, address: str, lang: str) -> None:
    def save(name: str, once: str) -> None:
        page.wait_for_selector(once)
        page.mouse.move(0, 0)
        page.wait_for_timeout(500)  # for the report to take its height
        picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
        picture.quantize(COLOURS, Image.Quantize.MEDIANCUT).save(
            PICTURES / f"app-{name}-{lang}.png", optimize=True
        )

    page.goto(address)
    save("data", ".drop")
    page.click("button.choice")
    save("variables", "#problems .count:not(:empty)")
    page.click("#next")
    save("analysis", "#run-manuscript")
    page.click("#run-manuscript")
    page.frame_locator("iframe").locator("h1").wait_for()
    save("results", "#download")
    page.click(".links form button")
    page.wait_for_selector(".asked")
    for place, answers in enumerate(page.locator(".answers").all()):
        answers.locator("label").nth(2 if place % 5 == 1 else 1).click()
    page.click("#diagnose")
    page.wait_for_selector("#verdict")
    page.evaluate("scrollTo(0, 0)")
    save("diagnose", "#verdict")


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    with laptop_screen() as screen:
        for language in LANGUAGES:
            with app(language) as (at, _):
                take_pictures(screen, at, language)
