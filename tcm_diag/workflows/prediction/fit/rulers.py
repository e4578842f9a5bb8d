"""A nomogram: rulers one under another, whose labels never touch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from tcm_diag.messages import Message
from tcm_diag.report.figures.canvas import BLUE, EDGE, INK, WIDTH, Canvas, fitted, height_of, panels, width_of
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.prediction.fit.nomogram import FULL_SCALE

_NAMES, _ANSWERS = 1.75, 1.9  # the inches at which they wrap
_OVERHANG = 0.3  # of a label, past either end of the rulers
_TICK, _SPACE = 0.045, 0.06


@dataclass(frozen=True)
class Ruler:
    name: str
    marks: Sequence[tuple[float, str]]  # from 0 to 1 across the figure
    every_label: bool = False  # otherwise those that would touch are left off
    small_marks: Sequence[float] = ()
    is_scale: bool = False  # of points or probability, and not of an item
    is_even: bool = True  # in the spacing of its marks


class _Label(NamedTuple):
    mark: float  # in inches, as are the next two
    left: float
    right: float
    text: str
    lane: int  # even lanes are above the ruler and odd ones below


def draw_rulers(words: Wording, title: str, rulers: Sequence[Ruler]) -> Canvas:
    names = [fitted(ruler.name, _NAMES) for ruler in rulers]
    margin = max(map(width_of, names)) + _OVERHANG + 0.08
    across = WIDTH - 2 * EDGE - margin - _OVERHANG
    labels = [_labels(ruler, across) for ruler in rulers]
    for place, ruler in enumerate(rulers):
        if any(label.lane > 1 for label in labels[place]):  # the eye cannot tell whose tick is whose
            spelt = [
                (
                    mark,
                    words.say(
                        Message("{answer} ({points:.0f} points)", answer=text, points=FULL_SCALE * mark)
                    ),
                )
                for mark, text in ruler.marks
            ]
            labels[place] = _labels(replace(ruler, marks=spelt), across)
    heights, bottom = [], 0.0
    for name, own in zip(names, labels, strict=True):
        above, below = (max(_reach(own, side), height_of([name]) / 2) for side in (0, 1))
        heights.append(bottom + above + _SPACE)
        bottom = heights[-1] + below + _SPACE

    figure, (axes,) = panels(words, [title], 1, bottom, left=margin, right=_OVERHANG, beneath=-0.2)
    axes.set(xlim=(0, across), ylim=(bottom, 0))
    axes.set_axis_off()
    for ruler, name, own, y in zip(rulers, names, labels, heights, strict=True):
        axes.text(-margin, y, name, va="center")
        _draw(axes, ruler, own, y, across)
    return figure


def _labels(ruler: Ruler, across: float) -> list[_Label]:
    """Each in the nearest lane that has room. A measurement's ends come first."""
    marks = sorted(ruler.marks)
    if ruler.is_even and not ruler.every_label:
        marks = _thinned(marks, across)
    placed: list[_Label] = []
    for place, words in marks:
        text = fitted(words, _ANSWERS)
        half = width_of(text) / 2
        middle = min(max(place * across, half - _OVERHANG), across + _OVERHANG - half)
        taken = {
            label.lane
            for label in placed
            if label.left < middle + half + _SPACE and middle - half - _SPACE < label.right
        }
        lane = next(lane for lane in count() if lane not in taken)
        if lane < 2 or ruler.every_label:
            placed.append(_Label(place * across, middle - half, middle + half, text, lane))
    return placed


def _thinned(marks: list[tuple[float, str]], across: float) -> list[tuple[float, str]]:
    """Every mark, or every second or third and so on, until most have room on one side; and both ends."""
    room = max((width_of(text) for _, text in marks), default=0) + _SPACE
    if len(marks) < 3:
        return marks
    spacing = across * (marks[-1][0] - marks[0][0]) / (len(marks) - 1)
    step = next((step for step in range(1, len(marks)) if step * spacing >= room), len(marks))
    return [marks[0], marks[-1], *marks[step:-1:step]]


def _offset(labels: list[_Label], lane: int) -> float:
    """How far a lane starts from the ruler."""
    nearer = range(lane % 2, lane, 2)
    return (
        _TICK
        + 0.015
        + sum(height_of([label.text for label in labels if label.lane == each]) for each in nearer)
    )


def _reach(labels: list[_Label], side: int) -> float:
    lanes = [label.lane for label in labels if label.lane % 2 == side]
    return _offset(labels, max(lanes) + 2) if lanes else 0.0


def _draw(axes: Axes, ruler: Ruler, labels: list[_Label], y: float, across: float) -> None:
    places = [across * place for place in (*(place for place, _ in ruler.marks), *ruler.small_marks)]
    lines = [((min(places), y), (max(places), y))]
    unlabelled = set(places) - {label.mark for label in labels}
    lines += [((x, y), (x, y - _TICK / 2)) for x in sorted(unlabelled)]
    for label in labels:
        side, middle = (1 if label.lane % 2 else -1), (label.left + label.right) / 2
        start = y + side * _offset(labels, label.lane)
        lines.append(((label.mark, y), (label.mark, start - side * 0.015)))
        backing = {
            "facecolor": "white",
            "linewidth": 0,
            "pad": 0,
        }  # hides a tick that passes to a further lane
        axes.text(middle, start, label.text, ha="center", va="top" if side > 0 else "bottom", bbox=backing)
    colour = INK if ruler.is_scale else BLUE
    axes.add_collection(
        LineCollection(lines, colors=colour, linewidths=0.8, capstyle="projecting", clip_on=False)
    )
