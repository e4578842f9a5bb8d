"""Aligned plain-text tables."""

import shutil

from tcm_diag.report.result import Result
from tcm_diag.report.wording import SIMULATED, Wording


def console_width() -> int:
    return shutil.get_terminal_size((100, 24)).columns


def as_text(result: Result, words: Wording, width: int) -> str:
    parts = [words.say(SIMULATED)] if result.simulated else []
    parts += [
        f"{name}\n{table.head(100).round(3).to_string(index=False)}" for name, table in result.tables.items()
    ]
    return "\n\n".join([*parts, *map(words.say, result.findings)])
