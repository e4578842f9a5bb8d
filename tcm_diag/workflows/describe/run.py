"""Who the patients are: Table 1, the frequencies of syndromes and symptoms, and follow-up."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from tcm_diag.data.item import Item
from tcm_diag.data.study import Study
from tcm_diag.problems import InputError
from tcm_diag.report.analysis import is_one_outcome
from tcm_diag.result import Result
from tcm_diag.workflows.command import Call
from tcm_diag.workflows.common import Data, cooccurrence, make_result, open_study
from tcm_diag.workflows.describe import frequencies, text
from tcm_diag.workflows.describe.characteristics import characteristics
from tcm_diag.workflows.describe.follow_up import follow_up_tables
from tcm_diag.workflows.describe.groups import (
    Groups,
    by_answer,
    by_outcome,
    by_syndrome,
    one_visit_each,
)

_MOST_LABEL_ROWS = 12


def run(call: Call) -> Result:
    visits, (by,) = open_with_subgroups(call["data"], call.reading, [call["by"]], labels_needed=False)
    if not by:
        return described(call, visits)
    others = visits.with_items([place for place, name in enumerate(visits.item_names) if name != by])
    return described(
        call, others, lambda study: by_answer(by, study.subgroups[by], study.subgroup_levels[by])
    )


def open_with_subgroups(
    data: Data, reading: dict[str, Any], names: list[Any], labels_needed: bool = True
) -> tuple[Study, list[str]]:
    """The study with these columns kept as `subgroups`, and the header of each. A name may be None."""
    wanted = list(dict.fromkeys(filter(None, names)))
    if isinstance(data, Study):
        if unread := [name for name in wanted if name not in data.subgroups]:
            raise InputError(
                "This Study was read without {column}. Give read_study that `by`.", column=unread[0]
            )
        return open_study(data, reading), [name or "" for name in names]
    study = open_study(data, reading | {"by": wanted or None, "labels_needed": labels_needed})
    kept = list(study.subgroups)
    return study, [kept[min(wanted.index(name), len(kept) - 1)] if name else "" for name in names]


def described(call: Call, visits: Study, grouping: Callable[[Study], Groups] | None = None) -> Result:
    """By the outcome or the syndromes, unless `grouping` makes other groups of the patients."""
    study, by_label = one_visit_each(visits, call["seed"]), grouping is None
    one_outcome = is_one_outcome(len(study.labels), call["labels"])
    groups = (grouping or (by_outcome if len(study.labels) == 1 else by_syndrome))(study)
    compared = study if by_label or study.follow_up is not None else _with_labels_as_items(study)
    tables = {
        "characteristics": characteristics(compared, groups, call["seed"]),
        "groups": groups.table(),
        "symptoms": frequencies.symptom_counts(study, groups),
    }
    if study.labels and not one_outcome:
        tables |= {
            "labels": frequencies.syndrome_counts(study),
            "label_counts": frequencies.syndromes_a_patient(study),
            "combinations": frequencies.combinations(study),
            "cooccurrence": cooccurrence(study),
        }
    tables |= _follow_up(study, Groups.of(len(study), []) if by_label else groups)
    methods = text.methods(tables, revisits=len(study) < len(visits))
    return make_result(call, visits, call.recorded(), tables, text.findings(tables, len(visits)), methods)


def _with_labels_as_items(study: Study) -> Study:
    """Where the groups are something else, the outcome or the commonest syndromes are compared like items."""
    order = study.commonest_labels[:_MOST_LABEL_ROWS]
    names = [study.labels[label] for label in order]
    labels = [Item(name, "binary", (0, 1), study.label_levels.get(name) or ("0", "1")) for name in names]
    return replace(study, X=np.column_stack([study.Y[:, order], study.X]), items=(*labels, *study.items))


def _follow_up(study: Study, groups: Groups) -> dict[str, pd.DataFrame]:
    if study.follow_up is None or study.events is None or not (timed := study.follow_up >= 0).any():
        return {}
    parts = zip(groups.names[1:], groups.roles[1:], groups.members[timed].T[1:], strict=True)
    followed = Groups.of(int(timed.sum()), list(parts))
    return follow_up_tables(study.follow_up[timed], study.events[timed], followed, study.horizon)
