"""The `Item` that an entry of a scale declares."""

from dataclasses import replace
from functools import lru_cache

from tcm_diag.data.codebook import yes_no_item
from tcm_diag.data.item import Item
from tcm_diag.data.quantities import limit, stand_in
from tcm_diag.data.scales.scale import Answered, ScaleItem
from tcm_diag.data.words import YES_NO, key, normal
from tcm_diag.messages import LANGUAGES


@lru_cache(maxsize=1024)
def item_of_entry(name: str, entry: Answered) -> Item:
    """With its levels in the language of the header `name`."""
    kind = entry.kind if isinstance(entry, ScaleItem) else "binary"
    dummies = isinstance(entry, ScaleItem) and (entry.dummies or kind == "categorical")
    if isinstance(entry, ScaleItem) and kind == "numeric":
        limits = tuple((text, stand_in(*found)) for text in entry.limits if (found := limit(normal(text))))
        span, comma = tuple(map(float, entry.range or ())), entry.decimal == ","
        return Item(name, kind, declared=bool(span), span=span, unit=entry.unit, comma=comma, limits=limits)
    if not entry.choices:
        return replace(yes_no_item(name), declared=True, dummies=dummies)
    choices = {float(choice.value): choice for choice in entry.choices}
    coded = any(choice.codes for choice in entry.choices)
    meanings = [YES_NO.get(key(choice.title("en"))) for choice in entry.choices]
    if (
        not coded and len(meanings) == 2 and set(meanings) == {0, 1}
    ):  # so 1 = yes, 2 = no points the usual way
        choices = {float(i): entry.choices[meanings.index(i)] for i in (0, 1)}
    spellings = {
        key(word): value
        for value, choice in choices.items()
        for word in (*(choice.codes if coded else [choice.value]), *choice.names)
    }
    titles = {lang: tuple(choice.title(lang) for choice in choices.values()) for lang in LANGUAGES}
    return Item(
        name,
        kind,
        tuple(choices),
        titles["en" if name.isascii() else "zh"],
        dummies,
        declared=True,
        spellings=tuple(spellings.items()),
        translations=tuple(titles.items()) if titles["en"] != titles["zh"] else (),
    )
