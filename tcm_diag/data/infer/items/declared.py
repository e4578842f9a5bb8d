"""Items as a scale, `--kind` or `--levels` declares them."""

from dataclasses import replace

from tcm_diag.data.codebook import yes_no_item
from tcm_diag.data.decisions import Decision
from tcm_diag.data.infer.answers import Answers
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.items.numbers import coded_as
from tcm_diag.data.infer.items.positive import ask_which_is_yes
from tcm_diag.data.infer.items.wordings import of_categories
from tcm_diag.data.item import Item, Kind
from tcm_diag.data.table import few
from tcm_diag.data.words import is_number, key
from tcm_diag.messages import Message
from tcm_diag.problems import InputError, Remedy

_MOST_CATEGORIES = 1000


def as_declared(item: Item, answers: Answers, context: Context) -> Item:
    """The item that the cells suggest, changed as `--kind` and `--levels` say."""
    kind: Kind | None = context.request.kind.get(item.name)
    levels = context.request.levels.get(item.name)
    if len(answers.levels) + len(answers.said) > _MOST_CATEGORIES:
        raise InputError(
            "Column {column} has over {count} different answers, too many for categories or grades.",
            column=item.name,
            count=_MOST_CATEGORIES,
        )
    if item.kind == "numeric" or (kind and not answers.said):
        own = "categorical" if answers.said else kind or "graded"
        item = (
            of_categories(answers)
            if answers.said
            else coded_as(answers, own, answers.levels)
            if len(answers.levels) > 1
            else item
        )
    if levels:
        item = _in_order(item, answers, levels)
    elif kind == "graded" and item.kind == "categorical" and not answers.labelled:
        _ask_for_order(item, context)
    if kind == "binary" and len(item.values) != 2:
        ask_which_is_yes(answers, context)
        return yes_no_item(item.name)
    kind = kind or ("binary" if len(item.values) == 2 else "graded" if item.kind == "binary" else item.kind)
    dummies = item.dummies if item.name not in context.request.kind else kind == "categorical"
    return replace(item, kind=kind, dummies=dummies) if item.values else item


def _in_order(item: Item, answers: Answers, levels: tuple[str, ...]) -> Item:
    labels = answers.column.value_labels if answers.labelled else {}
    names = {key(name): name for name in (labels.get(key(level), level) for level in levels)}
    if not names.keys() & answers.given:
        raise InputError(
            "--levels names none of the answers in column {column}. Choose from {levels}.",
            column=item.name,
            levels=few(item.levels),
        )
    if len(names) == 1:  # only the reference was named
        names |= {key(level): level for level in item.levels}
    numbers = [float(word) for word in names if is_number(word)]
    if len(numbers) == len(names) and numbers == sorted(numbers):
        return replace(item, values=tuple(numbers), levels=tuple(names), spellings=())
    old = dict(zip(map(key, item.levels), item.values, strict=True))
    places = {old[word]: float(place) for place, word in enumerate(names) if word in old}
    spellings = tuple((w, places[value]) for w, value in item.spellings if value in places and w not in names)
    values = tuple(map(float, range(len(names))))
    return replace(item, values=values, levels=tuple(names.values()), spellings=spellings, dummies=True)


def _ask_for_order(item: Item, context: Context) -> None:
    question = Message(
        "Column {column} of {file} is graded, but the order of its answers is not known. What is it?",
        column=item.name,
        file=context.table.source,
    )
    answer = Message("List them from the lowest, changing this order as needed")
    remedy = Remedy(answer, {"levels": {item.name: list(item.levels)}})
    context.decisions.append(
        Decision(item.name, "unknown_order", "open", question, (remedy,), values=item.levels)
    )
