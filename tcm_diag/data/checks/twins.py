"""Listed names that are probably one thing written in two ways, such as 口干咽燥 and 咽干口燥."""

from collections import defaultdict
from collections.abc import Iterator

from tcm_diag.data.codebook import Codebook
from tcm_diag.data.words import ANSWERS, normal
from tcm_diag.messages import Message
from tcm_diag.problems import Problem


def near_twins(codebook: Codebook) -> Iterator[Problem]:
    for split in (split for split in codebook.splits if not split.pair):
        alike = defaultdict(list)
        for name in split.parts:
            alike[_ingredients(name.removeprefix(f"{split.columns[0]}="))].append(name)
        for first, *others in (names for parts, names in alike.items() if parts and len(names) > 1):
            sentence = Message(
                "{column} lists both {first} and {others}. If they mean the same, write them alike, or make "
                "one an alias of the other in a scale.",
                column=split.columns[0],
                first=first,
                others=others,
            )
            yield Problem("near_twins", sentence, first, ", ".join(others))


def _ingredients(name: str) -> tuple[str, ...]:
    """Its Chinese characters or its words, in any order and without those that add nothing."""
    if name.isascii():
        words = normal(name).replace("-", " ").split()
        return tuple(sorted(word.removesuffix("s") for word in words if word not in ("of", "in", "the")))
    return tuple(sorted(sign for sign in name if sign.isalnum() and sign not in ANSWERS["fillers"]))
