"""Columns whose cells are dates."""

import re

import numpy as np

from tcm_diag.data.decisions import Decision
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.header_words import says
from tcm_diag.data.infer.roles.rule import set_aside
from tcm_diag.data.table import Column
from tcm_diag.data.words import normal
from tcm_diag.messages import Message

_SAMPLE = 200
_EXCEL_DAYS = (32_874, 51_136)  # 1990 to 2040, for dates that lost their format
_DATE = re.compile(
    r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3\d{2,4}|(19|20)\d\d[-/]\d\d?|(\d+年)?\d\d?月\d\d?[日号]|\d{4}年\d\d?月"
    r"|\d\d?[- ]?[a-z]{3,9}[- ,]*\d{4}|\d\d?-[a-z]{3}-\d\d|[a-z]{3,9}\.? \d\d?,? \d{4}|\d\d?:\d\d(:\d\d)?"
    r"|(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d)([ t].*)?"
)


def date(column: Column, context: Context) -> Decision | None:
    answers = context.answers(column)
    levels = answers.levels
    if answers.said or (len(levels) and levels[0] > 19e6):
        sample = [normal(column.text(place)) for place in np.flatnonzero(~column.blank)[:_SAMPLE]]
        if sum(_DATE.fullmatch(word) is not None for word in sample) > len(sample) / 2:
            return set_aside(column, "date", "clear", Message("Its cells are dates"))
    in_range = len(levels) and _EXCEL_DAYS[0] < levels[0] and levels[-1] < _EXCEL_DAYS[1]
    if says(column, "time") and len(levels) and levels[0] > 1900 and levels[-1] < 2100:  # 2020.3
        return set_aside(column, "date", "assumed", Message("Its cells are dates"))
    if in_range and says(column, "time"):
        return set_aside(column, "date", "assumed", Message("Its numbers are dates as Excel stores them"))
    return None
