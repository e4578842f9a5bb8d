"""From the chosen items to whole points: a shrunk logistic fit, rounded at the scale that loses least."""

from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.kernels.regression.logistic import solve_logistic
from tcm_diag.models.points.scale import MOST_POINTS, PARTS, PointsScale, ScoredItem
from tcm_diag.models.points.terms import Candidate, Terms

_TAIL = 4  # degrees of freedom of the effects' t prior: a few signs are strong, and most are weak
_REWEIGHTINGS = 4
# Points to try for the strongest answer. Past the limit it is cut short, which costs little if it is rare.
_TOPS = np.array([2, 3, 3.5, 4, 4.25, 4.5, 4.75, 5, 5.25, 5.5, 6, 7, 8, 10])


def constant_scale(y: Bools, weights: Floats) -> PointsScale:
    """No items: everyone gets the prevalence, kept off 0 and 1."""
    share = np.clip(weights @ y, 0.5, max(weights.sum() - 0.5, 0.5)) / max(weights.sum(), 1)
    return PointsScale((), float(logit(share)), 1.0)


def rounded_scale(
    terms: Terms, X: Floats, y: Bools, weights: Floats, penalty: float, forced: Ints
) -> PointsScale:
    """The scale on all of these terms' items, less those that round to nothing."""
    design = np.vstack([np.ones(len(y)), terms.table.T]).T
    coefficients = _shrunk_fit(design, y, weights, penalty)
    logits, parts = design @ coefficients, np.split(coefficients[1:], terms.starts[1:-1])
    effects = [_effects(item, part) for item, part in zip(terms.items, parts, strict=True)]
    if (strongest := max(abs(effect).max() for effect in effects)) < 1e-9:
        return constant_scale(y, weights)

    totals, choices = np.zeros((len(y), len(_TOPS))), []
    for item, effect in zip(terms.items, effects, strict=True):
        points = np.rint(np.outer(effect / strongest, _TOPS).round(6)).clip(-MOST_POINTS, MOST_POINTS)
        if item.column in forced:
            top = abs(effect).argmax()
            least = np.rint(effect / effect[top]) * np.sign(effect[top]) if effect[top] else effect
            points[:, ~points.any(axis=0)] = least[:, None]
        totals += np.vstack([points, item.shares @ points])[item.bands.of(X[:, item.column])]
        choices.append(points.astype(np.int64))
    risks = expit(logits)
    best = _closest(totals, logits, weights * risks * (1 - risks))
    factor = np.gcd.reduce(np.concatenate([points[:, best] for points in choices]))
    scored = [
        _scored(item, points[:, best] // factor) for item, points in zip(terms.items, choices, strict=True)
    ]

    # Fitted to the shrunk risks and not to the labels, the table keeps their shrinkage.
    line = np.vstack([np.ones(len(y)), totals[:, best] / factor]).T
    intercept, slope = solve_logistic(line, risks, weights).coefficients.tolist()
    if not slope > 1e-9:
        return constant_scale(y, weights)
    return PointsScale(tuple(item for item in scored if any(item.points)), intercept, slope)


def _shrunk_fit(design: Floats, y: Bools, weights: Floats, penalty: float) -> Floats:
    """Ridge logistic regression, in which a clear effect is shrunk less than a doubtful one."""
    ridge, start = np.full(design.shape[1], penalty), np.zeros(design.shape[1])
    ridge[0], start[0] = 0, logit(weights @ y / weights.sum())
    fit = solve_logistic(design, y, weights, ridge, start)
    for _ in range(_REWEIGHTINGS):
        squares = fit.coefficients**2 + np.diag(np.linalg.inv(fit.information))
        ridge[1:] = (_TAIL + 1) / (_TAIL / penalty + squares[1:])
        fit = solve_logistic(design, y, weights, ridge, fit.coefficients)
    return fit.coefficients


def _effects(item: Candidate, coefficients: Floats) -> Floats:
    """Each band's log odds ratio against the first. Grades are put in order."""
    effects = item.shapes @ coefficients
    if item.graded:
        ranks = np.arange(len(effects))
        side = 1 if (item.shares * effects) @ (ranks - item.shares @ ranks) >= 0 else -1
        rising = side * effects
        effects = side * (np.maximum.accumulate(rising) + np.minimum.accumulate(rising[::-1])[::-1]) / 2
    return effects - effects[0]


def _closest(totals: Floats, logits: Floats, weights: Floats) -> int:
    """The column of totals that follows the logits best; of equals, the first."""
    centred = totals - weights @ totals / weights.sum()
    agreement = (weights * logits) @ centred / np.sqrt(weights @ centred**2 + 1e-12)
    return int(agreement.astype(np.float32).argmax())


def _scored(item: Candidate, points: Ints) -> ScoredItem:
    """Neighbouring bands that are worth the same become one."""
    bands, unanswered = item.bands, round(float(item.shares @ points) * PARTS) / PARTS
    if bands.ordered:
        changes = np.flatnonzero(np.diff(points))
        bands, points = (
            replace(bands, edges=tuple(bands.edges[i] for i in changes)),
            points[[0, *changes + 1]],
        )
    return ScoredItem(item.column, bands, tuple(points.tolist()), unanswered)
