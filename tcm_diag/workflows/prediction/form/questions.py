"""What the form asks, in the questionnaire's order."""

from dataclasses import dataclass
from typing import Any

from tcm_diag.data.item import Item
from tcm_diag.models.model import Model
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.prediction.printed import answers_in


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
    hint: str = ""
    condition: dict[str, Any] | None = None  # the question that it depends on, and for which answers
    otherwise: float | None = None  # its answer where it does not apply


def questions_of(model: Model, words: Wording) -> list[Question]:
    return [_question(item, words) for item in model.items]


def _question(item: Item, words: Wording) -> Question:
    is_number = item.kind == "numeric"
    return Question(
        item.name,
        words.title(item.name),
        "",
        True,
        None if is_number else answers_in(item, words.lang),
        0 if item.kind == "binary" else None,
        item.unit,
        item.span or None,
        item.span if item.span and item.declared else None,
    )
