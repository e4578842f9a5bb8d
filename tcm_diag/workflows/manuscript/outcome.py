"""The results on what goes with one outcome."""

import pandas as pd

from tcm_diag.data.table import few
from tcm_diag.messages import Message
from tcm_diag.report.table import number, p_text
from tcm_diag.workflows.describe.table_one import LEVEL, clauses
from tcm_diag.workflows.manuscript.paper import Paper, Part
from tcm_diag.workflows.outcome.screen.views import final_terms, is_cox

_MOST_NAMED, _MOST_RATIOS = 12, 10


def write_ratios(paper: Paper) -> None:
    part = paper.parts["screen"]
    paper.section("ratios", Message("Univariate and multivariable analysis"))
    if "missing" in part.views:
        paper.report(_gaps(part), paper.table(part, "missing", appendix=True))
    paper.report(_screen(part), paper.table(part, "ratios"), paper.table(part, "univariate", appendix=True))
    paper.report(_final(part), paper.table(part, "model"), *paper.figures(part, "ratios"))
    if "hazards" in part.views:
        paper.report(_hazards(part), paper.table(part, "hazards", appendix=True))


def _names(part: Part, items: pd.Series) -> list[object]:
    return few([part.words.title(item) for item in items.unique()], _MOST_NAMED)


def _gaps(part: Part) -> list[Message]:
    table = part.result["missing"]
    if len(uneven := table[table["p"] < LEVEL]):
        names = _names(part, uneven["item"])
        return [
            Message("The share of missing answers differed by outcome for {items} (p < 0.05).", items=names)
        ]
    return [Message("The share of missing answers was not shown to differ by outcome for any item.")]


def _screen(part: Part) -> list[Message]:
    table = part.result["univariate"]
    passed, exempt = table[table["passed"] & ~table["skips_screen"]], table[table["skips_screen"]]
    sentences = [
        Message(
            "In the univariate screen, {items} passed to the multivariable analysis.",
            items=_names(part, passed["item"]),
        )
        if len(passed)
        else Message("No item passed the univariate screen.")
    ]
    if len(exempt):
        sentences.append(
            Message("Also entered, as known risk factors, were {items}.", items=_names(part, exempt["item"]))
        )
    return sentences


def _final(part: Part) -> list[Message]:
    terms, name = final_terms(part.result).dropna(subset="ratio"), "HR" if is_cox(part.result) else "OR"
    if terms.empty:
        return [Message("No item was kept in the multivariable model.")]
    sentences = [Message("The multivariable model kept {items}.", items=_names(part, terms["item"]))]
    clear = terms[terms["p"] < LEVEL].nsmallest(_MOST_RATIOS, "p").sort_index()
    for direction, rows in (
        (Message("a higher"), clear[clear["ratio"] > 1]),
        (Message("a lower"), clear[clear["ratio"] < 1]),
    ):
        parts = [
            Message(
                "{term} ({name} {ratio}, 95% CI {low} to {high})",
                term=part.words.term(row, alone=True),
                name=name,
                **{end: number("ratio", float(row[end])) for end in ("ratio", "low", "high")},
            )
            for _, row in rows.iterrows()
        ]
        if parts:
            sentences.append(
                Message(
                    "Associated with {direction} risk were {terms}.",
                    direction=direction,
                    terms=clauses(parts),
                )
            )
    if clear["level"].isna().any():
        sentences.append(
            Message(
                "Where no answer is named, a ratio is for each unit or grade more, or for yes against no."
            )
        )
    return sentences


def _hazards(part: Part) -> list[Message]:
    table = part.result["hazards"].dropna(subset="p")
    if not table["overall"].any():
        return [Message("Proportional hazards could not be tested for the whole model.")]
    overall, each = table["p"][table["overall"]].iloc[0], table[~table["overall"]]
    sentences = [Message("The test of proportional hazards for the whole model gave {p}.", p=p_text(overall))]
    if set(each["item"]) - set(final_terms(part.result)["item"]):
        sentences.append(Message("It was made on the model of all the items that passed the screen."))
    if len(failing := each[each["p"] < LEVEL]):
        sentences.append(
            Message(
                "The effects of {items} appeared to change over time (p < 0.05), so their hazard ratios are "
                "averages over the period.",
                items=_names(part, failing["item"]),
            )
        )
    return sentences
