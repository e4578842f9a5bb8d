"""How long patients were followed, and their Kaplan-Meier curves."""

import pandas as pd

from tcm_diag.arrays import Bools, Floats
from tcm_diag.metrics.survival import kaplan_meier, log_rank
from tcm_diag.workflows.describe.groups import Groups


def follow_up_tables(
    time: Floats, event: Bools, groups: Groups, horizon: float | None
) -> dict[str, pd.DataFrame]:
    """`follow_up` has a row a group; `survival` has the steps of each group's curve."""
    summaries, steps = [], []
    for name, members in zip(groups.names, groups.members.T, strict=True):
        # The reverse method as R and SPSS users apply it: the same estimate, with the event's coding swapped.
        curve, observed = (kaplan_meier(time[members], ended[members]) for ended in (event, ~event))
        summary = {"group": name, "patients": int(members.sum()), "events": int(event[members].sum())}
        for end, share in (("", 0.5), ("_q1", 0.25), ("_q3", 0.75)):
            summary[f"follow_up{end}"] = observed.quantile(share)
        summary["median_survival"] = curve.quantile(0.5)
        if horizon is not None and (horizon <= curve.times[-1] or not curve.survival[-1]):
            low, high = curve.interval(horizon)
            summary |= {"risk": 1 - curve.at(horizon), "risk_low": 1 - high, "risk_high": 1 - low}
        summaries.append(summary)
        low, high = curve.interval(curve.times)
        columns = {"time": curve.times, "at_risk": curve.at_risk, "events": curve.events}
        steps.append(
            pd.DataFrame({"group": name, **columns, "survival": curve.survival, "low": low, "high": high})
        )
    table = pd.DataFrame(summaries)
    if len(groups.compared) > 1:
        statistic, df, p = log_rank(time, event, groups.members[:, groups.compared])
        table = table.assign(statistic=statistic, df=df, p=p)
    return {"follow_up": table, "survival": pd.concat(steps, ignore_index=True)}
