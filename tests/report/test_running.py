from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from tcm_diag.cli import progress
from tcm_diag.cli.commands import TCM_DIAG


def test_the_time_left_leaves_out_start_up_and_earlier_counts(monkeypatch, capsys):
    clock = iter([100, 100.01, 120, 500, 520])  # two workers finish together; then a second count
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    with progress.ProgressLine("en") as line:
        for done, total in ((1, 10), (2, 10), (3, 10), (1, 4), (2, 4)):
            line(done, total)
    assert capsys.readouterr().err.splitlines() == [
        "1 of 10 done",
        "3 of 10 done, about 1:10 left",
        "1 of 4 done",
        "2 of 4 done, about 0:40 left",
    ]


@pytest.mark.parametrize(
    ("line", "locale", "expected"),
    [
        ("select --kk 3", "zh_CN.UTF-8", "没有 --kk 这个选项"),
        ("select --k many --lang zh", "C", "--k 须为 1 至 1,000,000 的整数"),
        ("select --lang=zh --missing no", "C", "impute、drop、error"),
        ("fit", "zh_CN.UTF-8", "缺少 '--out'"),
        ("selct", "zh_CN.UTF-8", "selct"),
        ("select --kk --lang en", "zh_CN.UTF-8", "No such option"),
    ],
)
def test_usage_errors_follow_the_language(line, locale, expected):
    finished = CliRunner().invoke(TCM_DIAG, line, env={"LC_ALL": locale})
    assert finished.exit_code == 2
    assert expected in finished.stderr


def test_a_saved_report_is_named(cli, awkward_file, tmp_path):
    finished = cli("check", awkward_file, "--labels", "last:3", "--out", tmp_path)
    assert str(tmp_path / "report.html") in finished.stderr
