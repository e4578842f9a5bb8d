import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def clinic(rng):
    """Makes a table of 120 made-up patients with these columns beside an age and an outcome.

    A list of cells is drawn from at random; an array stands as it is.
    """

    def make(**columns):
        cells = {
            k: rng.choice(np.array(v, object), 120) if isinstance(v, list) else v for k, v in columns.items()
        }
        return pd.DataFrame({"年龄": rng.integers(30, 80, 120), **cells, "结局": rng.integers(2, size=120)})

    return make


@pytest.fixture
def visits(rng):
    """Three similar visits by each of 40 made-up patients, with nothing to tell whose they are."""
    answers = (rng.random((40, 20)) < 0.5).repeat(3, axis=0) ^ (rng.random((120, 20)) < 0.08)
    return pd.DataFrame(answers.astype(int)).add_prefix("q").assign(结局=rng.integers(2, size=40).repeat(3))


@pytest.fixture
def wide(clean):
    """The patients of `clean` who have a symptom and a syndrome, with yes/no items only."""
    table = clean.drop(columns="灼痛")
    return table[table.iloc[:, 1:6].any(axis=1) & table.iloc[:, 6:].any(axis=1)].reset_index(drop=True)
