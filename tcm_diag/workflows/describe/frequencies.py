"""How common each syndrome, each combination of syndromes and each symptom is."""

import numpy as np
import pandas as pd

from tcm_diag.data.item import Item
from tcm_diag.data.study import Study
from tcm_diag.data.words import NO, key
from tcm_diag.workflows.describe.groups import Groups

JOINER = " + "


def syndrome_counts(study: Study) -> pd.DataFrame:
    """From the commonest. `alone` counts the patients who have no other syndrome."""
    order, single = study.commonest_labels, study.Y.sum(axis=1) == 1
    cases = study.Y.sum(axis=0)[order]
    return pd.DataFrame(
        {
            "label": [study.labels[label] for label in order],
            "cases": cases,
            "share": cases / len(study),
            "alone": study.Y[single].sum(axis=0)[order],
        }
    )


def syndromes_a_patient(study: Study) -> pd.DataFrame:
    numbers, patients = np.unique(study.Y.sum(axis=1), return_counts=True)
    return pd.DataFrame({"labels": numbers, "patients": patients, "share": patients / len(study)})


def combinations(study: Study) -> pd.DataFrame:
    """Each set of two or more syndromes that some patients have, with no other, from the commonest."""
    order = study.commonest_labels
    names, Y = np.array(study.labels, object)[order], study.Y[:, order]
    absent, patients = np.unique(~Y[Y.sum(axis=1) > 1], axis=0, return_counts=True)
    table = pd.DataFrame(
        {
            "combination": [JOINER.join(names[~row]) for row in absent],
            "labels": (~absent).sum(axis=1),
            "patients": patients,
            "share": patients / len(study),
        }
    )
    return table.sort_values(
        ["patients", "labels"], ascending=[False, True], kind="stable", ignore_index=True
    )


def symptom_counts(study: Study, groups: Groups) -> pd.DataFrame:
    """The patients of each group who have each symptom, to any degree, from the commonest symptom."""
    columns = [column for column, item in enumerate(study.items) if _is_symptom(item)]
    X, members = study.X[:, columns], groups.members.astype(float)
    present = ([study.items[column].values[0] for column in columns] < X).T @ members
    answered = (~np.isnan(X)).T @ members
    shares = present / np.where(answered, answered, np.nan)
    order = np.argsort(-shares[:, 0], kind="stable")
    names = [study.items[columns[place]].name for place in order]
    pairs = pd.MultiIndex.from_product([names, groups.names], names=["item", "group"]).to_frame(index=False)
    return pairs.assign(patients=present[order].ravel().astype(int), share=shares[order].ravel())


def _is_symptom(item: Item) -> bool:
    """Whether its first answer means absent, and the others present."""
    return item.is_yes_no or (item.kind == "graded" and key(item.levels[0]) in {*NO, "0", "-1"})
