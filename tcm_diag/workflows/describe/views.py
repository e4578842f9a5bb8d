"""Tables of who the patients are."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.report.codes import CODES as SHARED_CODES
from tcm_diag.report.table import View, defined, p_text
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.describe.frequencies import JOINER
from tcm_diag.workflows.describe.groups import FEW_CASES
from tcm_diag.workflows.describe.table_one import (
    FORMS,
    ROLES,
    forms_note,
    group_titles,
    printed_rows,
    shown_groups,
    statistics,
    table_one,
    tests_note,
)

HEADINGS = {
    "group": Message("Group"),
    "role": Message("Kind of group"),
    "n": Message("Patients"),
    "value": Message("As printed"),
    "rest": Message("In the other patients"),
    "unit": Message("Unit"),
    "form": Message("Summary"),
    "sd": Message("SD"),
    "median": Message("Median"),
    "alone": Message("With no other"),
    "combination": Message("Combination"),
    "follow_up": Message("Median follow-up"),
    "median_survival": Message("Median time to event"),
    "risk": Message("Risk by the horizon"),
    "time": Message("Follow-up time"),
    "at_risk": Message("Number at risk"),
    "survival": Message("Probability of no event"),
}
CODES = {
    "group": {str(title): title for title in ROLES.values()},
    "test": {
        **SHARED_CODES["test"],
        "t": Message("Welch's t"),
        "anova": Message("Welch's analysis of variance"),
        "mann-whitney": Message("Mann-Whitney"),
        "kruskal-wallis": Message("Kruskal-Wallis"),
    },
    "role": ROLES | {"answer": Message("Answer"), "syndrome": Message("Syndrome")},
    "form": FORMS | {"presence": Message("Yes"), "absence": Message("No")},
}
MOST_SYMPTOMS = 20
_MOST_COMBINATIONS = 10
_MOST_CONTRASTS = 8
_PAGE, _LONGEST_TABLE, _LONGEST_APPENDIX = 24, 45, 250  # rows


def views(words: Wording) -> Iterator[View]:
    yield from _characteristics(words)
    tables = words.result.tables
    if "labels" in tables:
        yield from _syndromes(words)
        yield _symptoms(words)
    if "rest" in tables["characteristics"]:
        yield from _contrasts(words)
    if "follow_up" in tables:
        yield _follow_up(words)


def _characteristics(words: Wording) -> Iterator[View]:
    """Table 1; or if it is long, a page of it, with the rest in the appendix."""
    title = Message("Characteristics of the patients")
    sizes = printed_rows(words).query("group == 'Total'").groupby("item", sort=False).size()
    if sizes.sum() <= _LONGEST_TABLE:
        yield table_one(words, title)
        return
    symptoms = words.result["symptoms"]["item"].unique()
    ranked = pd.concat([sizes.drop(symptoms), sizes[symptoms]])  # measurements and categories come first
    rows_before = ranked.cumsum().shift(fill_value=0)

    def first(rows: int, title: Message, name: str) -> View:
        kept = ranked.index[rows_before < rows]
        view = table_one(words, title, kept, name=name)
        note = Message("{shown} of the {total} items are shown.", shown=len(kept), total=len(sizes))
        return replace(view, notes=[*view.notes, note]) if len(kept) < len(sizes) else view

    yield first(_PAGE, Message("Main characteristics of the patients"), "characteristics")
    whole = first(_LONGEST_APPENDIX, title, "all_characteristics")
    yield replace(whole, detail=True, appendix=True)


def _syndromes(words: Wording) -> Iterator[View]:
    tables = words.result.tables
    labels, notes = tables["labels"], []
    if (rare := labels["cases"] < FEW_CASES).sum() > 2 and not rare.all():
        note = Message(
            "Syndromes with under {few} cases, not shown: {count}.", few=FEW_CASES, count=rare.sum()
        )
        labels, notes = labels[~rare], [note]
    overlapping = len(tables["combinations"]) > 0
    yield View(
        Message("Frequency of each syndrome"),
        labels if overlapping else labels.drop(columns="alone"),
        notes=notes + [Message("A patient can have several syndromes.")] * overlapping,
        headings={"cases": Message("Patients")},
        name="labels",
    )
    if overlapping:
        title, heading = Message("Syndromes a patient"), {"labels": Message("Number of syndromes")}
        yield View(title, tables["label_counts"], headings=heading, detail=True, name="label_counts")
        top = tables["combinations"].head(_MOST_COMBINATIONS).drop(columns="labels")
        names = [JOINER.join(map(words.title, text.split(JOINER))) for text in top["combination"]]
        note = Message(
            "Patients with exactly these syndromes; {shown} of {total} combinations are shown.",
            shown=len(top),
            total=len(tables["combinations"]),
        )
        title = Message("The commonest combinations of syndromes")
        yield View(title, top.assign(combination=names), notes=[note], name="combinations")


def _symptoms(words: Wording) -> View:
    table = words.result["symptoms"].query("group == 'Total'").drop(columns="group")
    note = Message(
        "A graded symptom counts as present at any grade. Shares are of the answers that were given."
    )
    title = Message("The commonest symptoms")
    return View(title, table.head(MOST_SYMPTOMS), notes=[note], detail=True, name="symptoms")


def _contrasts(words: Wording) -> Iterator[View]:
    groups, notes = shown_groups(words)
    table, titles, parts = printed_rows(words).dropna(subset="p"), group_titles(words), []
    for group, patients in zip(groups["group"][1:], groups["patients"][1:], strict=True):
        rows = table[table["group"] == group].sort_values("p", kind="stable")
        heading = words.say(Message("{group} (n={count})", group=titles[group], count=patients))
        parts.append(rows[rows["item"].isin(rows["item"].unique()[:_MOST_CONTRASTS])].assign(group=heading))
    if parts and len(rows := pd.concat(parts)):
        frame = rows.assign(statistic=statistics(rows))[
            ["group", "item", "level", "value", "rest", "statistic", "p"]
        ]
        yield View(
            Message("The items in which each syndrome differs most from the other patients"),
            frame if (rows["form"] == "count").any() else frame.drop(columns="level"),
            group="group",
            notes=[
                forms_note(rows),
                tests_note(rows),
                Message("The p values are not adjusted for multiple tests."),
                *notes,
            ],
            headings={"value": Message("With the syndrome"), "rest": Message("Without it")},
            once=("item", "statistic", "p"),
            numeric=("value", "rest", "statistic"),
            detail=True,
            name="contrasts",
        )


def _follow_up(words: Wording) -> View:
    table = words.result["follow_up"]
    table = table.assign(group=table["group"].map(group_titles(words)))
    notes = [
        Message(
            "Events are counted over all of the follow-up. Its median is by the reverse Kaplan-Meier method. "
            "A dash is a figure that was not reached."
        )
    ]
    if "p" in table and pd.notna(p := table["p"].iloc[0]):
        notes.append(
            Message(
                "Log-rank test: χ²={statistic:.2f}, {p}.", statistic=table["statistic"].iloc[0], p=p_text(p)
            )
        )
    headings = {
        "follow_up": words.timed(Message("Median follow-up (P25, P75)")),
        "median_survival": words.timed(Message("Median time to event")),
        "risk": Message("Risk by {horizon} (95% CI)", horizon=words.horizon),
    }
    frame = defined(table, [name for name in table if name not in ("test", "statistic", "df", "p")])
    return View(Message("Follow-up and events"), frame, notes=notes, headings=headings, name="follow_up")
