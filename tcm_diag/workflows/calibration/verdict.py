"""Whether a model's risks can be taken at face value.

The Hosmer-Lemeshow test alone misses much on a few dozen test patients, so the slope and the intercept count
too. They must be wrong by enough to matter, and by more than chance.
"""

import numpy as np
import pandas as pd

from tcm_diag.arrays import Array

REJECTION_LEVEL = 0.05
LEAST_SLOPE, MOST_SLOPE = 0.8, 1.25
MOST_INTERCEPT = 0.2
GOOD, UNSURE, POOR = "good", "unsure", "poor"


def out_of_bounds(summary: pd.DataFrame) -> pd.DataFrame:
    """Which of each row's `hl_p`, `slope` and `intercept` lie outside their limits."""
    return pd.DataFrame(
        {
            "slope": (summary["slope"] < LEAST_SLOPE) | (summary["slope"] > MOST_SLOPE),
            "intercept": summary["intercept"].abs() > MOST_INTERCEPT,
            "hl_p": summary["hl_p"] < REJECTION_LEVEL,
        }
    )


def verdicts(summary: pd.DataFrame) -> Array:
    """`slope_margin` and `intercept_margin` are half the width of those figures' 95% intervals."""
    outside = out_of_bounds(summary)
    poor = outside["hl_p"] | (outside["slope"] & ((summary["slope"] - 1).abs() > summary["slope_margin"]))
    poor |= outside["intercept"] & (summary["intercept"].abs() > summary["intercept_margin"])
    return np.select([poor, outside.any(axis=1) | summary["intercept"].isna()], [POOR, UNSURE], GOOD)
