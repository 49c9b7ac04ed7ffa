"""Blocks side by side on a common scale, with those that a word lacks filled in."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from affectcore._runtime.arrays import Float32s, Mask
from affectcore._runtime.errors import InputError
from affectcore.features.base import FEWEST_WORDS, Block
from affectcore.numerics.similarity import directions

_MOST_ROWS = 20_000


class Joined(NamedTuple):
    found: Mask
    """Which of the words have anything to go by. The other two have a row for each that has."""
    rows: Float32s
    present: Mask
    """A column per block."""

    def only(self, words: Mask) -> "Joined":
        """Some of the words that were found."""
        kept = words[self.found]
        return self if kept.all() else Joined(words, self.rows[kept], self.present[kept])


@dataclass(frozen=True, eq=False)
class Joiner:
    """Views get unit length and other blocks unit variance. A single view passes as it is stored.

    What a word lacks is the conditional mean under a Gaussian with the covariance
    `factor.T @ factor + diag(unique)`, fitted to the rated words that have everything.
    """

    centres: list[Float32s]
    #: For the blocks that are not views, which come last.
    spreads: list[Float32s]
    mean: Float32s
    factor: Float32s
    unique: Float32s

    @classmethod
    def fit(cls, blocks: list[Block], views: int) -> Self:
        none = np.empty(0, np.float32)
        if len(blocks) == 1:
            return cls([], [], none, none, none)
        complete = np.logical_and.reduce([block.present for block in blocks])
        if complete.sum() < FEWEST_WORDS:
            raise InputError(
                f"Only {complete.sum()} rated words are in all the vectors, glosses and evidence; "
                f"at least {FEWEST_WORDS} must be. Leave out the one that has the fewest."
            )
        centres = [values[present].mean(axis=0) for values, present in blocks]
        spreads = [values[present].std(axis=0) for values, present in blocks[views:]]
        rows = cls(centres, spreads, none, none, none)._scaled(blocks, complete)
        rows = rows[:: -(-len(rows) // _MOST_ROWS)]
        mean, (count, width) = rows.mean(axis=0), rows.shape
        factor = (rows - mean) / np.float32(np.sqrt(count))
        variances = np.maximum(np.einsum("ij,ij->j", factor, factor), np.float32(1e-8))
        if count > width:
            covariance = (factor.T @ factor).astype(float) + np.diag(0.005 * variances)
            factor = np.linalg.cholesky(covariance).T.astype(np.float32)
        # The fewer the words per dimension, the less their covariances are trusted.
        return cls(centres, spreads, mean, factor, variances * np.float32(0.005 + width / count))

    def _scaled(self, blocks: list[Block], rows: Mask) -> Float32s:
        views = len(blocks) - len(self.spreads)
        values = [block.values if rows.all() else block.values[rows] for block in blocks]
        parts = list(map(directions, values[:views], self.centres))
        for extra, centre, spread in zip(
            values[views:], self.centres[views:], self.spreads, strict=True
        ):
            parts.append((extra - centre) / np.where(spread > 0, spread, 1))
        return np.hstack(parts)

    def join(self, blocks: list[Block]) -> Joined:
        present = np.column_stack([block.present for block in blocks])
        found = np.asarray(present.any(axis=1))
        if len(blocks) == 1:
            rows = blocks[0].values if found.all() else blocks[0].values[found]
            return Joined(found, rows, present[found])
        return Joined(
            found, self.filled(self._scaled(blocks, found), present[found]), present[found]
        )

    def filled(self, rows: Float32s, present: Mask) -> Float32s:
        """The same `rows`, in which the blocks that are not `present` have been overwritten."""
        lacking = np.flatnonzero(~present.all(axis=1))
        patterns, pattern_of = np.unique(present[lacking], axis=0, return_inverse=True)
        for number, pattern in enumerate(patterns):
            own = lacking[pattern_of.ravel() == number]
            known = np.repeat(pattern, [len(centre) for centre in self.centres])
            loadings = self.factor[:, known].astype(float)
            weighted = loadings / self.unique[known]
            precision = weighted @ loadings.T + np.eye(len(loadings))
            slopes = weighted.T @ np.linalg.solve(precision, self.factor[:, ~known])
            offsets = rows[np.ix_(own, known)] - self.mean[known]
            rows[np.ix_(own, ~known)] = offsets @ slopes.astype(np.float32) + self.mean[~known]
        return rows

    def state(self) -> dict[str, Any]:
        names = ("centres", "spreads", "mean", "factor", "unique")
        return {name: getattr(self, name) for name in names}
