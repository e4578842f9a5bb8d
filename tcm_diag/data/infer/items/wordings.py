"""A column of words: yes/no, grades in their natural order, or categories."""

from tcm_diag.data.infer.answers import Answers
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.items.orders import natural_order
from tcm_diag.data.item import Item, Kind
from tcm_diag.data.words import ANSWERS, INAPPLICABLE, LADDERS, NO, YES_NO, Ladder, is_number, key, words_of
from tcm_diag.messages import Message

_REFERENCES = NO | set(words_of(ANSWERS["references"]))
NEARLY_ALL = 0.9  # past this share, the other answers are slips and not categories


def of_words(answers: Answers, context: Context) -> Item:
    column = answers.column
    declared = Message("The file's own labels say so") if answers.labelled else None
    if ladder := natural_order(answers) or _despite_slips(answers):
        item = on_ladder(answers, ladder)
        reason = (
            Message("It holds no and yes") if item.is_yes_no else Message("Its words have a natural order")
        )
    else:
        item, reason = of_categories(answers), Message("Its words have no known order")
    if item.kind == "categorical" and {YES_NO.get(word) for word in answers.given} >= {0, 1, None}:
        reason = Message("Read as categories, since they hold other words beside yes and no")
        context.decide(column, "kind", "assumed", reason)
    else:
        context.decide(column, "kind", "declared" if declared else "clear", declared or reason)
    return item


def _despite_slips(answers: Answers) -> Ladder | None:
    """The ladder that nearly all answers are on. The others are then asked about."""
    for ladder in LADDERS if not answers.labelled or len(answers.levels) else ():
        if len({ladder[word] for word in answers.given if word in ladder}) > 1:
            strays = answers.given - ladder.keys()
            rare = answers.share(strays) < (1 - NEARLY_ALL if answers.count(strays) < 3 else 0.01)
            if rare or all(map(is_number, strays)):
                return ladder
    return None


def on_ladder(answers: Answers, ladder: Ladder) -> Item:
    given = sorted(answers.given & ladder.keys())
    names = {ladder[word]: answers.title(word) for word in given}
    if max(ladder.values()) == 1:  # both answers exist, though everyone may have given the same
        for word, place in ladder.items():
            names.setdefault(place, word)
    values = tuple(sorted(names))
    kind: Kind = "binary" if len(values) == 2 else "graded"
    spellings = tuple((word, ladder[word]) for word in given)
    return Item(answers.name, kind, values, tuple(map(names.__getitem__, values)), True, spellings=spellings)


def of_categories(answers: Answers) -> Item:
    column = answers.column
    codes = {key(label): code for code, label in reversed(column.value_labels.items())}
    if answers.labelled and all(is_number(codes.get(word, "")) for word in answers.given):
        values = {word: float(codes[word]) for word in sorted(answers.given, key=lambda w: float(codes[w]))}
    else:
        declared = [word for label in column.value_labels.values() if (word := key(label)) in answers.given]
        numbers = map(key, answers.levels.tolist())
        order = dict.fromkeys(
            [*declared, *numbers, *sorted(answers.said & _REFERENCES), *sorted(answers.said)]
        )
        values = {word: float(place) for place, word in enumerate(order)}
    if not column.ordered:
        for word in sorted(INAPPLICABLE & set(answers.words.values()))[:1]:
            values[word] = max(values.values(), default=-1) + 1
    kind: Kind = "binary" if len(values) == 2 else "graded" if column.ordered else "categorical"
    return Item(column.name, kind, tuple(values.values()), tuple(map(answers.title, values)), dummies=True)
