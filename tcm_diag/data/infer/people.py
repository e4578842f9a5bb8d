"""Which of the columns that point to people say who is one patient, and which only share out the folds."""

from dataclasses import replace

import numpy as np

from tcm_diag.data.codebook import Codebook
from tcm_diag.data.decisions import LINKING, Decision
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.roles.identifiers import ALIKE
from tcm_diag.data.linking import PEOPLE, joined, people, repeats, row_above, together
from tcm_diag.data.table import Column
from tcm_diag.messages import Message
from tcm_diag.problems import Remedy

_MOST_NAMESAKES = 0.05


def settle_people(codebook: Codebook, context: Context) -> Codebook:
    columns = {column.name: column for column in context.columns}
    roles, chosen = dict(codebook.roles), context.request.id
    for name in codebook.having(*LINKING):
        if columns[name].blank.all():
            roles[name] = "empty"
        elif chosen and name not in chosen and roles[name] == "identifier":
            roles[name] = "link"
    links = [name for name, role in roles.items() if role == "link" and name not in context.saved]
    if links and not {"identifier", "name"} & set(roles.values()):
        roles[max(links, key=lambda name: len(columns[name].distinct))] = "identifier"
    codebook = replace(codebook, roles=roles)
    identifiers = [columns[name] for name in chosen or codebook.having("identifier")]
    saved = (
        [c.name for c in identifiers if context.known.chosen and context.scale.is_identifier(c.name)]
        if context.scale
        else []
    )
    shown = (*chosen, *saved, *(c.name for c in identifiers), *codebook.having("link", "serial"), "")[0]
    within = _centre_that_numbers(identifiers, codebook, columns, context)
    for name in codebook.having("name") if identifiers else ():
        if _joins_many(columns[name], identifiers, context):
            roles[name] = "personal"
    return replace(codebook, id=shown, numbered_within=within)


def ask_about_blank_names(codebook: Codebook, context: Context) -> None:
    """A name that is written only beside a patient's first visit leaves the others unlinked."""
    named = [c for c in context.columns if codebook.roles[c.name] in ("identifier", "name")]
    if not named or context.request.id or codebook.row_a_syndrome or named[0].name in context.saved:
        return
    if any(len(column.distinct) > 0.85 * len(column.codes) for column in named):
        return
    unnamed = np.all([people(column) < 0 for column in named], axis=0)
    if unnamed.mean() < 0.2:
        return
    says_ditto = context.answers(named[0]).share(PEOPLE["ditto"].split()) > 0.1
    if not says_ditto and (context.resemblance(named[0], row_above(unnamed)) or 0) < ALIKE:
        return
    question = Message(
        "Column {column} of {file} names nobody in many rows, which seem to continue the row above. "
        "If they are that patient's visits, fill the column down in the file.",
        column=named[0].name,
        file=context.table.source,
    )
    apart = Remedy(Message("They are different people"), {"id": [column.name for column in named]})
    context.decide(named[0], "missing_identifier", "open", question, apart)


def _centre_that_numbers(
    identifiers: list[Column], codebook: Codebook, columns: dict[str, Column], context: Context
) -> str:
    """Hospitals that each number their patients from 1 have the same numbers for different people."""
    if context.scale and context.scale.numbered_within in columns:
        return context.scale.numbered_within
    for name in codebook.having("group", "centre") if identifiers else ():
        numbers = people(identifiers[0])
        across = repeats(numbers) - repeats(together(numbers, columns[name].codes))
        many = across >= max(5, 0.2 * (len(numbers) - repeats(numbers)))
        if many:
            firsts = np.full(len(numbers), -1)  # one row for each number at each centre
            rows = np.unique(together(numbers, columns[name].codes), return_index=True)[1]
            firsts[rows] = numbers[rows]
            if (context.resemblance(identifiers[0], firsts) or 0) < ALIKE:
                reason = Message("Each {centre} was taken to number its own patients", centre=name)
                context.decide(identifiers[0], "numbered_within", "assumed", reason)
                return name
    return ""


def _joins_many(column: Column, identifiers: list[Column], context: Context) -> bool:
    """Whether the name joins too many different identifiers to be namesakes. If so, the user is asked."""
    names = people(column, is_name=True)
    if not repeats(names):
        return False
    numbers = [people(identifier) for identifier in identifiers]
    rows = np.flatnonzero(np.any([each >= 0 for each in numbers], axis=0))
    patients = joined(numbers, len(names))[rows]
    firsts = np.unique(patients, return_index=True)[1]
    folds = joined([patients, names[rows]], len(rows))[firsts]
    count = int((np.bincount(folds)[folds] > 1).sum())
    if count <= max(_MOST_NAMESAKES * len(firsts), 2):
        return False
    if not context.request.id:
        question = Message(
            "In {file}, {count} of {patients} values of {identifier} share their {column} with another. Are "
            "they the same people?",
            file=context.table.source,
            count=count,
            patients=len(firsts),
            identifier=identifiers[0].name,
            column=column.name,
        )
        names_of = [identifier.name for identifier in identifiers]
        same = Remedy(Message("One name is one patient"), {"id": [*names_of, column.name]})
        apart = Remedy(Message("They are different people"), {"id": names_of})
        context.decisions.append(Decision(column.name, "shared_names", "open", question, (same, apart)))
    return True
