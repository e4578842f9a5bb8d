"""The lasso against R's glmnet on simulated studies, with the same folds and penalties: agreement and time.

With --store it rewrites the figures that tests/models/regression/test_lasso.py reads.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from harness import best_time, print_table
from scipy.special import expit
from threadpoolctl import threadpool_limits

import tcm_diag
from tcm_diag.data.study import Study
from tcm_diag.models.regression.lasso import best_places, lasso_paths
from tcm_diag.options import Settings
from tcm_diag.validation.splits import fold_numbers

STORED = Path(__file__).parents[1] / "tests" / "stored" / "glmnet"


def simulated(patients: int, items: int, weighted: bool = False) -> Study:
    """Correlated measurements and yes/no answers, of which five bear on the outcome."""
    random = np.random.default_rng(patients + items)
    latent = random.normal(size=(patients, items)) + 0.7 * random.normal(size=(patients, 1))
    X = np.where(np.arange(items) % 3, latent > 0.8, (50 + 10 * latent).round(1))
    y = random.random(patients) < expit(latent[:, :5] @ [0.9, -0.8, 0.7, 0.6, -0.5] - 1)
    weights = random.choice([0, 1, 1.5, 3], patients, p=[0.1, 0.5, 0.3, 0.1]) if weighted else None
    return replace(Study.from_arrays(X, y), weights=weights).in_canonical_order()


def glmnet(study: Study, label: int, folder: Path) -> tuple[pd.DataFrame, float]:
    path = lasso_paths(study, Settings())[label]
    table = pd.DataFrame(path.design.filled(study.X, path.design.means(study))).add_prefix("x")
    weights = 1 if study.weights is None else study.weights
    about = {"y": study.Y[:, label].astype(int), "weight": weights, "fold": fold_numbers(study, 5, 0) + 1}
    files = folder / "simulated.csv", folder / "penalties", folder / "figures.csv"
    pd.DataFrame(about).join(table).to_csv(files[0], index=False, float_format="%.10g")
    np.savetxt(files[1], path.penalties)
    seconds = subprocess.check_output(["Rscript", Path(__file__).with_suffix(".R"), *files])
    files[1].unlink()
    return pd.read_csv(files[2]), float(seconds)


def rows(studies: dict[str, Study], folder: Path) -> Iterator[dict[str, object]]:
    for name, study in studies.items():
        gaps, deviances, agree, seconds = [], [], 0, 0.0
        for label, path in enumerate(lasso_paths(study, Settings())):
            theirs, taken = glmnet(study, label, folder)
            places = best_places(path.deviance, path.errors)
            table = path.design.filled(study.X, path.design.means(study))
            intercept, *coefficients = theirs.iloc[places["min"], 5:]
            gaps.append(abs(path.model.totals(study.X) - intercept - table @ coefficients).max())
            deviances.append(abs(path.deviance - theirs["deviance"]).max())
            agree += list(places.values()) == [theirs["min"].argmax(), theirs["one_se"].argmax()]
            seconds += taken
        yield {
            "simulated study": name,
            "largest gap: a patient's log odds": max(gaps),
            "cross-validated deviance": max(deviances),
            "same λ.min and λ.1se": f"{agree} of {len(study.labels)}",
            "our seconds": best_time(lambda study=study: lasso_paths(study, Settings())),
            "cv.glmnet's": seconds,
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", action="store_true")
    if parser.parse_args().store:
        STORED.mkdir(exist_ok=True)
        glmnet(simulated(150, 9, weighted=True), 0, STORED)
        return
    studies = {
        "387 x 20": simulated(387, 20),
        "387 x 20, weighted": simulated(387, 20, weighted=True),
        "100 x 500": simulated(100, 500),
        "5,000 x 60": simulated(5000, 60),
        "919 x 113 x 6": tcm_diag.read_study(tcm_diag.simulate(919)).in_canonical_order(),
    }
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        print_table(rows(studies, Path(folder)))


if __name__ == "__main__":
    main()
