"""Whether a patient has a row for each syndrome or symptom, and which listed names are too rare to keep."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import islice

import numpy as np

from tcm_diag.arrays import Ints
from tcm_diag.data.apply import dates, same_visit
from tcm_diag.data.codebook import Codebook, ColumnSplit
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.header_words import says
from tcm_diag.data.infer.roles.rule import as_item
from tcm_diag.data.linking import alike_rows, joined, person_links, repeats, together
from tcm_diag.data.splitting import names_in
from tcm_diag.data.table import Column
from tcm_diag.data.words import ANSWERS, KNOWN
from tcm_diag.messages import Message
from tcm_diag.problems import Remedy

_AS_VISITS = Remedy(Message("Each row is a visit"), {"layout": "visit"})
_COMPARED = ("item", "label", "syndromes")
_FEWEST = 5
_MOST_RANKS = 3


def has_row_a_syndrome(codebook: Codebook, columns: Mapping[str, Column], context: Context) -> bool:
    """Whether most rows that repeat a patient and all their answers name another syndrome."""
    if context.layout or codebook.row_a_symptom:
        return context.layout != "visit" and bool(codebook.having("item"))
    listed = [columns[name] for name in codebook.having("syndromes")]
    syndromes = listed or [columns[name] for name in codebook.having("label", "syndrome")]
    answers = [columns[name] for name in codebook.having("item")]
    if not answers or (len(syndromes) < 2 and not listed) or context.table.as_is:
        return False
    if not listed and np.sum([(c.distinct == 1)[c.codes] for c in syndromes], axis=0).max() > 1:
        return False
    links = list(person_links(codebook, columns)[0].values())
    may_repeat = any(repeats(link) or (link < 0).any() for link in links)
    if not (may_repeat or (listed and not context.request.id)):
        return False
    visits = same_visit(codebook, columns, answers, links)
    if not (count := repeats(visits)):
        return False
    alike = alike_rows(syndromes, len(visits))
    further = count - repeats(together(np.where(alike < 0, -1, visits), alike))
    # Among true visits, a few may have the answers of another by chance.
    others = (repeats(joined(links, len(visits))) if links else 0) or len(visits) / 4
    always_another = further >= max(20, 0.9 * count)
    if further <= count / 2 or (further < others / 4 and not always_another):
        return False
    reason = Message("Rows with one patient and the same answers were joined, with all their syndromes")
    context.decide(syndromes[0], "layout", "assumed", reason, _AS_VISITS)
    return True


def without_ranks(codebook: Codebook, columns: Mapping[str, Column], context: Context) -> Codebook:
    """Sets aside what belongs to a row's syndrome, such as its rank or score, and so changes within a patient
    whose other answers never do."""
    listed = [columns[name] for name in codebook.having("syndromes")]
    if not listed or context.layout == "visit" or context.table.as_is or codebook.row_a_symptom:
        return codebook
    days = _days(codebook, columns, len(context.table))
    if repeats(days) < _FEWEST or _share_alike(days, listed) > 0.05:
        return codebook
    items = codebook.having("item")
    changing = list(islice((n for n in items if _share_alike(days, [columns[n]]) < 0.9), _MOST_RANKS + 1))
    if len(changing) > min(_MOST_RANKS, len(items) / 6) or any(
        name in context.listed or name in context.request.items or context.request.describes(name)
        for name in changing
    ):
        return codebook
    reason = Message("It records a diagnosis, and would give the syndromes away")
    for name in changing:
        context.decide(columns[name], "syndrome", "assumed", reason, as_item(columns[name]))
    return replace(codebook, roles=codebook.roles | dict.fromkeys(changing, "syndrome"))


def with_symptom_rows(
    codebook: Codebook, candidates: Sequence[Column], context: Context, as_before: bool = False
) -> Codebook:
    """With the column, if any, that gives each of a patient's symptoms its own row.

    `as_before` says that a model's training file had one.
    """
    if context.layout not in ("", "symptom") or not candidates or context.table.as_is:
        return codebook
    columns = {column.name: column for column in context.columns}
    days = _days(codebook, columns, len(context.table))
    if not repeats(days):
        return codebook
    for column in candidates:
        if not context.layout:
            if not _is_row_a_symptom(column, days, codebook, context, as_before):
                continue
            reason = Message("Rows with one patient were joined, with all their symptoms")
            context.decide(column, "layout", "assumed", reason, _AS_VISITS)
        return replace(codebook, row_a_symptom=column.name)
    return codebook


def _is_row_a_symptom(
    column: Column, days: Ints, codebook: Codebook, context: Context, as_before: bool
) -> bool:
    answers, strong = context.answers(column), tuple(ANSWERS["separators"])
    if answers.share({word for word in answers.said if len(names_in(word, strong)) > 1}) > 0.05:
        return False
    if not as_before and (len(answers.said - KNOWN) < _FEWEST or repeats(days) < max(20, len(days) / 3)):
        return False
    having = {role: [c for c in context.columns if codebook.roles.get(c.name) == role] for role in _COMPARED}
    others = (other for other in having["item"] if other is not column and not says(other, "of_a_symptom"))
    return _share_alike(days, [column, *having["syndromes"], *having["label"]]) < 0.02 and all(
        _share_alike(days, [other]) > 0.95 for other in others
    )


def _days(codebook: Codebook, columns: Mapping[str, Column], rows: int) -> Ints:
    """A number that one patient's rows of one date share."""
    days = joined(person_links(codebook, columns)[0].values(), rows)
    return reduce(together, (column.codes for column in dates(codebook, columns)), days)


def _share_alike(days: Ints, columns: Sequence[Column]) -> float:
    """Of the rows that repeat a patient's day, those that repeat these cells too."""
    return repeats(reduce(together, (column.codes for column in columns), days)) / repeats(days)


def without_rare(codebook: Codebook, columns: Mapping[str, Column], context: Context) -> Codebook:
    """With the role `rare` for listed names that fewer than `--min-count` patients have."""
    least, roles = context.request.min_count, dict(codebook.roles)
    if least <= 1:
        return codebook
    rows = len(context.table)
    links = list(person_links(codebook, columns)[0].values())
    if codebook.row_a_syndrome and not links:
        links = [same_visit(codebook, columns, [columns[name] for name in codebook.having("item")], [])]
    patients = joined(links, rows)
    counts = [columns[name].parsed()[0][columns[name].codes] for name in codebook.having("frequency")]
    for name in _listed(codebook.splits):
        present = (columns[name].distinct == 1)[columns[name].codes]
        count = np.nansum(counts[0][present]) if counts else len(np.unique(patients[present]))
        if roles[name] in ("item", "label") and count < least:
            roles[name] = "rare"
    return replace(codebook, roles=roles)


def _listed(splits: tuple[ColumnSplit, ...]) -> list[str]:
    return [name for split in splits if not split.pair for name in split.parts]
