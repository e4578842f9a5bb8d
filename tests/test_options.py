"""One declaration gives the flag, the Python argument and the recorded run."""

import pickle
import re

import pytest

import tcm_diag
from tcm_diag import InputError
from tcm_diag.messages import translate
from tcm_diag.models.catalogue import CATALOGUE
from tcm_diag.options import SETTINGS
from tcm_diag.workflows.catalogue import COMMANDS


@pytest.mark.parametrize(
    "line",
    [
        "select --trees 1000000000",
        "evaluate --smoothing 1e308",
        "evaluate --smoothing nan",
        "evaluate --k 5,x",
        "evaluate --folds 2.5",
        "crossval --repeats 999999999",
        "calibrate --hidden 100000",
        "compare --jobs 0",
        "screen --horizon inf",
        "select --out=",
        "fit --out=",
        "simulate --out=",
    ],
)
def test_an_absurd_value_is_refused_before_any_file_is_read(cli, line):
    command, *flags = line.split()
    finished = cli(command, *["absent.csv"] * (command != "simulate"), *flags)
    assert finished.exit_code == 2
    assert finished.stderr.startswith(f"{flags[0].rstrip('=')} must be")


def test_a_wrong_setting_is_a_problem_that_names_its_option():
    with pytest.raises(InputError) as raised:
        tcm_diag.compare(svm_c=-1)
    (problem,) = pickle.loads(pickle.dumps(raised.value)).problems
    assert (problem.code, problem.option) == ("bad_setting", "svm_c")
    assert translate(problem.sentence, "zh", {"--svm-c": "惩罚系数"}).startswith("“惩罚系数”须为")


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_a_command_takes_the_settings_of_its_models(command):
    assert {name for model in command.models for name in CATALOGUE[model].settings} <= set(command.keywords)


def test_every_default_is_within_its_own_bounds():
    options = [
        *SETTINGS.values(),
        *(o for command in COMMANDS.values() for o in command.every_option.values()),
    ]
    assert [o.name for o in options if o.default is not None and o.parse(o.default) != o.default] == []


def test_a_setting_reaches_its_model_and_the_record():
    def run(**settings):
        return tcm_diag.crossval(model="real", method="ig", folds=2, repeats=1, jobs=1, **settings)

    plain, smooth = run(), run(smoothing=40)
    assert plain.summary["auc"][0] != smooth.summary["auc"][0]
    assert (plain.run["settings"]["smoothing"], smooth.run["settings"]["smoothing"]) == (1, 40)
    assert "--smoothing 40" in " ".join(smooth.command) and "svm_c" not in smooth.run["settings"]


@pytest.mark.parametrize("name", ["", "scale", *COMMANDS])
def test_help_is_chinese_under_a_chinese_locale(cli, name):
    text = cli(*name.split(), "--help", env={"LC_ALL": "zh_CN.UTF-8"}).stdout
    assert text.startswith("用法")
    assert not re.search(r"\b(the|of|and|Options|default)\b", text)
    assert (
        all(option.flag in text for option in COMMANDS[name].keywords.values())
        if name in COMMANDS
        else "show" in text or "select" in text
    )
