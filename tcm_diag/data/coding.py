"""From answers to numbers: first the `Item` that a column is, then each answer's value under it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from tcm_diag.arrays import Bools, Floats
from tcm_diag.data.answers import FEW, UNANSWERED, Answers, Style
from tcm_diag.data.item import Item, Kind
from tcm_diag.data.scale import ScaleItem
from tcm_diag.data.words import (
    CROSSES,
    INAPPLICABLE,
    LADDERS,
    NO,
    SIGNS,
    YES_NO,
    Ladder,
    bare_answer,
    is_number,
    key,
    number_text,
)

MOST_GRADES = 7
NEARLY_ALL = 0.9  # past this share, the other answers are slips and not categories
_YES_NO_WORDS = (("no", 0.0), ("yes", 1.0))


@dataclass(frozen=True, eq=False)
class Coded:
    """For each distinct cell of a column."""

    values: Floats  # NaN if it is missing or outside
    outside: Bools  # it is none of the item's answers
    inapplicable: Bools


def yes_no_item(name: str) -> Item:
    return Item(name, "binary", (0.0, 1.0), ("0", "1"))


def infer_item(answers: Answers, as_is: bool = False) -> Item:
    """The item that a column appears to be. With `as_is`, -1/+1 are not turned into 0/1."""
    words = {word for word in answers.given if not is_number(word)}
    if not words or (words <= NO and not answers.given <= set(YES_NO) and len(answers.levels) > 1):
        return _of_numbers(answers, as_is, zero=bool(words) and _may_be_zero(answers.levels))
    measured = len(answers.levels) > 10 or (answers.levels % 1).any() or words <= {"inf", "-inf"}
    if measured and len(answers.levels):
        return _of_numbers(answers, as_is)
    plain = {bare_answer(word): word for word in answers.given}
    for ladder in LADDERS if len(plain) == len(answers.given) else ():
        if set(plain) <= set(ladder):
            return _on_ladder(answers, ladder | {word: ladder[bare] for bare, word in plain.items()})
    if not answers.labelled or len(answers.levels):
        if len(answers.levels) > 1 and answers.share(words) < 1 - NEARLY_ALL:
            return _of_numbers(answers, as_is)
        for ladder in LADDERS:
            places = {ladder[word] for word in answers.given if word in ladder}
            strays = answers.given - set(ladder)
            slips = answers.share(strays) < (1 - NEARLY_ALL if answers.count(strays) < 3 else 0.01)
            if len(places) > 1 and (slips or all(map(is_number, strays))):
                return _on_ladder(answers, ladder)
    return _of_categories(answers)


def _may_be_zero(levels: Floats) -> bool:
    """无 is 0 among years of smoking. Among albumin values it can only mean that there was no test."""
    return len(levels) <= 10 or levels[0] < levels[-1] / 5


def _has_double_strokes(answers: Answers) -> bool:
    """Whether a 0/1 column holds a rare 10 or 11, which would otherwise make it a measurement."""
    if len(answers.levels) > 4 or not {0, 1} < set(answers.levels) <= {0, 1, 10, 11, 111}:
        return False
    return answers.share({"0", "1"}) > 0.95


def _of_numbers(answers: Answers, as_is: bool, zero: bool = False) -> Item:
    name, levels = answers.column.name, np.union1d(answers.levels, [0.0]) if zero else answers.levels
    few = set(levels[:3].tolist())
    if as_is and few and few <= {-1, 1} and -1 in few and len(levels) < 3:
        levels = np.array([-1.0, 1.0])
    elif (
        few <= {0, 1} or (few <= {-1, 1} and len(levels) < 3) or (not as_is and _has_double_strokes(answers))
    ):
        return yes_no_item(name)
    values = tuple(levels[: FEW + 1].tolist())
    names = tuple(map(number_text, values))
    nominal = len(levels) <= FEW and set(names) <= set(answers.column.value_labels)
    is_grades = len(levels) <= MOST_GRADES and all(
        abs(value) <= 10 and value * 4 % 1 == 0 for value in values
    )
    if len(levels) > 1 and (nominal or is_grades) and not answers.unit:
        unordered = nominal and not answers.column.ordered
        kind: Kind = "binary" if len(levels) == 2 else "categorical" if unordered else "graded"
        return Item(name, kind, values, names, dummies=kind == "categorical")
    return Item(name, "numeric", span=(float(levels[0]), float(levels[-1])), unit=answers.unit)


def _on_ladder(answers: Answers, ladder: Ladder) -> Item:
    names = {ladder[word]: answers.title(word) for word in sorted(answers.given & set(ladder))}
    if max(ladder.values()) == 1:  # both answers exist, though everyone may have given the same
        for word, place in ladder.items():
            names.setdefault(place, word)
    values = tuple(sorted(names))
    codes = answers.column.value_labels.items() if answers.labelled else ()
    spellings = tuple((code, ladder[key(label)]) for code, label in codes if ladder.get(key(label)) in names)
    kind: Kind = "binary" if len(values) == 2 else "graded"
    levels = tuple(names[value] for value in values)
    return Item(answers.column.name, kind, values, levels, dummies=True, spellings=spellings)


def _of_categories(answers: Answers) -> Item:
    column = answers.column
    codes = {key(label): code for code, label in reversed(column.value_labels.items())}
    if answers.labelled and all(is_number(codes.get(word, "")) for word in answers.given):
        values = {word: float(codes[word]) for word in sorted(answers.given, key=lambda w: float(codes[w]))}
    else:
        declared = [word for label in column.value_labels.values() if (word := key(label)) in answers.given]
        order = dict.fromkeys([*declared, *sorted(answers.given)])
        values = {word: float(place) for place, word in enumerate(order)}
    if not column.ordered:
        for word in sorted(INAPPLICABLE & set(answers.words.values()))[:1]:
            values[word] = max(values.values()) + 1
    kind: Kind = "binary" if len(values) == 2 else "graded" if column.ordered else "categorical"
    spellings = tuple((codes[word], value) for word, value in values.items() if codes.get(word, word) != word)
    levels = tuple(map(answers.title, values))
    return Item(column.name, kind, tuple(values.values()), levels, dummies=True, spellings=spellings)


def item_of_scale(name: str, entry: ScaleItem) -> Item:
    """The item as a scale declares it, with its levels in the header's language."""
    if entry.kind == "numeric":
        return Item(
            name, "numeric", declared=entry.range is not None, span=tuple(map(float, entry.range or ()))
        )
    if not entry.choices:
        return replace(yes_no_item(name), declared=True)
    choices = {float(choice.value): choice for choice in entry.choices}
    meanings = [YES_NO.get(key(choice.title("en"))) for choice in entry.choices]
    if len(meanings) == 2 and set(meanings) == {0, 1}:  # so 1 = yes, 2 = no points the usual way
        choices = {float(i): entry.choices[meanings.index(i)] for i in (0, 1)}
    spellings = {key(word): value for value, c in choices.items() for word in (c.value, *c.names)}
    levels = tuple(choice.title("en" if name.isascii() else "zh") for choice in choices.values())
    dummies = entry.kind == "categorical"
    return Item(name, entry.kind, tuple(choices), levels, dummies, True, spellings=tuple(spellings.items()))


def with_positive(answers: Answers, positive: Collection[str]) -> Item:
    """The yes/no item in which the `positive` answers, or the answers with those codes, mean yes."""
    column = answers.column
    codes = {code: key(label) for code, label in column.value_labels.items() if answers.labelled}
    yes = {codes.get(word, word) for word in positive}
    values = {word: float(word in yes) for word in sorted(answers.given | yes)}
    names = ["/".join(answers.title(w) for w, value in values.items() if value == side) for side in (0, 1)]
    values |= {code: values[word] for code, word in codes.items() if word in values}
    spellings = tuple((dict(_YES_NO_WORDS) | values).items())
    return Item(column.name, "binary", (0.0, 1.0), (names[0] or "no", names[1]), spellings=spellings)


def code(answers: Answers, item: Item, style: Style, ticks: bool = False) -> Coded:
    """Each distinct answer's value. With `ticks`, a blank is the item's lowest answer."""
    if item.kind == "numeric":
        values, lowest = answers.numbers.copy(), min([0.0, *item.span])
        coding = dict.fromkeys(NO - {"-"}, 0.0) if min(item.span, default=0) <= 0 else {}
        words = answers.words
    else:
        values, lowest = np.full(len(answers.numbers), np.nan), item.values[0]
        coding = _best_coding(answers, item)
        words = dict(enumerate(answers.keys))
    if style.crossed and item.kind == "binary":
        coding |= dict.fromkeys(CROSSES, item.values[-1])
    if ticks:
        coding[""] = lowest
    own = [coding[word] for word in sorted(INAPPLICABLE) if word in coding]
    coding = dict.fromkeys(INAPPLICABLE, own[0] if own else lowest) | coding
    outside, inapplicable = np.zeros((2, len(values)), bool)
    for place, word in words.items():
        values[place] = coding.get(word, np.nan)
        outside[place] = word not in coding and word not in UNANSWERED and word != "-"
        inapplicable[place] = word in INAPPLICABLE
    if item.kind == "numeric" and item.declared:
        outside |= (answers.numbers < item.span[0]) | (answers.numbers > item.span[1])
        values[outside] = np.nan
    return Coded(values, outside, inapplicable)


def _best_coding(answers: Answers, item: Item) -> dict[str, float]:
    """The coding that reads most of the column. One column never mixes two ways of numbering."""
    best, least = {}, np.inf
    for coding in _codings(item):
        if not (unread := answers.given - set(coding)):
            return coding
        if (count := answers.count(unread)) < least:
            best, least = coding, count
    return best


def _codings(item: Item) -> Iterator[dict[str, float]]:
    """The item's own spellings, and then the other words and numbers for the same answers."""
    own = dict(zip(map(key, item.levels), item.values, strict=True)) | dict(item.spellings)
    yield own
    words = {word: value for word, value in own.items() if not is_number(word)}
    unnamed = {word: value for word, value in own.items() if value not in words.values()}
    plain = all(YES_NO.get(word, SIGNS.get(word)) == (value > 0) for word, value in own.items())
    alike = []
    for ladder in LADDERS:
        values = {ladder[word]: value for word, value in (unnamed | words).items() if word in ladder}
        if ladder in (YES_NO, SIGNS) and item.values in ((0, 1), (-1, 1)) and plain:
            values = dict(enumerate(item.values))
        # Bare numbers are grades only if they start at none: 1 to 4 need not be mild to very severe.
        if set(values.values()) == set(item.values) and (words or 0 in values):
            alike.append({word: values[place] for word, place in ladder.items() if place in values})
    for coding in alike:
        yield {word: value for word, value in coding.items() if not is_number(word)} | own
    for coding in alike if not item.declared or item.kind == "binary" else ():
        yield coding | words
