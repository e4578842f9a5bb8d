import numpy as np
import pandas as pd
import pytest

SYMPTOMS = ["苔黄", "苔腻", "嗳气", "乏力", "口苦", "便溏"]
SYNDROMES = ["脾胃湿热", "肝气郁滞", "脾胃气虚"]


@pytest.fixture(scope="session")
def cohort():
    """Simulated patients: six symptoms, a grade, and three syndromes that each follow one symptom."""
    random = np.random.default_rng(0)
    answers = random.integers(2, size=(90, len(SYMPTOMS)))
    table = pd.DataFrame(answers, columns=SYMPTOMS)
    table.insert(0, "编号", [f"{number:03d}" for number in range(1, 91)])
    table["灼痛"] = random.choice(["无", "轻", "中", "重"], 90)
    table[SYNDROMES] = answers[:, [0, 2, 3]] ^ (random.random((90, 3)) < 0.1)
    return table


@pytest.fixture
def saved(tmp_path):
    def save(table, name="患者.csv"):
        table.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return save
