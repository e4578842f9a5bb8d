"""Table 1: each item in each group, from the answers that were given, with the test that fits it."""

import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from tcm_diag.arrays import Floats, Ints, deviation
from tcm_diag.data.item import Item
from tcm_diag.data.study import Study
from tcm_diag.selection.contingency import table_tests
from tcm_diag.workflows.describe.differences import Test, is_skewed, mean_test, rank_test
from tcm_diag.workflows.describe.groups import Groups

_COLUMNS = ["item", "level", "group", "n", "value", "test", "statistic", "p", "df", "form", "missing"]
_BAND = re.compile(r"\d\D{0,2}([-–—~～至到]| to ) ?\d")
_QUARTILES = (0.25, 0.5, 0.75)
_FIGURES = ["share", "mean", "sd", "median", "q1", "q3"]


def characteristics(study: Study, groups: Groups, seed: int = 0) -> pd.DataFrame:
    """A row for each item, answer and group. `value` is the cell as a paper prints it.

    `form` is `count` for n (%), `mean` for mean ± SD, `median` for median (P25, P75), and `presence` for the
    yes of a yes/no item, which says all. Where groups overlap, `rest` is the value in everyone else.
    """
    width, members = len(groups.names), groups.members
    if groups.overlapping:
        members = np.column_stack([members, ~members])
    rows_in, columns_in = np.nonzero(groups.members)
    sizes, records = members.sum(axis=0), []
    for column, item in enumerate(study.items):
        values, counts = _counted(item, study.X[:, column], rows_in, columns_in, width)
        if groups.overlapping:
            counts = np.column_stack([counts, counts[:, :1] - counts])
        form = _form(item, values, counts[:, :1] if groups.overlapping else counts[:, groups.compared or [0]])
        tests = _tests(item, form, values, counts, groups, seed)
        missing = (sizes - counts.sum(axis=0)).tolist()
        for level, cells in _levels(item, form, values, counts):
            about = {
                "item": item.name,
                "level": level,
                "unit": item.unit or None,
                "form": _level_form(item, form, level),
            }
            for place, name in enumerate(groups.names):
                record = about | cells[place] | tests[place] | {"group": name, "missing": missing[place]}
                if groups.overlapping and place:
                    record |= {"rest": cells[width + place]["value"]}
                records.append(record)
    table = pd.DataFrame(records, columns=[*_COLUMNS, *_FIGURES, "unit"] + ["rest"] * groups.overlapping)
    return table.astype(dict.fromkeys(["statistic", "p", "df", *_FIGURES], float))


def _counted(item: Item, answers: Floats, rows: Ints, columns: Ints, width: int) -> tuple[Floats, Ints]:
    """The item's values, rising, and how many of each group gave each."""
    values = np.union1d(item.values, answers[~np.isnan(answers)])
    places = np.searchsorted(values, answers)  # a gap sorts last
    counts = np.bincount(places[rows] * width + columns, minlength=(len(values) + 1) * width)
    return values, counts.reshape(-1, width)[:-1]


def _form(item: Item, values: Floats, counts: Ints) -> str:
    if item.kind != "numeric" or len(values) == 0:
        return "count"
    return "median" if item.limits or is_skewed(values, counts) else "mean"


def _level_form(item: Item, form: str, level: str | None) -> str:
    if not item.is_yes_no:
        return form
    return "presence" if level == item.levels[-1] else "absence"


def _tests(item: Item, form: str, values: Floats, counts: Ints, groups: Groups, seed: int) -> list[Any]:
    """Each group's test: one for all of them, or where they overlap, each against the rest."""
    width = len(groups.names)
    contrasts = (
        [[place, width + place] for place in range(1, width)] if groups.overlapping else [groups.compared]
    )
    if not len(values) or not contrasts or len(contrasts[0]) < 2:
        return [Test()._asdict()] * width
    tables = np.moveaxis(counts[:, contrasts], 1, 0)
    if form == "mean":
        tests = [mean_test(values, table) for table in tables]
    elif form == "median" or (_is_ranked(item) and np.count_nonzero(counts[:, 0]) > 2):
        tests = list(map(rank_test, tables))
    else:
        tests = list(map(Test, *table_tests(tables.astype(float), seed)))
    return [test._asdict() for test in ([Test(), *tests] if groups.overlapping else tests * width)]


def _is_ranked(item: Item) -> bool:
    """Grades are; bands of a number, such as ages 18 to 29, are compared as categories, as journals do."""
    return item.kind == "graded" and not any(_BAND.search(level) for level in item.levels)


def _levels(item: Item, form: str, values: Floats, counts: Ints) -> Iterator[tuple[str | None, list[Any]]]:
    if form != "count":
        decimals = _decimals(values)
        yield None, [_measured(item, form, np.repeat(values, group), decimals) for group in counts.T]
        return
    answered = counts.sum(axis=0).tolist()
    for value, row in zip(values.tolist(), counts.tolist(), strict=True):
        yield item.answer(value), list(map(_share, row, answered))


def _share(count: int, answered: int) -> dict[str, Any]:
    if not answered:
        return {"n": 0, "value": None}
    return {"n": count, "value": f"{count} ({100 * count / answered:.1f})", "share": count / answered}


def _measured(item: Item, form: str, answers: Floats, decimals: int) -> dict[str, Any]:
    if not len(answers):
        return {"n": 0, "value": None}
    quartiles, limits = np.quantile(answers, _QUARTILES), {value: text for text, value in item.limits}
    for side in ("higher", "lower") if limits else ():  # nothing lies between a limit and a measured value
        neighbours = np.quantile(answers, _QUARTILES, method=side)
        quartiles = np.where(np.isin(neighbours, list(limits)), neighbours, quartiles)
    q1, median, q3 = quartiles.tolist()
    mean, sd = answers.mean(), float(deviation(answers, ddof=1))

    def shown(value: float) -> str:
        if value in limits:
            return limits[value]
        return f"{value:z.{decimals}f}" if abs(value) < 1e15 else f"{value:.3g}"

    if form == "median":
        text = f"{shown(median)} ({shown(q1)}, {shown(q3)})"
    else:
        text = shown(mean) if np.isnan(sd) else f"{shown(mean)} ± {shown(sd)}"
    return {"n": len(answers), "value": text, "mean": mean, "sd": sd, "median": median, "q1": q1, "q3": q3}


def _decimals(values: Floats) -> int:
    """Two, as journals print; one for answers in the thousands, and more for those that would round to 0."""
    typical = float(np.median(np.abs(values)))
    return 1 if typical >= 1000 else min(max(2, 1 - math.floor(math.log10(typical or 1))), 12)
