"""An open model, and the diagnosis of one patient by it."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from tcm_diag.messages import Message
from tcm_diag.models.catalogue import MODEL_TITLES
from tcm_diag.models.file.archive import load_model
from tcm_diag.problems import InputError
from tcm_diag.result import Result
from tcm_diag.workflows.catalogue import COMMANDS
from tcm_diag.workflows.prediction.form.page import has_form, label_title, wording_of
from tcm_diag.workflows.prediction.form.questions import Question, questions_of


class Line(NamedTuple):
    """What the model says of one syndrome, or of the outcome."""

    title: str
    probability: float
    cutoff: float
    diagnosed: bool
    raising: list[str]  # the answers that raised the probability most


class Bedside:
    """A model file, with the last patient's answers and what `predict` made of them."""

    def __init__(self, path: Path) -> None:
        self.path, self.model = path, load_model(path)
        self.has_form = has_form(self.model)
        self.items = {item.name: item for item in (*self.model.codebook.gates, *self.model.items)}
        self._last: tuple[Mapping[str, str], Result] | None = None

    @property
    def about(self) -> Message:
        return Message(
            "{kind}, fitted on {patients:,} patients. Questions: {items}.",
            kind=MODEL_TITLES[self.model.name],
            patients=self.model.training["patients"],
            items=len(self.model.items),
        )

    def questions(self, lang: str) -> list[Question]:
        return questions_of(self.model, wording_of(self.model, lang))

    def noes(self) -> dict[str, str]:
        """The answer that means no, for each yes/no question."""
        return {name: item.levels[0] for name, item in self.items.items() if item.is_yes_no}

    @property
    def unanswered(self) -> int:
        """Of the last patient's questions, without those that did not apply."""
        return int(self._last[1]["predictions"]["unanswered"].iloc[0]) if self._last else 0

    def diagnose(self, answers: Mapping[str, str]) -> None:
        """An empty answer is one that was not asked."""
        if answers and not any(answers.values()):
            raise InputError("Answer at least one question.")
        patient = dict(answers) or {"id": "1"}  # a model that asks nothing still needs a row
        self._last = answers, COMMANDS["predict"](self.model, patient, explain=True)

    def lines(self, answers: Mapping[str, str], lang: str) -> list[Line]:
        """The likeliest first. There are none unless these answers are the ones that were diagnosed."""
        if self._last is None or self._last[0] != answers:
            return []
        result, words = self._last[1], wording_of(self.model, lang)
        said = {}
        for question in self.questions(lang):
            named = dict(zip(self.items[question.name].levels, question.choices or (), strict=False))
            if answer := answers[question.name]:
                said[question.name] = f"{question.title} = {named.get(answer, answer)}"
        raising = result["explanations"].query("effect > 0")
        lines = [
            Line(
                label_title(self.model, row.label, words),
                row.probability,
                self.model.cutoffs[self.model.labels.index(row.label)],
                row.diagnosed,
                [said[item] for item in raising["item"][raising["label"] == row.label] if item in said],
            )
            for row in result["predictions"].dropna(subset="probability").itertuples()
        ]
        return sorted(lines, key=lambda line: (not line.diagnosed, -line.probability))
