"""The words in which people answer. Each is written as `normal` leaves it."""

import re
import unicodedata
from typing import TypeAlias

Ladder: TypeAlias = dict[str, float]  # a word's place in a natural order

# Dashes that look like a minus; invisible marks, and the selector that turns a tick into an emoji.
_LOOK_ALIKES = str.maketrans("−–—―", "----", "\u200b\u200e\u200f\u2060\ufeff\ufe0f")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e(-\d{1,3}|\+?\d\d?))?", re.ASCII)
_PLAIN_LINES = re.compile(r"[\w\n-]*", re.ASCII)
_DECORATION = re.compile(r"^\d+[.、)] ?(?=\D)| ?[(\[](.*[=:/].*|岁|年|月|天|分|years?|kg|cm|%)[)\]]$|[:?*]$")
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
    word = normal(str(text))
    return number_text(float(word)) if is_number(word) else word


def bare(header: str) -> str:
    """A header without its question number or its hint: `3. 苔黄(0=无)` is `苔黄`."""
    return _DECORATION.sub("", normal(header))


def bare_answer(word: str) -> str:
    """An answer without its option's number or gloss: `1.是` is `是`, and `轻(2分)` is `轻`."""
    return word if word in KNOWN else _OPTION_MARK.sub("", word)


def _words(text: str) -> list[str]:
    return [word.replace("_", " ") for word in text.split()]


def _ladder(*rungs: str, start: int = 0) -> Ladder:
    return {word: float(place) for place, rung in enumerate(rungs, start) for word in _words(rung)}


NA = "na"
MISSING = {
    "",
    *_words("na n/a n.a nan null <na> . ? / \\ -- --- missing unknown not_known not_available not_recorded"),
    *_words("#n/a #null! #div/0! #value! #ref! #num! #name?"),
    *_words("不详 不詳 未知 不清楚 不明 缺失 缺 未填 未查 未测 待查 待定 (空)"),
}
INAPPLICABLE = set(_words("not_applicable does_not_apply inapplicable 不适用 不適用 不涉及 (跳过)"))
TICKS = set(_words("√ ✓ ✔ ☑ ✅ ∨ v ● +"))
CROSSES = set(_words("× x ✗ ✘ ✕ ╳ ❌ ☒"))

_NONE = "无 無 没有 沒有 no none absent -"
_NO = f"{_NONE} 否 不是 未见 阴性 陰性 阴 n false negative neg unchecked (-) ☐ □ {' '.join(CROSSES)}"
_YES = f"有 是 阳性 陽性 阳 y yes true positive pos present checked (+) {' '.join(TICKS)}"
YES_NO = _ladder(f"0 {_NO}", f"1 {_YES}")
SIGNS = _ladder(f"-1 {_NO}", f"1 {_YES}")
NO = {word for word, place in YES_NO.items() if not place}
YES = set(YES_NO) - NO
SEX = _ladder("女 女性 f female woman", "男 男性 m male man")
_ROMAN = ("0", "i", "ii", "iii", "iv", "v")

LADDERS: tuple[Ladder, ...] = (
    YES_NO,
    SIGNS,
    SEX,
    _ladder("f", "t"),
    _ladder("正常 normal", "异常 異常 abnormal"),
    _ladder(
        f"0 {_NONE} 正常 无症状 normal",
        "1 轻 輕 轻度 輕度 轻微 輕微 较轻 mild slight",
        "2 中 中度 中等 moderate",
        "3 重 重度 严重 嚴重 较重 severe",
        "4 极重 極重 极重度 非常严重 very_severe extreme",
    ),
    _ladder(f"0 {_NONE} 阴性 (-)", "+ 1 (+)", "++ 2+ 2 (++)", "+++ 3+ 3 (+++)", "++++ 4+ 4")
    | {"1+": 1.0, "±": 0.5, "+-": 0.5, "+/-": 0.5},
    _ladder(
        f"0 {_NONE} 从不 從不 never",
        "1 偶尔 偶爾 偶有 偶见 occasionally",
        "2 经常 經常 often",
        "3 总是 持续 always",
    ),
    _ladder(
        f"0 {_NONE} 从不 從不 根本不 never",
        "1 很少 偶尔 偶爾 rarely seldom occasionally",
        "2 有时 有時 sometimes",
        "3 经常 經常 常常 often frequently",
        "4 总是 總是 持续 always",
    ),
    _ladder(f"0 {_NONE}", "少 少量 较少 偏少", "中 中量 中等 适中 正常", "多 多量 大量 较多 偏多"),
    _ladder("低 偏低 low", "中 中等 正常 medium middle moderate intermediate normal", "高 偏高 high"),
    _ladder(
        "很差 very_poor",
        "差 较差 poor",
        "一般 中 fair",
        "好 良 良好 较好 good",
        "很好 优 very_good",
        start=-1,
    )
    | {"excellent": 4.0},
    _ladder(*(f"{n} {n}期 {n}级 {n}度 stage_{n} grade_{n}" for n in _ROMAN)),
    _ladder(*(f"{n}期 {n}级 {n}度" for n in "零一二三四五")),
)
KNOWN = {word for ladder in LADDERS for word in ladder}
