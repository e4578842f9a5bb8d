"""To whom an item applies, such as a women's item to women."""

from dataclasses import replace

from tcm_diag.data.infer.context import Context
from tcm_diag.data.item import Item
from tcm_diag.data.scales.entries import item_of_entry
from tcm_diag.data.scales.scale import ScaleItem
from tcm_diag.data.words import YES_NO, is_number, key


def with_condition(item: Item, entry: ScaleItem, context: Context) -> Item:
    if not entry.applies_to or not context.scale or not (gate := context.scale.item(entry.applies_to.item)):
        return item
    codes = dict(item_of_entry("", gate).spellings) or YES_NO
    coded = any(choice.codes for choice in gate.choices)
    chosen = {answer if coded else codes[key(answer)] for answer in entry.applies_to.answers}
    # Under a scale that was only recognised, 1 may be either sex.
    believed = (word for word in sorted(codes) if context.known.whole or not is_number(word))
    applies = tuple((word, codes[word] in chosen) for word in believed)
    return gated(replace(item, depends_on=gate.names, applies=applies), context)


def gated(item: Item, context: Context) -> Item:
    """With the table's own header and cells for its condition, or with none if the table's are unknown."""
    if not item.depends_on or not (column := context.headers.get(*item.depends_on)):
        return item
    answers, applies = context.answers(column), dict(item.applies)
    if not answers.given <= applies.keys():  # with 0/1 where the scale has 1/2, 1 may be either
        return replace(item, depends_on=(), applies=())
    applies |= {
        cell: applies[word] for cell, word in zip(column.keys, answers.keys, strict=True) if word in applies
    }
    names = tuple(dict.fromkeys((column.name, *item.depends_on)))
    return replace(item, depends_on=names, applies=tuple(sorted(applies.items())))
