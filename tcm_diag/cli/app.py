"""The `app` command. It is a face of its own, so it is not among the workflows."""

from typing import Any

import click

from tcm_diag.cli.running import tell, user_errors
from tcm_diag.messages import Message
from tcm_diag.option import Option
from tcm_diag.options import DATA, LANG
from tcm_diag.values import Switch, Whole

ABOUT = Message(
    "Open the whole toolkit in your browser.\nIt prints its address, and answers only on this computer."
)
FILE = DATA.but(help=Message("A patients' file to open at once."))
PORT = Option(
    "port", Whole(0, 65535), Message("Port"), Message("The port to listen on. By default, a free one.")
)
NO_BROWSER = Option("no_browser", Switch(), Message("No browser"), Message("Only print the address."), False)
OPTIONS = (PORT, NO_BROWSER, LANG)


def run_app(**flags: Any) -> None:
    with user_errors(flags["lang"]) as lang:
        port, lang = PORT.parse(flags["port"] or 0), LANG.parse(flags["lang"] or lang)
        from tcm_diag.app.serve import serve

        def announce(address: str) -> None:
            click.echo(address)
            tell(
                Message("The app is at the address above. Keep this window open; Ctrl-C closes the app."),
                lang,
            )

        serve(flags["data"], port, not flags["no_browser"], lang, announce)
