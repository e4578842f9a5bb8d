"""Scale files of every format version still open whole, and read their patients as they did."""

import json
import tomllib
from pathlib import Path

import numpy as np
import pytest

from tcm_diag import read_study, show_scale
from tcm_diag.data.scales.format import _SHAPE, FORMAT

FILES = sorted((Path(__file__).parents[2] / "stored").glob("scale-*/*.toml"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.parent.name)
def test_a_stored_scale_reads_its_patients_as_it_did(file):
    study = read_study(next(file.parent.glob("simulated-patients.*")), scale=file)
    assert json.loads(file.with_name("reading.json").read_text("utf-8")) == {
        "items": study.item_names,
        "labels": list(study.labels),
        "answers": np.nansum(study.X, axis=0).tolist(),
        "gaps": np.isnan(study.X).sum(axis=0).tolist(),
        "cases": study.Y.sum(axis=0).tolist(),
        "groups": len(set(study.groups.tolist())),
    }


def key_paths(value, path=""):
    if isinstance(value, dict):
        return {found for key, part in value.items() for found in key_paths(part, f"{path}/{key}")}
    if isinstance(value, list):
        return {found for part in value for found in key_paths(part, path)}
    return {path}


def test_every_key_has_a_stored_example_of_the_newest_format():
    scales = [tomllib.loads(file.read_text("utf-8")) for file in FILES]
    assert key_paths([scale for scale in scales if scale.pop("format") == FORMAT]) == key_paths(_SHAPE)


def test_every_key_of_the_first_format_is_shown():
    shown = show_scale(FILES[0])
    pregnant = shown["items"].set_index("code").loc["pregnant"]
    assert (pregnant["zh"], pregnant["applies_to"]) == ("妊娠", "Sex = female")
    assert shown["syndromes"]["evidence_against"][0] == "Thick coating"
    assert shown["exclusive"]["at_most_one_of"].tolist() == ["Thin coating, Thick coating"]
