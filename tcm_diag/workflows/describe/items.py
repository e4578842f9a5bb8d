"""Which items are symptoms."""

from tcm_diag.data.item import Item
from tcm_diag.data.words import NO, YES_NO, key


def is_yes_no(item: Item) -> bool:
    return item.kind == "binary" and key(item.levels[0]) in {*NO, "-1"} and key(item.levels[1]) in YES_NO


def is_symptom(item: Item) -> bool:
    """Whether its first answer means absent, and the others present."""
    return is_yes_no(item) or (item.kind == "graded" and key(item.levels[0]) in {*NO, "-1"})
