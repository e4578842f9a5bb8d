"""The form, in a real browser, says what `predict` says."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tcm_diag import InputError, fit, form, load_model, predict, simulate

MARKUP = ["</script><b>cough", "<img src=x onerror=alert(1)>{count}$&", '<i>"damp"</i> & {label}']
GRADES = ["无", "轻", "中", "重"]

ASKED = "[...document.querySelectorAll('.question')].map((row) => row.dataset.item)"
# Answers each patient as a person would, through the controls, and reads the cards.
FILL = """(patients) => patients.map((patient) => {
  document.getElementById("reset").click();
  for (const row of document.querySelectorAll(".question")) {
    const answer = patient[row.dataset.item], fields = row.querySelectorAll("input");
    if (answer === null || row.hidden) continue;
    if (fields[0].type === "radio") fields[answer].click();
    else { fields[0].value = answer; fields[0].dispatchEvent(new Event("input", {bubbles: true})); }
  }
  return [...document.querySelectorAll("#labels > li")].map((card) => ({...card.dataset}));
})"""


def patients(count, seed):
    """Simulated, with every kind of item."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "age": random.integers(18, 90, count).astype(float),
            "base excess": random.normal(0, 0.03, count).round(3),
            MARKUP[0]: random.integers(2, size=count).astype(float),
            MARKUP[1]: random.choice(["否", "是"], count),
            "pain": random.choice(GRADES, count),
            "tongue": random.choice(["pale", "<b>purple", "red"], count),
            "sex": random.choice(["female", "male"], count),
        }
    )
    signs = [
        (table["age"] - 50) / 20 + table["pain"].map(GRADES.index) * 0.6 + (table["sex"] == "male") - 1.5,
        1.5 * table[MARKUP[0]] - 30 * table["base excess"] + 1.5 * (table["tongue"] == "red") - 1.5,
        1.5 * (table[MARKUP[1]] == "是") - table["pain"].map(GRADES.index) * 0.5 - table["age"] / 40 + 1,
    ]
    labels = (np.column_stack(signs) + random.logistic(size=(count, 3)) > 0).astype(int)
    table = table.mask(
        random.random(table.shape) < random.choice([0, 0.2, 0.5], (count, 1), p=[0.6, 0.3, 0.1])
    )
    years = random.uniform(0.1, 5 - 3 * labels[:, 0]).round(2)
    return table.assign(years=years, **dict(zip(["heat", MARKUP[2], "cold"], labels.T, strict=True)))


SYNDROMES = {"labels": "last:3", "exclude": "years"}
OUTCOME = {"outcome": "heat", "exclude": [MARKUP[2], "cold"], "time": "years"}
FITS = {
    "points": SYNDROMES,
    "logistic": {**SYNDROMES, "model": "logistic"},
    "plain logistic": {**OUTCOME, "model": "logistic", "calibrator": "none"},
    "lasso": {**SYNDROMES, "model": "lasso"},
    "stepwise": OUTCOME,
    "cox": {**OUTCOME, "horizon": 2},
    "points of an outcome": {**OUTCOME, "horizon": 2, "model": "points"},
}


@pytest.fixture(scope="module")
def scale():
    return fit(patients(500, 0), **SYNDROMES)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a model's form. No page may raise, ask for anything or store anything."""
    page, faults, file = (
        browser.new_page(offline=True, viewport={"width": 360, "height": 740}),
        [],
        tmp_path / "f.html",
    )
    page.on("pageerror", lambda event: faults.append(event))
    page.on("dialog", lambda event: faults.append(event))
    page.on("console", lambda event: faults.append(event))
    page.on("request", lambda request: request.url == file.as_uri() or faults.append(request.url))

    def opened(model, lang="en"):
        form(model, out=file, lang=lang, force=True)
        page.goto(file.as_uri())
        return page

    yield opened
    assert page.evaluate("localStorage.length + sessionStorage.length + document.cookie.length") == 0
    assert faults == []
    page.close()


def as_ticked(model, table):
    """Each patient's answers as the position of a choice, or a number."""
    rows = [{} for _ in range(len(table))]
    for item, values in zip(model.items, model.read(table)[0].X.T, strict=True):
        for row, value in zip(rows, values.tolist(), strict=True):
            row[item.name] = (
                None if np.isnan(value) else value if item.kind == "numeric" else item.values.index(value)
            )
    return rows


def assert_same_as_predict(page, model, table, ticked):
    cards = pd.DataFrame([card for own in page.evaluate(FILL, ticked) for card in own])
    cards["probability"] = pd.to_numeric(cards["probability"])
    cards["patient"] = np.arange(len(table)).repeat(len(model.labels))
    assert not (cards.groupby("patient")["probability"].diff() > 0).any()
    expected = predict(model, table).predictions.assign(patient=cards["patient"])
    both = expected.merge(cards, on=["patient", "label"], suffixes=("", " shown"), validate="1:1")
    assert len(both) == len(expected) and 0.05 < both["diagnosed"].mean() < 0.95
    np.testing.assert_allclose(both["probability shown"], both["probability"], atol=1e-12)
    assert (both["diagnosed shown"] == "true").tolist() == both["diagnosed"].tolist()
    return both


@pytest.mark.parametrize("name", FITS)
def test_two_hundred_patients_get_what_predict_gives(visit, name):
    model, table = fit(patients(500, 0), **FITS[name]).model, patients(200, 1).iloc[:, :7]
    both = assert_same_as_predict(visit(model), model, table, as_ticked(model, table))
    assert 0 < both["probability"].isna().mean() < 0.2
    assert {"numeric", "graded"} <= {item.kind for item in model.items}


def test_questions_follow_the_scale_and_skip_what_does_not_apply(visit):
    cohort, table = simulate(400), simulate(200, seed=1).iloc[:, :-6]
    model = fit(cohort[cohort.columns[::-1]], keep="痛经,年龄", k=4).model
    page, names = visit(model), [item.name for item in model.items]
    asked = page.evaluate(ASKED)
    assert asked == [name for name in cohort if name in {"性别", *names}] and "性别" not in names
    assert page.locator("form h2").all_inner_texts()[0] == "General"
    for sex, shown in (("Male", False), ("Female", True)):
        page.get_by_label(sex, exact=True).click()
        assert page.is_visible('[data-item="痛经"]') == page.is_visible("text=Women's items") == shown

    table.loc[(table["性别"] == 1) | (np.arange(200) % 3 == 0), "痛经"] = np.nan
    ticked = as_ticked(model, table)
    ticked = [row | {"性别": sex - 1} for row, sex in zip(ticked, table["性别"].tolist(), strict=True)]
    assert_same_as_predict(page, model, table, ticked)


def test_the_printed_scale_adds_up_by_hand(visit, scale):
    page, table = visit(scale.model), patients(200, 1)
    expected = predict(scale.model, table.iloc[:, :7]).predictions.dropna(subset="probability")
    sheets = page.evaluate(
        """[...document.querySelectorAll(".sheets section")].map((sheet) => ({
        label: sheet.querySelector("h3").textContent, rule: sheet.querySelector(".threshold").textContent,
        rows: [...sheet.querySelectorAll("tbody tr:has(td)")]
          .map((row) => [...row.cells].map((c) => c.textContent)),
        totals: [...sheet.querySelectorAll(".totals div")]
          .map((pair) => [...pair.children].map((c) => +c.textContent))}))"""
    )
    assert len(sheets) == 3
    for sheet in sheets:
        totals = np.zeros(len(table))
        for name, answer, points, unanswered in sheet["rows"]:
            if name:
                given = table[name]
                totals += given.isna() * float(unanswered)
            if bounds := re.fullmatch(r"(?:≥([-\d.]+))?(?:, )?(?:<([-\d.]+))?", answer):
                totals += int(points) * given.between(
                    float(bounds[1] or "-inf"), float(bounds[2] or "inf"), "left"
                )
            else:
                totals += int(points) * given.isin([1, "是"] if answer == "Yes" else [answer])
        own = expected[expected["label"] == sheet["label"]]
        totals = np.round(totals, 2)[own["id"].astype(int) - 2]
        assert (totals >= int(re.search(r"-?\d+", sheet["rule"])[0])).tolist() == own["diagnosed"].tolist()
        assert np.interp(totals, *np.transpose(sheet["totals"])) == pytest.approx(
            100 * own["probability"], abs=0.4
        )


def test_settled_means_that_no_answers_can_change_the_diagnosis(visit, scale):
    model, random = scale.model, np.random.default_rng(0)
    table = patients(60, 2).iloc[:, :7]
    answers, complete = model.read(table)[0].X, model.read(patients(3000, 3).iloc[:, :7].dropna())[0].X
    found = visit(model).evaluate(FILL, as_ticked(model, table))
    settled = []
    for own, cards in zip(answers, found, strict=True):
        filled = np.where(np.isnan(own), random.permuted(complete, axis=0), own)
        diagnosed = model.scores(filled) >= model.cutoffs
        for card in cards if np.isnan(own).any() else ():
            outcomes = set(diagnosed[:, model.labels.index(card["label"])])
            settled.append(card["settled"] == "true")
            assert settled[-1] == (len(outcomes) == 1)
    assert 0.1 < np.mean(settled) < 0.9


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_names_stay_text_and_nothing_is_too_wide(visit, scale, lang):
    page = visit(scale.model, lang)
    page.evaluate(FILL, [dict.fromkeys((item.name for item in scale.model.items), 1)])
    page.click("summary")
    assert page.locator("b, i, img").count() == 0 and page.locator("script").count() == 2
    for media, width in (("screen", 320), ("screen", 1280), ("print", 680)):
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 740})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert all(name in page.inner_text("#result") for name in MARKUP)
        assert {"en": "not a medical device", "zh": "不是医疗器械"}[lang] in page.inner_text("footer")


def test_taking_back_typing_the_rest_and_reset(visit, scale):
    page = visit(scale.model)
    assert page.inner_text("#progress") == "0 of 7 answered" and "%" not in page.inner_text("#labels")
    mild = page.locator('[data-item="pain"] input').nth(1)
    for answered in (1, 0, 1):
        mild.click()
        assert page.inner_text("#progress") == f"{answered} of 7 answered"
    age = page.get_by_label("age", exact=True)
    for typed, answered, warning in (("４５", 2, ""), ("4,5", 1, "not a number"), ("450", 2, "Check this")):
        age.fill(typed)
        shown = page.text_content('[data-item="age"] .warning')
        assert page.inner_text("#progress").startswith(str(answered))
        assert warning in shown and bool(shown) == bool(warning)
    age.press("Enter")
    page.click("#reset")
    assert (page.inner_text("#progress"), age.input_value()) == ("0 of 7 answered", "")


def test_a_blank_form_prints_its_scale_and_a_filled_one_its_record(visit, scale):
    page = visit(scale.model)
    for patient, blank in (({}, True), (dict.fromkeys((item.name for item in scale.model.items), 1), False)):
        page.emulate_media(media="screen")
        page.evaluate(FILL, [patient] if patient else [])
        page.emulate_media(media="print")
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        assert (page.is_visible(".sheets"), page.is_visible("#labels")) == (blank, not blank)
        assert page.is_visible(".signature") and not page.is_visible("#reset")
        page.evaluate("dispatchEvent(new Event('afterprint'))")


def test_a_long_form_can_be_searched_and_its_other_questions_answered_no(visit):
    random = np.random.default_rng(0)
    X = random.random((900, 100)) < 0.15
    Y = 3 * X.reshape(900, 10, 10).sum(axis=2) + random.logistic(size=(900, 10)) > 7
    page = visit(fit(pd.DataFrame(np.hstack([X, Y]) * 1).add_prefix("sign "), labels="last:10").model)
    page.fill("#find", "SIGN 42")
    assert page.locator(".question:visible").count() == 1
    page.locator(".question:visible input").nth(1).click()
    page.fill("#find", "")
    page.click(".rest")
    assert page.locator(".question.open").count() == 0
    assert page.locator("label:not(.no) :checked").count() == 1
    assert page.locator("#labels > li:visible").count() == 8
    page.click("#more")
    assert page.locator("#labels > li:visible").count() == 10


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"model": "mlknn"}, "holds its training patients"),
        ({"model": "forest", "trees": 5}, "not a sum"),
        ({"model": "logistic", "calibrator": "platt", "no_screen": True}, "calibrator"),
        ({"model": "prevalence"}, "uses no item"),
    ],
)
def test_another_kind_of_model_is_told_why_not(cli, tmp_path, options, reason):
    fit(patients(120, 0), **SYNDROMES, **options, out=tmp_path / "m.tcm")
    finished = cli("form", tmp_path / "m.tcm", "--out", tmp_path / "f.html")
    assert finished.exit_code == 2 and reason in " ".join(finished.stderr.split())
    assert not (tmp_path / "f.html").exists()


def test_a_file_of_format_1_waits_for_every_answer(visit):
    model = load_model(Path(__file__).parents[2] / "stored" / "model-1" / "stepwise.tcm")
    table = pd.read_csv(Path(__file__).parents[2] / "stored" / "model-1" / "simulated-patients.csv")
    ticked, risks = as_ticked(model, table), model.predict_proba(table)
    whole = next(place for place, row in enumerate(ticked) if None not in row.values())
    page = visit(model)
    ticked = dict.fromkeys(page.evaluate(ASKED), 0) | ticked[whole]
    full, thin = page.evaluate(FILL, [ticked, ticked | {model.items[0].name: None}])
    assert sorted(float(card["probability"]) for card in full) == pytest.approx(sorted(risks[whole]))
    assert {card["probability"] for card in thin} == {""}


def test_it_says_whom_it_is_from_and_replaces_nothing(cli, tmp_path):
    model, page = tmp_path / "m.html", tmp_path / "f.html"
    fit(simulate(150), questions=6, out=model)
    assert (
        cli("form", model, "--out", page, "--title", "<Ward 3>", "--population", "gastritis").exit_code == 0
    )
    text = page.read_text("utf-8")
    assert all(
        part in text for part in ("&lt;Ward 3&gt;", "150 simulated patients (gastritis)", "SIMULATED DATA")
    )
    assert cli("form", model, "--out", page).exit_code == 2
    assert cli("form", model, "--out", model, "--force").exit_code == 2
    with pytest.raises(InputError, match="ending"):
        form(model, out=tmp_path / "f.docx")


def test_findings_that_the_scale_calls_exclusive_are_pointed_out(visit, tmp_path):
    table = simulate(200)[["苔黄", "苔白", "乏力", "脾胃湿热", "脾胃气虚"]]
    fit(table, model="logistic", out=tmp_path / "m.tcm")
    page = visit(load_model(tmp_path / "m.tcm"), "zh")
    for item in ("苔黄", "乏力"):
        page.locator(f"[data-item={item}] label").last.click()
    assert not page.locator(".warning:visible").count()
    page.locator("[data-item=苔白] label").last.click()
    assert page.inner_text("[data-item=苔白] .warning") == "请核对：此项与“苔黄”不能同时存在。"
    page.locator("[data-item=苔黄] label").first.click()
    assert not page.locator(".warning:visible").count()


@pytest.mark.parametrize(
    ("written", "shown"),
    [(["否", "是"], "否是"), (["No", "Yes"], "否是"), (["无", "有"], "无有"), ([0, 1], "无有")],
)
def test_a_yes_no_question_keeps_the_sense_of_its_words(written, shown):
    table = simulate(100)[["苔黄", "吸烟", "脾胃湿热", "脾胃气虚"]].dropna()
    table["吸烟"] = np.resize(written, len(table))
    question = form(fit(table, model="logistic").model, lang="zh").split('data-item="吸烟"')[1]
    assert "".join(re.findall("<span>(.*?)</span></label>", question)[:2]) == shown
