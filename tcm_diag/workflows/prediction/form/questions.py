"""What the form asks, in the questionnaire's order."""

from dataclasses import dataclass
from typing import Any

from tcm_diag.data.item import Item
from tcm_diag.messages import Message
from tcm_diag.models.model import Model
from tcm_diag.report.wording import Wording


@dataclass(frozen=True)
class Question:
    """An item as the page's script and template know it. An answer is a choice's position, or a number."""

    name: str
    title: str
    dimension: str
    used: bool  # by the model; otherwise it only settles which questions apply
    choices: tuple[str, ...] | None  # None for a measurement
    no: int | None  # which choice is no, if it is a yes/no question
    unit: str
    span: tuple[float, ...] | None  # the measurements that the model knows
    limits: tuple[float, ...] | None  # those that its scale allows
    spelt: dict[str, float]  # results such as <5, and the number that stands for each
    hint: str  # whom it is for
    condition: dict[str, Any] | None  # the question that it depends on, and for which answers
    otherwise: float | None  # its answer where it does not apply
    rivals: list[int]  # the questions whose findings exclude this one's


def questions_of(model: Model, words: Wording) -> list[Question]:
    """The model's items, and those that say whether they apply."""
    codebook = model.codebook
    by_name = {item.name: item for item in (*codebook.gates, *model.items)}
    items = sorted(by_name.values(), key=codebook.place_of)
    places = {item.name: place for place, item in enumerate(items)}
    return [_question(item, model, places, words) for item in items]


def _question(item: Item, model: Model, places: dict[str, int], words: Wording) -> Question:
    is_number, used = item.kind == "numeric", item in model.items
    hint, condition, otherwise = "", None, None
    if used and (found := model.codebook.condition_of(item)):
        gate, answers = found[0], [found[0].values.index(value) for value in found[1]]
        names = [gate.answers_in(words.lang)[answer] for answer in answers]
        hint = words.say(Message("Only if {item} is {answers}", item=words.title(gate.name), answers=names))
        condition = {"question": places[gate.name], "answers": answers}
        otherwise = item.skipped if is_number or item.skipped is None else item.values.index(item.skipped)
    return Question(
        name=item.name,
        title=words.title(item.name),
        dimension=model.codebook.dimension_of(item, words.lang),
        used=used,
        choices=None if is_number else item.answers_in(words.lang),
        no=0 if item.is_yes_no else None,
        unit=item.unit,
        span=item.span or None,
        limits=item.span if item.span and item.declared else None,
        spelt=dict(item.limits),
        hint=hint,
        condition=condition,
        otherwise=otherwise,
        rivals=_rivals(item, model, places),
    )


def _rivals(item: Item, model: Model, places: dict[str, int]) -> list[int]:
    findings = {one.name for one in model.items if one.kind != "categorical" and one.values[:1] == (0,)}
    groups = (findings.intersection(group) for group in model.training.get("exclusive", ()))
    names = {name for group in groups if item.name in group for name in group}
    return sorted(places[name] for name in names - {item.name})
