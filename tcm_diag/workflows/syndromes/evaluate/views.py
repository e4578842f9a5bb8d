"""The tables of `evaluate`."""

from tcm_diag.workflows.syndromes.views import comparison as views

__all__ = ["views"]
