"""The text of `--help`. click's own is English only, and takes a Chinese character for one column wide."""

import shutil
from collections.abc import Mapping, Sequence
from unicodedata import east_asian_width

from tcm_diag.messages import Message, translate
from tcm_diag.option import Option
from tcm_diag.report.wrapping import wrap
from tcm_diag.values import Switch

_WIDEST_TERM = 28


def of_group(path: str, about: Message, commands: Mapping[str, str], lang: str) -> str:
    rows = [(name, translate(text, lang).partition("\n")[0]) for name, text in commands.items()]
    more = translate(Message("For one command's options: {path} COMMAND --help", path=path), lang)
    return "\n\n".join(
        [_head(f"{path} COMMAND", about, lang), _section(Message("Commands"), rows, lang), more]
    )


def of_command(
    path: str,
    about: Message,
    arguments: Sequence[Option],
    sections: Mapping[Message, Sequence[Option]],
    lang: str,
) -> str:
    names = [part.kind.metavar if part.required else f"[{part.kind.metavar}]" for part in arguments]
    parts = [_head(" ".join([path, *names, "[OPTIONS]"]), about, lang)]
    if arguments:
        parts.append(_section(Message("Files"), [(o.kind.metavar, _help(o, lang)) for o in arguments], lang))
    for title, options in sections.items():
        if rows := [_row(option, lang) for option in options]:
            parts.append(_section(title, rows, lang))
    return "\n\n".join(parts)


def _row(option: Option, lang: str) -> tuple[str, str]:
    term = f"{option.flag} {option.kind.metavar}".rstrip()
    if len(term) <= _WIDEST_TERM or "|" not in term:
        return term, _help(option, lang)
    return f"{option.flag} ...", f"{_help(option, lang)} [{option.kind.metavar.replace('|', ' | ')}]"


def _help(option: Option, lang: str) -> str:
    if option.default in (None, ()) or isinstance(option.kind, Switch):
        return translate(option.help, lang)
    (default,) = option.kind.spelled(option.default)
    return translate(Message("{help} [default: {default}]", help=option.help, default=default), lang)


def _head(usage: str, about: Message, lang: str) -> str:
    paragraphs = ["\n".join(_wrapped(text, 2)) for text in translate(about, lang).splitlines()]
    return "\n\n".join([translate(Message("Usage: {usage}", usage=usage), lang), *paragraphs])


def _section(title: Message, rows: list[tuple[str, str]], lang: str) -> str:
    margin, lines = 4 + max(len(term) for term, _ in rows), [translate(title, lang)]
    for term, text in rows:
        first, *rest = _wrapped(text, margin)
        lines += [f"  {term}{first[2 + len(term) :]}", *rest]
    return "\n".join(lines)


def _wrapped(text: str, margin: int) -> list[str]:
    width = min(max(shutil.get_terminal_size((100, 24)).columns - 1, 60), 110)
    return [" " * margin + line for line in wrap(text, width - margin, _columns)]


def _columns(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)
