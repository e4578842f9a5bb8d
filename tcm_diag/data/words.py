"""One spelling for each word, and the vocabulary of answers, which the files in `vocabulary/` hold."""

import re
import tomllib
import unicodedata
from functools import lru_cache
from importlib.resources import files
from typing import Any, TypeAlias

Ladder: TypeAlias = dict[str, float]  # a word's place in a natural order

# Dashes that look like a minus; invisible marks, and the selector that turns a tick into an emoji.
_LOOK_ALIKES = str.maketrans("−–—―", "----", "\u200b\u200e\u200f\u2060\ufeff\ufe0f")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e(-\d{1,3}|\+?\d\d?))?", re.ASCII)
_PLAIN_LINES = re.compile(r"[\w\n-]*", re.ASCII)
_DECORATION = re.compile(
    r"^\d+[.、)] ?(?=\D)|[:?*]$"
    r"| ?[(\[]([^()]*[=:/].*|岁|年|月|天|分|元|years?|kg|cm|mmhg|%|[单多]选题?)[)\]]$"
    r"|(?<=.) ?[(\[]\D*\d\D+\d.*[)\]]$|(?<=\D)[ :]*\d+ ?(=.+|:\D.*)\d ?[=:].+$"  # codes and their meanings
)
_OPTION_MARK = re.compile(r"^(\d|[a-z])[.、=:)-] ?(?=\D)|(?<=.) ?\(.*\)$")


def normal(text: str) -> str:
    """Text without its letter case, character width, spare spaces and final full stop."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES)
    word = " ".join(text.casefold().split())
    return word[:-1] if word.endswith((".", "。")) and word[-2:-1].isalpha() else word


def all_normal(texts: list[str]) -> list[str]:
    """The same for many texts. Plain ones such as identifiers are taken together, which is far quicker."""
    joined = "\n".join(texts)
    is_plain = _PLAIN_LINES.fullmatch(joined) and joined.count("\n") == len(texts) - 1
    return joined.lower().split("\n") if is_plain else [normal(text) for text in texts]


def is_number(word: str) -> bool:
    return _NUMBER.fullmatch(word) is not None


def number_text(number: float) -> str:
    return f"{number + 0.0:.15g}"


def key(text: object) -> str:
    """One spelling for all the ways to type an answer: `1.0` and `１` are `1`."""
    return _key(str(text))


@lru_cache(maxsize=4096)  # most columns have the same few answers
def _key(text: str) -> str:
    word = normal(text)
    return number_text(float(word)) if is_number(word) else word


@lru_cache(maxsize=65_536)  # every header is looked up many times
def loose_name(name: str) -> str:
    """A name without its letter case, width, spaces and underscores."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


@lru_cache(maxsize=65_536)
def bare(header: str) -> str:
    """A header without its question number or its hint: `3. 苔黄(0=无)` is `苔黄`."""
    return _DECORATION.sub("", normal(header))


def bare_answer(word: str) -> str:
    """An answer without its option's number or gloss: `1.是` is `是`, and `轻(2分)` is `轻`."""
    return word if word in KNOWN else _OPTION_MARK.sub("", word)


def vocabulary(topic: str) -> dict[str, Any]:
    return tomllib.loads((files("tcm_diag.data") / "vocabulary" / f"{topic}.toml").read_text("utf-8"))


def words_of(text: str) -> list[str]:
    """The words of one entry of the vocabulary."""
    return [word.replace("_", " ") for word in text.replace("NONE", ANSWERS["none"]).split()]


def numbered(rungs: dict[str, str] | list[str]) -> Ladder:
    """Each word's number: that of its rung, or else the rung's place."""
    pairs = rungs.items() if isinstance(rungs, dict) else enumerate(rungs)
    return {word: float(str(place)) for place, rung in pairs for word in words_of(str(rung))}


ANSWERS = vocabulary("answers")
MISSING = {"", *words_of(ANSWERS["missing"])}
INAPPLICABLE = set(words_of(ANSWERS["inapplicable"]))
TICKS = set(words_of(ANSWERS["ticks"]))
CROSSES = set(words_of(ANSWERS["crosses"]))

_NO = f"NONE {ANSWERS['no']} {ANSWERS['crosses']}"
_YES = f"{ANSWERS['yes']} {ANSWERS['ticks']}"
YES_NO = numbered([f"0 {_NO}", f"1 {_YES}"])
SIGNS = numbered([f"-1 {_NO}", f"1 {_YES}"])
NO = {word for word, place in YES_NO.items() if not place}
YES = set(YES_NO) - NO
LADDERS = (YES_NO, SIGNS, *map(numbered, ANSWERS["ladders"] + ANSWERS["numbered_ladders"]))
KNOWN = {word for ladder in LADDERS for word in ladder}
