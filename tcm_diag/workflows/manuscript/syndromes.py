"""The results on each syndrome's symptoms, REAL, and the models compared."""

import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.workflows.manuscript.paper import Paper, Part, estimate
from tcm_diag.workflows.performance.commonest import commonest
from tcm_diag.workflows.syndromes.scoreboard import CRITERIA
from tcm_diag.workflows.syndromes.views import contenders, criterion_of, has_sweep, headline, model_name

_MOST_SYNDROMES, _MOST_ITEMS = 8, 4
_RANKINGS = {"rf": Message("the random forest"), "ig": Message("information gain")}


def write_syndromes(paper: Paper) -> None:
    select, evaluate, compare = (paper.parts[name] for name in ("select", "evaluate", "compare"))
    paper.section("ranking", Message("The symptoms of each syndrome"))
    figures = paper.figures(select, f"top-items-{select.result['ranking']['method'].iloc[0]}")
    paper.report(_ranking(paper, select), *figures, paper.table(select, "ranking"))

    paper.section("sizes", Message("REAL with different numbers of symptoms"))
    title = Message("REAL's cross-validated performance by number of items (mean ± SD over folds)")
    paper.report(
        _sizes(evaluate),
        paper.table(evaluate, "summary", title=title),
        *paper.figures(evaluate, "subset-sizes"),
    )
    if "differences" in evaluate.views:
        paper.report(
            _rankings_compared(evaluate),
            paper.table(
                evaluate,
                "differences",
                appendix=True,
                title=Message("The two rankings compared, fold by fold"),
            ),
        )

    paper.section("comparison", Message("The models compared"))
    title = Message("Each model's cross-validated performance (mean ± SD over folds)")
    paper.report(_models(compare), paper.table(compare, "summary", title=title))
    if "differences" in compare.views:
        paper.report(_pairs(paper, compare), paper.table(compare, "differences", appendix=True))


def _ranking(paper: Paper, part: Part) -> list[Message]:
    ranking, sentences = part.result["ranking"], []
    for label in commonest(paper.result["labels"].query("set == 'training'"), _MOST_SYNDROMES).cases:
        if (top := ranking[ranking["label"] == label].head(_MOST_ITEMS)).empty:
            continue
        names = [_ranked(part, row) for _, row in top.iterrows()]
        passed = top["item"][top["beats_shuffled"].fillna(False).astype(bool)].tolist()
        verdict = Message("of these, {items} passed the permutation test", items=passed)
        if len(passed) in (0, len(top)):
            verdict = (
                Message("all passed the permutation test")
                if passed
                else Message("none passed the permutation test")
            )
        sentences.append(
            Message(
                "For {label}, the leading items were {items}; {verdict}.",
                label=label,
                items=names,
                verdict=verdict,
            )
        )
    return sentences or [Message("No syndrome had enough cases for its items to be ranked.")]


def _ranked(part: Part, row: pd.Series) -> str:
    """With the answer that its direction is of, unless that is simply yes."""
    name = part.words.title(row["item"])
    if pd.notna(row["answer"]) and row["answer"]:
        name = f"{name} {row['answer']}"  # such as = 红 or > 46
    return Message("{name} (against)", name=name) if row["direction"] == "-" else name


def _sizes(part: Part) -> list[Message]:
    rows, sentences = contenders(part.result), []
    metric, swept = criterion_of(rows), has_sweep(part.result["summary"])
    for _, row in rows[rows["model"] == "real"].iterrows():
        values = {"method": _RANKINGS[row["method"]], "k": int(row["k"])}
        values |= {"metric": CRITERIA[metric], "value": estimate(row, metric)}
        sentences.append(
            Message("With ranking by {method}, REAL's {metric} was best at {k} items, {value}.", **values)
            if swept
            else Message("With ranking by {method}, REAL's {metric} at {k} items was {value}.", **values)
        )
    for _, row in rows[rows["model"] != "real"].iterrows():
        sentences.append(
            Message("For {model} it was {value}.", model=row["model"], value=estimate(row, metric))
        )
    chosen_after = Message("The best sizes were picked after seeing these figures, which flatters them.")
    return sentences + [chosen_after] * swept


def _rankings_compared(part: Part) -> list[Message]:
    row = part.views["differences"].frame.iloc[0]
    return [
        Message(
            "The forest's {metric} less that of information gain was {difference}.",
            metric=CRITERIA[row["metric"]],
            difference=estimate(row, "difference"),
        ),
        Message("Neither ranking was shown to be better.")
        if row["within_noise"]
        else Message("The difference was statistically significant."),
    ]


def _models(part: Part) -> list[Message]:
    summary = part.result["summary"]
    metric, best = criterion_of(summary), headline(part.result).iloc[0]
    others = [
        Message("{model} {value}", model=model_name(part.words, row), value=estimate(row, metric))
        for _, row in summary[summary["model"] != best["model"]]
        .sort_values(metric, ascending=False)
        .iterrows()
    ]
    values = {
        "model": model_name(part.words, best),
        "metric": CRITERIA[metric],
        "value": estimate(best, metric),
    }
    if not others:
        return [Message("The {metric} of {model} was {value}.", **values)]
    return [
        Message("On the same folds, the highest {metric} was {value} ({model}).", **values),
        Message("The others had: {models}.", models=others),
    ]


def overall(paper: Paper) -> list[Message]:
    """For the abstract: the reported model over all the syndromes together."""
    if "compare" not in paper.parts or paper.result.run["labels"] < 2:
        return []
    summary = paper.parts["compare"].result["summary"].set_index("model")
    metric, row = criterion_of(summary), summary.loc[paper.result.run["settings"]["model"]]
    values = {"metric": CRITERIA[metric], "value": estimate(row, metric)}
    sentences = [Message("Its cross-validated {metric} was {value}.", **values)]
    if "prevalence" in summary.index.drop(row.name):  # which alone can reach a figure that looks good
        baseline = estimate(summary.loc["prevalence"], metric)
        sentences.append(Message("The syndromes' prevalences alone gave {value}.", value=baseline))
    return sentences


def _pairs(paper: Paper, part: Part) -> list[Message]:
    """What the paired differences show of the model that the paper reports."""
    name, table = (
        paper.result.run["settings"]["model"],
        part.result["differences"].dropna(subset="difference"),
    )
    table = table[table["metric"] == table["metric"].iloc[0]]
    ahead, behind = table[table["model"] == name], table[table["against"] == name]
    rivals = pd.concat(
        [ahead.assign(rival=ahead["against"], leads=True), behind.assign(rival=behind["model"], leads=False)]
    )
    clear = ~rivals["within_noise"].astype(bool)

    def names(rows: pd.Series) -> list[str]:
        return rivals["rival"][rows].tolist()

    sentences = [
        Message(
            "The reported model ({model}) was compared with each of the others, fold by fold.", model=name
        )
    ]
    if models := names(clear & rivals["leads"]):
        sentences.append(Message("It did better than {models} (p < 0.05).", models=models))
    if models := names(clear & ~rivals["leads"]):
        sentences.append(Message("It did worse than {models} (p < 0.05).", models=models))
    if models := names(~clear):
        sentences.append(Message("It was not shown to differ from {models}.", models=models))
    return sentences
