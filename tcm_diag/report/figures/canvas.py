"""The one style of every figure, and its layout.

Panels are placed in inches from the measured width of their text. matplotlib's layout engines would
draw each figure twice more, and know nothing of the font that a browser will use.
"""

import io
import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, TypeAlias

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.ticker import Locator, MaxNLocator
from matplotlib.transforms import ScaledTranslation
from rich.cells import cell_len

from tcm_diag.messages import Message
from tcm_diag.report.figures import fonts
from tcm_diag.report.wording import Wording
from tcm_diag.report.wrapping import one_line, wrap

Style: TypeAlias = dict[str, Any]  # matplotlib's keyword arguments

# Okabe and Ito's colours, which people with any common colour blindness can tell apart.
BLUE, VERMILION, GREEN, ORANGE, SKY = "#0072B2", "#D55E00", "#009E73", "#E69F00", "#56B4E9"
INK, GREY, FAINT = "#222222", "#777777", "#E6E6E6"

WIDTH = 7.0  # inches: a journal's two columns
POINTS = 8
LINE = POINTS * 1.3 / 72  # the height of a line of text
EDGE = 0.12
_DPI = 300
_MOST_TICKS = 7

_STYLE: dict[Any, Any] = {
    "font.size": POINTS,
    "font.sans-serif": fonts.LATIN,
    "text.parse_math": False,
    "text.color": INK,
    "svg.fonttype": "none",
    "svg.hashsalt": "tcm-diag",
    "pdf.fonttype": 42,
    "axes.titlesize": POINTS + 0.5,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,  # a fixed place spares matplotlib from measuring every tick
    "axes.titlepad": 5,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "xtick.major.size": 2.5,
    "ytick.major.size": 2.5,
    "lines.linewidth": 1.2,
    "lines.markersize": 3.5,
    "legend.frameon": False,
}


@contextmanager
def styled() -> Iterator[None]:
    """Our style, whatever the user's own matplotlib settings, which are left as they were."""
    defaults: dict[Any, Any] = {
        key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"
    }
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcParams.update({**defaults, **_STYLE, "font.family": list(fonts.families())})
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


class Canvas(Figure):
    """A matplotlib figure that keeps its style when drawn later, and shows itself in a notebook."""

    def draw(self, renderer: Any) -> None:
        with styled():
            super().draw(renderer)

    def as_svg(self) -> str:
        text = io.StringIO()
        with styled():
            self.savefig(text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
        return text.getvalue()[text.getvalue().index("<svg") :]

    def as_png(self) -> bytes:
        image = io.BytesIO()
        with styled():
            self.savefig(image, format="png", dpi=_DPI, pil_kwargs={"compress_level": 2})
        return image.getvalue()

    def _repr_html_(self) -> str:
        return self.as_svg()


@lru_cache(4096)
def width_of(text: str) -> float:
    """The inches that text takes, with room for a viewer's font to be a little wider."""
    font = FontProperties(size=POINTS)
    widths = [0.0]
    for line in text.splitlines():
        latin = "".join(character for character in line if cell_len(character) == 1)
        measured = text_to_path.get_text_width_height_descent(latin, font, False)[0] if latin else 0
        widths.append(1.06 * measured + POINTS * (len(line) - len(latin)))
    return max(widths) / 72


def fitted(text: str, inches: float) -> str:
    """The text on as many lines as it needs."""
    return "\n".join(wrap(one_line(text), inches, width_of))


def height_of(texts: Sequence[str]) -> float:
    """The inches that the tallest of the texts takes."""
    return LINE * max((text.count("\n") + 1 for text in texts if text), default=0)


class _RoomyTicks(Locator):
    """As many round ticks as an axis of so many inches can label without their touching."""

    def __init__(self, inches: float) -> None:
        self.inches = inches

    def __call__(self) -> Sequence[float]:
        assert self.axis is not None
        low, high = sorted(self.axis.get_view_interval())
        power = math.floor(math.log10((high - low) / _MOST_TICKS))
        ticks: list[float] = []
        for step in (factor * 10.0**power for factor in (1, 2, 5, 10, 20, 50, 100)):
            finer = ticks
            ticks = [
                n * step for n in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
            ]
            if len(ticks) < 2:
                return [finer[0], finer[-1]]
            label = f"{low:.{max(0, -math.floor(math.log10(step) + 1e-9))}f}".replace("-", "−")
            if len(ticks) <= _MOST_TICKS and width_of(label) + 0.1 <= self.inches * step / (high - low):
                break
        return ticks


def panels(
    words: Wording,
    titles: Sequence[str],
    columns: int,
    height: float | None = None,
    left: float = 0.55,
    between: float | None = None,
    right: float = 0.0,
    xlabel: str = "",
    ylabel: str = "",
    legend: Sequence[tuple[str, Style]] = (),
    width: float = WIDTH,
    wide_titles: bool = False,
    beneath: float = 0.0,
) -> tuple[Canvas, list[Axes]]:
    """A grid with a panel a title, over a legend of (name, line style). Without a height they are square.

    `wide_titles` are centred over a panel and its left margin together.
    `beneath` leaves inches free under each.
    """
    between = left if between is None else between
    across = (width - 2 * EDGE - left - right - between * (columns - 1)) / columns
    height = across if height is None else height
    titles = [fitted(title, (across + (left if wide_titles else EDGE)) / 1.07) for title in titles]
    placing: Style = {"loc": "center", "x": 0.5 - left / across / 2} if wide_titles else {}
    xlabel, ylabel = fitted(xlabel, across + 2 * min(between, EDGE + right)), fitted(ylabel, height)
    above, below = height_of(titles) * 1.1 + 0.1, 0.28 + height_of([xlabel]) + beneath
    key_columns, key_height = _legend_shape([name for name, _ in legend], width)
    top = EDGE + (LINE if words.result.simulated else 0)
    tall = top + math.ceil(len(titles) / columns) * (above + height + below) + key_height
    figure = Canvas(figsize=(width, tall))
    for number, title in enumerate(titles):
        row, column = divmod(number, columns)
        x, y = EDGE + left + column * (across + between), top + row * (above + height + below) + above
        axes = figure.add_axes((x / width, 1 - (y + height) / tall, across / width, height / tall))
        axes.set_title(title, **placing)
        axes.set(xlabel=xlabel, ylabel=ylabel)
        axes.xaxis.set_label_coords(0.5, -0.23 / height)
        axes.yaxis.set_label_coords(-0.42 / across, 0.5)
        axes.xaxis.set_major_locator(_RoomyTicks(across))
        axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    if legend:
        handles = [Line2D([], [], **style) for _, style in legend]
        names = [name for name, _ in legend]
        figure.legend(handles, names, loc="lower center", ncols=key_columns, handlelength=2.4)
    if words.result.simulated:
        mark = words.say(Message("Simulated data"))
        figure.text(1 - EDGE / width, 1 - 0.06 / tall, mark, ha="right", va="top", color=VERMILION)
    return figure, figure.axes


def _legend_shape(names: Sequence[str], width: float) -> tuple[int, float]:
    if not names:
        return 0, 0.0
    most = max(1, int((width - 2 * EDGE) / (max(map(width_of, names)) + 0.55)))
    rows = math.ceil(len(names) / most)
    return math.ceil(len(names) / rows), rows * (LINE + 0.04) + 0.14


class Rows:
    """Names down the side of a panel, each with the room that its lines need."""

    def __init__(self, names: Sequence[str], widest: float = 2.2, gap: float = 0.06) -> None:
        self.names = [fitted(name, widest) for name in names]
        self.margin = max(map(width_of, self.names)) + 0.1
        self.places, self.height = [], gap / 2
        for name in self.names:
            step = max(height_of([name]), LINE) + gap
            self.places.append(self.height + step / 2)
            self.height += step
        self.height += gap / 2

    def arrange(self, axes: Axes, named: bool = True, height: float | None = None) -> None:
        axes.set(ylim=(height or self.height, 0), yticks=[])
        if named:  # plain texts cost a fraction of what ticks do
            beside = axes.get_yaxis_transform() + ScaledTranslation(-4 / 72, 0, axes.figure.dpi_scale_trans)
            for place, name in zip(self.places, self.names, strict=True):
                axes.text(0, place, name, transform=beside, ha="right", va="center", ma="right")
