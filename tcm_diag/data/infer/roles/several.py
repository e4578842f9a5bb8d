"""Cells that hold several answers: a list of symptoms, or the two numbers of a blood pressure."""

import re
from collections import Counter

from tcm_diag.data.decisions import Decision
from tcm_diag.data.infer.answers import Answers
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.header_words import lists_codes, says
from tcm_diag.data.infer.items.orders import natural_order
from tcm_diag.data.infer.roles.rule import as_excluded, as_item
from tcm_diag.data.quantities import quantity
from tcm_diag.data.splitting import ANY_SPACE, LETTERS, PAIR, names_in
from tcm_diag.data.table import Column
from tcm_diag.data.words import ANSWERS, KNOWN, NO, is_number
from tcm_diag.messages import Message
from tcm_diag.problems import Remedy

_OPTIONS = re.compile(r"[a-l]+")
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
    if says(column, "symptoms") and (slot := slots(context).get(column.name)):
        return slot
    if lists_codes(column, column.value_labels):
        return Decision(column.name, "list", "declared", Message("The file's own labels say so"))
    if (
        answers.labelled
        or not answers.said
        or not (separators := separators_in(sorted(answers.said)[:: 1 + len(answers.said) // _SAMPLE]))
    ):
        return None
    if separators[0] in ANSWERS["survey_separators"]:
        return Decision(column.name, "list", "clear", Message("A survey site joined its options"))
    if not _recombines(answers, separators):
        lists = {word: names_in(word, separators) for word in answers.said if says(column, "symptoms")}
        if answers.count({word for word, names in lists.items() if len(names) > 1}) <= len(column.codes) / 4:
            return None
        rows = Counter[str]()
        for place, word in answers.words.items():
            rows.update(dict.fromkeys(lists.get(word, ()), int(column.counts[place])))
        if sum(count == 1 for count in rows.values()) > rows.total() / 10:
            return _ask_about_list(column, context)
    reason = Message("Read as a list, with a yes/no item for each name")
    return Decision(column.name, "list", "assumed", reason, (as_item(column), as_excluded(column)))


def separators_in(cells: list[str]) -> tuple[str, ...]:
    if _are_option_letters([cell.lower() for cell in cells if cell and cell not in NO]):
        return (LETTERS,)
    text = re.sub("[\u3000\xa0]", " ", "\0".join(cells))
    surveyed, strong, weak = (
        tuple(separator for separator in ANSWERS[topic] if separator in text)
        for topic in ("survey_separators", "separators", "weak_separators")
    )
    if not (surveyed or strong) and (between := _between_english(cells)):
        return (between,)
    if surveyed or not weak or all(map(str.isalpha, strong)):
        return surveyed or strong + weak
    names = {name for cell in cells for name in names_in(cell, strong)}
    return strong + tuple(separator for separator in weak if _joins_names(separator, names))


def _between_english(cells: list[str]) -> str:
    """`and`, or a space, if what it stands between mostly fills a cell alone too, or is written_like_this."""
    whole = set(cells)
    for separator in (" and ", ANY_SPACE):
        lists = (names_in(cell, (separator,)) for cell in whole if cell.isascii() and " " in cell)
        several = [names for names in lists if len(names) > 1]
        names = [name for each in several for name in each]
        if len(several) >= 6 and all(name[0].isalpha() for name in names):
            alone, joined = sum(name in whole for name in names), sum("_" in name for name in names)
            if alone > 0.8 * len(names) or (separator == ANY_SPACE and joined > 0.2 * len(names)):
                return separator
    return ""


def _are_option_letters(cells: list[str]) -> bool:
    """As in A, AC and BCD. Blood groups have too few mixtures, and initials use the whole alphabet."""
    if not all(_OPTIONS.fullmatch(cell) and len(set(cell)) == len(cell) for cell in cells):
        return False
    letters = set("".join(cells))
    return sum(len(cell) > 1 for cell in set(cells)) >= 3 and ord(max(letters)) - ord("a") <= len(letters)


def _joins_names(separator: str, names: set[str]) -> bool:
    """Whether what it stands between mostly occurs in other company too."""
    pieces = Counter(piece for name in names for piece in set(names_in(name, (separator,))))
    joined = [piece for name in names if len(cut := names_in(name, (separator,))) > 1 for piece in cut]
    return sum(pieces[piece] > 1 for piece in joined) > len(joined) / 2


def slots(context: Context) -> dict[str, Decision]:
    """Columns such as 症状1 and 症状2, which each hold one of a patient's symptoms in no fixed place."""
    headed = [c for c in context.columns if says(c, "symptoms") and context.answers(c).said - KNOWN]
    words = [context.answers(column).said for column in headed]
    shared = Counter(word for each in words for word in each)
    if sum(count > 1 for count in shared.values()) < max(3, len(shared) / 4):
        return {}
    if any(natural_order(context.answers(column)) for column in headed):
        return {}
    reason = Message("Read as a list, with a yes/no item for each name")
    return {c.name: Decision(c.name, "list", "assumed", reason, (as_item(c), as_excluded(c))) for c in headed}


def _ask_about_list(column: Column, context: Context) -> Decision:
    question = Message(
        "Column {column} of {file} holds symptoms, many of them in one row only. Is it a list, or free text?",
        column=column.name,
        file=context.table.source,
    )
    listed = Remedy(Message("It lists symptoms"), {"split": [column.name]})
    return Decision(column.name, "may_list", "open", question, (listed, as_excluded(column)))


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
        return _lists_numbers(list(lists.values()))
    if company.keys() <= KNOWN:
        return False
    common = sum(count for name, count in company.items() if count > 1 and len(name) <= _LONGEST_TERM)
    return common >= 0.85 * company.total() and len(company) <= len(cells)


def _lists_numbers(lists: list[list[str]]) -> bool:
    """Options never repeat in a cell, and rise, or vary in number, or turn up in any place. The two sides of
    a decimal comma, or of a date, do not."""
    numbers = [list(map(float, names)) for names in lists if names]
    several = [each for each in numbers if len(each) > 1]
    if any(x % 1 for each in numbers for x in each) or len({each[-1] for each in several}) < 2:
        return False
    repeating = sum(len(set(each)) < len(each) for each in several)
    if len(set(map(len, several))) > 2:
        return repeating < len(several) / 4
    rising = all(each == sorted(each) and each[-1] < 100 for each in several)
    anywhere = len(several) >= 6 and {each[-1] for each in several} <= {each[0] for each in numbers}
    return not repeating and (rising or anywhere)
