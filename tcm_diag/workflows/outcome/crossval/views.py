"""The tables of a validated model of one outcome."""

from collections.abc import Iterator

from tcm_diag.messages import Message
from tcm_diag.report.table import View, defined
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.protocols import both_protocols

_FIGURES = ["accuracy", "sensitivity", "specificity", "auc"]


def views(words: Wording) -> Iterator[View]:
    tables = words.result.tables
    keys = ["protocol", "folds"]
    figures = [f"{name}{end}" for name in (*_FIGURES, "youden") for end in ("", "_se")]
    yield View(
        Message("Validated performance (mean ± SE over seeds or resamples)"),
        defined(both_protocols(words.result, "summary"), [*keys, *figures, "seconds"]),
        group="protocol",
        optional=("seconds", "youden"),
    )
    pooled = defined(tables["pooled"], [*keys, *_FIGURES, "auc_low", "auc_high", "ppv", "npv"])
    title = Message("Pooled predictions")
    yield View(title, pooled, group="protocol", optional=("npv", "ppv"))
    spread = tables["spread"].rename(columns={"low": "mean_low", "high": "mean_high"})
    columns = [*keys, "metric", "mean", "mean_low", "mean_high", "min", "max", "range", "iqr"]
    title = Message("Spread over folds")
    yield View(title, defined(spread, columns), 2, "protocol", once=("folds",), detail=True)
    optimism = tables["optimism"].drop(columns="folds")
    yield View(Message("Bootstrap correction for optimism"), optimism, group="protocol")
    yield _selection(words)


def _selection(words: Wording) -> View:
    """A column a scheme, for the items that any fit used."""
    table = words.result["selection"].query("protocol == 'nested'")
    shares = table.pivot_table("share", "item", "folds", sort=False)
    shares = shares[shares.max(axis=1) >= 0.05]
    headings = {f"share {scheme}": words.cell("folds", scheme) for scheme in shares}
    frame = shares.add_prefix("share ").reset_index()
    title = Message("How often the fits use each item (5% or more)")
    return View(title, frame, headings=headings, detail=True)
