"""Whole journeys in a real browser, with no flag typed."""

import io
import json
import shlex
import sys
import zipfile

import docx
import numpy as np
import pandas as pd
import pytest

import tcm_diag
from tcm_diag.app.serve import running
from tcm_diag.data.simulate_outcome import simulate_outcome

SYNDROMES = ["脾胃湿热", "肝气郁滞", "脾胃气虚"]

FAULTS = """() => {
  const faults = [], seen = (part) => part.checkVisibility() && !part.closest(".unseen, .skip");
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page is too wide");
  for (const part of document.querySelectorAll("button, .button, .step, h1, h2, dialog"))
    if (seen(part) && !part.closest("table") && part.scrollWidth > part.clientWidth + 1)
      faults.push(`clipped: ${part.innerText}`);
  for (const part of document.querySelectorAll("input:not([type=hidden]), select"))
    if (!part.labels.length && !part.ariaLabel && !part.hasAttribute("aria-labelledby"))
      faults.push(`no label: ${part.name}`);
  const words = [...document.querySelectorAll("p, small, button, td")].map((part) => part.innerText);
  faults.push(...words.filter((text) => /--[a-z]/.test(text)).map((text) => `a flag: ${text}`));
  if (document.querySelector("main :is(b, img, script)")) faults.push("a name became markup");
  return faults;
}"""


class User:
    """Acts, waits for the next screen, and holds every screen to the same checks."""

    def __init__(self, page, address):
        self.page, self.address = page, address

    def settle(self):
        self.page.wait_for_selector("body:not(.busy)")
        assert self.page.evaluate(FAULTS) == [], self.page.url

    def go(self, screen):
        self.page.goto(self.address + screen)
        self.settle()

    def press(self, selector):
        self.page.locator(selector).first.press("Enter")
        self.settle()

    def drop(self, *files, on="#file"):
        self.page.set_input_files(on, files)
        self.settle()

    def open(self, *files):
        self.go("data")
        self.drop(*files)

    def run(self, name, **typed):
        self.press(f"#settings-{name}")
        for option, text in typed.items():
            self.page.fill(f"[id='{option}.text']", str(text))
        self.press("#run")

    def download(self, selector):
        with self.page.expect_download() as started:
            self.page.click(selector)
        self.settle()
        return started.value.path().read_bytes()

    def text(self, selector="main"):
        return self.page.inner_text(selector)


@pytest.fixture(scope="module")
def app():
    with running("en", rehearse=False) as address_and_desk:
        yield address_and_desk


@pytest.fixture
def user(app, browser):
    address, desk = app
    vars(desk).update(lang="en", source=None, bedside=None, editing=(), drafts={}, files={})
    page, requests, errors = browser.new_page(viewport={"width": 1366, "height": 768}), [], []
    page.set_default_timeout(180_000)  # the first analysis may have to compile
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda event: errors.append(event))
    yield User(page, address)
    page.close()
    assert errors == []
    assert [url for url in requests if not url.startswith(address)] == []


def write_manuscript(user, cli, file, monkeypatch, without=("mlknn", "real", "forest")):
    """Returns the Word file's text, once the command shown has given the same tables."""
    user.press("#settings-manuscript")
    user.page.fill("[id='folds.text']", "2")
    for model in without:
        user.page.uncheck(f"[name=models][value={model}]")
    user.press("#run")
    document = docx.Document(io.BytesIO(user.download("#download")))
    assert len(document.tables) > 2
    assert user.page.frame_locator("iframe").locator("table").count() > 2
    folder = zipfile.ZipFile(io.BytesIO(user.download("[href$=folder]")))
    assert {"report.docx", "model.tcm", "form.html"} <= set(folder.namelist())

    monkeypatch.chdir(file.parent)
    words = [word.strip('"') for word in shlex.split(user.text("#command"), posix=sys.platform != "win32")]
    finished = cli(*words[1:], "--format", "json")
    assert finished.exit_code == 0, finished.stderr
    tables = json.loads(finished.stdout)["tables"]
    assert len(tables) > 3
    for name, rows in tables.items():
        ours = pd.read_csv(folder.open(f"{name}.csv")).select_dtypes("number")
        ours = ours.drop(columns="seconds", errors="ignore")
        np.testing.assert_allclose(ours, pd.DataFrame(rows)[ours.columns].astype(float), err_msg=name)
    return "\n".join(paragraph.text for paragraph in document.paragraphs)


def test_a_row_for_each_syndrome_becomes_a_manuscript(user, cohort, saved, cli, monkeypatch):
    ill = cohort[cohort[SYNDROMES].any(axis=1)]
    rows = [
        (patient["编号"], syndrome, "、".join(name for name in cohort.columns[1:7] if patient[name]) or "无")
        for _, patient in ill.iterrows()
        for syndrome in SYNDROMES
        if patient[syndrome]
    ]
    file = saved(pd.DataFrame(rows, columns=["编号", "证候", "症状"]))
    user.open(file)
    user.press("#next")
    assert f"{len(ill)} patients" in write_manuscript(user, cli, file, monkeypatch)


def test_labels_of_1_and_2_are_asked_about_and_become_a_chinese_manuscript(
    user, cohort, saved, cli, monkeypatch
):
    file = saved(cohort.assign(**{name: 2 - cohort[name] for name in SYNDROMES}))
    user.open(file)
    user.press("#lang-zh")
    user.go("analysis")
    assert user.page.locator("#run-manuscript").count() == 0
    while user.page.locator(".question").count():
        user.press(".question button:has-text('1')")
    assert "90" in write_manuscript(user, cli, file, monkeypatch)
    labels = pd.read_csv(io.BytesIO(user.page.request.get(f"{user.page.url}/files/labels.csv").body()))
    assert labels.set_index("label")["cases"].to_dict() == cohort[SYNDROMES].sum().to_dict()


def test_a_censored_outcome_becomes_a_manuscript_and_a_risk(user, saved, cli, monkeypatch):
    patients = simulate_outcome(200)[["id", "age", "stage", "years", "outcome"]]
    file = saved(patients, "cohort.csv")
    user.open(file)
    user.press("#next")
    user.press("#study-outcome")
    user.page.select_option("#outcome", "outcome")
    user.page.select_option("#time", "years")
    user.page.fill("[id='horizon.text']", "two")
    user.press("#choose")
    assert "“Horizon” must be a number" in user.text("[role=alert]")
    user.page.fill("[id='horizon.text']", "2")
    user.press("#choose")
    assert "Cox" in write_manuscript(user, cli, file, monkeypatch, without=())

    (model := file.with_name("model.tcm")).write_bytes(user.download("[href$='model.tcm']"))
    user.press(".links form button")
    user.page.fill("[name=q-age]", "70")
    user.page.click("label:has([name=q-stage][value='3'])")
    user.press("#diagnose")
    risk = tcm_diag.load_model(model).predict_proba({"age": 70, "stage": 3})[0, 0]
    assert user.text(".chance") == f"{risk:.1%}"


def test_many_of_a_thousand_columns_change_at_once_and_names_stay_text(user, saved):
    table = pd.DataFrame(np.random.default_rng(0).choice(["<b>x", "y", "z"], (40, 1000))).add_prefix(
        "a<img src=a>q"
    )
    user.open(saved(table))
    assert user.page.locator("tbody tr").count() == 200
    user.page.fill("#find", "q99")
    user.press("#find")
    user.page.locator("[name=column]").nth(1).click()
    user.page.locator("[name=column]").nth(4).click(modifiers=["Shift"])
    user.press("#change-ticked")
    user.page.select_option("#kind", "graded")
    user.page.locator("[data-move=down]").first.click()
    user.press("#apply")
    assert user.text("tbody").count("y < <b>x < z") == 4
    user.press("#undo")
    assert "y < <b>x" not in user.text("tbody")


def test_a_reload_loses_nothing(user, cohort, saved):
    user.open(saved(cohort))
    user.press("[name=only][value=灼痛]")
    user.page.fill("#na", "重")
    user.page.evaluate("sending")
    user.page.reload()
    user.press("#na")
    assert user.text("tr:has([value=灼痛]) td:nth-child(6)").strip() == "重"
    assert user.page.evaluate("document.activeElement.value") == "灼痛"

    user.go("analysis")
    user.run("select", k=0)
    assert "must be a whole number" in user.text("dialog [role=alert]")
    user.page.reload()
    assert user.page.input_value("[aria-invalid]") == "0"


def test_a_run_is_cancelled_and_the_next_one_works(user, cohort, saved):
    user.open(saved(cohort))
    user.go("analysis")
    user.run("select", trees=100_000, resamples=10_000)
    user.page.wait_for_selector("h2:text('Analysing')")
    user.press("#cancel")
    assert "was cancelled" in user.text()

    user.go("entries")
    user.drop(saved(cohort.assign(苔黄=cohort["苔黄"] ^ (cohort["编号"] == "011")), "二.csv"), on="#second")
    user.press("#compare")
    differences = pd.read_csv(io.BytesIO(user.download("#download")), dtype=str)
    assert differences[["id", "column"]].to_numpy().tolist() == [["011", "苔黄"]]
    assert "011" in user.text(".scroll")
    assert "Cancelled" in user.text(".runs")
