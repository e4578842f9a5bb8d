"""Figures that set syndrome models against each other."""

from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from tcm_diag.messages import Message
from tcm_diag.report.figures.canvas import (
    BLUE,
    FAINT,
    GREEN,
    GREY,
    INK,
    VERMILION,
    Canvas,
    Rows,
    Style,
    fitted,
    panels,
)
from tcm_diag.report.figures.plan import Plan, pages
from tcm_diag.report.table import defined
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.performance.figures import performance_figures
from tcm_diag.workflows.protocols import both_protocols
from tcm_diag.workflows.syndromes.views import (
    ENTRY,
    HIGHER_IS_BETTER,
    METRICS,
    contenders,
    criterion_of,
    has_sweep,
    headline,
    is_swept,
    model_name,
    pair_name,
    rows_of,
)

_METHODS: dict[str, Style] = {"rf": {"color": BLUE, "marker": "o"}, "ig": {"color": VERMILION, "marker": "s"}}
_BASELINES: dict[str, Style] = {
    "prevalence": {"color": GREY, "linestyle": ":"},
    "mlknn": {"color": INK, "linestyle": "-.", "linewidth": 0.9},
}
_OPTIMISTIC = {"linestyle": "--", "markerfacecolor": "white"}
_MOST_CURVES = 5
_REACH = 0.5  # how far beyond the curves, as a share of their span, a baseline is still drawn
_CLOSEST_TICKS = 0.08  # as a share of the axis


def _metric_title(words: Wording, metric: str) -> str:
    return f"{words.heading(metric)}\N{NO-BREAK SPACE}{'↑' if metric in HIGHER_IS_BETTER else '↓'}"


def subset_sizes(words: Wording) -> Iterator[Plan]:
    summary = both_protocols(words.result, "summary")
    if has_sweep(summary):
        caption = Message(
            "Each metric against the number of items kept for each syndrome: mean over folds, with a band of "
            "one SD. Arrows point the better way. A triangle marks a baseline that lies beyond the axis."
        )
        yield Plan("subset-sizes", words.say(caption), partial(_subset_sizes, words, summary))


def _subset_sizes(words: Wording, summary: pd.DataFrame) -> Canvas:
    swept = summary[is_swept(summary)].sort_values("k")
    curves = [
        (
            model_name(words, rows.iloc[0]),
            {**_METHODS[method], **(_OPTIMISTIC if protocol == "paper" else {})},
            rows,
        )
        for (protocol, method), rows in sorted(
            swept.groupby(["protocol", "method"]), key=lambda pair: pair[1].index.min()
        )
    ]
    levels = [
        (model_name(words, row), _BASELINES.get(row["model"], {"color": GREEN}), row)
        for _, row in summary[~is_swept(summary)].iterrows()
    ]
    metrics, xlabel = list(defined(summary, list(METRICS))), words.say(Message("Items kept"))
    titles = [_metric_title(words, metric) for metric in metrics]
    figure, grid = panels(words, titles, 3, 1.45, left=0.46, between=0.54, xlabel=xlabel)
    drawn = {name for name, _, _ in curves}
    for axes, metric in zip(grid, metrics, strict=True):
        for _, style, rows in curves:
            sizes, mean, sd = (rows[name].to_numpy(float) for name in ("k", metric, f"{metric}_sd"))
            axes.fill_between(sizes, mean - sd, mean + sd, color=style["color"], alpha=0.1, linewidth=0)
            axes.plot(sizes, mean, markersize=2.8, **style)
        drawn |= _baselines(axes, [(name, style, row[metric]) for name, style, row in levels])
        _log_sizes(axes, swept["k"].unique().tolist())
    _legend_in_next_cell(figure, [(name, style) for name, style, _ in (*curves, *levels) if name in drawn])
    return figure


def _baselines(axes: Axes, levels: list[tuple[str, Style, float]]) -> set[str]:
    """Names those that get a level line. One that would flatten the curves is written at the edge."""
    low, high = axes.get_ylim()
    span = high - low
    drawn = set()
    off: dict[bool, list[str]] = {}
    for name, style, value in levels:
        if low - _REACH * span <= value <= high + _REACH * span:
            axes.axhline(value, **style)
            drawn.add(name)
        else:
            off.setdefault(value > high, []).append(f"{name} {value:.3f}")
    for above, lines in off.items():
        low, high = axes.get_ylim()
        room = 0.1 * len(lines) * (high - low)
        axes.set_ylim((low, high + room) if above else (low - room, high))
        place, side, mark = (0.99, "top", "▲") if above else (0.02, "bottom", "▼")
        text = "\n".join(f"{mark} {line}" for line in lines)
        axes.text(0.04, place, text, transform=axes.transAxes, va=side, size=7, color=GREY)
    return drawn


def _log_sizes(axes: Axes, sizes: list[float]) -> None:
    """A logarithmic axis that marks as many of the sizes as have room."""
    ticks = sizes[:1]
    for size in sizes:
        if size / ticks[-1] > (sizes[-1] / sizes[0]) ** (_CLOSEST_TICKS * (1 + len(f"{size:.0f}") / 4)):
            ticks.append(size)
    axes.set_xscale("log")
    axes.minorticks_off()
    axes.set_xticks(ticks, [f"{size:.0f}" for size in ticks])


def _legend_in_next_cell(figure: Canvas, entries: list[tuple[str, Style]]) -> None:
    beside = figure.axes[-1].get_position()
    figure.legend(
        [Line2D([], [], **style) for _, style in entries],
        [fitted(name, 1.6) for name, _ in entries],
        loc="center left",
        bbox_to_anchor=(beside.x1 + 0.015, (beside.y0 + beside.y1) / 2),
        handlelength=2.6,
    )


def validation(words: Wording) -> Iterator[Plan]:
    """ROC and decision curves of the leading models; calibration and subgroups of the best."""
    leading = contenders(words.result).query("model != 'prevalence'")
    first = headline(words.result)
    criterion = criterion_of(leading)
    leading = leading.sort_values(criterion, ascending=criterion not in HIGHER_IS_BETTER, kind="stable")
    leading = pd.concat([first, leading]).drop_duplicates(ENTRY).head(_MOST_CURVES)
    leading = contenders(words.result).merge(leading[ENTRY])  # in the order of the other figures

    def pick(table: str) -> pd.DataFrame:
        return rows_of(words, first if table in ("calibration", "subgroups") else leading, table)

    return performance_figures(words, pick, [Message("The held-out predictions of all folds were pooled.")])


def side_by_side(words: Wording) -> Iterator[Plan]:
    rows = contenders(words.result)
    caption = [Message("The models side by side: mean and SD over folds. Arrows point the better way.")]
    if len(rows) < len(both_protocols(words.result, "summary")):
        caption.append(Message("Each method is shown at its best size, which is optimistic."))
    yield Plan("models", words.paragraph(caption), partial(_side_by_side, words, rows))


def _side_by_side(words: Wording, summary: pd.DataFrame) -> Canvas:
    rows = Rows([model_name(words, row, sized=True) for _, row in summary.iterrows()], widest=1.6, gap=0.12)
    colours = [_METHODS[row.method]["color"] if row.model == "real" else INK for row in summary.itertuples()]
    metrics = list(defined(summary, list(METRICS)))
    figure, grid = _strips(words, metrics, rows)
    for axes, metric in zip(grid, metrics, strict=True):
        mean, sd = summary[metric].to_numpy(float), summary[f"{metric}_sd"].to_numpy(float)
        axes.hlines(rows.places, mean - sd, mean + sd, colours)
        axes.scatter(mean, rows.places, 16, colours, zorder=3)
    return figure


def differences(words: Wording) -> Iterator[Plan]:
    table = words.result.tables.get("differences")
    if table is not None and len(table):
        caption = Message(
            "Paired differences between models, with 95% intervals. Hollow marks are within noise. Arrows "
            "point the way that favours the first model."
        )
        pairs = [
            rows for _, rows in table.dropna(subset="difference").groupby(["model", "against"], sort=False)
        ]
        for name, part in pages("differences", pairs, 22):
            yield Plan(name, words.say(caption), partial(_differences, words, part))


def _differences(words: Wording, pairs: Sequence[pd.DataFrame]) -> Canvas:
    rows = Rows([pair_name(words, pair.iloc[0]) for pair in pairs], widest=1.7, gap=0.12)
    table = pd.concat(pair.assign(place=place) for pair, place in zip(pairs, rows.places, strict=True))
    metrics = [metric for metric in METRICS if (table["metric"] == metric).any()]
    figure, grid = _strips(words, metrics, rows)
    for axes, metric in zip(grid, metrics, strict=True):
        part = table[table["metric"] == metric]
        faces = ["white" if noise else BLUE for noise in part["within_noise"].fillna(True)]
        axes.axvline(0, color=GREY, linewidth=0.7)
        axes.hlines(part["place"], part["low"], part["high"], BLUE)
        axes.scatter(part["difference"], part["place"], 16, faces, edgecolors=BLUE, zorder=3)
    return figure


def _strips(words: Wording, metrics: list[str], rows: Rows) -> tuple[Canvas, list[Axes]]:
    """A narrow panel a metric, with one set of rows through them all."""
    titles = [_metric_title(words, metric) for metric in metrics]
    figure, grid = panels(words, titles, len(titles), rows.height, left=rows.margin, between=0.22, right=0.08)
    for axes in grid:
        rows.arrange(axes, named=axes is grid[0])
        axes.hlines(rows.places, 0, 1, FAINT, linewidth=0.6, transform=axes.get_yaxis_transform(), zorder=0)
        axes.tick_params(labelsize=7)
    return figure, grid
