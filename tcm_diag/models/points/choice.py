"""Which items a scale asks: those that best stand in for a ridge regression on all of them.

The ridge is linear, so one eigendecomposition serves every label and penalty. It only chooses the items;
their points come from a logistic fit.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.models.points.terms import Terms

_PENALTIES = 10 ** np.arange(-0.5, 4.1, 0.125)
_SHRINKAGE = 0.25  # added to the diagonal of the items' correlations
_LEAST_LEFT = 0.7  # of a label's variance; with less, a linear model says little about log odds
_MOST_TERMS = 1500  # the eigendecomposition grows with their cube
# An item earns its place by a share of what the longest scale explains, or by a chi-square of its own.
_LEAST_SHARE, _LEAST_CHI_SQUARE = 0.025, 1.0


@dataclass(frozen=True, eq=False)
class Reference:
    """Ridge regressions of every label on every term."""

    terms: Terms
    gram: Floats  # the terms' shrunk sums of products
    targets: Floats  # (terms, labels): sums of products with the ridge's scores, over the label's SD
    penalties: Floats  # for each label, on the scale of log odds
    evidence: Floats  # for each label, the log Bayes factor of the ridge against no effect at all

    @classmethod
    def fit(cls, terms: Terms, Y: Bools, weights: Floats, forced: Ints) -> Self:
        """`weights` add up to the number of independent patients. Every label has cases and non-cases."""
        patients = weights.sum()
        shares = weights @ Y / patients
        variances = shares * (1 - shares)
        residuals = weights[:, None] * (Y - shares) / np.sqrt(variances)
        if terms.starts[-1] > _MOST_TERMS:
            terms = terms.take(_most_promising(terms, residuals, weights, forced))
        rooted = terms.table * np.sqrt(weights)[:, None]
        gram = rooted.T @ rooted
        spreads, axes = np.linalg.eigh(gram)
        spreads, products = spreads.clip(0), axes.T @ (terms.table.T @ residuals)

        # Each penalty is weighed by its marginal likelihood, which is steadier than held-out loss.
        explained = (1 / (spreads + _PENALTIES[:, None])) @ products**2 / patients
        evidence = -(patients - 1) / 2 * np.log((1 - explained).clip(1e-9))
        evidence -= np.log1p(spreads / _PENALTIES[:, None]).sum(axis=1, keepdims=True) / 2
        belief = np.exp(evidence - evidence.max(axis=0))
        penalties = belief.sum(axis=0) / ((1 / _PENALTIES) @ belief)
        coefficients = axes @ (products / (spreads[:, None] + penalties))
        gram[np.diag_indices(len(gram))] *= 1 + _SHRINKAGE
        # An effect on the risk is about the effect on the log odds times the variance that is left.
        left = variances * (1 - (belief * explained).sum(axis=0) / belief.sum(axis=0)).clip(_LEAST_LEFT)
        return cls(terms, gram, gram @ coefficients, penalties * left, evidence.max(axis=0))

    def shared_items(self, most: int, forced: Ints) -> Ints:
        """The items that explain most of all the labels' scores together."""
        return self._forward(self.targets, np.arange(len(self.terms.items)), most, forced)[0]

    def items_for(self, label: int, among: Ints, most: int, forced: Ints) -> Ints:
        """One label's items, the most telling first."""
        items, gains = self._forward(self.targets[:, [label]], among, most, forced)
        earned = gains >= min(_LEAST_SHARE * gains.sum(), _LEAST_CHI_SQUARE)
        return items[earned | np.isin(items, self._places(forced))]

    def _places(self, columns: Ints) -> Ints:
        return np.flatnonzero(np.isin([item.column for item in self.terms.items], columns))

    def _forward(self, targets: Floats, among: Ints, most: int, forced: Ints) -> tuple[Ints, Floats]:
        """A pivoted Cholesky: each item in turn explains most of what is left of the scores' variance."""
        starts, left, spreads = self.terms.starts, targets.copy(), np.diag(self.gram) + 1e-9
        free, first = np.isin(np.arange(len(starts) - 1), among), self._places(forced).tolist()
        factor, items, gains = np.empty((0, len(spreads))), [], []
        for step in range(min(max(most, len(first)), len(among))):
            gain = np.add.reduceat((left**2).sum(axis=1) / spreads.clip(1e-9), starts[:-1])
            # In single precision twin items tie, and the first wins whatever the rounding.
            item = first[step] if step < len(first) else np.where(free, gain, -1).astype(np.float32).argmax()
            for term in range(starts[item], starts[item + 1]):
                row = self.gram[term] - factor[:, term] @ factor
                root = np.sqrt(max(row[term], 1e-9))
                left -= np.outer(row, left[term]) / root**2
                spreads = spreads - (row / root) ** 2
                factor = np.vstack([factor, row / root])
            free[item] = False
            items.append(item)
            gains.append(gain[item])
        return np.array(items, np.int64), np.array(gains)


def _most_promising(terms: Terms, residuals: Floats, weights: Floats, forced: Ints) -> Ints:
    """The items of a very wide table whose terms fit the limit, by their strongest link with any label."""
    spreads = np.einsum("i,ij,ij->j", weights, terms.table, terms.table)
    links = ((terms.table.T @ residuals) ** 2).max(axis=1) / (spreads + 10)  # rare answers link by chance
    strength = np.maximum.reduceat(links, terms.starts[:-1]).astype(np.float32)
    strength[np.isin([item.column for item in terms.items], forced)] = np.inf
    order = np.argsort(-strength, kind="stable")
    return np.sort(order[: max(1, (np.diff(terms.starts)[order].cumsum() <= _MOST_TERMS).sum())])
