"""Figures of who the patients are."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from tcm_diag.messages import Message
from tcm_diag.report.figures import canvas
from tcm_diag.report.figures.canvas import INK, LINE, WIDTH, Canvas, Rows, Style, fitted, height_of, panels
from tcm_diag.report.figures.plan import Plan
from tcm_diag.report.table import p_text
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.describe.table_one import group_titles, shown_groups
from tcm_diag.workflows.describe.views import MOST_SYMPTOMS
from tcm_diag.workflows.syndromes.cooccurrence import cooccurrence

_MOST_CURVES = 8
_MOST_COLUMNS = 10
_COLOURS = (canvas.BLUE, canvas.VERMILION, canvas.GREEN, canvas.ORANGE, canvas.SKY, canvas.GREY)


def figures(words: Wording) -> Iterator[Plan]:
    tables = words.result.tables
    if "survival" in tables:
        caption = Message("Kaplan-Meier curves, with the numbers at risk. Ticks mark censored patients.")
        yield Plan("survival", words.say(caption), partial(_curves, words))
    if "labels" in tables and len(tables["symptoms"]) and len(tables["groups"]) > 1:
        caption = Message(
            "The percentage of the patients in each group who have each of the commonest symptoms."
        )
        yield Plan("symptoms", words.say(caption), partial(_heat_map, words))
    yield from cooccurrence(words)


def _curves(words: Wording) -> Canvas:
    table, titles = words.result["survival"], group_titles(words)
    curves = dict(iter(table.groupby("group", sort=False)))
    if len(curves) > 1:  # the whole cohort's curve would only crowd the groups'
        largest = words.result["follow_up"][1:].nlargest(_MOST_CURVES, "patients")["group"].sort_index()
        curves = {name: curves[name] for name in largest}
    styles: list[Style] = [
        {"color": colour, "linestyle": line}
        for _, colour, line in zip(curves, cycle(_COLOURS), cycle(["-", "--", "-.", ":"]), strict=False)
    ]
    rows = Rows([titles[name] for name in curves], widest=1.3, gap=0.03)
    height = 2.7
    figure, (axes,) = panels(
        words,
        [""],
        1,
        height,
        left=max(0.6, rows.margin + 0.2),
        right=0.15,
        xlabel=words.timed(Message("Follow-up time")),
        ylabel=words.say(Message("Probability of no event")),
        width=5.4,
        beneath=rows.height + 2 * LINE,
        legend=list(zip(rows.names, styles, strict=True)) if len(curves) > 1 else (),
    )
    end = table["time"].max() or 1
    ticks = [tick for tick in MaxNLocator(8, steps=[1, 2, 5, 10]).tick_values(0, end) if 0 <= tick <= end]
    axes.set(xlim=(0, 1.02 * end), ylim=(0, 1.02), xticks=ticks)
    under, top = axes.get_xaxis_transform(), 0.5
    margin = -0.2 / (axes.get_position().width * figure.get_figwidth())
    axes.text(0, -top / height, words.say(Message("Number at risk")), transform=axes.transAxes, va="center")
    for steps, style, name, place in zip(curves.values(), styles, rows.names, rows.places, strict=True):
        time, at_risk = steps["time"].to_numpy(), steps["at_risk"].to_numpy()
        axes.step([0, *time], [1, *steps["survival"]], where="post", **style)
        left = steps[-np.diff(at_risk, append=0) > steps["events"]].iloc[:: len(steps) // 400 + 1]
        axes.plot(left["time"], left["survival"], "|", color=style["color"], markeredgewidth=0.4)
        if len(curves) <= 2:
            band = {"step": "post", "color": style["color"], "alpha": 0.13, "linewidth": 0}
            axes.fill_between(time, steps["low"], steps["high"], **band)
        y = -(top + LINE / 2 + place) / height
        axes.text(margin, y, name, transform=axes.transAxes, ha="right", va="center", color=style["color"])
        for tick, count in zip(ticks, np.append(at_risk, 0)[time.searchsorted(ticks)], strict=True):
            axes.text(tick, y, str(count), transform=under, ha="center", va="center")
    if pd.notna(p := words.result["follow_up"].iloc[0].get("p")):
        axes.text(0.03, 0.04, words.say(Message("Log-rank {p}", p=p_text(p))), transform=axes.transAxes)
    return figure


def _heat_map(words: Wording) -> Canvas:
    table, titles = words.result["symptoms"], group_titles(words)
    groups = shown_groups(words)[0].head(_MOST_COLUMNS)
    shares = table.pivot(index="item", columns="group", values="share")
    shares = shares.loc[table["item"].unique()[:MOST_SYMPTOMS], groups["group"]]
    rows = Rows([words.title(item) for item in shares.index], widest=1.8, gap=0.05)
    across = min(0.85, (WIDTH - 0.3 - rows.margin) / len(groups))
    names = [
        f"{fitted(titles[name], across - 0.04)}\nn={n}" for name, n in groups[["group", "patients"]].values
    ]
    width = 0.3 + rows.margin + across * len(groups)
    figure, (axes,) = panels(
        words, [""], 1, rows.height, rows.margin, width=width, beneath=height_of(names) - 0.2
    )
    edges = np.append(0, np.convolve(rows.places, [0.5, 0.5], "valid")).tolist()
    palette = matplotlib.colormaps["Blues"]
    grid = (np.arange(len(groups) + 1), [*edges, rows.height])
    axes.pcolormesh(
        *grid, shares.to_numpy(float), cmap=palette, vmin=0, vmax=1.1, edgecolors="white", linewidth=0.5
    )
    for (row, column), share in np.ndenumerate(shares.to_numpy(float)):
        if not np.isnan(share):
            ink = "white" if share > 0.62 else INK
            axes.text(
                column + 0.5, rows.places[row], f"{100 * share:.1f}", ha="center", va="center", color=ink
            )
    for column, name in enumerate(names):
        axes.text(column + 0.5, rows.height + 0.05, name, ha="center", va="top")
    rows.arrange(axes)
    axes.set_axis_off()
    return figure
