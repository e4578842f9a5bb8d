"""How often `calibrate` calls a model poorly calibrated, beside its true slope. All simulated."""

import argparse
from collections.abc import Iterator

import pandas as pd
from follow_up import FLAGS, HORIZON, followed
from harness import print_table

from tcm_diag import calibrate, fit
from tcm_diag.metrics.calibration import calibration_intercept, calibration_slope

CENSORING = {"none": 0.0, "35%": 0.26, "58%": 0.54}
MODELS, CALIBRATORS = ["logistic", "svm"], ["none", "platt"]


def verdicts(patients: int, studies: int, repeats: int) -> Iterator[dict[str, object]]:
    fresh, _ = followed(10_000, seed=10**6, leaving=0)
    y, answers = (fresh["dead"] == 1) & (fresh["years"] <= HORIZON), fresh.iloc[:, :4].to_numpy(float)
    for name, leaving in CENSORING.items():
        rows = []
        for seed in range(studies):
            table, _ = followed(patients, seed, leaving)
            result = calibrate(
                table, models=MODELS, calibrators=CALIBRATORS, repeats=repeats, jobs=1, **FLAGS
            )
            for row in result.summary.to_dict("records"):
                model = fit(table, model=row["model"], calibrator=row["calibrator"], jobs=1, **FLAGS).model
                risks = model.predict_proba(answers)[:, 0]
                truth = {"slope": calibration_slope(y, risks), "intercept": calibration_intercept(y, risks)}
                rows.append(row | truth)
        for (model, calibrator), part in pd.DataFrame(rows).groupby(["model", "calibrator"]):
            yield {
                "censored": name,
                "model": model if calibrator == "none" else f"{model} + {calibrator}",
                "true slope": f"{part['slope'].median():.2f}",
                "true intercept": f"{part['intercept'].median():.2f}",
                "called poor": f"{(part['verdict'] == 'poor').mean():.0%}",
                "doubtful": f"{(part['verdict'] == 'unsure').mean():.0%}",
                "splits that the test of fit rejects": f"{part['hl_rejected'].mean():.0%}",
            }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patients", type=int, default=600)
    parser.add_argument("--studies", type=int, default=30)
    parser.add_argument("--repeats", type=int, default=20)
    print_table(verdicts(**vars(parser.parse_args())))
