"""The command in its own process: whom it answers, and what it leaves behind."""

import http.client
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

# As `tcm-diag app`, without the minute of compiling that no test here needs.
APP = """
import functools, signal, sys
from tcm_diag.app import serve
from tcm_diag.cli.main import run
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits these as ignored
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
serve.running = functools.partial(serve.running, rehearse=False)
sys.argv[1:] = ["app", "--no-browser", "--lang", "en", *sys.argv[1:]]
run()
"""
PATIENTS = "id,a,b,y\n" + "".join(f"p{n},{n % 2},{n % 3 // 2},{n % 5 // 3}\n" for n in range(30))


@contextmanager
def started(temporary, *arguments):
    environment = os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temporary))
    command = [sys.executable, "-c", APP, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=environment, text=True, start_new_session=True, **pipes) as process:
        try:
            yield process, urlsplit(process.stdout.readline().strip())
        finally:
            process.kill()


def ask(address, path, body=None, **headers):
    connection = http.client.HTTPConnection(address.hostname, address.port, timeout=60)
    connection.request("GET" if body is None else "POST", path, body, headers)
    with connection.getresponse() as response:
        return response.status, response.read().decode(), response.headers


def upload(address, folder):
    (folder / "patients.csv").write_text(PATIENTS, "utf-8")
    with (folder / "patients.csv").open("rb") as file:
        boundary, body = encode_multipart({"file": FileStorage(file, "upload.csv")})
    kind = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
    assert ask(address, f"{address.path}data", body, **kind)[0] == 303
    assert len(list(folder.rglob("upload.csv"))) == 1


def eventually_left(folder):
    for _ in range(600):
        if not (left := list(folder.glob("tcm-diag-app-*"))):
            break
        time.sleep(0.05)
    return left


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with started(tmp_path_factory.mktemp("temporary")) as (_, address):
        yield address


def test_it_prints_a_loopback_address_that_answers(address):
    status, page, headers = ask(address, f"{address.path}data", Origin=f"http://{address.netloc}")
    assert (address.hostname, status) == ("127.0.0.1", 200)
    assert len(address.path) > 30
    assert "Drop the file here" in page
    assert headers["Cache-Control"] == "no-store"
    assert "default-src 'self'" in headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    "path", ["/", "/data", "/static/app.js", "{short}/data", "{secret}x/data", "/%E8%83%83/data"]
)
def test_a_request_without_the_secret_is_refused(address, path):
    secret = address.path.rstrip("/")
    status, page, _ = ask(address, path.format(secret=secret, short=secret[:-1]))
    assert status == 403
    assert secret not in page


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.invalid"},
        {"Host": "127.0.0.1"},
        {"Origin": "http://other.invalid"},
        {"Origin": "null"},
    ],
)
def test_another_host_or_origin_is_refused_and_changes_nothing(address, headers):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert ask(address, f"{address.path}data", **headers)[0] == 403
    assert ask(address, f"{address.path}language", "lang=zh", **form, **headers)[0] == 403
    assert '<html lang="en">' in ask(address, f"{address.path}data")[1]


def test_a_port_in_use_is_named(tmp_path):
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        started(tmp_path, "--port", taken.getsockname()[1]) as app,
    ):
        assert app[0].wait(60) == 2
        assert f"Port {taken.getsockname()[1]} cannot be used" in app[0].stderr.read()


def test_a_missing_file_is_named(tmp_path):
    with started(tmp_path, tmp_path / "absent.csv") as (process, _):
        assert process.wait(60) == 2
        assert "absent.csv does not exist" in process.stderr.read()
    assert eventually_left(tmp_path) == []


def test_closing_removes_uploads_and_spares_the_file_that_was_named(tmp_path):
    (own := tmp_path / "own.csv").write_text(PATIENTS, "utf-8")
    with started(tmp_path, own) as (process, address):
        assert "own.csv" in ask(address, f"{address.path}variables")[1]
        upload(address, tmp_path)
        assert "The app has closed" in ask(address, f"{address.path}close", "")[1]
        assert process.wait(60) == 0
        assert "Traceback" not in process.stderr.read()
    assert list(tmp_path.glob("tcm-diag-app-*")) == []
    assert own.read_text("utf-8") == PATIENTS


@pytest.mark.parametrize("ending", ["kill", "SIGKILL", "SIGHUP", "SIGINT"])
def test_no_upload_is_left_however_it_ends(tmp_path, ending):
    if ending != "kill" and sys.platform == "win32":
        pytest.skip("signals the process group, as a terminal does")
    with started(tmp_path) as (process, address):
        upload(address, tmp_path)
        process.kill() if ending == "kill" else os.killpg(process.pid, getattr(signal, ending))
        process.communicate(timeout=60)  # which also waits for the worker, since it shares the pipes
        assert eventually_left(tmp_path) == []


def test_what_a_power_cut_left_goes_at_the_next_start_but_another_apps_files_stay(tmp_path):
    with started(tmp_path) as (_, first):
        upload(first, tmp_path)
        (abandoned := tmp_path / "tcm-diag-app-earlier" / "files").mkdir(parents=True)
        (abandoned / "old.csv").write_text(PATIENTS, "utf-8")
        with started(tmp_path) as (_, second):
            assert second.path != first.path
            assert not abandoned.parent.exists()
            assert len(list(tmp_path.rglob("upload.csv"))) == 1
