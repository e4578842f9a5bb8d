import numpy as np
import pandas as pd
import pytest

from tcm_diag import REAL, MLkNN, Study, compare, evaluate, read_study, simulate
from tcm_diag.metrics import average_precision, hamming_loss
from tcm_diag.models.catalogue import MODELS
from tcm_diag.validation.splits import k_fold


def noise(seed, n=200, items=150):
    random = np.random.default_rng(seed)
    return Study.from_arrays(random.integers(2, size=(n, items)), random.random((n, 4)) < 0.5)


def mean_auc(result, **where):
    rows = result.labels
    return rows[(rows[list(where)] == pd.Series(where)).all(axis=1)]["auc"].mean()


def test_the_default_study(cli):
    finished = cli("evaluate", "--trees", 20)
    assert finished.exit_code == 0
    assert "simulated" in finished.stdout.lower()
    assert "REAL beats prevalence" in finished.stdout
    assert "of 10 done" in finished.stderr


def test_rows_and_columns(cli_json):
    tables = cli_json("evaluate", "--trees", 10, "--folds", 3, "--repeats", 2, "--tune")["tables"]
    sizes = [112, 100, 70, 60, 50, 40, 30, 20, 15, 10, 5]
    assert [(row["model"], row["method"], row["k"]) for row in tables["summary"]] == [
        *(("real", method, k) for method in ("rf", "ig") for k in sizes),
        ("real-tuned", "rf", 15),
        ("mlknn", None, 113),
        ("prevalence", None, None),
    ]
    first, folds = tables["summary"][0], [row["coverage"] for row in tables["folds"][:6]]
    assert (first["coverage"], first["coverage_sd"]) == pytest.approx((np.mean(folds), np.std(folds, ddof=1)))
    assert first["coverage_normalized"] == pytest.approx(first["coverage"] / 6)
    assert len(tables["labels"]) == 6 * len(tables["summary"])


def test_the_figures_are_those_of_refitting_the_estimators_on_each_fold():
    study = read_study(simulate(200)).in_canonical_order()
    nominal = np.flatnonzero(study.nominal)
    result = evaluate(study, method="rf", k=[4, 30], folds=4, trees=30)
    models = [
        *(REAL(n_features=k, n_trees=30, categorical=nominal) for k in (30, 4)),
        MLkNN(categorical=nominal),
    ]
    for model, (_, row) in zip(models, result.summary.iterrows(), strict=False):
        figures = []
        for split in k_fold(study, 4, 0):
            scores = model.fit(study.X[split.train], study.Y[split.train]).predict_proba(study.X[split.test])
            figures.append(
                [metric(study.Y[split.test], scores) for metric in (average_precision, hamming_loss)]
            )
        assert row[["average_precision", "hamming_loss"]].tolist() == pytest.approx(np.mean(figures, axis=0))


def test_row_order_and_workers_change_nothing():
    table = simulate(150).drop(columns="编号")
    first = evaluate(table, k="5,20", trees=20, folds=4, tune=True, jobs=1)
    second = evaluate(table.sample(frac=1, random_state=0), k="5,20", trees=20, folds=4, tune=True, jobs=2)
    for name in ("summary", "labels", "folds"):
        pd.testing.assert_frame_equal(first[name], second[name], check_exact=True)
    assert first.run["data_hash"] == second.run["data_hash"]


def test_noise_scores_at_chance_unless_items_are_chosen_first():
    honest = evaluate(noise(0), k=10, trees=100, repeats=2)
    assert mean_auc(honest, model="real") == pytest.approx(0.5, abs=0.05)
    assert "no better than prevalence" in honest.findings[-1]
    paper = evaluate(noise(0), k=10, trees=100, repeats=2, protocol="paper")
    assert mean_auc(paper, model="real", protocol="paper") > 0.6
    assert "optimistic" in paper.findings[1]
    assert "no better than prevalence" in paper.findings[-1]
    pd.testing.assert_frame_equal(paper.nested, honest.summary)


def test_noise_scores_at_chance_for_every_model():
    result = compare(noise(1, n=400, items=40), models=MODELS, folds=4, trees=40)
    assert (result.labels.groupby("model")["auc"].mean() - 0.5).abs().max() < 0.05
    against_prevalence = result.differences.query("against == 'prevalence' and metric == 'average_precision'")
    assert against_prevalence["within_noise"].all()


def test_compare_tells_real_differences_from_noise():
    result = compare(simulate(400), models="prevalence,real,logistic,stack", folds=5, trees=50)
    found = result.differences.query("metric == 'average_precision'")
    assert not found[found["against"] == "prevalence"]["within_noise"].any()
    assert found[found["against"].isin(["logistic", "stack"])]["within_noise"].all()
    precision = result.summary.set_index("model")["average_precision"]
    expected = precision[found["model"]].to_numpy() - precision[found["against"]].to_numpy()
    np.testing.assert_allclose(found["difference"], expected)
    alone = evaluate(simulate(400), method="rf", k=15, folds=5, trees=50)
    assert precision["real"] == pytest.approx(alone.summary["average_precision"][0])


def test_few_patients_and_rare_or_absent_syndromes_do_not_stop_any_model():
    X = np.random.default_rng(0).integers(2, size=(17, 5))
    study = Study.from_arrays(
        X, np.column_stack([np.arange(17) < 7, np.arange(17) < 3, np.arange(17) < 1, np.zeros(17)])
    )
    result = compare(study, models=MODELS, neighbors=3, trees=10)
    assert result.summary["hamming_loss"].notna().all()
    assert result.labels.query("label == 'y3'")[["auc", "sensitivity"]].isna().all(axis=None)
    assert result.folds["average_precision"].isna().any()
    notes = " ".join(result.notes)
    assert "metrics are missing" in notes
    assert "AUC is missing" in notes
    assert "None reached the threshold" in notes


def test_one_syndrome_is_judged_by_hamming_loss():
    result = evaluate(simulate(300), labels="脾胃湿热", k=5, method="ig")
    assert result.summary["average_precision"].isna().all()
    assert "Hamming loss" in result.findings[0]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--labels nothing", "nothing"),
        ("--labels grade", "grade"),
        ("--labels s --folds 31", "--folds"),
        ("--labels s --neighbors 27", "--neighbors"),
        ("--labels s --k 0", "k must"),
        ("--labels s --k five", "five"),
        ("--labels s --method pca", "pca"),
        ("--labels s --seed -1", "seed"),
        ("--labels s --jobs 0", "jobs"),
        ("--labels s --folds 1", "folds"),
    ],
)
def test_mistakes_exit_2_and_name_their_cause(cli, tmp_path, flags, cause):
    rows = np.arange(30)
    pd.DataFrame({"a": rows % 2, "grade": rows % 4, "s": rows % 3 == 0}).to_csv(
        tmp_path / "t.csv", index=False
    )
    finished = cli("evaluate", tmp_path / "t.csv", *flags.split())
    assert (finished.exit_code, finished.stdout) == (2, "")
    assert cause in finished.stderr


@pytest.mark.parametrize("content", [None, "", "a,s\n"])
def test_a_missing_or_empty_file_exits_2(cli, tmp_path, content):
    if content is not None:
        (tmp_path / "t.csv").write_text(content, "utf-8")
    finished = cli("evaluate", tmp_path / "t.csv", "--labels", "s")
    assert finished.exit_code == 2
    assert "t.csv" in finished.stderr


def test_chd49_gives_the_same_figures_from_arff_and_matlab(public_data):
    first, second = (evaluate(public_data / f"chd49/CHD_49.{kind}") for kind in ("arff", "mat"))
    pd.testing.assert_frame_equal(first.summary, second.summary, check_exact=True)
    baselines = first.summary.set_index("model")["average_precision"][["mlknn", "prevalence"]]
    assert baselines.tolist() == pytest.approx([0.781, 0.783], abs=0.005)


def test_unscaled_mlknn_gives_the_published_figures_on_yeast(public_data):
    study, figures = read_study(public_data / "mulan/yeast.arff").in_canonical_order(), []
    for split in k_fold(study, 10, 0):
        model = MLkNN(normalize=False).fit(study.X[split.train], study.Y[split.train])
        scores = model.predict_proba(study.X[split.test])
        figures.append([metric(study.Y[split.test], scores) for metric in (average_precision, hamming_loss)])
    assert np.mean(figures, axis=0) == pytest.approx([0.765, 0.195], abs=0.005)
