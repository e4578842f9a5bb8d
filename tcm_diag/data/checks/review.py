"""Everything that `check` finds in one file."""

from dataclasses import dataclass, replace
from typing import Self

from tcm_diag.data.apply import build_study
from tcm_diag.data.checks.forms import form_problems
from tcm_diag.data.checks.patterns import alike_patients, table_problems
from tcm_diag.data.inspection import Inspection
from tcm_diag.data.study import Study
from tcm_diag.data.usable import leave_out
from tcm_diag.problems import Problem


@dataclass(frozen=True, eq=False)
class Review:
    study: Study  # the patients and labels that an analysis would use
    problems: list[Problem]  # one for each open decision, and then those that stop nothing
    same_answers: int  # how many patients have exactly the answers of another

    @classmethod
    def of(cls, found: Inspection) -> Self:
        clear = tuple(label for label in found.codebook.labels if label.name not in found.unclear)
        study, known = build_study(replace(found.codebook, labels=clear), found.table, found.variables)
        study = replace(study, time=study.follow_up, notes=(*found.notes, *study.notes))
        study, gaps = leave_out(study, known, found.codebook.reading.get("missing") == "drop")
        alike = alike_patients(study) & (not found.codebook.having("frequency"))
        return cls(study, [*form_problems(found), *gaps, *table_problems(study, alike)], int(alike.sum()))
