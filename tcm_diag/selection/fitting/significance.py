"""Chi-square tests of an item in a regression."""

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


class ScoreTest(NamedTuple):
    """An item's score statistic, with what it takes to allow for visits, weights and imputation."""

    statistic: float  # the mean over the imputed sets
    df: int
    effect: float  # the design effect
    between: float  # the part of the statistic that is the scores' variance between the sets
    sets: int
    residual_df: float

    def adjusted(self, ratio: float | None = None) -> ChiSquare:
        """Divided by the design effect (Rao and Scott 1984) and pooled (Li, Raghunathan and Rubin 1991).

        A mean likelihood `ratio` takes the place of the score statistic.
        """
        if not self.df:
            return ChiSquare(0.0, 0)
        statistic = max((self.statistic if ratio is None else ratio) - self.between, 0) / self.effect
        if self.between < 1e-9:
            return ChiSquare(statistic, self.df, self.residual_df)
        increase = self.between / (self.df * self.effect) * (self.sets + 1) / (self.sets - 1)
        draws = self.df * (self.sets - 1)
        imputation_df = 4 + (draws - 4) * (1 + (1 - 2 / draws) / increase) ** 2
        return ChiSquare(statistic / (1 + increase), self.df, 1 / (1 / self.residual_df + 1 / imputation_df))
