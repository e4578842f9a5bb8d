"""Table 1 as a paper prints it: a column a group."""

from collections.abc import Collection
from typing import Any

import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.report.table import View, number
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.describe.groups import FEW_CASES

LEVEL = 0.05
_MOST_SYNDROMES, _MOST_COLUMNS = 12, 7
_SYMBOLS = {
    "chi-square": ("χ²", Message("χ²: Pearson's chi-square test")),
    "yates": ("χ²c", Message("χ²c: with Yates' correction")),
    "fisher": ("Fisher", Message("Fisher: Fisher's exact test")),
    "fisher-sampled": ("Fisher†", Message("Fisher†: Fisher's test by Monte Carlo")),
    "t": ("t", Message("t: Welch's t test")),
    "anova": ("F", Message("F: Welch's analysis of variance")),
    "mann-whitney": ("Z", Message("Z: Mann-Whitney test")),
    "kruskal-wallis": ("H", Message("H: Kruskal-Wallis test")),
}
FORMS = {
    "count": Message("n (%)"),
    "mean": Message("mean ± SD"),
    "median": Message("median (P25, P75)"),
}
ROLES = {
    "total": Message("Total"),
    "rare": Message("Rare syndromes"),
    "none": Message("None of these"),
    "event": Message("Event"),
    "no_event": Message("No event"),
    "censored": Message("Censored"),
    "unknown": Message("Not recorded"),
    "training": Message("Training set"),
    "test": Message("Validation set"),
}


def group_titles(words: Wording) -> dict[str, str]:
    """What each group is called."""

    def title(name: str, role: str) -> str:
        if role in ("event", "no_event"):
            return words.outcome_group(role == "event")
        return words.title(name) if role == "syndrome" else words.say(ROLES.get(role, name))

    groups = words.result["groups"]
    return {name: title(name, role) for name, role in zip(groups["group"], groups["role"], strict=True)}


def shown_groups(words: Wording, most: int = _MOST_SYNDROMES) -> tuple[pd.DataFrame, list[Message]]:
    """The groups that get a column, and the note that counts the others."""
    groups = words.result["groups"]
    if "rest" not in words.result["characteristics"]:
        return groups, []
    shown = groups[(groups["patients"] >= FEW_CASES) | (groups["role"] == "total")].head(most + 1)
    if len(shown) == len(groups):
        return shown, []
    return shown, [Message("Rarer syndromes that are not shown: {count}.", count=len(groups) - len(shown))]


def printed_rows(words: Wording) -> pd.DataFrame:
    """The characteristics without the noes of yes/no items, which the yeses imply."""
    table = words.result["characteristics"]
    table = table[table["form"] != "absence"]
    if words.paper:  # an answer that a scale offers, and nobody gave
        given = table.groupby(["item", "level"], dropna=False)["n"].transform("sum") > 0
        table = table[given | (table["form"] != "count")]
    coded = (table["form"] == "presence") & (table["level"] == "1")
    return table.assign(level=table["level"].astype(object).mask(coded).fillna(table["unit"]).fillna(""))


def table_one(
    words: Wording,
    title: Message,
    items: Collection[str] | None = None,
    name: str = "characteristics",
) -> View:
    """Of these items, or of all. Overlapping syndromes have a star in place of their tests."""
    groups, notes = shown_groups(words, _MOST_COLUMNS)
    table, titles = printed_rows(words), group_titles(words)
    table = table if items is None else table[table["item"].isin(items)]
    overlapping, by_group = "rest" in table, dict(iter(table.groupby("group", sort=False)))
    total = table[table["group"] == groups["group"].iloc[0]]
    columns: dict[str, Any] = {"item": total["item"].tolist(), "level": total["level"].tolist()}
    headings = {"p": Message("p")}
    for place, (group, patients) in enumerate(zip(groups["group"], groups["patients"], strict=True)):
        rows = by_group.get(group, total)
        stars = (overlapping & (rows["p"] < LEVEL) & ~rows["item"].duplicated()).map({True: "*", False: ""})
        columns[f"group {place}"] = (
            (rows["value"].astype("str") + stars).where(rows["value"].notna()).tolist()
        )
        headings[f"group {place}"] = Message("{group} (n={count})", group=titles[group], count=patients)
    if total["missing"].any():
        columns["missing"] = total["missing"].tolist()
    if tested := not overlapping and (total["test"] != "none").any():
        columns |= {"statistic": statistics(total), "p": total["p"].tolist()}
    frame = pd.DataFrame(columns)
    if not (has_levels := ((total["form"] == "count") | total["unit"].notna()).any()):
        del frame["level"]
    notes[:0] = [forms_note(total), *([tests_note(total)] if tested else [])]
    if ((total["form"] == "presence") & (total["level"] == "")).any():
        notes.append(Message("A yes/no item has one row, for yes (coded 1)."))
    if "event" in set(groups["role"]):
        notes += horizon_notes(words)
    if overlapping:
        notes.append(
            Message(
                "A patient can have several syndromes. * Differs from the patients without that syndrome "
                "(p < 0.05, not adjusted for multiple tests)."
            )
        )
    if tested and len(apart := groups[groups["role"].isin(["censored", "unknown"])]):
        notes.append(Message("The tests leave out the column {group}.", group=titles[apart["group"].iloc[0]]))
    return View(
        title,
        frame,
        keys=1 + has_levels,
        notes=notes,
        headings=headings,
        once=("item", "missing", "statistic", "p"),
        numeric=tuple(column for column in frame if column not in ("item", "level")),
        name=name,
    )


def horizon_notes(words: Wording) -> list[Message]:
    note = Message("The groups are by the outcome at {horizon}.", horizon=words.horizon)
    return [note] * (words.result.outcome.horizon is not None)


def statistics(rows: pd.DataFrame) -> list[str | None]:
    """Each test's statistic after its symbol, such as χ²=3.84."""

    def shown(test: str, statistic: float) -> str | None:
        symbol = _SYMBOLS.get(test, (None,))[0]
        return symbol if pd.isna(statistic) else f"{symbol}={number('statistic', statistic)}"

    return list(map(shown, rows["test"], rows["statistic"]))


def forms_note(rows: pd.DataFrame) -> Message:
    used = set(rows["form"].replace("presence", "count"))
    forms = [text for form, text in FORMS.items() if form in used]
    if rows["missing"].any():
        return Message("Values are {forms}, of the answers that were given.", forms=forms)
    return Message("Values are {forms}.", forms=forms)


def tests_note(rows: pd.DataFrame) -> Message:
    used = set(rows["test"])
    return Message(
        "{clauses}.", clauses=clauses([note for test, (_, note) in _SYMBOLS.items() if test in used])
    )


def clauses(parts: list[Message]) -> Message:
    """The parts with semicolons between them."""
    return (
        parts[0] if len(parts) == 1 else Message("{first}; {rest}", first=parts[0], rest=clauses(parts[1:]))
    )
