from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest

from tcm_diag import load_model
from tcm_diag.lazy import resolve
from tcm_diag.models.file import upgrades
from tcm_diag.models.file.archive import _read, write_model
from tcm_diag.models.file.schema import SCHEMA

STORED = Path(__file__).parents[2] / "stored"
NOT_STORED = {"notes", "training_scores"}


@pytest.mark.parametrize("name", SCHEMA)
def test_a_class_has_the_fields_that_the_schema_lists(name):
    """If this fails, the format has changed: it needs a step in upgrades.py."""
    own = {field.name for field in fields(resolve(f"tcm_diag.{SCHEMA[name].home}")) if not field.kw_only}
    assert own - NOT_STORED <= set(SCHEMA[name].fields.split())


@pytest.mark.parametrize(
    "file", sorted(STORED.glob("model-*/*.tcm")), ids=lambda file: f"{file.parent.name}/{file.stem}"
)
def test_an_upgraded_model_is_saved_whole(file, tmp_path):
    model = load_model(file)
    write_model(model, tmp_path / "again.tcm")
    patients = file.with_name("simulated-patients.csv")
    np.testing.assert_array_equal(
        load_model(tmp_path / "again.tcm").predict_proba(patients), model.predict_proba(patients)
    )


def test_every_class_and_field_has_a_stored_example_of_the_newest_format():
    filled = set()

    def note(record):
        for name, value in record.fields.items():
            if value.size if isinstance(value, np.ndarray) else value:
                filled.add((record.name, name))
        return record

    for file in STORED.glob(f"model-{upgrades.VERSION}/*.tcm"):
        content, version = _read(str(file))
        assert version == upgrades.VERSION
        upgrades.each_record(content, note)
    assert {(name, field) for name, stored in SCHEMA.items() for field in stored.fields.split()} == filled


def test_raising_the_version_leaves_older_files_readable(monkeypatch):
    def step(record):
        return record.adding(name="upgraded") if record.name == "Model" else record

    monkeypatch.setattr(upgrades, "STEPS", [*upgrades.STEPS, step])
    monkeypatch.setattr(upgrades, "VERSION", upgrades.VERSION + 1)
    assert load_model(STORED / "model-1" / "svm.tcm").name == "upgraded"
