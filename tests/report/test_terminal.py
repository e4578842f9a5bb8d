import io
import json
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from rich.cells import cell_len

from tcm_diag.language import default_language
from tcm_diag.messages import Message
from tcm_diag.report import terminal
from tcm_diag.report.table import View, number, tabulate
from tcm_diag.report.wording import Wording
from tcm_diag.report.wrapping import wrap
from tcm_diag.result import Result


def test_json_is_strict_exact_and_the_same_in_any_language(capsys):
    table = pd.DataFrame(
        {
            "p": [3.123456789012345e-37, np.nan, np.inf],
            "k": pd.array([1, None, 3], "Int64"),
            "100%": ['a"b', None, "苔黄"],
            "mixed": [1, True, "loo"],
            "best": [True, False, True],
        }
    )
    run = {"settings": {"k": np.arange(2), "x": np.nan}}
    result = Result({"t": table, "empty": table[:0]}, run, [Message("Yes")], notes=[Message("No")])
    for lang, notes in (("en", ["Yes", "No"]), ("zh", ["是", "否"])):
        terminal.show(result.wording(lang), result.layout, "json")
        printed = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
        assert printed == {
            "run": {"settings": {"k": [0, 1], "x": None}},
            "notes": notes,
            "tables": {
                "t": [
                    {"p": 3.123456789012345e-37, "k": 1, "100%": 'a"b', "mixed": 1, "best": True},
                    {"p": None, "k": None, "100%": None, "mixed": True, "best": False},
                    {"p": None, "k": 3, "100%": "苔黄", "mixed": "loo", "best": True},
                ],
                "empty": [],
            },
        }
        assert printed["tables"]["t"][1]["mixed"] is True


@pytest.mark.parametrize("shape", ["table", "json", "csv"])
def test_simulated_data_is_named_on_standard_output(cli, shape):
    finished = cli("select", "--method", "ig", "--resamples", 0, "--format", shape)
    assert "simulated" in finished.stdout.lower()


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("width", [80, 100])
def test_tables_fit_the_console(awkward_results, capsys, monkeypatch, lang, width):
    monkeypatch.setenv("COLUMNS", str(width))
    for result in awkward_results.values():
        terminal.show(result.wording(lang), result.layout, "table")
        lines = capsys.readouterr().out.splitlines()
        assert max(map(cell_len, lines[: -len(result.findings)])) <= width


def commonest_first(result):
    return result.ranking.sort_values("cases", ascending=False, kind="stable")


def test_names_are_shown_as_they_are_and_figures_line_up(awkward_results, capsys):
    result = awkward_results["select"]
    terminal.show(result.wording("zh"), result.layout, "table")
    printed = capsys.readouterr().out
    assert all(name in printed for name in ("<b>bold</b>", "=1+1", "[red]unbroken_", "[<i>$y$</i>（"))
    first_table = printed[: printed.index("信息增益")]
    scores = list(re.finditer(r"(?m)^.*?(-?\d\.\d{4})", first_table))
    expected = commonest_first(result).query("method == 'rf'")["score"]
    assert [float(score[1]) for score in scores] == pytest.approx(expected.tolist(), abs=5.1e-5)
    assert len({cell_len(score[0]) for score in scores}) == 1


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_select_shows_all_its_evidence_in_80_columns(awkward_results, capsys, monkeypatch, lang):
    monkeypatch.setenv("COLUMNS", "80")
    result = awkward_results["select"]
    terminal.show(result.wording(lang), result.layout, "table")
    rows = re.findall(r"\d\.\d{4} +(\*?) +([-+0]) .*% .*% +(\S+) \(.*\) +(\S+%)\n", capsys.readouterr().out)
    assert rows == [
        ("*" * row.beats_shuffled, row.direction, f"{row.ratio:.2f}", f"{row.stability:.1%}")
        for _, ranking in commonest_first(result).groupby("method", sort=False)
        for row in ranking.itertuples()
    ]


def test_a_table_that_nearly_fits_is_not_divided(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    printed = cli("compare", "--models", "prevalence,forest", "--trees", 3, "--folds", 2, "--jobs", 1).stdout
    assert re.search(r"Random forest( +\S+±\S+){5}", printed)


def test_a_gbk_console_gets_hyphens_for_minus_signs(awkward_results, monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), "gbk")
    monkeypatch.setattr(sys, "stdout", console)
    terminal.show(awkward_results["compare"].wording("zh"), awkward_results["compare"].layout, "table")
    assert "\\u" not in console.buffer.getvalue().decode("gbk")


def test_chinese_closes_up_round_a_name_but_not_inside_it():
    words = Wording(Result({}, {}), "zh")
    for path, expected in (("结果", "结果是文件"), ("out", "out 是文件"), ("我的 结果", "我的 结果 是文件")):
        said = words.say(Message("{path} is a file. Give --out the name of a folder.", path=path))
        assert said.startswith(expected)


def test_a_title_is_shown_beside_the_users_header(cli):
    assert "苔黄 (Yellow tongue" in cli("select", "--method", "ig", "--resamples", 0).stdout


def test_cells_carry_their_spread_and_undefined_is_not_zero():
    frame = pd.DataFrame(
        {"item": ["a\nb", "c"], "auc": [0.8124, np.nan], "auc_sd": 0.0306, "p": [1e-9, 0.04], "coef": -1e-9}
    )
    table = tabulate(View("", frame), Wording(Result({}, {}), "en"))
    assert table.groups == [("", [["a b", "0.812 ± 0.031", "<0.001", "0.000"], ["c", "–", "0.040", "0.000"]])]


def test_a_ratio_has_no_false_precision():
    assert [number("ratio", value) for value in (0.0065, 8.364, 1422.42)] == ["0.0065", "8.36", "1422"]


def test_wrapping_loses_nothing_and_keeps_to_the_width():
    random = np.random.default_rng(0)
    for _ in range(300):
        text = "".join(random.choice(list("abc  苔黄腻，（）(),"), random.integers(1, 80)))
        width = random.integers(4, 30)
        lines = wrap(text, width, cell_len, "  ")
        assert "".join(lines).replace(" ", "") == text.replace(" ", "")
        assert max(map(cell_len, lines)) <= width


@pytest.mark.parametrize("shape", ["table", "json", "csv"])
def test_a_console_without_chinese_does_not_crash_or_lose_data(awkward_results, monkeypatch, shape):
    console = io.TextIOWrapper(io.BytesIO(), "ascii")
    monkeypatch.setattr(sys, "stdout", console)
    monkeypatch.setattr(sys, "stderr", io.TextIOWrapper(io.BytesIO(), "ascii"))
    terminal.show(awkward_results["select"].wording("zh"), awkward_results["select"].layout, shape)
    assert ("苔黄" if shape == "csv" else r"\u82d4\u9ec4") in console.buffer.getvalue().decode("utf-8")


def test_printing_imports_nothing_that_only_a_report_needs():
    script = (
        "import sys; from tcm_diag.cli.commands import TCM_DIAG;"
        "TCM_DIAG('select --method ig --resamples 0'.split(), standalone_mode=False);"
        "sys.exit(bool({'matplotlib', 'jinja2', 'xlsxwriter'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"LANG": "zh_CN.UTF-8"}, "zh"),
        ({"LANG": "en_GB.UTF-8", "LC_MESSAGES": "zh_TW"}, "zh"),
        ({"LANG": "zh_CN.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "de_DE"}, "en"),
    ],
)
def test_the_language_follows_the_locale(monkeypatch, variables, expected):
    for name in ("LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert default_language() == expected
