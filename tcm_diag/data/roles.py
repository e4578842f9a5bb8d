"""Which columns are no answers: identifiers, names, dates, free text and the like."""

import re
from collections.abc import Collection, Sequence
from typing import Literal, TypeAlias

import numpy as np

from tcm_diag.data.answers import FEW, Answers
from tcm_diag.data.scale import loose_name
from tcm_diag.data.table import Column, few
from tcm_diag.data.words import KNOWN, SIGNS, YES_NO, bare, is_number, normal
from tcm_diag.messages import Message

Reason: TypeAlias = Literal[
    "identifier", "name", "date", "text", "empty", "unnamed", "syndrome", "follow_up", "excluded"
]

_SAMPLE = 200
_EXCEL_DAYS = (32_874, 51_136)  # 1990 to 2040, for dates that lost their format
_PATIENT_ID = re.compile(
    r"(患者|病人|病例|受试者|研究|样本|问卷|对象)?(编号|編號|编码|id号?)|(住院|门诊|病历|病歷|病案|病例|登记|身份证|就诊卡?)[号號]码?"
    r"|身份证|(patient|pat|pt|subject|subj|case|record|participant|study|sample|person|p|usubj)[-.]?"
    r"(id|no\.?|number|code)|identifier|mrn|patient|subject|participant"
)
_SERIAL = re.compile(
    r"序[号號]|no\.?|#|serial(no\.?|number)?|index|row|obs|recno|case|.*(num|number|no\.|code|[编代]码)"
)
_OTHER_ID = re.compile(
    r".*([^信型][号號]码?|电话|手机|联系方式|邮编|[^a-z]id|phone|mobile|postcode|zip ?code)"
)
_NAME = re.compile(r".*(姓名.*|名字|缩写|医[生师]|录入[员人者]|调查[员人者]|[地住]址|email|address)|患者|病人"
                   r"|(patient|full|first|last|sur|family|given)?name|initials|doctor|physician")  # fmt: skip
_TEXT = re.compile(r"备注|備註|说明|主诉|现病史|(remark|comment|note)s?")
_DATE_HEADER = re.compile(r".*(日期|年月|生日|birthday)|(.*[ _])?(date|dob)([ _].*)?")
_TIME_HEADER = re.compile(r".*(时间|time)")
_DATE = re.compile(
    r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3\d{2,4}|(19|20)\d\d[-/]\d\d?|(\d+年)?\d\d?月\d\d?[日号]|\d+年\d\d?月"
    r"|\d\d?[- ]?[a-z]{3,9}[- ,]*\d{4}|\d\d?-[a-z]{3}-\d\d|[a-z]{3,9}\.? \d\d?,? \d{4}|\d\d?:\d\d(:\d\d)?"
    r"|(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d)([ t].*)?"
)
_LONG_CODE = re.compile(r"0\d+|\d{11,}x?")
_NO_CODE = re.compile(r" |^\d{2,3}/\d{2,3}$")  # a sentence, or a blood pressure
_FOLLOW_UP = re.compile(
    r"(随访|生存|无进展生存)(时间|期|时长|[年月天]数)|(follow-?up|fu|surv|survival|os|pfs|dfs)[-.]?(time|years|months|days)"
    r"|follow-?up|time|years|months|days"
)
_SYNDROME_LIST = re.compile(
    r"(中医)?([证證][型候]|辨证(分型|结果)?|证候(诊断|类型))|(tcm)?(syndrome|pattern)s?"
)
_DIAGNOSIS = re.compile(
    r"(中医|[主次兼]要?)?([证證][型候素]|辨[证證]|[主次兼].?[证證])(分型|名称|[编代]码|诊断|类型|分类|结果)*\d?"
    r"|中医诊断\d?|治[法则]|方[剂药]|处方|.{2,}(?<!适应|禁忌)[证證]([积评得]分)?"
)
_QUESTION = re.compile(r".*(是否|有无).*")
_SEX = re.compile(r"性[别別]|sex|gender")


def _header_is(pattern: re.Pattern[str], column: Column, spaced: bool = False) -> bool:
    names = (bare(name) for name in (column.name, column.title) if name)
    return any(pattern.fullmatch(name if spaced else loose_name(name)) for name in names)


def _identifies_patient(column: Column) -> bool:
    """Whether the header says that one value is one patient."""
    return _header_is(_PATIENT_ID, column) and not _is_yes_no(column)


def lists_syndromes(column: Column) -> bool:
    return _header_is(_SYNDROME_LIST, column) and not _is_yes_no(column)


def is_diagnosis(column: Column) -> bool:
    """Whether the header is a syndrome's name, code, score or treatment, as 兼证, 证型编码 and 治法 are."""
    return _header_is(_DIAGNOSIS, column)


def is_follow_up(column: Column) -> bool:
    return _header_is(_FOLLOW_UP, column) and not _is_yes_no(column)


def is_sex(column: Column) -> bool:
    return _header_is(_SEX, column)


def _is_yes_no(column: Column) -> bool:
    if len(column.distinct) > 8 or len(column.codes) < 3:
        return False
    words = {normal(text) for text in column.texts} - {""}
    return bool(words) and (words <= set(YES_NO) or words <= set(SIGNS))


def _is_question(column: Column) -> bool:
    """Whether it holds answers whatever its header ends in, as 玩手机 does with 从不 and 经常."""
    if len(column.distinct) > 8:
        return False
    words = {normal(text) for text in column.texts} - {""}
    is_graded = len(words) > 1 and words <= KNOWN and not any(map(is_number, words))
    return is_graded or _is_yes_no(column) or _header_is(_QUESTION, column)


def reason_by_header(column: Column) -> Reason | None:
    if not column.name or column.name.startswith("Unnamed: "):
        return "unnamed"
    if _is_question(column):
        return None
    if _header_is(_PATIENT_ID, column) or _header_is(_OTHER_ID, column, spaced=True):
        return "identifier"
    if _header_is(_SERIAL, column) and len(column.distinct) > 0.9 * len(column.codes):
        return "identifier"
    if _header_is(_NAME, column):
        return "name"
    if _header_is(_DATE_HEADER, column, spaced=True):
        return "date"
    return "text" if _header_is(_TEXT, column) else "syndrome" if lists_syndromes(column) else None


def reason_by_cells(answers: Answers) -> Reason | None:
    column = answers.column
    if not answers.given:
        return "empty"
    if answers.given <= KNOWN or answers.labelled:
        return None
    sample = [normal(column.text(place)) for place in np.flatnonzero(~column.blank)[:_SAMPLE]]
    if sum(_DATE.fullmatch(word) is not None for word in sample) > len(sample) / 2:
        return "date"
    filled = int(column.counts[~column.blank].sum())
    if len(answers.levels) > min(len(sample) / 2, FEW):
        return _reason_for_numbers(answers, sample, filled)
    words, rows = [word for word in answers.given if not is_number(word)], len(column.codes)
    unique = len(words) == filled and (filled > 3 or filled < rows / 5)
    if len(words) > FEW or unique or (len(words) > 7 and len(words) > filled / 2):
        coded = all(word.isascii() and not word.isalpha() and not _NO_CODE.search(word) for word in words)
        return "identifier" if coded and filled > rows / 2 else "text"
    return None


def _reason_for_numbers(answers: Answers, sample: list[str], filled: int) -> Reason | None:
    levels, rows = answers.levels, len(answers.column.codes)
    if len(levels) < 10:
        return None
    whole = bool((levels % 1 == 0).all())
    if levels[0] > _EXCEL_DAYS[0] and levels[-1] < _EXCEL_DAYS[1]:
        return "date" if whole or _header_is(_TIME_HEADER, answers.column) else None
    padded = sum(_LONG_CODE.fullmatch(word) is not None for word in sample) > 0.04 * len(sample)
    counts_rows = len(levels) == rows and levels[-1] - levels[0] < 1.1 * rows
    return "identifier" if whole and (counts_rows or (padded and len(levels) > 0.4 * filled)) else None


def find_identifiers(columns: Sequence[Column], declared: Collection[Column] = ()) -> list[Column]:
    """Those whose header says that they identify a patient, or else the one that most looks as if it did."""
    columns = [column for column in columns if not column.blank.all()]
    if named := [column for column in columns if column in declared or _identifies_patient(column)]:
        return named
    varied = [column for column in columns if len(column.distinct) > 0.4 * len(column.codes)]
    likely = [c for c in varied if (reason_by_header(c) or reason_by_cells(Answers.of(c))) == "identifier"]
    return sorted(likely, key=lambda column: -len(column.distinct))[:1]


def describe(reason: Reason) -> Message:
    """Why a column is set aside, in a few words."""
    return {
        "identifier": Message("identifiers"),
        "name": Message("names or addresses"),
        "date": Message("dates"),
        "text": Message("free text; --split reads a list of symptoms"),
        "empty": Message("no answers"),
        "unnamed": Message("no header"),
        "syndrome": Message("other syndromes"),
        "follow_up": Message("follow-up time"),
        "excluded": Message("not asked for"),
    }[reason]


def set_aside_note(reason: Reason, names: list[str]) -> Message:
    return Message(
        "Columns set aside ({reason}): {columns}.", reason=describe(reason), columns=few(names, 30)
    )
