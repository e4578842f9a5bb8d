"""Ways to rank and screen items, one method a file."""

from tcm_diag.lazy import lazy_names

__getattr__, __dir__, __all__ = lazy_names(__name__, {"scores": ["forest_importance", "information_gain"]})
