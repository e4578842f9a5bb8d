"""Whether a patient has a row for each syndrome, and which listed names are too rare to keep."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from tcm_diag.data.apply import same_visit
from tcm_diag.data.codebook import Codebook, ColumnSplit
from tcm_diag.data.infer.context import Context
from tcm_diag.data.linking import alike_rows, joined, person_links, repeats, together
from tcm_diag.data.table import Column
from tcm_diag.messages import Message


def has_row_a_syndrome(codebook: Codebook, columns: Mapping[str, Column], context: Context) -> bool:
    """Whether most rows that repeat a patient and all their answers name another syndrome."""
    if context.known.chosen and context.scale and context.scale.layout:
        return context.scale.layout == "syndrome"
    listed = [columns[name] for name in codebook.having("syndromes")]
    syndromes = listed or [columns[name] for name in codebook.having("label", "syndrome")]
    answers = [columns[name] for name in codebook.having("item")]
    if not answers or (len(syndromes) < 2 and not listed) or context.table.as_is:
        return False
    if not listed and np.sum([(c.distinct == 1)[c.codes] for c in syndromes], axis=0).max() > 1:
        return False
    links = list(person_links(codebook, columns)[0].values())
    if not (any(map(repeats, links)) if links else listed):
        return False
    visits = same_visit(codebook, columns, answers, links)
    if not (count := repeats(visits)):
        return False
    alike = alike_rows(syndromes, len(visits))
    further = count - repeats(together(np.where(alike < 0, -1, visits), alike))
    # Among true visits, a few may have the answers of another by chance.
    others = repeats(joined(links, len(visits))) if links else len(visits) / 4
    if further <= count / 2 or further < others / 4:
        return False
    reason = Message("Rows with one patient and the same answers were joined, with all their syndromes")
    context.decide(syndromes[0], "layout", "assumed", reason)
    return True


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
