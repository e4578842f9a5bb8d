"""The document of a workflow that writes none of its own: findings, data, tables, figures and methods."""

import re

from tcm_diag.messages import Message
from tcm_diag.report.blocks import Bullets, Code, Facts
from tcm_diag.report.command import command_line
from tcm_diag.report.document import Document
from tcm_diag.report.layout import Layout
from tcm_diag.report.wording import Wording


def usual_document(words: Wording, layout: Layout) -> Document:
    result, document = words.result, Document(words, layout.title)
    document.paragraph(result.findings, "findings")
    document.heading(Message("Data"))
    _add_facts(document, _data(words))
    add_notes(document, Message("Notes"))
    if views := [view for view in layout.views_to_read(words) if not view.per_patient]:
        document.heading(Message("Tables"))
        document.place(*(document.table(view, appendix=view.appendix) for view in views))
    if plans := list(layout.figures(words)):
        document.heading(Message("Figures"))
        document.place(*map(document.figure, plans))
    if result.methods:
        document.heading(Message("Methods"))
        document.paragraph(result.methods)
    document.references(level=2)
    add_provenance(document)
    document.appendix()
    return document


def add_notes(document: Document, heading: Message) -> None:
    if notes := document.words.result.notes:
        document.heading(heading, 2)
        document.blocks.append(Bullets(list(map(document.words.say, notes))))


def add_provenance(document: Document, level: int = 1) -> None:
    """The command, seed, versions and data that repeat the run."""
    result = document.words.result
    document.heading(Message("To repeat this run"), level)
    document.blocks.append(Code(re.split(" (?=--)", command_line(result.command))))
    versions = ", ".join(f"{name} {version}" for name, version in result.run["versions"].items())
    facts = [
        (Message("Seed"), result.run["settings"].get("seed")),
        (Message("Versions"), versions),
        (Message("Data hash"), result.run.get("data_hash")),
    ]
    _add_facts(document, [(name, value) for name, value in facts if value is not None])


def _add_facts(document: Document, facts: list[tuple[Message, object]]) -> None:
    document.blocks.append(Facts([(document.words.say(name), str(value)) for name, value in facts]))


def _data(words: Wording) -> list[tuple[Message, object]]:
    run, left_out = words.result.run, words.result.left_out
    if "patients" not in run:
        return [(Message("Items"), run["items"]), (Message("Syndromes"), run["labels"])]
    facts: list[tuple[Message, object]] = []
    if words.result.data_file or run["simulated"]:
        facts.append((Message("Source"), words.result.data_file or words.say(Message("Simulated data"))))
    if left_out:
        facts.append((Message("Rows read"), run["patients"] + sum(left_out.values())))
    facts += [(Message("Left out: {reason}", reason=reason), count) for reason, count in left_out.items()]
    facts += [(Message("Patients analysed"), run["patients"]), (Message("Items"), run["items"])]
    if outcome := run["settings"].get("outcome"):
        return [*facts, (Message("Outcome"), words.both(outcome))]
    return facts if words.is_of_one_outcome else [*facts, (Message("Syndromes"), run["labels"])]
