"""Numbers such as 9 or 999 that stand apart from the others, and probably mean missing."""

import re

import numpy as np

from tcm_diag.arrays import Floats
from tcm_diag.data.decisions import Decision
from tcm_diag.data.infer.answers import Answers
from tcm_diag.data.infer.context import Context
from tcm_diag.data.words import number_text
from tcm_diag.messages import Message
from tcm_diag.problems import Remedy

_CODE = re.compile(r"-?(9{1,5}|8{1,5}|7{2,5}|9+[78])(\.9+|\.8+)?|-[123]")
_COMMON = 5  # rows that show an answer to be one of a question's choices, and no stray end of a count


def ask_about_codes(answers: Answers, context: Context, above: float = -np.inf) -> bool:
    """Records an open decision if the column holds such numbers."""
    if context.has_real_codes(answers.column):
        return False
    if not (codes := tuple(number_text(code) for code in likely_codes(answers) if code > above)):
        return False
    question = Message(
        "{file} holds numbers that look like codes for a missing answer: {column} ({codes}). Are they?",
        file=context.table.source,
        column=answers.name,
        codes=codes,
    )
    remedies = (
        Remedy(Message("They are real answers"), {"na": {answers.name: ["none"]}}),
        Remedy(Message("They mean missing"), {"na": {answers.name: list(codes)}}),
    )
    rows = context.rows_with(answers.column, answers.holding(codes))
    context.decisions.append(
        Decision(answers.name, "undeclared_code", "open", question, remedies, rows, codes)
    )
    return True


def looks_like_code(number: float) -> bool:
    return _CODE.fullmatch(number_text(number)) is not None


def likely_codes(answers: Answers) -> list[float]:
    levels = answers.levels
    if len(levels) < 2 or (levels[0] >= 0 and levels[-1] < 7):
        return []
    negative = levels[levels < 0]
    low = negative.tolist() if len(negative) < 4 and all(map(looks_like_code, negative)) else []
    end = len(levels)
    while end > len(low) + 1 and looks_like_code(levels[end - 1]):
        end -= 1
    while end < len(levels) and not _stands_apart(answers, levels[end], levels[len(low) : end]):
        end += 1
    rest = levels[len(low) : end]
    apart = low and len(rest) and rest[0] - low[-1] > 2 * _step(rest)
    return (low if apart else []) + [0.0] * _has_impossible_zero(rest) + levels[end:].tolist()


def _stands_apart(answers: Answers, code: float, rest: Floats) -> bool:
    gap, span, step = code - rest[-1], rest[-1] - rest[0], _step(rest)
    if len(rest) == 1:
        return rest[0] in (0, 1)
    coded, highest = (answers.column.counts[answers.numbers == x].sum() for x in (code, rest[-1]))
    is_rating = 2 < len(rest) < 9 and rest[0] in (0, 1) and (np.diff(rest) == step).all()
    if is_rating and code < 10 and step > 1 and gap % step:
        return True
    if is_rating and code < 10 and highest >= _COMMON and (gap > 2 * step or (gap > step and code == 9)):
        return True
    far = gap >= span and (code < 10 or code >= 2 * rest[-1])
    return bool(gap > 2 * step and (far or (coded >= 3 and code > 10 and gap > span / 2)))


def _has_impossible_zero(levels: Floats) -> bool:
    """As among heights or ages at menopause, which all lie far above 0."""
    if len(levels) <= 10 or levels[0] != 0:
        return False
    return bool(levels[1] > 2.5 * (levels[3 * len(levels) // 4] - levels[len(levels) // 4]))


def _step(levels: Floats) -> float:
    steps = np.diff(levels)
    return float(steps.max(initial=1 if len(levels) < 2 else 0) if len(levels) <= 10 else np.median(steps))
