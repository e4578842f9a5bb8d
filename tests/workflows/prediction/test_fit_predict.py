import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from tcm_diag import REALCV, InputError, fit, load_model, predict, read_study, simulate
from tcm_diag.models.catalogue import MODELS

STORED = Path(__file__).parents[2] / "stored"


@pytest.fixture(scope="module")
def cohort():
    return simulate(260)


@pytest.fixture(scope="module")
def newcomers():
    return simulate(40, seed=1)


@pytest.fixture(scope="module")
def saved(cohort, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "模型.tcm"
    fit(cohort, model="real-tuned", k=6, trees=50, cutoff=0.5, out=path)
    return path


@pytest.mark.parametrize("name", [name for name in MODELS if name != "cox"])
def test_every_model_is_the_same_after_saving(name, cohort, newcomers, tmp_path):
    model = fit(cohort, model=name, trees=20, out=tmp_path / "m.tcm").model
    loaded = load_model(tmp_path / "m.tcm")
    expected = model.predict_proba(newcomers)
    assert expected.shape == (40, 6)
    assert ((expected >= 0) & (expected <= 1)).all()
    needed = newcomers[["编号", "性别", *(item.name for item in loaded.items if item.name != "性别")][::-1]]
    np.testing.assert_array_equal(loaded.predict_proba(needed), expected)
    np.testing.assert_array_equal(loaded.predict_proba(read_study(newcomers).X), expected)
    np.testing.assert_allclose(loaded.predict_proba(needed.iloc[3].to_dict()), expected[[3]], atol=1e-12)


def test_a_new_process_gives_the_estimators_probabilities(saved, cohort, newcomers, tmp_path):
    newcomers.to_csv(tmp_path / "new.csv", index=False)
    command = [sys.executable, "-m", "tcm_diag", "predict", saved, tmp_path / "new.csv", "--format", "json"]
    printed = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    study = read_study(cohort)
    estimator = REALCV(n_features=6, n_trees=50, categorical=np.flatnonzero(study.nominal))
    expected = estimator.fit(study.X, study.Y).predict_proba(read_study(newcomers).X)
    rows = printed["tables"]["predictions"]
    assert [row["probability"] for row in rows] == pytest.approx(expected.ravel())
    assert [row["diagnosed"] for row in rows] == (expected.ravel() >= 0.5).tolist()
    assert [row["id"] for row in rows[::6]] == newcomers["编号"].tolist()
    aucs = [row["auc"] for row in printed["tables"]["labels"]]
    assert aucs == pytest.approx(roc_auc_score(read_study(newcomers).Y, expected, average=None))


def test_the_file_holds_no_code_identifier_unused_item_or_row_order(saved, cohort, tmp_path):
    with zipfile.ZipFile(saved) as archive:
        text = archive.read("model.json").decode("utf-8")
        for name in set(archive.namelist()) - {"model.json"}:
            assert np.load(io.BytesIO(archive.read(name)), allow_pickle=False).dtype.kind in "biuf"
    used = {item.name for item in load_model(saved).items}
    assert len(used) <= 36
    assert "simulated-0" not in text
    assert [name for name in cohort.columns[3:-6] if f'"{name}"' in text and name not in used] == []
    fit(
        cohort.sample(frac=1, random_state=0),
        model="real-tuned",
        k=6,
        trees=50,
        cutoff=0.5,
        out=tmp_path / "shuffled.tcm",
    )
    assert (tmp_path / "shuffled.tcm").read_bytes() == saved.read_bytes()


def test_an_effect_is_the_probability_less_its_mean_over_other_answers(saved, cohort, newcomers):
    model, patient = load_model(saved), newcomers.iloc[[0]]
    explanations = predict(model, patient, explain=True).explanations
    assert {-1, 1} == set(np.sign(explanations["effect"]))
    for row in explanations.itertuples():
        shares = cohort[row.item].value_counts(normalize=True)
        others = [model.predict_proba(patient.assign(**{row.item: value}))[0] for value in shares.index]
        expected = model.predict_proba(patient)[0] - shares.to_numpy() @ others
        assert row.effect == pytest.approx(expected[model.labels.index(row.label)])


def test_a_patient_who_answered_nothing_gets_no_probability(saved, newcomers):
    blank = newcomers.astype(object)
    blank.iloc[0, 1:] = None
    first = predict(saved, blank).predictions.head(6)
    assert first["probability"].isna().all()
    assert not first["diagnosed"].any()


def test_bad_patients_get_a_message_and_no_output(cli, saved, newcomers, tmp_path):
    item = next(item.name for item in load_model(saved).items if item.kind == "binary")
    wrong = newcomers.copy()
    wrong.loc[2, item] = 9
    for table, words in [(wrong, [item, "row 4", "9"]), (newcomers.drop(columns=item), [item])]:
        table.to_csv(tmp_path / "new.csv", index=False)
        finished = cli("predict", saved, tmp_path / "new.csv", "--out", tmp_path / "out")
        assert (finished.exit_code, finished.stdout) == (2, "")
        assert all(word in finished.stderr for word in words)
        assert not (tmp_path / "out").exists()


def test_any_damage_is_refused_or_harmless(saved, newcomers, tmp_path):
    whole, random = saved.read_bytes(), np.random.default_rng(0)
    expected, refused = load_model(saved).predict_proba(newcomers), 0
    for place in random.integers(len(whole), size=60):
        for content in (whole[:place], whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :]):
            (tmp_path / "m.tcm").write_bytes(content)
            try:
                np.testing.assert_array_equal(
                    load_model(tmp_path / "m.tcm").predict_proba(newcomers), expected
                )
            except InputError as error:
                refused += "m.tcm" in str(error)
    assert refused > 80


@pytest.mark.parametrize(
    ("old", "new", "word"), [('"version": 2', '"version": 3', "newer"), ("113", "112", "damaged")]
)
def test_a_newer_or_edited_file_is_named_as_such(saved, tmp_path, old, new, word):
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(tmp_path / "m.tcm", "w") as target:
        for name in source.namelist():
            content = source.read(name)
            target.writestr(
                name, content.replace(old.encode(), new.encode()) if name == "model.json" else content
            )
    with pytest.raises(InputError, match=word):
        load_model(tmp_path / "m.tcm")


def test_fit_replaces_nothing_without_force(cli, tmp_path):
    (tmp_path / "m.tcm").write_text("mine", "utf-8")
    assert cli("fit", "--model", "mlknn", "--out", tmp_path / "m.tcm").exit_code == 2
    assert (tmp_path / "m.tcm").read_text("utf-8") == "mine"
    assert cli("fit", "--model", "mlknn", "--out", tmp_path / "m.tcm", "--force").exit_code == 0
    assert load_model(tmp_path / "m.tcm").name == "mlknn"
    assert [path.name for path in tmp_path.iterdir()] == ["m.tcm"]


@pytest.mark.parametrize("flags", [[], ["--model", "svm", "--calibrator", "rpr", "--horizon", "2"]])
def test_one_outcome_is_diagnosed_at_its_own_cut_off(cli, cli_json, tmp_path, flags):
    for name, seed in (("old.csv", 0), ("new.csv", 1)):
        assert cli("simulate", "--cohort", "outcome", "--seed", seed, "--out", tmp_path / name).exit_code == 0
    outcome = ["--outcome", "outcome", "--time", "years", *flags]
    cutoff = cli_json("fit", tmp_path / "old.csv", *outcome, "--out", tmp_path / "m")["tables"]["labels"][0][
        "cutoff"
    ]
    assert cutoff != 0.5
    assert "years" not in [item.name for item in load_model(tmp_path / "m").items]
    tables = cli_json("predict", tmp_path / "m", tmp_path / "new.csv")["tables"]
    assert all(row["diagnosed"] == (row["probability"] >= cutoff) for row in tables["predictions"])
    assert tables["labels"][0]["auc"] > 0.65


def test_validation_remembers_which_value_meant_yes(cohort, newcomers):
    def flipped(table):
        return table.assign(脾胃湿热=1 - table["脾胃湿热"])

    plain = predict(fit(cohort, outcome="脾胃湿热").model, newcomers)
    inverted = predict(
        fit(flipped(cohort), outcome="脾胃湿热", positive="脾胃湿热=0").model, flipped(newcomers)
    )
    assert inverted.labels.equals(plain.labels)
    assert plain.labels["auc"][0] > 0.6


@pytest.mark.parametrize(
    "file", sorted(STORED.glob("model-*/*.tcm")), ids=lambda file: f"{file.parent.name}/{file.stem}"
)
def test_files_of_every_format_version_still_predict_as_they_did(file):
    expected = pd.read_csv(file.with_name("simulated-predictions.csv")).query("file == @file.name")
    found = predict(file, file.with_name("simulated-patients.csv")).predictions
    np.testing.assert_allclose(found["probability"], expected["probability"], atol=1e-9)
    assert found["diagnosed"].tolist() == expected["diagnosed"].tolist()
