"""The tables of `evaluate`."""

from tcm_diag.messages import Message
from tcm_diag.report.codes import CODES as SHARED_CODES
from tcm_diag.workflows.syndromes.views import comparison as views

__all__ = ["CODES", "HEADINGS", "views"]

HEADINGS = {"against_k": Message("Its k")}
CODES = {"against": SHARED_CODES["method"]}
