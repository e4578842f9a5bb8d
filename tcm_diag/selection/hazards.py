"""Whether hazards are proportional (Grambsch and Therneau 1994), as R's `cox.zph` tests it."""

import numpy as np

from tcm_diag.arrays import Bools, Floats
from tcm_diag.kernels.regression.algebra import cholesky, cholesky_solve
from tcm_diag.kernels.regression.cox import RiskSets
from tcm_diag.selection.cox import CoxData, CoxFit, RatioTest


def proportional_hazards(data: CoxData, fit: CoxFit) -> dict[int | None, RatioTest]:
    """For each item, and under None for all together, the score test that its effect drifts with time."""
    time = _kaplan_meier_time(data.sets)
    score, mixed = data.derivatives(fit.columns, fit.coefficients, time)
    _, steady = data.derivatives(fit.columns, fit.coefficients)
    _, drifting = data.derivatives(fit.columns, fit.coefficients, time**2)
    information = np.block([[steady, mixed], [mixed, drifting]])

    def test(drifts: Bools) -> RatioTest:
        terms = np.append(np.ones(len(score), bool), drifts & ~fit.infinite)
        factor = cholesky(information[np.ix_(terms, terms)])
        gradient = np.append(np.zeros(len(score)), score)[terms]
        df = int(np.count_nonzero(factor.diagonal()[len(score) :]))
        return RatioTest(float(gradient @ cholesky_solve(factor, gradient)) if df else np.nan, df)

    owners = data.design.items[fit.columns]
    tests: dict[int | None, RatioTest] = {item: test(owners == item) for item in np.unique(owners).tolist()}
    return tests | {None: test(np.ones(len(owners), bool))}


def _kaplan_meier_time(sets: RiskSets) -> Floats:
    """For each event, the centred share that had failed before it: a time scale that resists outliers."""
    at_risk, place, events = np.unique(-sets.stop, return_inverse=True, return_counts=True)
    surviving = np.append(1, np.cumprod(1 - events / -at_risk))[place]
    return (surviving.mean() - surviving) * (len(at_risk) > 1)
