"""A result's names, headings and codes as a reader of one language sees them."""

from dataclasses import dataclass

from tcm_diag.messages import Message, translate
from tcm_diag.report.result import Result

SIMULATED = Message("SIMULATED DATA: these are not real patients, and no figure here is clinical evidence.")


@dataclass(frozen=True)
class Wording:
    result: Result
    lang: str

    def say(self, text: str) -> str:
        return str(translate(text, self.lang))
