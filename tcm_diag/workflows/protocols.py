"""Under the paper's protocol a result has optimistic rows, and their nested twins in tables of their own."""

import pandas as pd

from tcm_diag.report.analysis import Analysis

_NESTED = {"summary": "nested", "labels": "nested_labels"}


def protocols_apart(tables: dict[str, pd.DataFrame], key: str) -> dict[str, pd.DataFrame]:
    """Moves the nested twins of the paper's rows to tables of their own, so that each `key` stands once."""
    apart = dict(tables)
    for name in filter(tables.__contains__, _NESTED):
        table, is_paper = tables[name], tables[name]["protocol"] == "paper"
        if is_paper.any():
            apart[name] = table[is_paper | ~table[key].isin(table[key][is_paper])].reset_index(drop=True)
            apart[_NESTED[name]] = table[~is_paper].reset_index(drop=True)
    return apart


def both_protocols(result: Analysis, table: str) -> pd.DataFrame:
    """`summary` or `labels`; under the paper's protocol, its optimistic rows and then the nested ones."""
    own = result[table]
    if _NESTED[table] not in result.tables:
        return own
    return pd.concat([own[own["protocol"] == "paper"], result[_NESTED[table]]], ignore_index=True)
