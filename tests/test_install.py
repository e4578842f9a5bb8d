"""The command in a fresh process."""

import os
import subprocess
import sys


def python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(
        command, capture_output=True, check=True, env=os.environ | environment, encoding="utf-8"
    )


def modules_after(*arguments):
    code = f"""
import sys
from tcm_diag.cli.commands import TCM_DIAG
TCM_DIAG({list(arguments)}, standalone_mode=False)
print(*sys.modules, file=sys.stderr)
"""
    return set(python(code, PYTHONIOENCODING="utf-8").stderr.split())


def test_help_imports_nothing_heavy():
    assert not modules_after("--help") & {"numpy", "pandas", "numba"}


def test_evaluate_imports_neither_scikit_learn_nor_matplotlib():
    imported = modules_after("evaluate", "--trees", "2", "--folds", "2")
    assert "numba" in imported
    assert not imported & {"sklearn", "matplotlib", "scipy.stats"}


def test_only_the_first_run_says_that_it_is_compiling(tmp_path):
    code = (
        "from tcm_diag.cli.commands import TCM_DIAG;"
        "TCM_DIAG('select --method ig --resamples 0 --lang en'.split())"
    )
    environment = {"NUMBA_CACHE_DIR": str(tmp_path), "PYTHONIOENCODING": "utf-8"}
    assert ["Compiling" in python(code, **environment).stderr for _ in range(2)] == [True, False]


def test_kernels_run_when_no_cache_folder_is_writable():
    code = """
from numba.core import caching

def refuse(self):
    raise PermissionError

caching._CacheLocator.ensure_cache_path = refuse
from tcm_diag.selection import information_gain
print(information_gain([[0], [1]], [0, 1]))
"""
    assert python(code).stdout.strip() == "[1.]"
