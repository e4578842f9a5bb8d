"""Whether hazards are proportional (Grambsch and Therneau 1994), as R's `cox.zph` tests it."""

import numpy as np

from tcm_diag.arrays import Bools, Floats
from tcm_diag.kernels.regression.algebra import cholesky, cholesky_inverse, cholesky_solve
from tcm_diag.kernels.regression.cox import RiskSets
from tcm_diag.selection.fitting.likelihoods import Cox
from tcm_diag.selection.fitting.regression import Fits, Regression
from tcm_diag.selection.fitting.significance import ChiSquare


def proportional_hazards(regression: Regression, model: Fits) -> dict[int | None, ChiSquare]:
    """For each item, and under None for all together, the score test that its effect drifts with time.

    Imputed answers follow proportional hazards by construction, so the sets' statistics are averaged with no
    allowance for their spread. With repeat visits they are divided by the mean design effect.
    """
    outcome, owners = regression.likelihood, regression.owners[model.columns]
    assert isinstance(outcome, Cox)
    time, effects = _kaplan_meier_time(outcome.sets), regression.spread(model).effects
    drifts: dict[int | None, Bools] = {item: owners == item for item in np.unique(owners).tolist()}
    drifts[None] = np.ones(len(owners), bool)
    statistics, df = np.zeros((2, len(drifts)))
    for table, coefficients in zip(regression.sets, model.coefficients, strict=True):
        columns = table[model.columns]
        score, mixed = outcome.derivatives(columns, coefficients, time)
        steady = outcome.information(columns, coefficients)
        # The information on the drifts that is left once the steady effects are estimated.
        left = outcome.derivatives(columns, coefficients, time**2)[1]
        left -= mixed @ cholesky_inverse(cholesky(steady)) @ mixed
        for at, own in enumerate(drifts.values()):
            terms = own & ~model.infinite
            factor = cholesky(left[np.ix_(terms, terms)])
            statistics[at] += score[terms] @ cholesky_solve(factor, score[terms]) / effects[own].mean()
            df[at] = np.count_nonzero(factor.diagonal())
    statistics = np.where(df > 0, statistics / len(regression.sets), np.nan)
    return dict(zip(drifts, map(ChiSquare, statistics.tolist(), df.astype(int).tolist()), strict=True))


def _kaplan_meier_time(sets: RiskSets) -> Floats:
    """For each event, the centred share that had failed before it: a time scale that resists outliers."""
    at_risk, place, events = np.unique(-sets.stop, return_inverse=True, return_counts=True)
    surviving = np.append(1, np.cumprod(1 - events / -at_risk))[place]
    return (surviving.mean() - surviving) * (len(at_risk) > 1)
