"""Full disks, closed pipes, Ctrl-C and the ways of Windows."""

import errno
import io
import json
import os
import string
import subprocess
import sys
from pathlib import Path

import pytest

from tcm_diag.cli import commands
from tcm_diag.report import command
from tcm_diag.report.command import command_line

TCM_DIAG = [sys.executable, "-m", "tcm_diag"]
on_windows = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
AWKWARD = ["年龄>60", "a&b", "x|y", "a^b", "%PATH%", "5%", 'say "a&b"', "a b\\", 'a\\"b', "", "(a)", "%a\\%%"]


@pytest.fixture
def check(tmp_path):
    path = tmp_path / "数据[1].csv"
    path.write_text("苔黄,乏力,结局\n" + "1,0,1\n0,1,0\n1,1,0\n" * 4 + "0,0,1\n", "utf-8")
    return ["check", str(path), "--outcome", "结局", "--lang", "en"]


def finish(arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL} | options
    finished = subprocess.run(arguments, **options)
    assert b"Traceback" not in finished.stderr and b"Exception ignored" not in finished.stderr
    return finished


class Failing(io.RawIOBase):
    def __init__(self, number):
        self.number = number

    def writable(self):
        return True

    def write(self, content):
        if self.number:
            number, self.number = self.number, 0
            raise OSError(number, os.strerror(number))
        return len(content)


@pytest.mark.parametrize(
    ("fault", "shape", "code"),
    [(errno.EINVAL, "table", 0), (errno.EPIPE, "json", 0), (errno.ENOSPC, "csv", 2)],
)
def test_output_that_fails_does_not_cost_the_report(check, tmp_path, capsys, monkeypatch, fault, shape, code):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BufferedWriter(Failing(fault)), "utf-8"))
    with pytest.raises(SystemExit) as ended:
        commands.TCM_DIAG([*check, "--format", shape, "--out", str(tmp_path / "out")])
    assert ended.value.code == code and (tmp_path / "out" / "report.html").exists()
    assert ("could not all be written" in capsys.readouterr().err) == bool(code)


def test_a_pipe_that_is_really_closed(check):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        assert finish([*TCM_DIAG, *check], stdout=pipe).returncode == 0


@on_linux
@pytest.mark.parametrize("words", [["--help"], ["--version"], ["fit", "-h"]])
def test_help_on_a_full_disk(words):
    with Path("/dev/full").open("wb") as full:
        finished = finish([*TCM_DIAG, *words], stdout=full)
    assert finished.returncode == 2 and b"No space left" in finished.stderr


def test_chinese_help_in_a_code_page_without_chinese():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert finish([*TCM_DIAG, "--help", "--lang", "zh"], env=environment).returncode == 0


@on_linux
@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("name", ["tables.xlsx", "report.docx", "report.html", "items.csv"])
def test_a_full_disk_under_each_file_of_a_report(cli, check, tmp_path, monkeypatch, name):
    from tcm_diag.report import contents

    def write(words, layout, folder, write_contents=contents.write_contents):
        (folder / name).symlink_to("/dev/full")
        return write_contents(words, layout, folder)

    monkeypatch.setattr(contents, "write_contents", write)
    finished = cli(*check, "--out", tmp_path / "out")
    assert finished.exit_code == 2 and "the disk is full" in finished.stderr
    assert not list((tmp_path / "out").iterdir())


@pytest.mark.parametrize(
    ("module", "how"),
    [
        ("click", "stop()"),
        ("pandas", "stop()"),
        ("numpy", "\n  try: stop()\n  except KeyboardInterrupt: raise ImportError('as a C module does')"),
        ("pandas", "type('Dying', (), {'__del__': lambda _: stop()})()"),
    ],
)
def test_ctrl_c_while_starting(check, module, how):
    script = f"""import signal, sys
from tcm_diag.cli.main import run
signal.signal(signal.SIGINT, signal.default_int_handler)
def stop(): signal.raise_signal(signal.SIGINT)
def hook(event, about):
 if event == "import" and about[0] == "{module}": {how}
sys.addaudithook(hook)
run()"""
    assert finish([sys.executable, "-c", script, *check]).returncode == 130


def test_csv_that_starts_a_file_tells_excel_its_encoding(check, tmp_path, monkeypatch):
    for _ in range(2):
        with (tmp_path / "out.csv").open("a", encoding="gbk") as file:
            monkeypatch.setattr(sys, "stdout", file)
            commands.TCM_DIAG([*check, "--format", "csv"], standalone_mode=False)
    assert (text := (tmp_path / "out.csv").read_text("utf-8")).rindex("\ufeff") == 0 and len(text) > 1


def test_csv_in_a_pipe_has_the_mark_only_on_windows(check):
    printed = finish([*TCM_DIAG, *check, "--format", "csv"]).stdout
    assert printed.startswith(b"\xef\xbb\xbf") == (sys.platform == "win32")


def test_words_are_no_wildcards(check, tmp_path):
    for name in ("数据1.csv", "x"):
        (tmp_path / name).write_text("a,b\n1,0\n", "utf-8")
    check[1] = "数据[1].csv"
    printed = json.loads(finish([*TCM_DIAG, *check, "--na", "?", "--format", "json"], cwd=tmp_path).stdout)
    assert (printed["run"]["data"], printed["run"]["settings"]["na"]) == (check[1], ["?"])


def test_the_repeat_command_is_quoted_for_cmd(monkeypatch):
    monkeypatch.setattr(command, "sys", type("Windows", (), {"platform": "win32"}))
    words = ["--k", "5,10", "年龄>60", "a&b", 'a"b', "%TEMP%", "a b\\"]
    assert command_line(words) == '--k 5,10 "年龄>60" "a&b" "a""b" ""%"TEMP"%"" "a b\\\\"'


def test_the_shell_hands_back_the_words_of_the_repeat_command(tmp_path):
    (tmp_path / "echo.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))", "utf-8")
    line = command_line([sys.executable, "echo.py", *AWKWARD])
    assert json.loads(finish(line, shell=True, cwd=tmp_path).stdout) == AWKWARD


@on_windows
@pytest.mark.parametrize("words", [["evaluate"], ["fit"], ["simulate"]])
def test_a_drive_that_is_not_there(cli, words):
    drive = next(f"{letter}:" for letter in string.ascii_uppercase[10:] if not Path(f"{letter}:/").exists())
    finished = cli(*words, "--out", f"{drive}\\results\\a.csv")
    assert finished.exit_code == 2 and f"no drive {drive}" in finished.stderr


@pytest.mark.parametrize("words", [["evaluate"], ["fit"]])
def test_a_forbidden_name_is_refused_before_the_work(cli, tmp_path, words):
    name = "结果?" if sys.platform == "win32" else "x" * 300
    finished = cli(*words, tmp_path / "absent.csv", "--out", tmp_path / "new" / name)
    assert finished.exit_code == 2 and "does not allow that name" in finished.stderr
    assert not list(tmp_path.iterdir())
