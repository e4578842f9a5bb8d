"""Numbers as people write them: 45岁, ¥1,200, 5,4 and <5."""

import re

from tcm_diag.data.words import ANSWERS, numbered

DURATIONS = numbered(ANSWERS["durations"])  # in days

_UNIT = (
    r"|%|°c|[岁歲年月周週天日次分秒斤度元]|周岁|[个個]月|星期|小时|分钟|公斤|千克|厘米"
    r"|[a-zμ]{2,}[a-zμ/2]*|[gu]/[a-z]+|次/分钟?|[×x*]10\^?\d\d?/l"
)
_WITH_THOUSANDS = r"(?:[1-9]\d{0,2}(?:[, ]\d{3})+|\d+)(?:\.\d+)?"
_QUANTITY = {
    comma: re.compile(rf"([$¥€£]?) ?([-+]?{number}) ?({_UNIT})余?", re.ASCII)
    for comma, number in ((False, _WITH_THOUSANDS), (True, r"\d+(?:[.,]\d+)?"))
}
_OUT_OF_RANGE = re.compile(
    r"^[↑↓] ?| ?(\(?[↑↓]+\)?|\([hl高低]\))$|(?<=\.\d) [hl]$|(?<=\.\d\d) [hl]$"
)  # as a laboratory marks it
_SPOKEN = re.compile(r"(半|\d{1,3})[余多+]?(年|岁|个月|月|周|天)(?:(半)|(\d\d?)(个月|月|周|天))?[余多]?")
_LIMITS = [(side, re.compile(form)) for side, forms in ANSWERS["limits"].items() for form in forms]


def quantity(word: str, comma: bool = False) -> tuple[float, str] | None:
    """The number and its unit. With `comma`, a comma marks decimals rather than thousands."""
    if not (match := _QUANTITY[comma].fullmatch(_OUT_OF_RANGE.sub("", word))):
        return _spoken_duration(word)
    return float(match[2].replace(",", "." if comma else "").replace(" ", "")), match[1] + match[3]


def _spoken_duration(word: str) -> tuple[float, str] | None:
    """半年, 1年半, 10余年 or 1年3个月."""
    if not (match := _SPOKEN.fullmatch(word)):
        return None
    whole, unit, half, count, smaller = match.groups()
    rest = int(count) * DURATIONS[smaller] / DURATIONS[unit] if count else 0.5 * bool(half)
    return (0.5 if whole == "半" else int(whole)) + rest, unit


def in_unit(word: str, unit: str, comma: bool = False) -> float | None:
    """The number, if it has no unit, or this one, or one of time that converts to it."""
    if not (found := quantity(word, comma)):
        return None
    number, own = found
    if own in ("", unit):
        return number
    return number * DURATIONS[own] / DURATIONS[unit] if own in DURATIONS and unit in DURATIONS else None


def limit(word: str) -> tuple[str, float] | None:
    """`below` or `above`, and the number, of a cell such as <5 or 60岁以上."""
    for side, form in _LIMITS:
        if (match := form.fullmatch(word)) and (found := quantity(match[1].strip())):
            return side, found[0]
    return None


def stand_in(side: str, number: float) -> float:
    """The number that a model takes for a value beyond a limit of detection."""
    return number / 2 if side == "below" else number
