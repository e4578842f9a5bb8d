import ast
import pickle
import re
import string
import tomllib
from pathlib import Path

import tcm_diag
from tcm_diag.messages import Message, catalogue, translate
from tcm_diag.problems import InputError

PACKAGE = Path(tcm_diag.__file__).parent


def templates_in_source():
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            is_message = isinstance(node, ast.Call) and getattr(node.func, "id", "") in (
                "Message",
                "InputError",
            )
            if is_message and path.name not in ("messages.py", "problems.py"):
                assert isinstance(node.args[0], ast.Constant), (
                    f"{path}:{node.lineno} needs a literal template"
                )
                yield node.args[0].value
    for path in (PACKAGE / "app").rglob("*.html"):
        yield from re.findall(r'\b_\(\s*"([^"]*)"', path.read_text("utf-8"))


def fields(template):
    return {(name, spec) for _, name, spec, _ in string.Formatter().parse(template) if name}


def test_every_message_has_a_translation():
    assert set(templates_in_source()) - set(catalogue("zh")) == set()


def test_every_translation_is_used_and_stands_once():
    keys = [
        key for part in (PACKAGE / "locale/zh").iterdir() for key in tomllib.loads(part.read_text("utf-8"))
    ]
    assert set(keys) - set(templates_in_source()) == set()
    assert {key for key in keys if keys.count(key) > 1} == set()


def test_translations_keep_their_fields():
    assert [key for key, text in catalogue("zh").items() if fields(key) != fields(text)] == []


def test_users_text_is_never_translated_or_formatted():
    template = next(key for key in catalogue("zh") if not fields(key))
    assert translate(template, "zh") == template
    assert Message("{name}!", name="{0}") == "{0}!"


def test_errors_reach_another_process_whole():
    error = pickle.loads(pickle.dumps(InputError("{names} differ", names=["a", Message("b")])))
    assert str(error) == "a, b differ"
    assert translate(error.message, "zh") == "a、b differ"
