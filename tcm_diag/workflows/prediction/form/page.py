"""The form as one page of HTML."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import jinja2
import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.models.catalogue import CATALOGUE
from tcm_diag.models.model import Model
from tcm_diag.models.points.scale import scales_of
from tcm_diag.problems import InputError
from tcm_diag.report.analysis import Analysis, Outcome
from tcm_diag.report.codes import INTERCEPT
from tcm_diag.report.wording import SIMULATED, Wording
from tcm_diag.workflows.prediction import printed
from tcm_diag.workflows.prediction.form.questions import Question, questions_of
from tcm_diag.workflows.prediction.form.scoring import scoring
from tcm_diag.workflows.prediction.form.text import OF_A_REGRESSION, OF_AN_OUTCOME, TEXT

_LONG = 60  # questions, past which the page offers a search


def has_form(model: Model) -> bool:
    return bool(model.items and (scales_of(model.predictor) or printed.equations_of(model)))


def form_html(model: Model, lang: str, title: str | None = None, population: str | None = None) -> str:
    """The page for a points scale or a regression. `population` says who the study's patients were."""
    if not has_form(model):
        raise _why_not(model)
    words = wording_of(model, lang)
    sentences = TEXT | ({} if scales_of(model.predictor) else OF_A_REGRESSION)
    sentences |= OF_AN_OUTCOME if words.is_of_one_outcome else {}
    text = {key: words.say(sentence) for key, sentence in sentences.items()}
    questions, sections = questions_of(model, words), dict[str, list[tuple[int, Question]]]()
    for place, question in enumerate(questions):
        sections.setdefault(question.dimension, []).append((place, question))
    places = {question.name: place for place, question in enumerate(questions)}
    labels = [
        {"name": name, "title": label_title(model, name, words), **own}
        for name, own in zip(model.labels, scoring(model, places), strict=True)
    ]
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "allow_nan": False}
    return templates.get_template("form.html").render(
        language="zh-CN" if lang == "zh" else lang,
        title=title or words.say(_title(model, words)),
        lead=words.say(
            Message(
                "Tap an answer, and again to take it back. A question that is left open is never taken for "
                "no."
            )
        ),
        banner=words.say(SIMULATED) if model.training["simulated"] else "",
        blanks=map(words.say, (Message("Patient:"), Message("Date:"), Message("Clinician:"))),
        text=text,
        is_long=len(questions) > _LONG,
        sections=sections.items(),
        rule=words.paragraph([*printed.adding_rule(model, words), _enough(model)]),
        sheets=_sheets(model, labels, words),
        about=map(words.say, _about(model, population, words)),
        model={
            "questions": list(map(asdict, questions)),
            "labels": labels,
            "least": _least(model),
            "text": text | {"comma": words.joined(["", ""])},
        },
    )


def _least(model: Model) -> int:
    """A file of format 1 would take a gap for the commonest answer, so its form waits for them all."""
    return model.least_answers if model.predictor.takes_gaps else len(model.items)


def _enough(model: Model) -> Message:
    return Message(
        "At least {least} of the {items} items must be answered.",
        least=_least(model),
        items=len(model.items),
    )


def _why_not(model: Model) -> InputError:
    if not model.items:
        return InputError(
            "This model uses no item and gives every patient the same probability, so it has nothing to ask."
        )
    if model.calibrator is not None:
        reason = Message("its probabilities pass through a calibrator")
    elif CATALOGUE[model.name].holds_patients:
        reason = Message("it holds its training patients' answers, which a page would give away")
    else:
        reason = Message("it is not a sum over the answers")
    return InputError(
        "There is no form for this model ({title}): {reason}. A form takes a points scale or a regression; "
        "fit one with --model points, and without --calibrator.",
        title=CATALOGUE[model.name].title,
        reason=reason,
    )


def wording_of(model: Model, lang: str) -> Wording:
    """A model's names in one language, without the result that it came from."""
    is_outcome = model.training.get("outcome", len(model.labels) == 1)
    run = {"labels": len(model.labels), "settings": {"labels": not is_outcome}}
    outcome = Outcome(model.labels[0], (), model.time, model.horizon)
    return Wording(Analysis({}, run, titles=model.titles, headings=printed.HEADINGS, outcome=outcome), lang)


def _title(model: Model, words: Wording) -> Message:
    if words.is_of_one_outcome:
        return Message("Risk assessment: {outcome}", outcome=label_title(model, model.labels[0], words))
    return Message("Syndrome diagnostic scale")


def label_title(model: Model, label: str, words: Wording) -> str:
    if model.horizon is None:
        return words.subject(label)
    return words.say(
        Message("{outcome} within {horizon}", outcome=words.subject(label), horizon=words.horizon)
    )


def _about(model: Model, population: str | None, words: Wording) -> Iterator[Message]:
    training = model.training
    yield Message(
        "This is a research tool and not a medical device. It does not replace a clinician's judgement."
    )
    count = training["patients"]
    patients = (
        Message("{count} simulated patients", count=count)
        if training["simulated"]
        else Message("{count} patients of one study", count=count)
    )
    if population:
        patients = Message("{figure} ({spread})", figure=patients, spread=population)
    yield Message(
        "The model ({title}) was made from {patients}. Its probabilities may not hold for patients unlike "
        "them.",
        title=CATALOGUE[model.name].title,
        patients=patients,
    )
    if cases := training.get("cases"):
        counts = [
            f"{label_title(model, name, words)} {count}"
            for name, count in zip(model.labels, cases, strict=True)
        ]
        yield Message("Cases among them: {counts}.", counts=counts)
    yield Message(
        "This page holds no patient's answers, stores nothing and sends nothing. Made by tcm-diag {version}.",
        version=training["versions"]["tcm-diag"],
    )


def _sheets(model: Model, labels: list[dict[str, Any]], words: Wording) -> Iterator[dict[str, Any]]:
    """Each label's table, for scoring on paper."""
    scales = scales_of(model.predictor)
    table = (
        printed.scale_rows(model, words) if scales else printed.equation_rows(model, words).assign(role="")
    )
    columns = ["item", "answer", "points" if scales else "coef", "unanswered"]
    for place, label in enumerate(labels):
        rows, threshold = table[table["label"] == label["name"]], label["threshold"]
        if threshold is None or rows.empty:
            continue
        totals = scales[place].whole_totals if scales else ()
        yield {
            "title": label["title"],
            "threshold": words.say(
                Message("Positive at a total of {total} or more.", total=threshold)
                if scales
                else Message("Positive at a score of {score} or more.", score=printed.figure(threshold))
            ),
            "headings": list(map(words.heading, columns)),
            "groups": [
                (role, _cells(part[columns], words)) for role, part in rows.groupby("role", sort=False)
            ],
            "totals": [(total, f"{100 * scales[place].risk(total):.1f}") for total in totals],
        }


def _cells(rows: pd.DataFrame, words: Wording) -> list[list[Any]]:
    """An item's name and its value when unanswered stand in its first row only."""
    first = ~rows["item"].duplicated()
    names = [words.code("item", name) if name == INTERCEPT else words.title(name) for name in rows["item"]]
    rows = rows.assign(item=names)
    rows.loc[~first, ["item", "unanswered"]] = ""
    return rows.to_numpy().tolist()
