"""Measure the statistical defaults of `screen`, `stepwise` and `cox` on simulated studies with a known truth.

    python experiments/regression_targets.py [gaps visits weights slopes risks mice] [--replicates N]

`mice` compares the pooled estimates with R's, and needs Rscript with that package.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from harness import print_table
from scipy.special import expit

from tcm_diag import Study, screen
from tcm_diag.kernels.regression.logistic import solve_logistic
from tcm_diag.models.catalogue import learner
from tcm_diag.options import Settings
from tcm_diag.selection.censoring import weighted
from tcm_diag.selection.cox import cox_screen
from tcm_diag.selection.fitting.ratios import ratios
from tcm_diag.selection.stepwise import stepwise

Rows = Iterator[dict[str, object]]
MICE = """
suppressMessages({library(mice); library(survival)})
d <- read.csv("study.csv", stringsAsFactors = TRUE, na.strings = "")
d$sign <- factor(d$sign)
show <- function(fits) cat(t(summary(pool(fits))[, c("estimate", "std.error")]), "")
sets <- mice(d[c("age", "sign", "tongue", "y")], m = 100, seed = 1, printFlag = FALSE)
show(with(sets, glm(y ~ age + sign + tongue, binomial)))
d$hazard <- nelsonaalen(d, years, y)
predictors <- make.predictorMatrix(d)
predictors[, "years"] <- 0
sets <- mice(d, m = 100, seed = 1, printFlag = FALSE, predictorMatrix = predictors)
show(with(sets, coxph(Surv(years, y) ~ age + sign + tongue)))
"""


def study_of(X, y, **fields) -> Study:
    return replace(Study.from_arrays(np.asarray(X, float), y), **fields).in_canonical_order()


def followed(X, log_hazards, random, leaving: float, **fields) -> Study:
    """With exponential times to the event and to leaving, and a horizon of 1."""
    event, leaves = random.exponential(np.exp(-log_hazards)), random.exponential(1 / leaving, len(X))
    time = np.minimum(np.minimum(event, leaves), 1)
    return weighted(study_of(X, event == time, time=time, horizon=1.0, **fields))


def first_ratio(found, item: int = 0):
    """The interval and p of an item in the final model."""
    figures, (at,) = (
        ratios(found.regression, found.final),
        np.flatnonzero(found.regression.owners[found.chosen] == item),
    )
    return figures.coef[at], figures.low[at], figures.high[at], figures.p[at]


def gaps(replicates: int) -> Rows:
    """Item 0 is missing in 30% of cases and 5% of the others; two other items act, and five do not."""
    for model, size in [("stepwise", 600), ("stepwise", 200), ("cox", 600)]:
        entered, estimates = [], []
        for seed in range(replicates):
            random = np.random.default_rng(seed)
            for effect in (0, np.log(3)):
                X = (random.random((size, 8)) < 0.35).astype(float)
                X[:, 1] = np.where(random.random(size) < 0.3, X[:, 0], X[:, 1])
                totals = X[:, :3] @ [effect, 0.7, 0.7] - 1.6
                if model == "cox":
                    study, choose = followed(X, totals, random, 0.2), cox_screen
                else:
                    study, choose = study_of(X, random.random(size) < expit(totals)), stepwise
                lost = random.random(study.X.shape) < 0.03
                lost[:, 0] = random.random(size) < np.where(study.Y[:, 0], 0.3, 0.05)
                study = replace(study, X=np.where(lost, np.nan, study.X)).in_canonical_order()
                if effect:
                    estimates.append(first_ratio(choose(study, Settings(keep=("0",), seed=seed))))
                else:
                    entered.append(0 in choose(study, Settings(seed=seed)).design.used)
        coef, low, high, _ = np.transpose(estimates)
        yield {
            "Model": model,
            "Patients": size,
            "A null item enters": np.mean(entered),
            "A ratio of 3 is found as": np.exp(coef.mean()),
            "Its interval covers 3": np.mean((low < 3) & (high > 3)),
        }


def noise_rates(found_each, items: int) -> dict[str, float]:
    """The shares of noise items with p < 0.05: alone, in a model, and by Wald's test there."""
    alone, together, wald = [], [], []
    for found in found_each:
        alone += found.tests.p[:items].tolist()
        together += [test.p for test in found.regression.removal_tests(found.fitted, [0]).values()]
        wald.append(first_ratio(found)[3])
    rates = (np.mean(np.array(p) < 0.05) for p in (alone, together, wald))
    return dict(zip(("Significant alone", "In a model", "By its interval"), rates, strict=True))


def visits(replicates: int) -> Rows:
    """The outcome is the patient's, or varies round the patient's own risk; so do the items."""

    def each(patients: int, most: int, constant: bool, share: float, cox: bool):
        for seed in range(replicates):
            random = np.random.default_rng(seed)
            who = np.repeat(np.arange(patients), random.integers(1, most + 1, patients))
            X = (random.random((patients, 6)) < share)[who] * 1.0
            X[:, 4:] = random.normal(size=(patients, 2))[who] + random.normal(size=(len(who), 2))
            frailty = random.normal(size=patients)[who]
            if cox:
                study = followed(X, frailty - 1, random, 0.2, patients=who, groups=who)
            else:
                y = frailty + random.normal(size=len(who)) * (not constant) > 0.3
                study = study_of(X, y, patients=who, groups=who)
            if np.ptp(X[:, 0]):
                yield (cox_screen if cox else stepwise)(study, Settings(keep=("0", "4")))

    for design in [
        (40, 15, True, 0.4, False),
        (40, 15, False, 0.4, False),
        (200, 5, True, 0.4, False),
        (200, 5, True, 0.04, False),
        (100, 5, False, 0.4, True),
    ]:
        names = ("Patients", "Visits, at most", "One outcome a patient", "Share with the item", "Cox")
        yield dict(zip(names, design, strict=True)) | noise_rates(each(*design), 6)


def weights(replicates: int) -> Rows:
    """The weighted logistic screen."""

    def each(leaving: float, share: float):
        for seed in range(replicates):
            random = np.random.default_rng(seed)
            X = np.column_stack([random.random((600, 4)) < share, random.normal(size=(600, 3))])
            yield stepwise(followed(X, 0.7 * X[:, -1] - 1.2, random, leaving), Settings(keep=("0", "6")))

    for leaving, share in [(0.5, 0.4), (1.1, 0.4), (1.1, 0.04)]:
        yield {"Rate of leaving": leaving, "Share with the item": share} | noise_rates(
            each(leaving, share), 6
        )


def slopes(replicates: int) -> Rows:
    """Calibration slopes on fresh patients. Five yes/no items act, with log odds from 0.4 to 0.9."""
    designs = [("stepwise", 387, 20), ("stepwise", 200, 40), ("stepwise", 200, 100), ("stepwise", 900, 113)]
    for model, size, items in [*designs, ("cox", 387, 20), ("cox", 200, 40)]:
        found = []
        for seed in range(replicates):
            random = np.random.default_rng(seed)
            X = (random.random((size + 3000, items)) < random.uniform(0.2, 0.5, items)).astype(float)
            totals = (X[:, :5] - X[:, :5].mean(axis=0)) @ np.linspace(0.4, 0.9, 5) - 0.8
            if model == "cox":
                train = followed(X[:size], totals[:size], random, 0.2)
            else:
                train = study_of(X[:size], random.random(size) < expit(totals[:size]))
            fitted = learner(model)(train, Settings())
            if len(fitted.used):
                own = fitted.totals(X[size:])
                table = np.column_stack([np.ones(len(own)), own])
                logistic = solve_logistic(table, expit(totals[size:])).coefficients[1]
                slope = np.polyfit(own, totals[size:], 1)[0] if model == "cox" else logistic
                found.append((slope, slope * fitted.shrinkage))
        shrunk, unshrunk = np.median(found, axis=0)
        yield {"Model": model, "Patients": size, "Items": items, "Median slope": shrunk, "Unshrunk": unshrunk}


def risks(replicates: int) -> Rows:
    """Mean predicted less true risk at 5,000 patients, overall and by thirds of true risk."""
    for model in ("cox", "stepwise"):
        for leaving in (0.5, 1.1):
            errors, censored = [], []
            for seed in range(max(replicates // 20, 3)):
                random = np.random.default_rng(seed)
                X = np.column_stack([random.normal(size=(5000, 4)), random.random((5000, 4)) < 0.4])
                totals = X @ [0.6, 0.3, 0, 0, 0.5, 0, 0, 0] - 1.55
                study, truth = followed(X, totals, random, leaving), 1 - np.exp(-np.exp(totals))
                error = (learner(model)(study, Settings()).predict(X)[:, 0] - truth)[truth.argsort()]
                errors.append([error.mean(), *map(np.mean, np.array_split(error, 3))])
                censored.append(study.censored.mean())
            figures = zip(("Overall", "Lowest", "Middle", "Highest"), np.mean(errors, axis=0), strict=True)
            yield {
                "Model": model,
                "Censored": np.mean(censored),
                **{name: f"{at:+.3f}" for name, at in figures},
            }


def mice(_: int) -> Rows:
    """A number, a yes/no item and a category are each missing at random in a fifth of 800 patients."""
    random, size = np.random.default_rng(0), 800
    age = random.normal(size=size)
    sign = (random.random(size) < expit(age - 0.5)) * 1
    tongue = np.array(["pale", "purple", "red"])[np.digitize(age / 2 + random.normal(size=size), [-0.3, 0.7])]
    event = random.exponential(np.exp(1.2 - 0.4 * age - 0.7 * sign - 0.6 * (tongue == "purple")))
    frame = pd.DataFrame({"age": age, "sign": sign, "tongue": tongue})
    frame = frame.mask(random.random(frame.shape) < np.where(event < 1, 0.3, 0.15)[:, None])
    frame = frame.assign(years=np.minimum(event, 1), y=(event < 1) * 1)
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(Path(folder, "study.csv"), index=False)
        printed = subprocess.check_output(["Rscript", "-e", MICE], cwd=folder)
    options = {"outcome": "y", "keep": "age,sign,tongue"}
    ours = {
        "stepwise": screen(frame.drop(columns="years"), **options).model,
        "cox": screen(frame, time="years", horizon=1, **options).model,
    }
    terms = [(name, term) for name, table in ours.items() for term in table.itertuples()]
    for (name, term), (coef, se) in zip(terms, np.array(printed.split(), float).reshape(-1, 2), strict=True):
        title = term.item if pd.isna(term.level) else f"{term.item}: {term.level}"
        yield {
            "Model": name,
            "Term": title,
            "Ours": term.coef,
            "mice": coef,
            "Our SE": term.se,
            "mice's SE": se,
        }


if __name__ == "__main__":
    parts = {part.__name__: part for part in (gaps, visits, weights, slopes, risks, mice)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--replicates", type=int, default=400)
    arguments = parser.parse_args()
    for name in arguments.parts:
        print(f"\n{name}: {parts[name].__doc__}")
        print_table(parts[name](arguments.replicates))
