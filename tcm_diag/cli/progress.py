"""Progress on standard error."""

import sys
import time
from typing import Self

import click

from tcm_diag.messages import Message, translate

_SECONDS_BETWEEN = {True: 0.1, False: 10.0}  # on a terminal, and in a log
_SECONDS_TO_ESTIMATE = 1.0  # workers finish in bursts, and one burst says nothing of the pace


class ProgressLine:
    """Rewrites one line on a terminal; elsewhere writes a line now and then."""

    def __init__(self, lang: str) -> None:
        self.lang, self.on_terminal = lang, sys.stderr.isatty()
        self.shown, self.width = float("-inf"), 0
        self.done, self.first = sys.maxsize, (0, 0.0)

    def __call__(self, done: int, total: int) -> None:
        now = time.monotonic()
        if done <= self.done:  # a count begins; reading and compiling came before, and will not recur
            self.first = done, now
        self.done = done
        if now - self.shown < _SECONDS_BETWEEN[self.on_terminal]:
            return
        line = translate(self._message(done, total, now), self.lang)
        self._clear()
        click.echo(line, err=True, nl=not self.on_terminal)
        self.shown, self.width = now, 2 * len(line)  # a Chinese character takes two columns

    def _message(self, done: int, total: int, now: float) -> Message:
        before, started = self.first
        if now - started < _SECONDS_TO_ESTIMATE:
            return Message("{done} of {total} done", done=done, total=total)
        minutes, seconds = divmod(round((now - started) * (total - done) / (done - before)), 60)
        return Message(
            "{done} of {total} done, about {minutes}:{seconds:02} left",
            done=done,
            total=total,
            minutes=minutes,
            seconds=seconds,
        )

    def _clear(self) -> None:
        if self.on_terminal and self.width:
            click.echo("\r" + " " * min(self.width, 78) + "\r", err=True, nl=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._clear()
