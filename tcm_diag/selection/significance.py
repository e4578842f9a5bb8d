"""The result of a test, whether of a likelihood ratio or of a score."""

from math import inf
from typing import NamedTuple

from scipy.special import chdtrc, fdtrc


class ChiSquare(NamedTuple):
    """A chi-square statistic. Where its scale was estimated, `statistic / df` is referred to F."""

    statistic: float
    df: int
    scale_df: float = inf

    @property
    def p(self) -> float:
        if self.scale_df == inf or not self.df:
            return float(chdtrc(self.df, self.statistic)) if self.df else float("nan")
        return float(fdtrc(self.df, self.scale_df, self.statistic / self.df))
