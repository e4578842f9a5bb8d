"""Simulated patients with one outcome and a follow-up time. Every effect is made up."""

import numpy as np
import pandas as pd

from tcm_diag.problems import require_count

_FOLLOW_UP = 5.0  # years


def start_simulation(patients: int, seed: int) -> np.random.Generator:
    require_count("patients", patients)
    require_count("seed", seed, least=0)
    return np.random.default_rng(seed)


def simulated_ids(patients: int) -> list[str]:
    """Identifiers that still say that the patients are simulated once they are saved to a file."""
    return [f"simulated-{number:04d}" for number in range(1, patients + 1)]


def simulate_outcome(patients: int = 600, seed: int = 0) -> pd.DataFrame:
    """A simulated cohort with proportional hazards. `outcome` is 1 for an event after `years`.

    Age, stage, albumin, ldh_raised, diabetes and herbal_treatment act on the hazard; the rest do not.
    """
    rng = start_simulation(patients, seed)
    stage = rng.choice([1, 2, 3, 4], patients, p=[0.22, 0.28, 0.28, 0.22])
    age = 18 + np.rint(72 * rng.beta(4, 3, patients)).astype(int)
    albumin = rng.normal(42 - stage, 4).round(1)
    ldh_raised = rng.binomial(1, 0.15 + 0.1 * stage)
    diabetes = rng.binomial(1, age / 350)
    herbal_treatment = rng.binomial(1, 0.45, patients)
    log_hazard = (
        0.03 * (age - 60)
        + 0.4 * (stage - 2.5)
        - 0.07 * (albumin - 40)
        + 0.7 * ldh_raised
        + 0.5 * diabetes
        - 0.6 * herbal_treatment
    )
    event_at = rng.weibull(0.9, patients) * (14 * np.exp(-log_hazard / 0.9))
    leaves_at = np.minimum(rng.exponential(30, patients), _FOLLOW_UP)
    cohort = pd.DataFrame(
        {
            "id": simulated_ids(patients),
            "age": age,
            "sex": rng.choice(["male", "female"], patients),
            "stage": stage,
            "albumin": albumin,
            "haemoglobin": np.rint(rng.normal(130, 15, patients)).astype(int),
            "bmi": rng.lognormal(np.log(23), 0.13, patients).round(1),
            "ldh_raised": ldh_raised,
            "diabetes": diabetes,
            "hypertension": rng.binomial(1, 0.3, patients),
            "smoking": rng.choice(["never", "former", "current"], patients, p=[0.55, 0.2, 0.25]),
            "residence": rng.choice(["city", "town", "village"], patients, p=[0.5, 0.3, 0.2]),
            "herbal_treatment": herbal_treatment,
            "years": np.ceil(100 * np.minimum(event_at, leaves_at)) / 100,
            "outcome": (event_at <= leaves_at).astype(int),
        }
    )
    cohort.attrs.update(simulated=True, outcome="outcome", time="years")
    return cohort
