"""The natural order of a column's words, if they have one."""

import re
from collections.abc import Collection
from itertools import pairwise

from tcm_diag.data.infer.answers import Answers
from tcm_diag.data.quantities import limit, quantity
from tcm_diag.data.words import ANSWERS, LADDERS, Ladder, bare_answer, numbered, words_of

_ORDERS = tuple(map(numbered, ANSWERS["orders"]))
_DEGREES = {"": 2.0} | numbered(ANSWERS["degrees"])
_NEUTRAL = set(words_of(ANSWERS["neutral"]))
_BAND = re.compile(r"(.+?) ?(?:-+|~|至|到| to ) ?(.*)")
_MOST_RUNGS = 12


def natural_order(answers: Answers) -> Ladder | None:
    """Each answer's number, and those of the other words for the same answers."""
    plain = {bare_answer(word): word for word in answers.given}
    if not answers.said or len(plain) != len(answers.given) or len(plain) > _MOST_RUNGS * 3:
        return None
    fitting = [ladder for ladder in LADDERS if plain.keys() <= ladder.keys()]
    found = [*fitting, *map(_from_zero, _other_orders(plain))]
    if not found:
        return None
    # Words that share a rung, as 轻 and 轻度 do, are one answer only if no other order tells them apart.
    best = max(found, key=lambda ladder: len({ladder[word] for word in plain}))
    return best | {word: best[bare] for bare, word in plain.items()}


def _other_orders(words: Collection[str]) -> list[Ladder]:
    orders = [{word: order[word] for word in words} for order in _ORDERS if all(w in order for w in words)]
    return [*orders, *filter(None, [_by_degree(words), _by_band(words)])] if len(words) > 1 else []


def _from_zero(order: Ladder) -> Ladder:
    rungs = sorted(set(order.values()))
    return {word: float(rungs.index(place)) for word, place in order.items()}


def _by_degree(words: Collection[str]) -> Ladder | None:
    """One word in several degrees, as in 不满意, 一般, 比较满意, or in 未复发 and 复发."""
    spelt = {word: _unopposed(word) for word in words if word not in _NEUTRAL}
    first = min(spelt.values(), default="")
    for stem in sorted(first[len(degree) :] for degree in _DEGREES if first.startswith(degree)):
        degrees = {word: _DEGREES.get(text.removesuffix(stem), 0) for word, text in spelt.items()}
        if stem and all(degrees.values()) and all(text.endswith(stem) for text in spelt.values()):
            return dict.fromkeys(words, 0.0) | degrees if len(spelt) > 1 else None
    return None


def _unopposed(word: str) -> str:
    for other, same in ANSWERS["opposites"].items():
        word = word.replace(other, same)
    return word


def is_negation(answers: Answers) -> bool:
    """Whether its two words are something and its absence, as 复发 and 未复发 are."""
    return len(answers.given) == 2 and sorted((_by_degree(answers.given) or {}).values()) == [-2, 2]


def _by_band(words: Collection[str]) -> Ladder | None:
    """Ranges of a number, as in <18, 18-40 and 41岁以上."""
    places, ranges = {}, 0
    for word in words:
        if found := limit(word):
            places[word] = found[1] + (-0.5 if found[0] == "below" else 0.5) * 1e-6
        elif (band := _BAND.fullmatch(word)) and (low := quantity(band[1])) and quantity(band[2] or "0"):
            places[word], ranges = low[0] + 1e-6, ranges + 1
        elif low := quantity(word):
            places[word] = low[0]
        else:
            return None
    units = {unit for word in words for unit in re.findall(r"[年月周天]", word)}
    is_distinct = all(a < b for a, b in pairwise(sorted(places.values())))
    only_limits = all(map(limit, words))
    return places if (ranges or only_limits) and is_distinct and len(units) < 2 else None
