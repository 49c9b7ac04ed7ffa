"""A norm's answers as a sparse matrix of words by raters, and the sums that are taken over it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from affectcore._runtime.arrays import Floats, Indices, Mask
from affectcore.ratings.trials.records import Answers

if TYPE_CHECKING:  # Every command imports this module, and SciPy is slow to load.
    from scipy.sparse import csr_array


def ratio(above: Floats, below: Floats | Indices) -> Floats:
    """NaN where there is nothing to divide by."""
    result = np.full(np.shape(above), np.nan)
    np.divide(above, below, out=result, where=below > 0)
    return result


class Agreement(NamedTuple):
    """For each rater, sums of squares and products about the mean, over `n` shared words."""

    n: Floats
    own: Floats
    others: Floats  # Of the other raters' mean for each word.
    product: Floats

    @property
    def r(self) -> Floats:
        return ratio(self.product, np.sqrt(self.own * self.others)).clip(-1, 1)


@dataclass(frozen=True)
class RatingMatrix:
    """`values` holds each rating less `centre`, which keeps sums of squares exact."""

    values: "csr_array"
    centre: float

    @classmethod
    def of(cls, answers: Answers, words: int, raters: int) -> Self:
        """A rater's repeated answers to a word are averaged, so that each rater counts once."""
        from scipy.sparse import coo_array

        cells, shape = (answers.words, answers.raters), (words, raters)
        centre = float(np.round(answers.values.mean()))
        values = coo_array((answers.values - centre, cells), shape).tocsr()
        if values.nnz < len(answers.values):
            values.data /= coo_array((np.ones(len(cells[0])), cells), shape).tocsr().data
        return cls(values, centre)

    def _like(self, data: Floats) -> "csr_array":
        return type(self.values)((data, self.values.indices, self.values.indptr), self.values.shape)

    @cached_property
    def given(self) -> "csr_array":
        return self._like(np.ones(self.values.nnz))

    @cached_property
    def squares(self) -> "csr_array":
        return self._like(self.values.data**2)

    @cached_property
    def by_word(self) -> tuple[Floats, Floats, Floats]:
        """Each word's count, sum and sum of squares."""
        everyone = np.ones(self.values.shape[1])
        counts = np.diff(self.values.indptr).astype(np.float64)
        return counts, self.values @ everyone, self.squares @ everyone

    @cached_property
    def by_rater(self) -> tuple[Floats, Floats, Floats]:
        """Each rater's count, sum and sum of squares."""
        every_word = np.ones(self.values.shape[0])
        return every_word @ self.given, every_word @ self.values, every_word @ self.squares

    def only(self, kept: Mask) -> "RatingMatrix":
        """Without the answers of the other raters."""
        return self if kept.all() else RatingMatrix(self.values[:, kept], self.centre)

    def described(self, sums: tuple[Floats, Floats, Floats]) -> tuple[Floats, Floats, Floats]:
        """The means, SDs and counts, from `by_word` or `by_rater`."""
        counts, totals, squares = sums
        spread = (squares - ratio(totals**2, counts)).clip(0)
        means = ratio(totals + self.centre * counts, counts)
        return means, np.sqrt(ratio(spread, counts - 1)), counts

    def agreement(self, trusted: Mask) -> Agreement:
        """How each rater's answers go with the mean answer of the other `trusted` raters."""
        weights = trusted.astype(np.float64)
        counts, totals = self.given @ weights, self.values @ weights

        def sums(own: int) -> Floats:
            # The others' mean is a - b x for an answer x, with a and b fixed for each word, so
            # every sum is a product with the matrix. `own` is 1 if x is among the totals.
            shared = (counts > own).astype(np.float64)
            share = shared / np.maximum(counts - own, 1)
            a, b = totals * share, own * share
            n, sum_a, sum_aa = (self.given.T @ np.column_stack([shared, a, a * a])).T
            x, xa, xb, xab = (self.values.T @ np.column_stack([shared, a, b, a * b])).T
            xx, xxb, xxbb = (self.squares.T @ np.column_stack([shared, b, b * b])).T
            return np.array([n, x, xx, sum_a - xb, sum_aa - 2 * xab + xxbb, xa - xxb])

        n, x, xx, y, yy, xy = sums(1) if trusted.all() else np.where(trusted, sums(1), sums(0))
        size = np.maximum(n, 1)

        def about_mean(squares: Floats, total: Floats) -> Floats:
            spread = squares - total**2 / size
            return np.where(spread > 1e-10 * squares, spread, 0)  # Else it is rounding error.

        return Agreement(n, about_mean(xx, x), about_mean(yy, y), xy - x * y / size)
