"""Figures of merit: for label matrices `(Y, scores)`, and for one outcome `(y, p)`."""

from tcm_diag.lazy import lazy_names

__getattr__, __dir__, __all__ = lazy_names(
    __name__,
    {
        "multilabel": ["hamming_loss", "one_error", "coverage", "ranking_loss", "average_precision"],
        "roc": ["auc"],
        "calibration": ["ece", "mce", "hosmer_lemeshow"],
    },
)
