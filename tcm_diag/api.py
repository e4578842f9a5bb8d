"""One function a command. Editors read them in `api.pyi`, which `.ci/write_stub.py` writes."""

from tcm_diag.workflows.catalogue import COMMANDS
from tcm_diag.workflows.functions import as_function

globals().update({name: as_function(command) for name, command in COMMANDS.items() if command.returns})
