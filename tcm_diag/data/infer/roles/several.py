"""Cells that hold several answers: a list of symptoms, or the two numbers of a blood pressure."""

from collections import Counter

from tcm_diag.data.decisions import Decision
from tcm_diag.data.infer.answers import Answers
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.roles.rule import as_excluded, as_item
from tcm_diag.data.quantities import quantity
from tcm_diag.data.splitting import PAIR, names_in
from tcm_diag.data.table import Column
from tcm_diag.data.words import ANSWERS, KNOWN, is_number
from tcm_diag.messages import Message

_SAMPLE = 2000
_LONGEST_TERM = 30


def pair(column: Column, context: Context) -> Decision | None:
    answers = context.answers(column)
    if not any("/" in word or "\\" in word for word in answers.said):
        return None
    falling = {
        word for word in answers.said if (m := PAIR.fullmatch(word)) and int(m[1]) > max(int(m[2]), 59)
    }
    if answers.share(falling) < 0.7:
        return None
    return Decision(column.name, "pair", "clear", Message("Its cells are blood pressures, such as 120/80"))


def listing(column: Column, context: Context) -> Decision | None:
    answers = context.answers(column)
    if answers.labelled or not (separators := separators_in(column.texts)):
        return None
    if separators[0] in ANSWERS["survey_separators"]:
        return Decision(column.name, "list", "clear", Message("A survey site joined its options"))
    if not _recombines(answers, separators):
        return None
    reason = Message("Read as a list, with a yes/no item for each name")
    return Decision(column.name, "list", "assumed", reason, (as_item(column), as_excluded(column)))


def separators_in(cells: list[str]) -> tuple[str, ...]:
    text = "\0".join(cells)
    found = [separator for separator in ANSWERS["survey_separators"] if separator in text]
    return tuple(found or (separator for separator in ANSWERS["separators"] if separator in text))


def _recombines(answers: Answers, separators: tuple[str, ...]) -> bool:
    """Whether a small stock of names turns up in changing company, which free text and categories do not."""
    if not answers.said or all(map(quantity, answers.said)):
        return False
    cells = sorted(answers.given)[:: 1 + len(answers.given) // _SAMPLE]
    lists = {cell: names_in(cell, separators) for cell in cells}
    several = {cell: names for cell, names in lists.items() if len(names) > 1}
    if len(several) < 2 or (len(cells) == len(answers.given) and answers.share(several) < 0.05):
        return False
    company = Counter(name for names in lists.values() for name in set(names))
    if all(map(is_number, company)):
        return _lists_numbers(list(several.values()))
    if company.keys() <= KNOWN:
        return False
    common = sum(count for name, count in company.items() if count > 1 and len(name) <= _LONGEST_TERM)
    return common >= 0.85 * company.total() and len(company) <= len(cells)


def _lists_numbers(lists: list[list[str]]) -> bool:
    """Options are listed in rising order. The two sides of a decimal comma, or of a date, are not."""
    numbers = [list(map(float, names)) for names in lists]
    rising = all(each == sorted(set(each)) and each[-1] < 100 for each in numbers)
    return rising and len({each[-1] for each in numbers}) > 1 and all(x % 1 == 0 for n in numbers for x in n)
