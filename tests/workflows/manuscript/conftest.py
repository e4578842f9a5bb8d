import numpy as np
import pytest

import tcm_diag
from tcm_diag.data.simulate_outcome import simulate_outcome

SYMPTOMS = ["性别", "年龄", "苔黄", "苔腻", "苔白", "灼痛", "乏力", "嗳气", "胁肋胀或痛"]
SYNDROMES = ["脾胃湿热", "脾胃气虚", "肝气郁滞"]
QUICK = {"trees": 10, "folds": 3, "jobs": 1}


def named(table):
    """With an identifier and a name that no document may hold."""
    numbers = range(len(table))
    return table.assign(
        住院号=[f"SECRET{n:04d}" for n in numbers], 姓名=[f"欧阳{chr(0x5A00 + n)}" for n in numbers]
    )


@pytest.fixture(scope="session")
def syndrome_table():
    table = tcm_diag.simulate(180)[SYMPTOMS + SYNDROMES]
    return named(table.assign(医院=np.resize(["东院", "西院", "南院"], len(table))))


@pytest.fixture(scope="session")
def outcome_table():
    table = simulate_outcome(260)[["age", "sex", "stage", "albumin", "smoking", "years", "outcome"]].copy()
    table.attrs.clear()
    table.loc[::11, "albumin"] = np.nan
    table.loc[:2, "outcome"] = np.nan
    return named(table.rename(columns={"outcome": "died"}))


@pytest.fixture(scope="session")
def write():
    return lambda table, **options: tcm_diag.manuscript(table, **QUICK | options)


@pytest.fixture(scope="session")
def papers(syndrome_table, outcome_table, write):
    """One of each kind, with and without patients kept for validation."""
    syndromes = {"labels": SYNDROMES, "models": "prevalence,real", "k": 4, "test": "医院=南院"}
    outcome = {"outcome": "died", "time": "years"}
    return {
        "syndromes": write(syndrome_table, **syndromes),
        "cox": write(outcome_table, **outcome, horizon=3, by="sex", test=0.3),
        "logistic": write(outcome_table.dropna(), outcome="died", exclude="years"),
    }
