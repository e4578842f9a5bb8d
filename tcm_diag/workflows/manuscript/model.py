"""The results that give the model itself: a points scale, or an equation and its nomogram."""

import pandas as pd

from tcm_diag.data.table import few
from tcm_diag.messages import Message
from tcm_diag.report.table import number
from tcm_diag.workflows.describe.table_one import clauses
from tcm_diag.workflows.manuscript.paper import Paper, Part, estimate

_MOST_NAMED = 12


def write_model_section(paper: Paper) -> None:
    part = paper.parts["fit"]
    if "points" in part.result.tables:
        paper.section("model", Message("The points scale"))
        tables = [paper.table(part, "cutoffs"), paper.table(part, "points")]
        paper.report(_scale(part), *tables, paper.table(part, "totals", appendix=True))
        if "questions" in part.views:
            table = paper.table(part, "questions", appendix=True)
            paper.report(_questions(part), table, *paper.figures(part, "questions"))
        return
    paper.section("model")
    if "lasso" in part.views:
        sentence = Message("The lasso's penalty was chosen within the training patients.")
        paper.report([sentence], paper.table(part, "lasso", appendix=True), *paper.figures(part, "lasso"))
    sentences = [*model_summary(paper), *_cutoff(paper, part)]
    notes = part.views["equation"].notes if "equation" in part.views else []
    formula = [note for note in notes if "terms" in note.values]
    equation = paper.table(part, "equation", notes=[note for note in notes if note not in formula])
    paper.report(sentences, equation, paper.table(part, "cutoffs", appendix=equation is not None))
    paper.document.paragraph(formula if len(part.result["items"]) else [], "equation")
    how = Message("The nomogram gives each answer's points, and the probability that their total stands for.")
    paper.report([how], *paper.figures(part, "nomogram"))


def model_summary(paper: Paper) -> list[Message]:
    """What the model asks."""
    part = paper.parts["fit"]
    items = part.result["items"]["item"].unique()
    if not len(items):
        return [
            Message("No item entered the model, which therefore gives every patient the same probability.")
        ]
    if len(part.result["cutoffs"]) > 1:
        sizes = part.views["cutoffs"].frame["k"]
        if sizes.min() == sizes.max():
            return [Message("The model uses {count} items for each syndrome.", count=sizes.min())]
        return [
            Message(
                "The model uses {least} to {most} items for each syndrome.",
                least=sizes.min(),
                most=sizes.max(),
            )
        ]
    return [Message("The model uses {items}.", items=few(list(map(part.words.title, items)), _MOST_NAMED))]


def _cutoff(paper: Paper, part: Part) -> list[Message]:
    cutoffs = part.result["cutoffs"]
    if len(cutoffs) > 1 or not len(part.result["items"]):
        return []
    cutoff = number("cutoff", float(cutoffs["cutoff"].iloc[0]))
    if paper.words.is_of_one_outcome:
        return [
            Message("A patient whose predicted risk is {cutoff} or more is called high risk.", cutoff=cutoff)
        ]
    return [Message("A probability of {cutoff} or more gives the diagnosis.", cutoff=cutoff)]


def _scale(part: Part) -> list[Message]:
    table = part.views["cutoffs"].frame
    usable = table[(table["k"] > 0) & table["cutoff"].notna()]
    parts = [
        Message(
            "{label}, {k} items and a threshold of {total:.0f}",
            label=part.words.title(label),
            k=k,
            total=total,
        )
        for label, k, total in usable[["label", "k", "cutoff"]].head(8).itertuples(index=False)
    ]
    sentences = []
    if parts:
        sentences.append(
            Message("The scale was as follows: {scales}.", scales=clauses(parts))
            if len(parts) == len(usable)
            else Message(
                "For the commonest syndromes, the scale was as follows: {scales}.", scales=clauses(parts)
            )
        )
        sentences.append(
            Message("A patient's points are added up, and a total at the threshold or above is positive.")
        )
    if len(empty := table.drop(usable.index)):
        names = few(list(map(part.words.title, empty["label"])), _MOST_NAMED)
        sentences.append(
            Message("No item earned points for {labels}, so the scale cannot detect them.", labels=names)
        )
    return sentences


def _questions(part: Part) -> list[Message]:
    table = part.result["questions"]
    metric = (
        "average_precision"
        if "average_precision" in table and pd.notna(table["average_precision"]).any()
        else "auc"
    )
    first, last = (table.loc[place] for place in (table["asked"].idxmin(), table["asked"].idxmax()))
    return [
        Message(
            "{metric} was {low} with {few:.1f} questions on average, and {high} with {many:.1f}.",
            metric=part.words.heading(metric),
            low=estimate(first, metric),
            few=first["asked"],
            high=estimate(last, metric),
            many=last["asked"],
        )
    ]
