"""Starting and stopping the app."""

import logging
import os
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from importlib import import_module
from pathlib import Path

from werkzeug.serving import make_server

from tcm_diag.app.desk import Desk
from tcm_diag.app.guard import Guard
from tcm_diag.app.pages.data import open_at_start
from tcm_diag.app.runs import Runner
from tcm_diag.app.scratch import private_folder
from tcm_diag.app.site import make_site
from tcm_diag.problems import InputError

_LOOPBACK = "127.0.0.1"
_TICK = 0.1  # seconds between looks at whether to stop


def serve(data: str | None, port: int, browser: bool, lang: str, announce: Callable[[str], None]) -> None:
    """Run until the user closes the app or presses Ctrl-C. `announce` is given its address."""
    # Python removes the semaphores of a worker that was stopped, and need not warn the user of it.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    with suppress(KeyboardInterrupt), running(lang, port, data) as (address, desk):
        announce(address)
        if browser:  # some browsers' commands do not return until they are closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        while not desk.closed.wait(_TICK):  # on Windows, Ctrl-C cannot interrupt one long wait
            pass


@contextmanager
def running(
    lang: str, port: int = 0, data: str | None = None, rehearse: bool = True
) -> Iterator[tuple[str, Desk]]:
    """Serve from a thread. Yields the address, with its secret, and the user's work."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # its log would print the secret at each request
    with (
        _listening(port) as listener,
        private_folder() as folder,
        closing(Runner((folder / "rehearsal", lang) if rehearse else None)) as runner,
    ):
        desk = Desk(folder, lang, runner)
        if data is not None:
            open_at_start(desk, Path(data).expanduser().absolute())
        host, secret = f"{_LOOPBACK}:{listener.getsockname()[1]}", secrets.token_urlsafe(24)
        guard = Guard(make_site(desk), host, secret)
        server = make_server(_LOOPBACK, 0, guard, threaded=True, fd=listener.fileno())
        threading.Thread(target=server.serve_forever, args=[_TICK], daemon=True).start()
        # The first page needs no NumPy, and the reader loads while the user looks for a file.
        threading.Thread(target=import_module, args=["tcm_diag.app.source"], daemon=True).start()
        try:
            yield f"http://{host}/{secret}/", desk
        finally:
            server.shutdown()


def _listening(port: int) -> socket.socket:
    """Not Werkzeug's own socket, which on Windows would share a port that is in use."""
    try:
        return socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise InputError(
            "Port {port} cannot be used ({reason}). Leave out --port, and a free one is chosen.",
            port=port,
            reason=os.strerror(error.errno or 0),
        ) from None
