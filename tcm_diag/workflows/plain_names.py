"""What to call each flag and command for a reader who has no command line."""

from tcm_diag.messages import Message
from tcm_diag.values import Choice
from tcm_diag.workflows.catalogue import COMMANDS

_OPTIONS = [option for command in COMMANDS.values() for option in command.keywords.values()]

PLAIN_NAMES: dict[str, str] = {
    **{option.flag: option.title for option in _OPTIONS},
    **{
        f"{option.flag} {code}": title
        for option in _OPTIONS
        if isinstance(option.kind, Choice)
        for code, title in option.kind.titles.items()
    },
    **{f"tcm-diag {name}": command.title for name, command in COMMANDS.items()},
    "--out": Message("The whole folder (zip)"),
}
