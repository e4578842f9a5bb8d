"""How far a run has come and how long is left, for a terminal or a page."""

import sys

from tcm_diag.messages import Message

_SECONDS_TO_ESTIMATE = 1.0  # workers finish in bursts, and one burst says nothing of the pace


class Pace:
    """Estimates the time left from the counts that it is given."""

    def __init__(self) -> None:
        self._done, self._first = sys.maxsize, (0, 0.0)

    def after(self, done: int, total: int, now: float) -> Message:
        if done <= self._done:  # a count begins; reading and compiling came before, and will not recur
            self._first = done, now
        self._done = done
        before, started = self._first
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
