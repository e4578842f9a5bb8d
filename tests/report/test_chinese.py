import html
import re

import openpyxl
import pandas as pd
import pytest

import tcm_diag
from tcm_diag.messages import Message
from tcm_diag.report.codes import CODES
from tcm_diag.report.wording import Wording

# Names and abbreviations that Chinese papers print in Latin letters.
KEPT = """
Kappa TP FP FN TN Greenwood Nam Agostino
Wilson Cohen Greenwood Nam Agostino
REAL RF IG ML kNN AUC ROC ECE MCE EPV RPR SVM OR HR CI Logistic logistic Cox Platt Brier Jaccard Fisher
Pearson Hosmer Lemeshow Wald Woolf Firth Efron Kaplan Meier Youden DeLong Breiman Zhang Zhou Liu Xu Nadeau
Welch Mann Whitney Kruskal Wallis log rank TRIPOD AI Python NumPy SciPy tcm diag exp ln
Bengio Harrell Grambsch Therneau Wang Li Dang et al and sigmoid gamma logit crossval gastritis
Kappa
"""
FILE = "甲.csv"
SMALL = "--trees 10 --jobs 1"
COMMANDS = [
    f"select {FILE} --method rf,ig --k 3 --resamples 2 {SMALL}",
    f"evaluate {FILE} --k 3,5 --folds 2 --tune --protocol paper {SMALL}",
    f"compare {FILE} --models prevalence,logistic,forest --folds 2 {SMALL}",
    f"predict 丙 {FILE} --explain",
    f"check {FILE} 乙.csv",
    "manuscript 丁.csv --outcome 结局 --time 年数 --horizon 2 --test 0.3 --by 苔黄 --folds 2 --jobs 1",
    f"describe {FILE}",
    "describe 丁.csv --outcome 结局 --time 年数 --horizon 2 --by 苔黄",
    "screen 丁.csv --outcome 结局 --exclude 年数",
    "screen 丁.csv --outcome 结局 --time 年数 --horizon 2",
    "crossval 丁.csv --outcome 结局 --exclude 年数 --folds 3,loo,holdout,bootstrap --repeats 2 "
    "--bootstraps 5 --protocol paper --jobs 1",
    f"calibrate 丁.csv --outcome 结局 --time 年数 --horizon 2 --repeats 2 {SMALL}",
]


@pytest.fixture(scope="module")
def chinese_files(tmp_path_factory):
    """Simulated studies with no English in them, so that any English in the output is ours."""
    folder = tmp_path_factory.mktemp("chinese")
    cohort = tcm_diag.simulate(patients=150).assign(编号=range(1001, 1151))
    cohort.to_csv(folder / FILE, index=False)
    cohort[:-1].assign(肢冷=0).to_csv(folder / "乙.csv", index=False)
    tcm_diag.fit(folder / FILE, model="real", method="ig", out=folder / "丙")
    outcome = cohort[["年龄", "苔黄", "苔腻", "灼痛"]].assign(结局=cohort["脾胃湿热"], 年数=range(150))
    outcome.assign(年数=(outcome["年数"] % 17 + 1) / 10 + 2 * (1 - outcome["结局"])).to_csv(
        folder / "丁.csv", index=False
    )
    return folder


def english_in(text):
    without_flags = re.sub(r"--[a-z-]+( json)?|[a-z_]*\.csv", "", text)
    return set(re.findall(r"[A-Za-z]{2,}", without_flags)) - set(KEPT.split())


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.split()[0])
def test_nothing_is_left_in_english(chinese_files, cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(chinese_files)
    finished = cli(*command.split(), "--lang", "zh", "--out", tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8")
    body = re.sub(r'(?s)<style.*?</style>|<ul class="references".*?</ul>|<pre>.*|<[^>]*>', " ", page)
    workbook = openpyxl.load_workbook(tmp_path / "tables.xlsx")
    cells = {cell for sheet in workbook for row in sheet.values for cell in row if isinstance(cell, str)}
    assert english_in(finished.stdout) == set()
    assert english_in(html.unescape(body)) == set()
    assert english_in(" ".join(cells)) == set()


def test_every_column_has_a_heading_and_every_code_a_name(awkward_results):
    for result in [*awkward_results.values(), tcm_diag.show_scale()]:
        words = Wording(result, "zh")
        for table in result.tables.values():
            assert english_in(" ".join(map(words.heading, table))) == set()
            for column in (CODES | result.codes).keys() & set(table):
                codes = {code for code in pd.unique(table[column].dropna()) if not str(code).isdecimal()}
                sentences = {code for code in codes if isinstance(code, Message)}
                assert all(words.code(column, sentence) != sentence for sentence in sentences)
                assert codes - sentences <= set((CODES | result.codes)[column])


def test_every_model_and_calibrator_has_a_name():
    from tcm_diag.models.catalogue import MODELS
    from tcm_diag.options import CALIBRATORS

    assert set(MODELS) <= set(CODES["model"])
    assert set(CALIBRATORS) == set(CODES["calibrator"])
