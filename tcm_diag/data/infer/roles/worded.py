"""Many different words: names, codes of patients or free text, rather than the choices of a question."""

import re

import numpy as np

from tcm_diag.data.decisions import Decision
from tcm_diag.data.infer.answers import FEW, Answers
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.header_words import says
from tcm_diag.data.infer.roles.identifiers import ALIKE
from tcm_diag.data.infer.roles.rule import as_excluded, as_identifier, as_item, set_aside
from tcm_diag.data.linking import PEOPLE, PRIVATE_TEXT, people
from tcm_diag.data.quantities import limit, quantity
from tcm_diag.data.table import Column
from tcm_diag.messages import Message
from tcm_diag.problems import Remedy

_SURNAMES = "".join(PEOPLE["surnames"].split())
_CHINESE_NAME = re.compile(f"[{_SURNAMES}] ?[一-鿿*]{{1,2}}")
_DOUBTFUL_NAME = re.compile(f"[{PEOPLE['doubtful_surnames']}] ?[一-鿿*]{{1,2}}")
_LATIN = "|".join(PEOPLE["latin_surnames"].split())
_LATIN_NAME = re.compile(rf"([a-z.'-]+ ){{1,2}}({_LATIN})|({_LATIN}),?( [a-z.'-]+){{1,2}}")
_TITLED = re.compile(PEOPLE["titled"])
_CODE = re.compile(r"(?=.*\d)[a-z\d_#./-]+")
_SAMPLE = 500
_LONGEST_NAME = 25


def worded(column: Column, context: Context) -> Decision | None:
    answers = context.answers(column)
    if answers.labelled or not answers.said or _is_measured(answers):
        return None
    count, filled, sample = (
        len(answers.given),
        answers.filled,
        sorted(answers.said)[:: 1 + len(answers.said) // _SAMPLE],
    )
    coded = np.mean([_CODE.fullmatch(word) is not None for word in sample]) > 0.9
    if sum(_TITLED.fullmatch(word) is not None for word in sample) > 0.6 * len(sample) and not _is_rank(
        sample
    ):
        return set_aside(column, "personal", "assumed", Message("Its cells look like names"))
    named = _are_names(sample) and not says(column, "nominal")  # 陈皮 and 杜仲 are herbs
    unique = count == filled and (filled > 3 or filled < len(column.codes) / 5)
    if unique and coded and filled > len(column.codes) / 2:
        return set_aside(column, "identifier", "clear", Message("Every row has its own code"))
    may_be_people = named or not (unique or says(column, "nominal", "syndromes", "diagnosis"))
    if may_be_people and (found := _people(answers, context, named, bool(coded))):
        return found
    if (
        unique
        or _has_sentences(answers)
        or any(map(PRIVATE_TEXT.search, answers.said))
        or len(answers.said) > FEW
        or (len(answers.said) > 7 and len(answers.said) > filled / 2)
    ):
        listed = Remedy(Message("It lists symptoms"), {"split": [column.name]})
        return set_aside(column, "text", "assumed", Message("It holds too many different answers"), listed)
    return None


def _is_rank(words: list[str]) -> bool:
    """主任医师 is a post, and 王医师 a person."""
    return not any(word.isascii() or word[0] in _SURNAMES for word in words)


def _are_names(words: list[str]) -> bool:
    sure = [word for word in words if _CHINESE_NAME.fullmatch(word) or _LATIN_NAME.fullmatch(word)]
    doubtful = sum(_DOUBTFUL_NAME.fullmatch(word) is not None for word in words)
    most = len(sure) > 0.6 * len(words) or (len(sure) >= doubtful and len(sure) + doubtful > 0.8 * len(words))
    return most and len({name[0] for name in sure}) >= 3


def _has_sentences(answers: Answers) -> bool:
    """Whether most of its different answers are long and given once, as under 其他（请注明）."""
    once = [word for place, word in answers.words.items() if answers.column.counts[place] == 1]
    lengths = [len(word.encode("gb18030")) for word in once if word in answers.said]
    return (
        len(lengths) >= max(4, len(answers.said) / 2)
        and bool(np.median(lengths) >= 12)
        and answers.filled >= 20
    )


def _is_measured(answers: Answers) -> bool:
    """Whether most of its different answers are numbers, with or without units."""
    sample = sorted(answers.said)[:: 1 + len(answers.said) // _SAMPLE]
    share = np.mean([bool(quantity(word) or quantity(word, comma=True) or limit(word)) for word in sample])
    return bool(
        len(answers.levels) + share * len(answers.said) > (len(answers.levels) + len(answers.said)) / 2
    )


def _people(answers: Answers, context: Context, named: bool, coded: bool) -> Decision | None:
    column, count = answers.column, len(answers.given)
    counts = column.counts[answers.holding(answers.said)]
    even = counts.max() <= max(0.15 * answers.filled, 2) and max(map(len, answers.said)) <= _LONGEST_NAME
    if not named and (count < 8 or not even):
        return None
    alike = context.resemblance(column, people(column)) or 0
    if named and alike < ALIKE and answers.filled > 5 * count:
        return set_aside(column, "personal", "assumed", Message("Its cells look like names"))
    if named:
        return set_aside(column, "name", "assumed", Message("Its cells look like names"))
    if alike >= ALIKE:
        reason = Message("Rows with one value here resemble each other, as a patient's visits do")
        return set_aside(column, "identifier" if coded else "name", "assumed", reason)
    if count < 15 or answers.filled > 12 * count:
        return None
    if answers.filled < 1.05 * count:
        return (
            set_aside(column, "link", "assumed", Message("It holds a number of some kind")) if coded else None
        )
    question = Message(
        "Column {column} of {file} holds {count} different values, each in a few rows, as names or numbers "
        "of patients would. What is it?",
        column=column.name,
        file=context.table.source,
        count=count,
    )
    remedies = (as_identifier(column), as_item(column), as_excluded(column))
    return Decision(column.name, "may_identify", "open", question, remedies)
