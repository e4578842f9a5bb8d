import numpy as np
import pandas as pd
import pytest

from tcm_diag import read_study


@pytest.fixture
def clean():
    """Made-up patients: an identifier, six items of which 灼痛 is graded, and three syndromes."""
    rng = np.random.default_rng(0)
    names = ["苔黄", "苔腻", "嗳气", "灼痛", "乏力", "面色㿠白", "脾胃湿热", "肝气郁滞", "脾胃气虚"]
    frame = pd.DataFrame({name: rng.integers(0, 4 if name == "灼痛" else 2, 60) for name in names})
    frame.insert(0, "编号", [f"{number:03}" for number in range(1, 61)])
    return frame


@pytest.fixture
def assert_clean(clean):
    def check(source, **options):
        study = read_study(source, **options)
        np.testing.assert_array_equal(study.X, clean.iloc[:, 1:7])
        np.testing.assert_array_equal(study.Y, clean.iloc[:, 7:])
        assert study.ids.tolist() == clean["编号"].tolist()
        return study

    return check


@pytest.fixture
def write(tmp_path):
    """Saves text, bytes or a DataFrame, and returns the path."""

    def save(content, name="study.csv", encoding="utf-8"):
        text = (
            content.to_csv(index=False, lineterminator="\n") if isinstance(content, pd.DataFrame) else content
        )
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
        return tmp_path / name

    return save


@pytest.fixture
def spelled(clean):
    """The clean table with other words for no and yes, and for the grades."""

    def spell(no, yes, grades=(0, 1, 2, 3)):
        frame = clean.copy()
        for name in clean.columns[1:]:
            frame[name] = [(grades if name == "灼痛" else (no, yes))[value] for value in clean[name]]
        return frame

    return spell
