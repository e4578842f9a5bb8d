import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit
from sklearn.metrics import recall_score, roc_auc_score

from tcm_diag import InputError, StepwiseLogistic, Study, crossval, read_study
from tcm_diag.data.simulate_outcome import simulate_outcome
from tcm_diag.metrics.cutoffs import youden_cutoff
from tcm_diag.metrics.diagnosis import diagnostic_rates
from tcm_diag.models.base import out_of_fold_scores
from tcm_diag.models.cutoffs import fit_with_cutoffs
from tcm_diag.models.outcome import outcome_learner
from tcm_diag.options import Settings
from tcm_diag.validation.splits import bootstraps
from tcm_diag.workflows.outcome.crossval.tables import METRICS
from tcm_diag.workflows.protocols import both_protocols

ITEMS = ["age", "albumin", "ldh_raised", "diabetes", "hypertension"]


def cohort(patients=200):
    return simulate_outcome(patients)[[*ITEMS, "outcome"]]


def noise(seed, patients=200, items=40):
    random = np.random.default_rng(seed)
    return Study.from_arrays(random.integers(2, size=(patients, items)), random.random(patients) < 0.4)


@pytest.mark.parametrize(("folds", "items"), [(4, ITEMS), ("holdout", ITEMS), ("loo", ITEMS[2:])])
def test_each_fold_equals_a_model_fitted_without_it(folds, items):
    study = read_study(cohort(120), items=items)
    X, y = pd.DataFrame(study.X, study.rows), pd.Series(study.Y[:, 0], study.rows)
    for _, fold in crossval(study, folds=folds, repeats=1, jobs=1).out_of_fold.groupby("fold"):
        model = StepwiseLogistic().fit(X.drop(fold.row), y.drop(fold.row))
        expected = model.predict_proba(X.loc[fold.row])[:, 1]
        np.testing.assert_allclose(fold.probability, expected)
        assert fold.diagnosed.tolist() == (expected >= model.cutoff_).tolist()
        assert fold.truth.tolist() == y[fold.row].tolist()


def test_the_tables_follow_from_the_predictions():
    result = crossval(cohort(), folds=5, repeats=3, jobs=1)
    parts = result.out_of_fold.groupby(["repeat", "fold"])
    areas = np.reshape([roc_auc_score(part.truth, part.probability) for _, part in parts], (3, 5))
    np.testing.assert_allclose(result.folds.auc, areas.ravel())
    np.testing.assert_allclose(
        result.folds.sensitivity, [recall_score(p.truth, p.diagnosed) for _, p in parts]
    )
    summary, spread = result.summary.iloc[0], result.spread.set_index("metric").loc["auc"]
    assert [summary.auc, summary.auc_se] == pytest.approx([areas.mean(), stats.sem(areas.mean(axis=1))])
    interval = np.mean(stats.t.interval(0.95, 4, areas.mean(axis=1), stats.sem(areas, axis=1)), axis=1)
    assert spread[["low", "high", "range", "iqr"]].tolist() == pytest.approx(
        [*interval, np.ptp(areas, axis=1).mean(), stats.iqr(areas, axis=1).mean()]
    )
    first, curve = result.out_of_fold.query("repeat == 1"), result.roc.query("fold == 'pooled'")
    assert result.pooled.auc[0] == pytest.approx(roc_auc_score(first.truth, first.probability))
    assert result.pooled.auc[0] == pytest.approx(np.trapezoid(curve.tpr, curve.fpr))


def test_the_bootstrap_subtracts_the_mean_optimism():
    study = read_study(cohort()).in_canonical_order()
    X, y = study.X, study.Y[:, 0]

    def area(train, test):
        return roc_auc_score(y[test], StepwiseLogistic().fit(X[train], y[train]).predict_proba(X[test])[:, 1])

    optimism = np.mean([area(s.train, s.train) - area(s.train, s.test) for s in bootstraps(study, 8, 0)])
    result = crossval(study, folds="bootstrap", bootstraps=8, jobs=1)
    assert result.summary.auc[0] == pytest.approx(area(slice(None), slice(None)) - optimism)


def test_on_noise_only_the_papers_protocol_finds_something():
    summaries = pd.concat(
        both_protocols(crossval(noise(seed), repeats=1, protocol="paper", jobs=1), "summary")
        for seed in range(100)
    )
    means = summaries.groupby("protocol")[["auc", "youden"]].mean()
    assert means.loc["nested"].tolist() == pytest.approx([0.5, 0], abs=0.04)
    assert means.auc["paper"] > 0.57 and means.youden["paper"] > 0.2


def test_row_order_and_workers_change_only_the_run_time():
    frame = cohort().assign(albumin=lambda frame: frame.albumin.mask(frame.index % 9 == 0))
    options = {"folds": "3,holdout,bootstrap", "repeats": 2, "bootstraps": 5, "protocol": "paper"}
    first, second = crossval(frame, jobs=1, **options), crossval(frame[::-1], jobs=2, **options)
    for name in first.tables.keys() - {"out_of_fold"}:
        tables = (result[name].drop(columns="seconds", errors="ignore") for result in (first, second))
        pd.testing.assert_frame_equal(*tables, check_exact=True)


def test_leave_one_out_is_pooled_and_warns_of_its_bias():
    result = crossval(cohort(), model="prevalence", folds="5,loo", repeats=1, jobs=1)
    assert result.summary.auc.tolist() == [0.5, 0]
    assert set(result.folds.folds) == {"5"}
    assert any("biased low" in note for note in result.notes)


def test_a_group_stays_in_one_fold_and_undefined_figures_are_missing():
    frame = cohort(60).sort_values("outcome").assign(hospital=np.arange(60) // 10)
    result = crossval(frame, group="hospital", folds="6,loo", repeats=1, jobs=1)
    assert result.out_of_fold.groupby(["folds", "fold"]).size().tolist() == [10] * 12
    assert result.folds.query("events == 0").sensitivity.isna().all()
    assert any(note.startswith("Test folds with one outcome only") for note in result.notes)


def test_patients_censored_before_the_horizon_are_tested_too():
    frame = simulate_outcome()
    censored = ((frame.years < 2) & (frame.outcome == 0)).sum()
    result = crossval(frame, model="logistic", horizon=2, folds=3, repeats=1, jobs=1)
    assert not result.left_out and result.folds.patients.sum() == len(frame)
    assert result.out_of_fold.truth.isna().sum() == censored
    assert result.folds.events.sum() == ((frame.years <= 2) & (frame.outcome == 1)).sum()


def test_another_model_is_screened_and_gets_its_cutoff_from_held_out_scores():
    study, settings = read_study(cohort()).in_canonical_order(), Settings()
    predictor, (cutoff,) = fit_with_cutoffs(outcome_learner("svm"), study, settings, "youden")
    assert "hypertension" not in [study.item_names[item] for item in predictor.used]
    assert cutoff == youden_cutoff(study.Y, out_of_fold_scores(outcome_learner("svm"), study, settings))


def test_progress_counts_every_fit_once():
    calls = []
    crossval(
        cohort(), folds="2,3", repeats=2, protocol="paper", jobs=1, progress=lambda *call: calls.append(call)
    )
    assert calls == [(done, 20) for done in range(1, 21)]


@pytest.mark.parametrize(
    ("events", "folds", "remedy"),
    [(4, 5, "Use --folds 4 or fewer"), (1, "loo", "at least 2"), (9, "1", "from 2 to"), (9, "ten", "loo")],
)
def test_too_few_events_and_bad_folds_get_a_remedy(events, folds, remedy):
    with pytest.raises(InputError, match=remedy):
        crossval(cohort(50).assign(outcome=np.arange(50) < events), folds=folds)


@pytest.mark.parametrize("model", ["stepwise", "forest", "real"])
def test_the_command_takes_any_model(cli_json, model):
    output = cli_json(
        "crossval", "--model", model, "--folds", "3", "--repeats", 1, "--trees", 30, "--jobs", 1
    )
    (row,) = output["tables"]["summary"]
    assert row["folds"] == "3" and 0.6 < row["auc"] < 0.85 and row["auc_se"] is None


def test_tuberculosis_is_flattered_by_the_papers_protocol(public_data):
    file = public_data / "clinical/tuberculosis.csv"
    summary = both_protocols(
        crossval(file, outcome="default", protocol="paper", jobs=1), "summary"
    ).set_index("protocol")
    assert 0.72 < summary.auc["nested"] < summary.auc["paper"] < 0.79
    assert summary.youden["paper"] - summary.youden["nested"] > 0.05


@pytest.mark.parametrize(("patients", "visits"), [(200, 4), (15, 20)])
def test_other_visits_of_a_patient_do_not_choose_a_forests_cutoff(patients, visits):
    random = np.random.default_rng(0)
    noise = {"x": random.normal(size=patients), "y": np.arange(patients) % 3 == 0, "id": range(patients)}
    study = read_study(pd.concat([pd.DataFrame(noise)] * visits), outcome="y").in_canonical_order()
    settings = Settings(trees=50, candidates=("x",))
    predictor, (cutoff,) = fit_with_cutoffs(outcome_learner("forest"), study, settings, "youden")
    scores = predictor.training_scores
    if scores is None:
        scores = out_of_fold_scores(outcome_learner("forest"), study, settings)
    assert cutoff == youden_cutoff(study.Y, scores)
    assert roc_auc_score(study.Y, scores) < 0.75  # it would be 1 with the other visits in the bag


def test_the_methods_state_the_horizon_and_a_note_misses_it():
    run = {"outcome": "outcome", "time": "years", "folds": 3, "repeats": 1}
    assert (
        "horizon (2 years)" in crossval(simulate_outcome(200), horizon=2, model="logistic", **run).methods[0]
    )
    assert any("Without --horizon" in note for note in crossval(simulate_outcome(200), **run).notes)


def test_an_item_that_gives_the_outcome_away_is_suspected():
    def suspected(patients):
        notes = crossval(patients, outcome="outcome", folds=3, repeats=1).notes
        return any("gives the outcome away" in note for note in notes)

    patients = cohort()
    assert suspected(patients.assign(certificate=patients["outcome"])) and not suspected(patients)


def test_the_intervals_hold_the_saved_models_figures_on_fresh_patients():
    def patients(size, seed):
        random = np.random.default_rng(seed)
        X = random.random((size, 12)) < 0.35
        return Study.from_arrays(X, random.random(size) < expit(X[:, :5] @ np.linspace(0.4, 0.9, 5) - 1.6))

    fresh, covered = patients(10_000, seed=1000), []
    for study in (patients(250, seed).in_canonical_order() for seed in range(40)):
        predictor, (cutoff,) = fit_with_cutoffs(outcome_learner("stepwise"), study, Settings(), "youden")
        y, risks = fresh.Y[:, 0], predictor.predict(fresh.X)[:, 0]
        truth = diagnostic_rates(y, risks >= cutoff) | {"auc": roc_auc_score(y, risks)}
        row = crossval(study, repeats=1, jobs=1).summary.iloc[0]
        covered.append([row[f"{name}_low"] <= truth[name] <= row[f"{name}_high"] for name in METRICS])
    assert np.mean(covered, axis=0).min() >= 0.9


def test_more_seeds_shrink_the_luck_of_the_split_and_not_the_interval():
    few, many = (crossval(cohort(), repeats=repeats, jobs=1).summary.iloc[0] for repeats in (3, 30))
    assert many.auc_high - many.auc_low == pytest.approx(few.auc_high - few.auc_low, rel=0.1)
    assert many.auc_high - many.auc_low > 20 * many.auc_se


@pytest.mark.parametrize("folds", ["20", "loo", "holdout", "bootstrap"])
def test_every_scheme_has_an_interval_about_as_wide_as_ten_folds(folds):
    result = crossval(cohort(400), folds=folds, bootstraps=10, repeats=5, jobs=1)
    row, ten = result.summary.iloc[0], crossval(cohort(400), repeats=2, jobs=1).summary.iloc[0]
    assert row.auc_low < row.auc < row.auc_high
    assert row.auc_high - row.auc_low == pytest.approx(ten.auc_high - ten.auc_low, rel=0.45)
    assert {name for table in result.tables.values() for name in table["folds"]} == {folds}


def test_repeat_visits_count_as_patients():
    once = cohort(120).assign(id=range(120))
    single, repeated = (crossval(pd.concat([once] * n), folds=4, repeats=2, jobs=1) for n in (1, 5))
    widths = [(result.summary.auc_high - result.summary.auc_low)[0] for result in (single, repeated)]
    assert widths[1] == pytest.approx(widths[0], rel=0.25)
    assert repeated.folds.query("repeat == 1").patients.sum() == repeated.labels.patients[0] == 120
    assert "120 patients" in " ".join(repeated.methods)


def test_the_cutoff_follows_its_rule():
    def tested(cutoff):
        return crossval(cohort(400), cutoff=cutoff, folds=5, repeats=1, jobs=1).out_of_fold

    fixed, at_prevalence = tested(0.3), tested("prevalence")
    assert fixed.diagnosed.tolist() == (fixed.probability >= 0.3).tolist()
    assert at_prevalence.diagnosed.mean() == pytest.approx(at_prevalence.truth.mean(), abs=0.04)
    assert tested(0).diagnosed.all()


def test_subgroups_are_judged_on_the_same_predictions():
    frame = cohort(300)
    result = crossval(frame, by="diabetes", folds=5, repeats=1, jobs=1)
    parts = result.out_of_fold.groupby(frame.diabetes[result.out_of_fold.row - 2].to_numpy())
    assert result.subgroups.auc.tolist() == pytest.approx(
        [roc_auc_score(p.truth, p.probability) for _, p in parts]
    )
    with pytest.raises(InputError, match="held out"):
        crossval(frame, by="diabetes", folds="bootstrap")


def test_the_methods_name_the_steps_that_ran_and_no_others():
    def methods(frame, **options):
        return " ".join(crossval(frame, folds=3, repeats=1, jobs=1, **options).methods)

    frame, steps = cohort(), ["imputed", "Firth", "groups", "horizon", "weighted"]
    assert not [step for step in steps if step in methods(frame)]
    untidy = frame.assign(age=frame.age.mask(frame.index % 7 == 0), ward=frame.index % 9)
    untidy["rare"] = (frame.outcome == 1) & (frame.index % 4 == 0)
    assert [step for step in steps if step in methods(untidy, group="ward")] == steps[:3]
    assert "screened" not in methods(frame, model="lasso") + methods(frame, keep=ITEMS)
    assert "screened" in (forest := methods(frame, model="forest", trees=17)) and "17 trees" in forest
