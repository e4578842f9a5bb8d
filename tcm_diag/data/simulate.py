"""Simulated gastritis patients. Published evidence gives an effect its side and rank; its size is made up."""

import numpy as np
import pandas as pd

from tcm_diag.arrays import Array, Bools, Floats
from tcm_diag.data.scales.scale import Scale, ScaleItem, Syndrome, load_scale
from tcm_diag.data.simulate_outcome import simulate_outcome, simulated_ids, start_simulation

__all__ = ["simulate", "simulate_outcome"]

_BLOCK = 8192  # patients drawn at once, which bounds the memory for the noise
_MEN = 354 / 919

# In the scale's order: damp-heat, dampness, qi deficiency, deficiency cold, qi stagnation, stagnated heat.
_MAIN_SYNDROME = (0.21, 0.15, 0.24, 0.09, 0.21, 0.10)
_JOINS = np.array(  # the chance that the column's syndrome joins the row's
    [
        [0.00, 0.02, 0.12, 0.01, 0.20, 0.10],
        [0.02, 0.00, 0.24, 0.07, 0.14, 0.01],
        [0.07, 0.16, 0.00, 0.08, 0.18, 0.02],
        [0.01, 0.13, 0.22, 0.00, 0.10, 0.01],
        [0.11, 0.08, 0.19, 0.03, 0.00, 0.08],
        [0.15, 0.01, 0.06, 0.01, 0.22, 0.00],
    ]
)
# How common an item is before any syndrome acts on it. Other items lie between 4% and 20%.
_COMMON = {
    "epigastric_pain": 0.65,
    "epigastric_distension": 0.45,
    "belching": 0.3,
    "dull_pain": 0.35,
    "poor_appetite": 0.35,
    "epigastric_tenderness": 0.4,
    "thin_coating": 0.6,
    "thick_coating": 0.3,
    "white_coating": 0.55,
    "wiry_pulse": 0.4,
    "thready_pulse": 0.3,
    "black_stool": 0.02,
}
_CATEGORY_SHARES = {
    "sex": (_MEN, 1 - _MEN),
    "menstrual_flow": (0.03, 0.65, 0.2, 0.12),
    "h_pylori": (0.4, 0.4, 0.2),
    "worst_season": (0.5, 0.12, 0.08, 0.14, 0.16),
}
_GRADE_STEP = 1.2  # log odds between one grade and the next


def simulate(patients: int = 919, seed: int = 0) -> pd.DataFrame:
    """Simulate a cohort, for learning the commands. No figure from it is clinical evidence.

    Parameters
    ----------
    patients : int, default 919
        How many.
    seed : int, default 0
        The same seed gives the same cohort.

    Returns
    -------
    DataFrame
        An identifier, the gastritis scale's 113 items as its codes, and six syndromes.

    Examples
    --------
    >>> from tcm_diag import simulate
    >>> simulate(200).shape
    (200, 120)
    """
    rng = start_simulation(patients, seed)
    scale = load_scale()
    syndromes = [syndrome for syndrome in scale.syndromes if syndrome.evidence_for]
    base, effects = _base_log_odds(scale), _effects(scale, syndromes)
    table = np.empty((len(scale.items) + len(syndromes), patients), np.int8)
    for start in range(0, patients, _BLOCK):
        has = _draw_syndromes(min(_BLOCK, patients - start), rng)
        answers = _draw_symptoms(scale, has, base, effects, rng)
        _draw_background(scale, dict(zip((item.code for item in scale.items), answers, strict=True)), rng)
        table[:, start : start + _BLOCK] = np.vstack([answers, has])
    cohort = pd.DataFrame(table.T, columns=[entry.zh for entry in (*scale.items, *syndromes)], copy=False)
    cohort.insert(0, "编号", simulated_ids(patients))
    cohort.attrs["simulated"] = True
    return cohort


def _base_log_odds(scale: Scale) -> Floats:
    usual = np.random.default_rng(0).uniform(0.04, 0.2, len(scale.items))  # the same in every cohort
    shares = np.array([_COMMON.get(item.code, share) for item, share in zip(scale.items, usual, strict=True)])
    return np.log(shares / (1 - shares))


def _effects(scale: Scale, syndromes: list[Syndrome]) -> Floats:
    """Log odds ratios, (items, syndromes), which fade down each published list."""
    codes = [item.code for item in scale.items]
    effects = np.zeros((len(codes), len(syndromes)))
    for column, syndrome in enumerate(syndromes):
        for largest, evidence in ((2.5, syndrome.evidence_for), (-1.5, syndrome.evidence_against)):
            for rank, code in enumerate(evidence):
                effects[codes.index(code), column] = largest * (0.25 + 0.75 * 0.8**rank)
    return effects


def _draw_syndromes(patients: int, rng: np.random.Generator) -> Bools:
    main = rng.choice(len(_MAIN_SYNDROME), patients, p=_MAIN_SYNDROME)
    has = rng.random((len(_MAIN_SYNDROME), patients)) < _JOINS[main].T
    has[main, np.arange(patients)] = True
    return has


def _draw_symptoms(
    scale: Scale, has: Bools, base: Floats, effects: Floats, rng: np.random.Generator
) -> Array:
    """(items, patients). A symptom is present where its log odds plus logistic noise pass zero."""
    patients = has.shape[1]
    typicality = rng.uniform(0.3, 1.5, has.shape)  # some patients hardly show their syndrome
    complaining = rng.normal(0, 0.3, patients)  # and some report more of everything
    strength = base[:, None] + effects @ (has * typicality) + complaining
    strength += rng.logistic(size=strength.shape)
    row = {item.code: number for number, item in enumerate(scale.items)}
    for group in scale.exclusive:
        rows = [row[code] for code in group]
        strength[rows] = np.where(strength[rows] == strength[rows].max(axis=0), strength[rows], -1)
    answers = (strength > 0).astype(np.int8)
    for item in scale.items:
        if item.kind == "graded":
            grade = np.ceil(strength[row[item.code]] / _GRADE_STEP)
            answers[row[item.code]] = grade.clip(0, item.values[-1])
    return answers


def _draw_background(scale: Scale, answers: dict[str, Array], rng: np.random.Generator) -> None:
    """Fills in, in place, the items that are not symptoms, and clears those that do not apply."""
    age = answers["age"]
    age[:] = 18 + np.rint(64 * rng.beta(2.6, 3.2, len(age)))
    answers["years_ill"][:] = np.minimum(np.rint(rng.gamma(1.3, 3.5, len(age))), age - 15)
    for item in scale.items:
        if item.kind == "categorical":
            answers[item.code][:] = _draw_category(item, len(age), rng)
    man = answers["sex"] == 1
    answers["smoking"][:] = rng.random(len(age)) < np.where(man, 0.45, 0.03)
    answers["alcohol"][:] = rng.random(len(age)) < np.where(man, 0.35, 0.06)
    answers["menstrual_flow"][age > rng.normal(50, 2, len(age))] = 0
    for code in ("painful_periods", "breast_distension"):
        answers[code][answers["menstrual_flow"] == 0] = 0
    for item in scale.items:
        if condition := item.applies_to:
            answers[item.code][~np.isin(answers[condition.item], condition.answers)] = item.values[0]


def _draw_category(item: ScaleItem, patients: int, rng: np.random.Generator) -> Array:
    """Each choice in its share, as nearly as whole patients allow, in random order."""
    cuts = np.cumsum(_CATEGORY_SHARES[item.code])[:-1]
    places = (rng.permutation(patients) + rng.random()) / patients
    return np.array(item.values)[np.searchsorted(cuts, places)]
