"""An item made complete for one column: each readable cell is listed with its value, or as missing."""

from collections.abc import Iterator
from dataclasses import replace

from tcm_diag.data.infer.answers import GAP, Answers
from tcm_diag.data.item import Item
from tcm_diag.data.words import CROSSES, INAPPLICABLE, LADDERS, NO, SIGNS, YES_NO, bare_answer, is_number, key

_WORDS_FOR_NONE = NO - {"-", "0"}


def spelled_for(item: Item, answers: Answers, crossed: bool = False) -> Item:
    """`crossed` says that a cross is a tick. Cells that are left out of the result are unreadable."""
    column = answers.column
    if item.kind == "numeric":
        own, words = dict(item.spellings), answers.words
        coding = (dict.fromkeys(_WORDS_FOR_NONE, 0.0) if min(item.span, default=0) <= 0 else {}) | own
    else:
        own, words = _own(item), dict(enumerate(answers.keys))
        coding = _best_coding(answers, item, own)
        own = {word: value for word, value in own.items() if coding.get(word) == value}
    if crossed and item.kind == "binary":
        coding = coding | dict.fromkeys(CROSSES, item.values[-1])
    cells, gaps = {}, []
    for place, word in words.items():
        value = coding.get(word, item.skipped if word in INAPPLICABLE else None)
        if value is not None:
            cells[column.key(place)] = value
        elif word in (GAP, "-") or word in INAPPLICABLE or (not word and not item.ticks):
            gaps.append(column.key(place))
    codes = ((code, key(label)) for code, label in column.value_labels.items() if answers.labelled)
    spellings = own | {code: coding[word] for code, word in codes if word in coding} | cells
    missing = sorted({*item.missing, *answers.missing, *gaps} - cells.keys())
    kept = sorted((word, value) for word, value in spellings.items() if word not in missing)
    return replace(item, spellings=tuple(kept), missing=tuple(missing))


def unread(item: Item, answers: Answers) -> set[str]:
    """The answers that an item of choices has no value for."""
    return answers.given - _best_coding(answers, item, _own(item)).keys()


def with_skipped(item: Item) -> Item:
    """With the value of those to whom it does not apply: their own category, the lowest answer, or none."""
    if item.kind == "numeric":  # an age at menopause is never 0
        return replace(item, skipped=0.0 if item.depends_on and min(item.span, default=0) <= 0 else None)
    own = [value for value, level in zip(item.values, item.levels, strict=True) if key(level) in INAPPLICABLE]
    return replace(item, skipped=(*own, *item.values)[0])


def _own(item: Item) -> dict[str, float]:
    return dict(zip(map(key, item.levels), item.values, strict=True)) | dict(item.spellings)


def _best_coding(answers: Answers, item: Item, own: dict[str, float]) -> dict[str, float]:
    """The coding that reads most of the column. One column never mixes two ways of numbering."""
    if answers.given <= own.keys():
        return own
    best, least = own, answers.count(answers.given - own.keys())
    for coding in _other_codings(item, own):
        plain = {word: coding[bare] for word in answers.said if (bare := bare_answer(word)) in coding}
        if (count := answers.count(answers.given - coding.keys() - plain.keys())) < least:
            best, least = plain | coding, count
    return best


def _other_codings(item: Item, own: dict[str, float]) -> Iterator[dict[str, float]]:
    """Other words for the same answers, and then other numbers."""
    words = {bare_answer(word): value for word, value in own.items() if not is_number(word)}
    unnamed = {word: value for word, value in own.items() if value not in words.values()}
    alike = []
    for ladder in LADDERS:
        values = {ladder[word]: value for word, value in (unnamed | words).items() if word in ladder}
        if (ladder is YES_NO or ladder is SIGNS) and item.is_yes_no:
            values = dict(enumerate(item.values))
        # Bare numbers are grades only if they start at none: 1 to 4 need not be mild to very severe.
        if set(values.values()) == set(item.values) and (words or 0 in values):
            alike.append({word: values[place] for word, place in ladder.items() if place in values})
    yield words | own
    for coding in alike:
        yield {word: value for word, value in coding.items() if not is_number(word)} | own
    for coding in alike if not item.declared or item.kind == "binary" else ():
        yield coding | words
