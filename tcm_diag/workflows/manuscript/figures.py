"""The manuscript's own figures: the flow of patients, and the two sets' curves side by side."""

from collections.abc import Iterator
from functools import partial

from matplotlib.patches import Rectangle

from tcm_diag.messages import Message
from tcm_diag.report.figures.canvas import INK, LINE, Canvas, fitted, height_of, panels
from tcm_diag.report.figures.plan import Plan
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.describe.table_one import horizon_notes
from tcm_diag.workflows.manuscript.flow import STAGES, group_sizes, size_of
from tcm_diag.workflows.manuscript.views import by_set, set_notes
from tcm_diag.workflows.performance.figures import performance_figures

_WIDTH, _BOX, _PAD, _DROP = 5.8, 2.6, 0.09, 0.3  # inches


def figures(words: Wording) -> Iterator[Plan]:
    caption = [Message("The flow of patients."), *horizon_notes(words)]
    yield Plan("flow", words.paragraph(caption), partial(_flow, words))
    yield from performance_figures(words, by_set(words), set_notes(words))


def _flow(words: Wording) -> Canvas:
    table = words.result["flow"]
    boxes: list[tuple[float, float, float, str]] = []  # (centre, top, width, text)
    arrows: list[list[tuple[float, float]]] = []

    def box(centre: float, top: float, lines: list[str], width: float = _BOX) -> float:
        text = "\n".join(fitted(words.say(line), width - 2 * _PAD) for line in lines)
        boxes.append((centre, top, width, text))
        return top + height_of([text]) + 2 * _PAD

    middle, top = _WIDTH / 2, 0.02
    if words.result.left_out:
        bottom = box(middle, top, [STAGES["read"], Message("{rows} records", rows=table["rows"].iloc[0])])
        reasons: list[str] = [STAGES["left_out"]]
        reasons += [
            Message("{reason}: {rows}", reason=why, rows=n) for why, n in words.result.left_out.items()
        ]
        end = box(_WIDTH - 1.22, bottom + _DROP / 2, reasons, 2.4)
        top, level = end + _DROP / 2, (bottom + _DROP / 2 + end) / 2
        arrows += [[(middle, bottom), (middle, top)], [(middle, level), (_WIDTH - 2.42, level)]]
    bottom = box(middle, top, [STAGES["analysed"], size_of(words, "analysed")])
    last: list[list[str]] = [[line] for line in group_sizes(words, "analysed")]
    if "test" in set(table["stage"]):
        last = [[STAGES[s], size_of(words, s), *group_sizes(words, s)] for s in ("training", "test")]
    ends = [bottom]
    for place, lines in enumerate(last):
        centre, fork = _WIDTH * (place + 0.5) / len(last), bottom + _DROP / 2
        arrows.append([(middle, bottom), (middle, fork), (centre, fork), (centre, fork + _DROP)])
        ends.append(box(centre, fork + _DROP, lines, min(_BOX, _WIDTH / len(last) - 0.12)))

    height = max(ends) + 0.02
    figure, (axes,) = panels(words, [""], 1, height, left=0, width=_WIDTH + 0.24, beneath=-2 * LINE)
    axes.set(xlim=(0, _WIDTH), ylim=(height, 0))
    axes.set_axis_off()
    for centre, top, width, text in boxes:
        tall = height_of([text]) + 2 * _PAD
        axes.add_patch(
            Rectangle((centre - width / 2, top), width, tall, fill=False, color=INK, linewidth=0.7)
        )
        axes.text(centre, top + tall / 2, text, ha="center", va="center", linespacing=1.35)
    head = {"arrowstyle": "-|>", "color": INK, "linewidth": 0.7, "shrinkA": 0, "shrinkB": 0}
    for path in arrows:
        axes.plot(*zip(*path[:-1], strict=True), color=INK, linewidth=0.7)
        axes.annotate("", path[-1], path[-2], arrowprops=head)
    return figure
