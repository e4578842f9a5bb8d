"""Simulated follow-up with a known true risk, for the experiments on censoring."""

import numpy as np
import pandas as pd

HORIZON = 2.0
FLAGS = {"outcome": "dead", "time": "years", "horizon": HORIZON}


def followed(
    patients: int, seed: int, leaving: float, dependence: float = 0.0
) -> tuple[pd.DataFrame, np.ndarray]:
    """A table, and each patient's true risk by the horizon, which averages .26.

    `leaving` is the yearly hazard of being censored, and `dependence` the log hazard ratio of that for `x`.
    """
    random = np.random.default_rng(seed)
    table = pd.DataFrame({name: random.normal(size=patients).round(3) for name in ("x", "z", "noise")})
    table["smoker"] = (random.random(patients) < 0.4).astype(int)
    hazard = 0.102 * np.exp(0.7 * table["x"] - 0.4 * table["z"] + 0.5 * table["smoker"]).to_numpy()
    event = random.exponential(1 / hazard)
    left = random.exponential(size=patients) / (leaving * np.exp(dependence * table["x"].to_numpy()) + 1e-9)
    table["years"], table["dead"] = (
        np.minimum(event, left).clip(1e-4, 50).round(4),
        event <= np.minimum(left, 50),
    )
    return table.astype({"dead": int}), -np.expm1(-HORIZON * hazard)
