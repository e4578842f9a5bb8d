"""What each action does to the user's work, without a browser."""

import html
import io
import os
import re
import time
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import tcm_diag
from tcm_diag.app import fields
from tcm_diag.app.desk import Desk
from tcm_diag.app.pages.data import open_at_start
from tcm_diag.app.runs import Runner
from tcm_diag.app.site import make_site
from tcm_diag.workflows.catalogue import COMMANDS

SYNDROMES = ["脾胃湿热", "肝气郁滞", "脾胃气虚"]


@pytest.fixture(scope="module")
def runner():
    with closing(Runner(None)) as runner:
        yield runner


@pytest.fixture
def desk(runner, tmp_path):
    (tmp_path / "desk").mkdir()
    return Desk(tmp_path / "desk", "en", runner)


@pytest.fixture
def client(desk):
    return make_site(desk).test_client()


@pytest.fixture
def post(client):
    """Sends a form from a screen, and returns the text of the screen that follows."""

    def send(path, screen="/variables", **form):
        if "file" in form:
            form["file"] = [(io.BytesIO(file.read_bytes()), file.name) for file in form["file"]]
        headers = {"Referer": f"http://localhost{screen}"}
        response = client.post(path, data=form, headers=headers, follow_redirects=True)
        assert response.status_code == 200, response.text[-3000:]
        return html.unescape(response.text)

    return send


@pytest.fixture
def change(post, desk, cohort, saved):
    """Opens the cohort. Changes some of its columns, and returns how the first is then read."""
    post("/data", file=[saved(cohort.assign(医院=["甲", "乙"] * 45))])

    def edit(*names, **form):
        post("/variables/edit", column=list(names))
        post("/variables/change", **form)
        return desk.source.columns[names[0]]

    return edit


def finished(run):
    for _ in range(3600):
        if run.is_over:
            return run
        time.sleep(0.05)
    raise TimeoutError


def buttons(page):
    return {text: address for address, text in re.findall(r'formaction="([^"]+)">([^<]+)</button>', page)}


def test_a_bad_file_gets_a_message_and_the_work_stays(change, post, desk, tmp_path):
    change("口苦", role="excluded")
    (bad := tmp_path / "坏.xlsx").write_bytes(b"PK\x03\x04 not a workbook")
    page = post("/data", "/data", file=[bad])
    assert re.search(r'role="alert".*坏\.xlsx', page, re.DOTALL)
    assert str(desk.folder) not in page
    assert desk.source.columns["口苦"].role == "excluded"


def test_an_upload_over_the_limit_is_refused(client, post, desk, cohort, saved):
    client.application.config["MAX_CONTENT_LENGTH"] = 500
    assert "The file is over" in post("/data", "/data", file=[saved(cohort)])
    assert list(desk.folder.iterdir()) == []


@pytest.mark.parametrize(
    "given, kept",
    [("../../a.csv", "a.csv"), ("C:/b/数据 1.csv", "数据 1.csv"), ("NUL.csv", "_NUL.csv"), ("..", "data")],
)
def test_an_upload_stays_in_its_folder_whatever_its_name(client, desk, given, kept):
    client.post("/data", data={"file": (io.BytesIO(b"a,b\n0,1\n1,0\n"), given)})
    assert (desk.source.path.name, desk.source.path.parent.parent) == (kept, desk.folder)


def test_a_check_file_is_read_with_its_records_and_not_alone(post, desk, tmp_path):
    (check := tmp_path / "a.chk").write_text("a1\n  MISSINGVALUE 9\nEND\n", "ascii")
    header = "#a1           1   1  30   5   1   0   1 112 a1\n"
    (records := tmp_path / "a.rec").write_text(f"1 1\n{header}" + "0!\n1!\n9!\n" * 5, "ascii")
    assert "Choose both together" in post("/data", "/data", file=[check])
    post("/data", file=[check, records])
    assert desk.source.missing_codes(desk.source.columns["a1"]) == "9"


def test_the_sheet_is_chosen_by_a_button(post, desk, cohort, tmp_path):
    with pd.ExcelWriter(book := tmp_path / "book.xlsx") as writer:
        cohort.to_excel(writer, sheet_name="一", index=False)
        cohort[:40].to_excel(writer, sheet_name="二", index=False)
    offered = buttons(post("/data", "/data", file=[book]))
    assert "40 rows" in post(next(address for text, address in offered.items() if "二" in text))
    assert "90 rows" in post("/data/sheet", sheet="一")


def test_each_property_of_a_column_can_be_changed(change):
    assert change("灼痛", levels=["重", "中", "轻", "无"]).item.levels == ("重", "中", "轻", "无")
    assert change("灼痛", kind="categorical").kind == "categorical"
    assert change("灼痛", forget="").item.levels == ("无", "轻", "中", "重")
    assert change("灼痛", na="重").item.missing == ("重",)
    assert change("灼痛", na="").item.missing == ()
    assert change("口苦", blank="no").blank == "no"
    assert change("口苦", role="excluded").role == "excluded"
    assert change("口苦", role="item").role == "item"
    assert change("医院", role="group").role == "group"
    assert change("医院", role="item", kind="categorical").role == "item"


def test_a_syndrome_is_added_or_dropped_beside_those_that_were_recognised(change, desk):
    change("口苦", "便溏", role="label")
    change("肝气郁滞", role="excluded")
    assert desk.source.labels == ["口苦", "便溏", "脾胃湿热", "脾胃气虚"]


def test_a_change_that_would_do_nothing_says_so(change, desk):
    assert change("脾胃湿热", kind="numeric").kind == "binary"
    assert "does not apply" in desk.alert.problems[0].sentence
    assert desk.source.options == {}


def test_a_button_on_an_older_page_does_not_answer_another_question(post, desk, cohort, saved):
    page = post(
        "/data", file=[saved(cohort.assign(脾胃湿热=2 - cohort["脾胃湿热"], 肝气郁滞=2 - cohort["肝气郁滞"]))]
    )
    first = re.search(r'formaction="(/variables/answer/[^"]+)"', page)[1]
    post(first)
    settled = desk.source.options
    post(first)
    assert desk.source.options == settled != {}


def test_a_saved_codebook_reads_the_file_as_before(change, post, client, desk, tmp_path):
    change("灼痛", levels=["重", "中", "轻", "无"])
    change("口苦", role="excluded")
    before = tcm_diag.read_study(desk.source.path, **desk.source.options)
    (codebook := tmp_path / "kept.toml").write_bytes(client.get("/variables/codebook").data)
    post("/variables/undo"), post("/variables/undo")
    assert desk.source.options == {}
    post("/variables/codebook", file=[codebook])
    after = tcm_diag.read_study(desk.source.path, **desk.source.options)
    assert (after.item_names, after.labels, after.X.tolist()) == (
        before.item_names,
        before.labels,
        before.X.tolist(),
    )


def test_a_corrected_file_keeps_the_choices_and_says_so(change, post, desk, cohort, saved):
    change("口苦", role="excluded")
    assert "choices were kept" in post("/data", file=[saved(cohort.assign(医院="甲")[:80])])
    assert desk.source.columns["口苦"].role == "excluded"
    post("/data", file=[saved(cohort)])
    assert desk.source.columns["口苦"].role == "item"


def test_a_file_named_at_the_start_is_read_again_once_it_is_saved_again(client, desk, cohort, saved):
    open_at_start(desk, file := saved(cohort))
    os.utime(saved(cohort[:50]), (0, file.stat().st_mtime + 5))
    assert "50 rows" in client.get("/variables").text


def test_problems_are_shown_with_their_rows(post, client, cohort, saved):
    post("/data", file=[saved(cohort.assign(脾胃湿热=cohort["脾胃湿热"].mask(cohort.index.isin([3, 10]))))])
    assert re.search(r"<td>\s*5, 12\s*</td>", client.get("/variables/problems").text)


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_a_form_left_as_it_is_changes_no_setting(command):
    shown = (*command.options, *command.settings)
    form = fields.Form({fields.SENT: ""})
    for option in shown:
        field = fields.field(option, None, ["a", "b"])
        form.setlist(option.name, field.picked)
        form[f"{option.name}.text"] = field.text
    assert fields.changed(shown, form) == {}


@pytest.mark.parametrize("cohort_kind", ["syndromes", "outcome"])
def test_every_analysis_has_its_settings_in_both_languages(post, client, desk, cohort_kind):
    post(f"/data/example/{cohort_kind}")
    offered = re.findall(r'id="run-([\w-]+)"', client.get("/analysis").text)
    assert {"manuscript", "fit", "describe"} < set(offered)
    assert ("evaluate" in offered, "screen" in offered) == (
        cohort_kind == "syndromes",
        cohort_kind == "outcome",
    )
    for desk.lang in ("en", "zh"):
        for name in offered:
            page = client.get(f"/analysis?settings={name}").text
            assert "<dialog" in page
            assert not re.search(r"--[a-z]", page)


def test_a_failed_run_offers_its_remedies_and_a_report_can_change_language(
    post, client, desk, cohort, tmp_path
):
    tcm_diag.fit(cohort, model="logistic", out=(model := tmp_path / "model.tcm"), jobs=1)
    with pd.ExcelWriter(book := tmp_path / "new.xlsx") as writer:
        for sheet in ("一", "二"):
            cohort[:30].drop(columns=SYNDROMES).to_excel(writer, sheet_name=sheet, index=False)
    post("/diagnose/model", file=[model])
    post("/diagnose/file", file=[book])
    assert finished(desk.runs[0]).stage == "failed"
    post(next(iter(buttons(client.get("/results/1").text).values())))
    assert finished(desk.runs[1]).stage == "done"
    assert "<td>030</td>" in client.get("/results/2").text
    report = client.get("/results/2/report")
    assert "sandbox" in report.headers["Content-Security-Policy"]
    assert '<html lang="en">' in report.text

    post("/language", lang="zh")
    post("/results/2/translate", "/results/2")
    finished(desk.runs[1])
    assert '<html lang="zh-CN">' in client.get("/results/2/report").text
    assert client.get("/results/2/files/..%2Fresult.pickle").status_code == 404


def test_a_worker_that_dies_fails_its_run_and_is_replaced(change, desk, runner):
    run = desk.start("select", {"data": desk.source.path, "trees": 100_000, "resamples": 10_000})
    while run.stage == "waiting":
        time.sleep(0.02)
    runner._process.kill()
    assert finished(run).problems[0].code == "worker_died"
    assert finished(desk.start("check", {"data": desk.source.path})).stage == "done"


@pytest.mark.parametrize(
    "file", sorted(Path(__file__).parents[1].glob("stored/model-*/*.tcm")), ids=lambda f: f.stem
)
def test_one_patient_is_diagnosed_by_any_kind_of_model(post, desk, file):
    post("/diagnose/model", file=[file])
    model = desk.bedside.model
    answers = {item.name: item.levels[-1] if item.levels else f"{item.span[0]:g}" for item in model.items}
    page = post("/diagnose/patient", "/diagnose", **{f"q-{name}": answer for name, answer in answers.items()})
    expected = model.predict_proba(answers)[0] if answers else model.predict_proba({"any": 1})[0]
    assert sorted(re.findall(r'class="chance">([^<]+)', page)) == sorted(f"{p:.1%}" for p in expected)


def test_one_patient_is_diagnosed_by_a_model_of_listed_symptoms(post, cohort, tmp_path):
    lists = ["、".join(row.index[row == 1]) or "无" for _, row in cohort.iloc[:, 1:7].iterrows()]
    tcm_diag.fit(cohort[SYNDROMES].assign(症状=lists), split="症状", out=(file := tmp_path / "m.tcm"), jobs=1)
    post("/diagnose/model", file=[file])
    page = post("/diagnose/patient", "/diagnose", **{"q-苔黄": "1", "noes": "yes"})
    expected = tcm_diag.load_model(file).predict_proba({"症状": "苔黄"})[0]
    assert sorted(re.findall(r'class="chance">([^<]+)', page)) == sorted(f"{p:.1%}" for p in expected)


def settings_text(client, command):
    page = client.get(f"/analysis?settings={command}").text
    return html.unescape(page[page.index("<dialog") : page.index("</dialog>")])


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_settings_name_no_code_and_offer_only_what_suits_the_study(client, post, desk, lang):
    desk.lang = lang
    codes = r"--[a-z]|(?<!λ\.)\b(youden|loo|holdout|rf|ig|min|breslow|cox|stepwise)\b"
    studies = {
        "syndromes": (["manuscript", "select", "evaluate", "compare", "calibrate", "fit"], "chain", "cox"),
        "outcome": (["manuscript", "crossval", "calibrate", "fit"], "cox", "chain"),
    }
    for study, (commands, offered, unsuited) in studies.items():
        post(f"/data/example/{study}")
        for command in commands:
            dialog = settings_text(client, command)
            assert not re.search(codes, " ".join(re.findall("<small>(.*?)</small>", dialog))), command
            assert f'value="{unsuited}"' not in dialog
            assert (f'value="{offered}"' in dialog) == bool(
                COMMANDS[command].models[1:] and 'name="model' in dialog
            )
        assert ('name="ties"' in dialog) == (study == "outcome")


def test_a_file_of_no_known_encoding_is_asked_about_until_it_opens(post, desk, cohort, saved, monkeypatch):
    file = saved(cohort)
    file.write_bytes(file.read_text("utf-8").encode("gb18030"))
    monkeypatch.setattr("chardet.detect", lambda *_, **__: {"encoding": None})
    assert "Simplified Chinese (GBK)" in post("/data", "/data", file=[file])
    assert "Unicode (UTF-8)" not in post("/remedy/0/2", "/data")  # it was tried, and is wrong
    post("/remedy/0/0", "/data")
    assert desk.source.headers == list(cohort)
