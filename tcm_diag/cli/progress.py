"""Progress on standard error."""

import sys
import time
from typing import Self

import click

from tcm_diag.messages import translate
from tcm_diag.pace import Pace

_SECONDS_BETWEEN = {True: 0.1, False: 10.0}  # on a terminal, and in a log


class ProgressLine:
    """Rewrites one line on a terminal; elsewhere writes a line now and then."""

    def __init__(self, lang: str) -> None:
        self.lang, self.on_terminal = lang, sys.stderr.isatty()
        self.shown, self.width = float("-inf"), 0
        self.pace = Pace()

    def __call__(self, done: int, total: int) -> None:
        now = time.monotonic()
        message = self.pace.after(done, total, now)
        if now - self.shown < _SECONDS_BETWEEN[self.on_terminal]:
            return
        line = translate(message, self.lang)
        self._clear()
        click.echo(line, err=True, nl=not self.on_terminal)
        self.shown, self.width = now, 2 * len(line)  # a Chinese character takes two columns

    def _clear(self) -> None:
        if self.on_terminal and self.width:
            click.echo("\r" + " " * min(self.width, 78) + "\r", err=True, nl=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._clear()
