"""Writes tcm_diag/api.pyi from the commands' declarations. Run it after changing an option or a command."""

from inspect import Parameter
from pathlib import Path
from textwrap import indent

from tcm_diag.workflows.catalogue import COMMANDS
from tcm_diag.workflows.functions import docstring, signature

STUB = Path(__file__).parents[1] / "tcm_diag" / "api.pyi"
HEAD = """# Written by .ci/write_stub.py from the declarations of the options. Do not edit it.

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from tcm_diag.data.scales.scale import Scale
from tcm_diag.models.model import Model
from tcm_diag.report.files import Place
from tcm_diag.result import Result
from tcm_diag.workflows.common import Data
from tcm_diag.workflows.manuscript.paper import Manuscript
from tcm_diag.workflows.prediction.fit.run import Fitted
"""


def stub_text():
    parts = [HEAD]
    for command in COMMANDS.values():
        if command.returns:
            parameters = signature(command).parameters.values()
            lines = [str(part) for part in parameters]
            lines.insert(sum(part.kind is not Parameter.KEYWORD_ONLY for part in parameters), "*")
            listed = "".join(f"    {line},\n" for line in lines)
            text = indent(f'r"""{docstring(command)}\n"""', "    ")
            parts.append(f"def {command.name}(\n{listed}) -> {command.returns}:\n{text}\n")
    return "\n".join(parts)


if __name__ == "__main__":
    STUB.write_text(stub_text(), "utf-8", newline="\n")
