"""The results on who the patients were."""

import pandas as pd

from tcm_diag.data.table import few
from tcm_diag.durations import duration, time_unit
from tcm_diag.messages import Message
from tcm_diag.report.blocks import NumberedTable
from tcm_diag.report.table import number
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.describe.table_one import LEVEL, clauses
from tcm_diag.workflows.manuscript.flow import group_sizes, size_of
from tcm_diag.workflows.manuscript.paper import Paper, Part, counted, estimate

_MOST_NAMED = 12


def write_patients(paper: Paper, own: Part) -> None:
    paper.section("description")
    paper.report(flow_sentences(paper.words), *paper.figures(own, "flow"))
    part, sets = paper.parts["describe"], paper.parts.get("sets")
    if sets:
        tables = _characteristics(paper, sets, Message("The training and validation sets compared"))
        paper.report(_differences(sets, Message("the training and validation sets")), *tables)
        paper.places["sets"] = [paper.places["description"][0], *(str(table.label) for table in tables)]
        _write_follow_up(paper, sets)
        paper.section("training", Message("The training set"))
    if paper.result.run["labels"] > 1:
        _syndromes(paper, part)
    title = (
        Message("Characteristics of the training set") if sets else Message("Characteristics of the patients")
    )
    paper.report(
        _overall(part, bool(sets)) + _differences(part, Message("the groups")) + _gaps(part),
        *_characteristics(paper, part, title),
    )
    if "symptoms" in part.views:
        top = part.views["symptoms"].frame.head(5)
        names = [counted(part.words.title(item), n, share) for item, n, share in top.itertuples(index=False)]
        sentence = Message("The items most often present were {symptoms}.", symptoms=names)
        paper.report(
            [sentence], paper.table(part, "symptoms", appendix=True), *paper.figures(part, "symptoms")
        )
    if not sets:
        _write_follow_up(paper, part)


def _write_follow_up(paper: Paper, part: Part) -> None:
    if "follow_up" in part.views:
        paper.report(_follow_up(part), paper.table(part, "follow_up"), *paper.figures(part, "survival"))


def _characteristics(paper: Paper, part: Part, title: Message) -> list[NumberedTable]:
    titles = {"characteristics": title, "all_characteristics": Message("{title}, in full", title=title)}
    return [table for name, text in titles.items() if (table := paper.table(part, name, title=text))]


def flow_sentences(words: Wording) -> list[Message]:
    table, left_out = words.result["flow"], words.result.left_out
    size = size_of(words, "analysed")
    sentences = [Message("The analysis included {size}.", size=size)]
    if left_out:
        reasons = [Message("{reason}: {rows}", reason=reason, rows=rows) for reason, rows in left_out.items()]
        read = table["rows"].iloc[0]
        sentences = [
            Message("Of {read} records, {size} were analysed.", read=read, size=size),
            Message("The others were left out ({reasons}).", reasons=clauses(reasons)),
        ]
    for stage in filter(set(table["stage"]).__contains__, ("analysed", "training", "test")):
        if stage == "training":
            sentences.append(Message("The training set had {size}.", size=size_of(words, stage)))
        elif stage == "test":
            sentences.append(Message("The validation set had {size}.", size=size_of(words, stage)))
        if (groups := group_sizes(words, stage)) and words.result.outcome.horizon:
            sentences.append(
                Message(
                    "By {horizon}, they fell into these groups: {groups}.",
                    horizon=words.horizon,
                    groups=groups,
                )
            )
        elif groups:
            sentences.append(Message("They fell into these groups: {groups}.", groups=groups))
    return sentences


def _syndromes(paper: Paper, part: Part) -> None:
    words, views = part.words, part.views
    top = views["labels"].frame
    names = [
        counted(words.title(label), n, share) for label, n, share in top[["label", "cases", "share"]].values
    ]
    sentences = [Message("From the commonest, the syndromes were {labels}.", labels=few(names, 6))]
    paper.report(sentences, paper.table(part, "labels"))
    if "combinations" in views:
        numbers = views["label_counts"].frame.query("labels > 0").head(3)
        parts = [
            Message("{patients} ({share:.1%}) had {count}", patients=patients, share=share, count=count)
            for count, patients, share in numbers.itertuples(index=False)
        ]
        commonest = counted(*views["combinations"].frame.iloc[0])
        sentences = [
            Message("By the number of their syndromes, {parts}.", parts=parts),
            Message("The commonest combination was {combination}.", combination=commonest),
        ]
        tables = [paper.table(part, name, appendix=True) for name in ("label_counts", "combinations")]
        paper.report(sentences, *tables)


def _printed(part: Part) -> pd.DataFrame:
    """The characteristics that the paper's tables hold."""
    view, table = (
        part.views.get("all_characteristics") or part.views["characteristics"],
        part.result["characteristics"],
    )
    return table[table["item"].isin(view.frame["item"])]


def _overall(part: Part, of_training: bool) -> list[Message]:
    """The first few measurements and categories, such as age and sex, in all the patients."""
    table, symptoms = part.result["characteristics"], part.result["symptoms"]["item"]
    general = table["item"].isin(part.views["characteristics"].frame["item"]) & ~table["item"].isin(symptoms)
    parts = []
    for item, rows in (
        table[general & (table["group"] == "Total")].dropna(subset="value").groupby("item", sort=False)
    ):
        row = rows.loc[rows["n"].idxmax()].copy()
        row["level"] = part.words.answer(item, row["level"])
        parts.append(
            Message("{item} was {value}", item=item, value=row["value"])
            if pd.isna(row["level"])
            else Message("{item} was {level} in {n} ({share:.1%})", **row[["item", "level", "n", "share"]])
        )
    if not parts:
        return []
    facts = clauses(parts[:2])
    if of_training:
        return [Message("In the training set, {facts}.", facts=facts)]
    return [Message("Overall, {facts}.", facts=facts)]


def _differences(part: Part, groups: Message) -> list[Message]:
    table = part.result["characteristics"]
    if "rest" in table:
        return [Message("The characteristics are also given for each of the commonest syndromes.")]
    if table["p"].isna().all():
        return [
            Message(
                "The patients' characteristics are given without tests, since there was nothing to compare."
            )
        ]
    differing = table[table["p"] < LEVEL].sort_values("p", kind="stable")["item"].unique()
    if not len(differing):
        return [Message("No item was shown to differ between {groups} (all p ≥ 0.05).", groups=groups)]
    printed = set(_printed(part)["item"])
    names = [item for item in differing if item in printed][:_MOST_NAMED]
    if not names:
        return [Message("Between {groups}, only items too rare to be listed differed.", groups=groups)]
    more = ["…"] * (len(names) < len(differing))
    sentences = [Message("Between {groups}, {items} differed (p < 0.05).", groups=groups, items=names + more)]
    if not more and len(differing) < table.dropna(subset="p")["item"].nunique():
        sentences.append(Message("The other items were not shown to differ."))
    return sentences


def _gaps(part: Part) -> list[Message]:
    table = _printed(part).query("group == 'Total' and missing > 0").drop_duplicates("item")
    parts = [
        Message("{item} ({count})", item=part.words.title(item), count=count)
        for item, count in table.nlargest(3, "missing")[["item", "missing"]].values
    ]
    return [Message("Most often missing were {items}.", items=parts)] if parts else []


def _follow_up(part: Part) -> list[Message]:
    row, outcome = part.result["follow_up"].iloc[0], part.result.outcome
    sentences = [
        Message(
            "During follow-up, {events} of the {patients} patients had the event.",
            **row[["events", "patients"]],
        )
    ]
    if pd.notna(row["follow_up"]):
        median = number("follow_up", float(row["follow_up"]))
        median = duration(float(median), outcome.time_column) if time_unit(outcome.time_column) else median
        sentences.append(Message("The median follow-up was {time}.", time=median))
    if pd.notna(row.get("risk")):
        risk = estimate(row, "risk")
        sentences.append(
            Message("The Kaplan-Meier risk by {horizon} was {risk}.", horizon=part.words.horizon, risk=risk)
        )
    return sentences
