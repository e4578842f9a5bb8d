"""The flow of patients from the file to each set."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.describe.groups import by_outcome, one_visit_each
from tcm_diag.workflows.describe.table_one import ROLES
from tcm_diag.workflows.manuscript.sets import Sets

SYNDROME_COUNTS = {
    "one": Message("One syndrome"),
    "several": Message("Several syndromes"),
    "none": ROLES["none"],
}
STAGES = {
    "read": Message("Records read"),
    "left_out": Message("Left out"),
    "analysed": Message("Analysed"),
    "training": ROLES["training"],
    "test": ROLES["test"],
}


def flow_table(sets: Sets, seed: int) -> pd.DataFrame:
    """A row a box. Patients are counted as `describe` counts them."""
    studies = {"training": sets.training, "test": sets.test} if sets.test else {"analysed": sets.training}
    patients, rows = (sum(map(size, studies.values())) for size in (lambda study: study.n_patients, len))

    def boxes() -> Iterator[dict[str, Any]]:
        if sets.left_out:
            yield {"stage": "read", "rows": rows + sum(sets.left_out.values())}
        for reason, count in sets.left_out.items():
            yield {"stage": "left_out", "reason": str(reason), "rows": count}
        if sets.test:
            yield {"stage": "analysed", "patients": patients, "rows": rows}
        for stage, study in studies.items():
            yield {"stage": stage, "patients": study.n_patients, "rows": len(study)}
            for role, count in _groups(one_visit_each(study, seed)).items():
                yield {"stage": stage, "role": role, "patients": count, "share": count / study.n_patients}

    table = pd.DataFrame(boxes(), columns=["stage", "reason", "role", "patients", "rows", "share"])
    return table.astype({"patients": "Int64", "rows": "Int64", "share": float})


def _groups(study: Study) -> dict[str, int]:
    if len(study.labels) == 1:
        return dict(by_outcome(study).table()[["role", "patients"]].values[1:])
    counts = np.bincount(np.minimum(study.Y.sum(axis=1), 2), minlength=3)[[1, 2, 0]].tolist()
    return {role: count for role, count in zip(SYNDROME_COUNTS, counts, strict=True) if count}


def group_sizes(words: Wording, stage: str) -> list[Message]:
    return [
        Message(
            "{group} (n={patients}, {share:.1%})",
            group=_name(words, row["role"]),
            **row[["patients", "share"]],
        )
        for _, row in words.result["flow"].set_index("stage").loc[[stage]][1:].iterrows()
    ]


def _name(words: Wording, role: str) -> str:
    if role in ("event", "no_event"):
        return words.outcome_group(role == "event")
    return words.say((ROLES | SYNDROME_COUNTS)[role])


def size_of(words: Wording, stage: str) -> Message:
    row = words.result["flow"].set_index("stage").loc[[stage]].iloc[0]
    if row["rows"] == row["patients"]:
        return Message("{patients} patients", patients=row["patients"])
    return Message("{patients} patients with {rows} visits", patients=row["patients"], rows=row["rows"])
