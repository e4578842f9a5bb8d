import numpy as np
import pandas as pd
import pytest

import tcm_diag

ITEMS = [
    "胃脘部持续性隐隐作痛且于进食生冷之后明显加重得温则减喜按并伴有泛吐清水",
    "How often the patient wakes during the night with burning epigastric pain",
    "<b>bold</b>",
    "=1+1",
    "$x$",
    "[red]unbroken_" + "long_" * 10,
    "苔黄",
]
LABELS = [
    "脾胃虚寒兼肝郁气滞血瘀痰湿内阻及气阴两虚之本虚标实复合证候",
    "Deficiency cold with liver qi stagnation",
    "<i>$y$</i>",
]


@pytest.fixture(scope="session")
def awkward_file(tmp_path_factory):
    """A study whose names are long, or are markup, formulas or mathematics."""
    random = np.random.default_rng(0)
    answers = random.integers(2, size=(150, len(ITEMS)))
    table = pd.DataFrame(answers, columns=ITEMS)
    for place, label in enumerate(LABELS):
        signal = answers[:, place] + answers[:, place + 3] - answers[:, -1]
        table[label] = (signal + random.normal(0, 0.7, len(table)) > 0.6).astype(int)
    table.insert(0, "id", [f"SECRET{number:03d}" for number in range(len(table))])
    path = tmp_path_factory.mktemp("awkward") / "my study.csv"
    table.to_csv(path, index=False, encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def awkward_results(awkward_file):
    """One result of each kind, on small settings."""
    quick, labels = {"trees": 10, "jobs": 1}, {"labels": "last:3"}
    outcome = {"outcome": LABELS[0], "exclude": LABELS[1:], "jobs": 1}
    model = awkward_file.with_name("model.tcm")
    validated = {"validate": True, "folds": 3, "out": awkward_file.with_name("other.tcm"), "force": True}
    second = awkward_file.with_name("second.csv")
    entry = pd.read_csv(awkward_file, encoding="utf-8")
    entry.loc[3, "$x$"] ^= 1
    entry[:-1].to_csv(second, index=False, encoding="utf-8")
    return {
        "select": tcm_diag.select(awkward_file, method="rf,ig", k=6, resamples=2, **quick, **labels),
        "evaluate": tcm_diag.evaluate(awkward_file, k="2,4,6", folds=3, protocol="paper", **quick, **labels),
        "compare": tcm_diag.compare(awkward_file, models="prevalence,mlknn,real", folds=3, **quick, **labels),
        "fit": tcm_diag.fit(awkward_file, model="real", out=model, **quick, **labels),
        "fit-points": tcm_diag.fit(awkward_file, jobs=1, **validated, **labels),
        "fit-regression": tcm_diag.fit(awkward_file, model="logistic", **validated, **outcome),
        "predict": tcm_diag.predict(model, awkward_file, explain=True),
        "check": tcm_diag.check(awkward_file, second, **labels),
        "screen": tcm_diag.screen(awkward_file, **outcome),
        "crossval": tcm_diag.crossval(awkward_file, folds="3,loo", repeats=2, protocol="paper", **outcome),
        "calibrate": tcm_diag.calibrate(
            awkward_file, models="logistic,forest", repeats=2, trees=10, **outcome
        ),
    }


@pytest.fixture(scope="session")
def awkward_reports(awkward_results, tmp_path_factory):
    """Their folders, in English and Chinese by turns."""
    folders = {}
    for number, (command, result) in enumerate(awkward_results.items()):
        folders[command] = tmp_path_factory.mktemp(command)
        result.save(folders[command], lang=("en", "zh")[number % 2])
    return folders
