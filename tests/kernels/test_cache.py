"""The disk cache of compiled kernels, in fresh processes on a copy of the package's kernel folder."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import tcm_diag

PART = "from tcm_diag.kernels.jit import inlined\n@inlined\ndef part(x):\n    return x + {}\n"
WHOLE = "from tcm_diag.kernels.jit import kernel\nfrom tcm_diag.kernels.part import part\n"
WHOLE += "@kernel\ndef whole(x):\n    return part(x)\n"
CALL = "from tcm_diag.kernels.whole import whole; print(whole(1), len(whole.stats.cache_hits))"


@pytest.fixture
def copy(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__", "workflows", "app")
    shutil.copytree(Path(tcm_diag.__file__).parent, tmp_path / "tcm_diag", ignore=ignored)
    (tmp_path / "tcm_diag/kernels/part.py").write_text(PART.format(1), "utf-8")
    (tmp_path / "tcm_diag/kernels/whole.py").write_text(WHOLE, "utf-8")
    return tmp_path


def value_and_cache_hits(folder):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")}
    command = [sys.executable, "-B", "-c", CALL]
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, check=True
    ).stdout.split()


def test_a_change_to_an_inlined_file_alone_is_compiled(copy):
    assert [value_and_cache_hits(copy) for _ in range(2)] == [[b"2", b"0"], [b"2", b"1"]]
    (copy / "tcm_diag/kernels/part.py").write_text(PART.format(5), "utf-8")
    assert value_and_cache_hits(copy) == [b"6", b"0"]


def test_damaged_files_are_compiled_again_and_replaced(copy):
    def flipped(content):
        middle = len(content) // 2
        return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]

    value_and_cache_hits(copy)
    for pattern, damage in (("*.nbi", lambda content: content[:40]), ("*.nbc", flipped)):
        (file,) = (copy / "cache").rglob(pattern)
        file.write_bytes(damage(file.read_bytes()))
        assert [value_and_cache_hits(copy) for _ in range(2)] == [[b"2", b"0"], [b"2", b"1"]]
