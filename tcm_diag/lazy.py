"""Naming a function or class without importing it yet, so that `--help` and a catalogue load no library."""

from importlib import import_module
from typing import Any


def resolve(path: str) -> Any:
    """The object that `package.module:name` names."""
    module, _, name = path.partition(":")
    return getattr(import_module(module), name)


def call_lazily(path: str, *arguments: Any) -> Any:
    """Import a function and call it. With `functools.partial`, it stands for that function."""
    return resolve(path)(*arguments)
