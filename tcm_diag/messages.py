"""Sentences for users. They are written in English where they arise, and translated when shown."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache, partial
from importlib.resources import files
from typing import Any, Self

LANGUAGES = ("en", "zh")
_LIST_SEPARATORS = {"en": ", ", "zh": "、"}
_FLAG = re.compile("--[a-z][a-z0-9-]*")
# A flag with the word after it, which may be one of its choices; or a command.
_TYPED = re.compile(f"(?P<flag>{_FLAG.pattern})(?P<word> [a-z][a-z-]*)?|`(?P<command>tcm-diag [a-z]+)[^`]*`")
_SPACED_QUOTE = re.compile(" (?=“)|(?<=”) ")


class Message(str):
    """An English sentence that can also be rendered in another language.

    The template is a literal in `str.format` syntax, and is the key into the catalogue. A value may be
    another message, or a list, which is joined with the language's comma. The value `cites` is not shown:
    it lists the works that the sentence cites, by their keys in `report/references.py`.
    """

    template: str
    values: dict[str, Any]

    def __new__(cls, template: str, /, **values: Any) -> Self:
        message = super().__new__(cls, _fill(template, values, "en"))
        message.template, message.values = template, values
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Message, self.template, **self.values), ()


def lines(sentences: Iterable[Message]) -> Message:
    """One message that has a line for each sentence."""
    parts = {f"line{number}": sentence for number, sentence in enumerate(sentences)}
    if len(parts) == 1:
        return parts["line0"]
    return Message("\n".join(f"{{{name}}}" for name in parts), **parts)


def translate(
    text: str, lang: str, flags: Mapping[str, str] | None = None, terms: Mapping[str, str] | None = None
) -> str:
    """A message in `lang`. Any other text is the user's own, and stays as it is.

    `flags` says what to call `--out`, `--model points` or `tcm-diag check` where the user has no command
    line. `terms` replaces words of our own sentences, and never of the user's text in them.
    """
    return _fill(text.template, text.values, lang, flags, terms) if isinstance(text, Message) else text


@cache
def catalogue(lang: str) -> dict[str, str]:
    """Each English template's translation, from every file in `locale/<lang>`."""
    if lang == "en":
        return {}
    parts = (files("tcm_diag") / "locale" / lang).iterdir()
    return {key: text for part in parts for key, text in tomllib.loads(part.read_text("utf-8")).items()}


def _fill(
    template: str,
    values: dict[str, Any],
    lang: str,
    flags: Mapping[str, str] | None = None,
    terms: Mapping[str, str] | None = None,
) -> str:
    def shown(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return _LIST_SEPARATORS[lang].join(str(shown(part)) for part in value)
        if isinstance(value, Message):
            return translate(value, lang, flags, terms)
        return named(value) or value if isinstance(value, str) else value

    def named(typed: str) -> str:
        return f"“{translate(flags[typed], lang)}”" if flags and typed in flags else ""

    def plain(typed: re.Match[str]) -> str:
        alone = named(typed["flag"] or typed["command"])
        return named(typed[0]) or (alone + (typed["word"] or "") if alone else typed[0])

    template = catalogue(lang).get(template, template)
    if flags:
        template = _TYPED.sub(plain, template)
    if terms:
        found = "|".join([r"\{[^}]*\}", _FLAG.pattern, *map(re.escape, terms)])  # fields and flags stay
        template = re.sub(found, lambda term: terms.get(term[0], term[0]), template)
    filled = template.format(**{name: shown(value) for name, value in values.items()})
    return _SPACED_QUOTE.sub("", filled) if flags and lang == "zh" else filled
