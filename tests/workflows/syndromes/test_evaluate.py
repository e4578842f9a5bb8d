from functools import partial

import numpy as np
import pandas as pd
import pytest

from tcm_diag import REAL, InputError, MLkNN, Study, compare, evaluate, fit, read_study, simulate
from tcm_diag.metrics import average_precision, hamming_loss
from tcm_diag.models.catalogue import MODELS
from tcm_diag.validation.splits import k_fold

WITHOUT_FOLLOW_UP = [name for name in MODELS if name != "cox"]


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
    result = compare(noise(1, n=400, items=40), models=WITHOUT_FOLLOW_UP, folds=4, trees=40)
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
    result = compare(study, models=WITHOUT_FOLLOW_UP, neighbors=3, trees=10)
    assert result.summary["hamming_loss"].notna().all()
    assert result.labels.query("label == 'y3'")[["auc", "sensitivity"]].isna().all(axis=None)
    assert result.folds["average_precision"].isna().any()
    notes = " ".join(result.notes)
    assert "metrics are missing" in notes
    assert "AUC is missing" in notes
    assert "None reached the threshold" in notes


def test_one_syndrome_is_judged_by_auc():
    table = simulate(400)
    result = evaluate(table, labels="肝胃郁热", k=[5, 10], method="ig")
    assert result.summary["average_precision"].isna().all()
    assert result.summary["auc"].tolist() == pytest.approx(result.labels["auc"].tolist())
    assert "AUC" in result.findings[0] and "beats prevalence" in result.findings[-1]
    result = compare(table, labels="肝胃郁热", models="prevalence,logistic", folds=5)
    first = result.differences.iloc[0]
    assert (first["model"], first["metric"], first["within_noise"]) == ("logistic", "auc", False)


def test_one_syndrome_left_out_a_patient_at_a_time_is_judged_by_the_brier_score():
    result = evaluate(simulate(40), labels="脾胃湿热", k=3, method="ig", folds=40)
    assert "Brier" in result.findings[0]
    assert result.labels["auc"].notna().all()


def test_a_handful_of_cases_does_not_beat_prevalence_by_luck():
    def of(cases, seed):
        study = Study.from_arrays(np.random.default_rng(seed).normal(size=(60, 3)), np.arange(60) < cases)
        return compare(study, models="mlknn,prevalence", folds=3, jobs=1).differences.iloc[0]

    assert (
        sum(
            first["model"] == "mlknn" and not first["within_noise"]
            for first in map(partial(of, 3), range(30))
        )
        <= 1
    )
    with pytest.raises(InputError, match="at least 2 patients"):
        of(1, 0)


def test_a_rare_syndrome_is_diagnosed_as_often_as_it_occurs():
    random = np.random.default_rng(0)
    X = random.integers(2, size=(900, 8))
    study = Study.from_arrays(
        X, random.random((900, 2)) < 0.02 + 0.12 * X[:, :2] * X[:, 2:4] + 0.03 * X[:, 4:6]
    )
    learned, half = (compare(study, models="logistic", folds=5, cutoff=rule) for rule in (None, 0.5))
    assert (half.labels["sensitivity"] == 0).all() and (learned.labels["sensitivity"] > 0.1).all()
    diagnosed = learned.labels["tp"] + learned.labels["fp"]
    assert diagnosed.tolist() == pytest.approx(learned.labels["cases"].tolist(), rel=0.3)
    pd.testing.assert_frame_equal(learned.summary, half.summary)


@pytest.mark.parametrize("rule", ["prevalence", "youden"])
def test_the_sweep_gives_the_cutoffs_of_a_fitted_model(rule):
    table, same = simulate(200), {"method": "ig", "k": 6, "folds": 3, "cutoff": rule}
    swept, fitted = evaluate(table, **same), compare(table, models="real", **same)
    columns = ["cutoff", "tp", "fp", "auc_low", "slope"]
    pd.testing.assert_frame_equal(swept.labels.head(6)[columns], fitted.labels[columns])
    held_out = swept.out_of_fold.query("label == '脾胃湿热'")
    assert (held_out["truth"] & held_out["diagnosed"]).sum() == swept.labels.set_index("label")["tp"][
        "脾胃湿热"
    ].iloc[0]
    assert held_out["cutoff"].nunique() == 3


def test_the_forest_is_set_against_information_gain():
    result = evaluate(simulate(200), k=[3, 10], folds=4, trees=20)
    precision = result.summary.set_index(["method", "k"])["average_precision"]
    rows = result.differences.query("metric == 'average_precision'")
    for row in rows.itertuples():
        assert row.difference == pytest.approx(precision["rf", row.k] - precision["ig", row.against_k])
        assert row.low < row.difference < row.high
    best = result.summary.query("best")["k"].tolist()
    assert rows.query("best")[["k", "against_k"]].to_numpy().tolist() == [best]


def test_patients_are_counted_and_not_their_visits():
    table = simulate(80)
    once = compare(table, models="logistic", folds=4)
    thrice = compare(pd.concat([table] * 3), models="logistic", folds=4)
    assert thrice.labels["cases"].tolist() == once.labels["cases"].tolist()
    assert thrice.labels[["patients", "visits"]].iloc[0].tolist() == [80, 240]
    assert thrice.folds["patients"].sum() == 80
    pd.testing.assert_frame_equal(thrice.cooccurrence, once.cooccurrence)


def test_censored_patients_are_weighted_and_not_dropped():
    random = np.random.default_rng(0)
    X = random.integers(2, size=(1500, 4))
    event, leaving = random.exponential(np.exp(1.8 - X[:, 0] - X[:, 1] / 2)), random.exponential(1.1, 1500)
    table = pd.DataFrame(X, columns=list("abcd")).assign(t=np.minimum(event, leaving), dead=event < leaving)
    same = {"outcome": "dead", "time": "t", "horizon": 1, "folds": 3}
    for result in (evaluate(table, method="ig", k=[2, 3], **same), compare(table, models="logistic", **same)):
        row, held_out = result.labels.iloc[0], result.out_of_fold
        assert held_out["probability"].mean() == pytest.approx((event <= 1).mean(), abs=0.03)
        assert (row["tp"] + row["fn"]) / 1500 == pytest.approx((event <= 1).mean(), abs=0.03)
        assert held_out["truth"].isna().sum() == (leaving < np.minimum(event, 1)).sum()


def test_the_methods_name_only_the_steps_that_ran():
    table = simulate(100)
    plain = " ".join(evaluate(table, method="ig", k=3, folds=3).methods)
    assert not any(word in plain for word in ("missing", "forest", "visits", "Youden", "repeated"))
    table.iloc[:5, 10] = None
    fuller = evaluate(pd.concat([table] * 2), method="ig", k=3, folds=3, repeats=2, cutoff="youden").methods
    assert all(word in " ".join(fuller) for word in ("missing", "visits", "Youden", "repeated"))


def test_subgroups_add_up_to_everyone():
    result = compare(simulate(200), models="logistic", folds=3, by="性别")
    totals = result.subgroups.groupby("label", sort=False)[["tp", "tn", "patients"]].sum()
    assert totals.to_numpy().tolist() == result.labels[["tp", "tn", "patients"]].to_numpy().tolist()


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


def test_a_syndrome_that_the_answers_say_little_about_is_still_diagnosed():
    random = np.random.default_rng(0)
    study = Study.from_arrays(random.integers(2, size=(2300, 20)), random.random((2300, 12)) < 0.1)
    model = fit(study.take(np.arange(300)), model="logistic").model
    assert model.predict(study.X[300:]).mean(axis=0).min() > 0.03
