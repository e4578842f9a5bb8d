"""A manuscript from its title to its appendix."""

from dataclasses import replace
from pathlib import Path

from tcm_diag.messages import Message
from tcm_diag.models.file.archive import write_model
from tcm_diag.report.blocks import Span
from tcm_diag.report.document import Document, Gap, Sentence
from tcm_diag.report.outline import add_notes, add_provenance
from tcm_diag.report.table import View
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.manuscript.methods import write_methods
from tcm_diag.workflows.manuscript.model import model_summary, write_model_section
from tcm_diag.workflows.manuscript.outcome import write_ratios
from tcm_diag.workflows.manuscript.paper import Manuscript, Paper, Part
from tcm_diag.workflows.manuscript.patients import flow_sentences, write_patients
from tcm_diag.workflows.manuscript.syndromes import overall, write_syndromes
from tcm_diag.workflows.manuscript.validation import discrimination, write_validation

# Where a table's short name for a model would leave an abstract's reader guessing.
_IN_FULL = {
    "stepwise": Message("stepwise logistic regression"),
    "logistic": Message("ridge logistic regression"),
    "lasso": Message("lasso logistic regression"),
    "points": Message("a points scale"),
}


def document(words: Wording) -> Document:
    paper = Paper(words, _title(replace(words, paper=True)))
    own = Part(paper.result, paper.words)
    _front(paper)
    write_methods(paper)
    paper.section("results", Message("Results"), level=1)
    write_patients(paper, own)
    (write_ratios if words.is_of_one_outcome else write_syndromes)(paper)
    write_model_section(paper)
    write_validation(paper, own)
    _back(paper)
    paper.document.references()
    paper.document.place(paper.document.table(_checklist(paper), appendix=True))
    paper.document.appendix()
    paper.document.heading(Message("For the author: remove before submitting"), new_page=True)
    paper.write(
        Message(
            "Marked gaps are what only you know. Every other sentence was made from the figures in the "
            "tables; read each before you sign it."
        )
    )
    add_notes(paper.document, Message("Notes"))
    add_provenance(paper.document, level=2)
    return paper.document


def attach(words: Wording, folder: Path) -> None:
    """The model, its form and the codebook."""
    paper = words.result
    assert isinstance(paper, Manuscript) and paper.model is not None
    write_model(paper.model, folder / "model.tcm")
    if (fit := paper.parts["fit"]).layout.attach:
        fit.layout.attach(fit.wording(words.lang), folder)
    if paper.codebook:
        (folder / "codebook.toml").write_text(paper.codebook, "utf-8")


def _title(words: Wording) -> Message:
    outcome = words.result.outcome
    if not words.is_of_one_outcome:
        return Message("Development and validation of a model that diagnoses TCM syndromes from symptoms")
    if outcome.horizon is None:
        return Message("Development and validation of a model that predicts {label}", label=outcome.name)
    return Message(
        "Development and validation of a model that predicts {label} by {horizon}",
        label=outcome.name,
        horizon=words.horizon,
    )


def _front(paper: Paper) -> None:
    words = paper.words
    paper.places["title"] = [words.say(Message("Title"))]
    paper.write(
        Gap(Message("the disease and the population, in the title; the authors and their institutions"))
    )
    paper.section("abstract", level=1, numbered=False)
    model = paper.result.run["settings"]["model"]
    how = Message(
        "The model ({model}) was built from {items} candidate items, and validated by {folds}-fold "
        "cross-validation.",
        model=_IN_FULL.get(model, model),
        items=paper.result.run["items"],
        folds=paper.result.run["settings"]["folds"],
    )
    parts: dict[Message, list[Sentence]] = {
        Message("Objective:"): [Gap(Message("the question, and why it matters"))],
        Message("Methods:"): [
            Gap(Message("the setting and dates")),
            how,
            *paper.result.sections["held_out"][:1],
        ],
        Message("Results:"): [
            flow_sentences(words)[0],
            *model_summary(paper),
            *overall(paper),
            *discrimination(words),
        ],
        Message("Conclusions:"): [Gap(Message("what these results support"))],
        Message("Keywords:"): [Gap(Message("three to eight keywords"))],
    }
    for name, sentences in parts.items():
        paper.write(Span(words.say(name), "strong"), *sentences)
    paper.section("background", level=1, numbered=False)
    paper.write(
        Gap(
            Message(
                "the clinical problem, earlier models, whom this one is for, any known inequalities in "
                "health, and the aims"
            )
        )
    )


def _back(paper: Paper) -> None:
    paper.section("discussion", level=1)
    paper.write(
        Gap(
            Message(
                "what the results mean beside earlier studies; how the model would be used and by whom, also "
                "when answers are missing; its limitations; and what to study next"
            )
        )
    )
    if paper.result.run["validation"] in ("", "share"):
        paper.write(
            Message("All the patients came from one data set, so the model still needs external validation.")
        )
    paper.section("declarations", level=1, numbered=False)
    paper.write(
        Gap(
            Message(
                "funding, competing interests, the protocol and registration, access to the data and code, "
                "and any involvement of patients or the public"
            )
        )
    )


def _checklist(paper: Paper) -> View:
    table = paper.result["tripod"]
    places = {key: _where(paper, *names) for key, names in paper.places.items()}
    note = Message("The numbers are those of TRIPOD+AI; the topics are short names, and not its wording.")
    frame = table.assign(section=table["section"].map(places))[["number", "topic", "status", "section"]]
    return View(Message("Where this report answers TRIPOD+AI"), frame, notes=[note])


def _where(paper: Paper, section: str, *blocks: str) -> str:
    return (
        paper.words.say(Message("{figure} ({spread})", figure=section, spread=blocks)) if blocks else section
    )
