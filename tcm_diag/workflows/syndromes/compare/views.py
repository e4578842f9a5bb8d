"""The tables of `compare`."""

from tcm_diag.workflows.syndromes.views import comparison as views

__all__ = ["views"]
