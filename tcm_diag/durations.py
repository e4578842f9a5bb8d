"""A length of follow-up with its unit, which is read from the time column's header."""

import re

from tcm_diag.messages import Message

_UNITS = {
    "years": r"(?<![a-z])(years?|yrs?)(?![a-z])|年(?!龄)",
    "months": r"(?<![a-z])(months?|mos?|mths?)(?![a-z])|月",
    "weeks": r"(?<![a-z])(weeks?|wks?)(?![a-z])|周(?!期)",
    "days": r"(?<![a-z])days?(?![a-z])|[(（]d[)）]|天|日(?!期)",
    "hours": r"(?<![a-z])(hours?|hrs?)(?![a-z])|[(（]h[)）]|小时",
}
_NAMES = {
    "years": Message("years"),
    "months": Message("months"),
    "weeks": Message("weeks"),
    "days": Message("days"),
    "hours": Message("hours"),
}


def time_unit(header: str | None) -> Message | None:
    """The unit that a header such as `os_months` or `随访时间(月)` names, if it names just one."""
    units = _units_in(header)
    return _NAMES[units[0]] if len(units) == 1 else None


def duration(length: float, header: str | None) -> Message:
    """Such as "2 years". Where the header names no unit, "time = 2"."""
    units = _units_in(header)
    if len(units) != 1:
        return Message("{column} = {length:g}", column=header or Message("time"), length=length)
    one, several = {
        "years": (Message("1 year"), Message("{length:g} years", length=length)),
        "months": (Message("1 month"), Message("{length:g} months", length=length)),
        "weeks": (Message("1 week"), Message("{length:g} weeks", length=length)),
        "days": (Message("1 day"), Message("{length:g} days", length=length)),
        "hours": (Message("1 hour"), Message("{length:g} hours", length=length)),
    }[units[0]]
    return one if length == 1 else several


def _units_in(header: str | None) -> list[str]:
    words = re.sub("(?<=[a-z])(?=[A-Z])", " ", header or "").casefold()
    return [unit for unit, pattern in _UNITS.items() if re.search(pattern, words)]
