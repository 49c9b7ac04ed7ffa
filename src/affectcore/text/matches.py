"""What went into the scores of some texts: words and phrases, or whole sentences."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from affectcore._runtime.arrays import Floats, Indices
from affectcore.io.cells import composed


class Scores(NamedTuple):
    """For each text. `means` has a row per norm."""

    means: Floats
    tokens: Indices
    matched: Indices

    def first(self) -> tuple[list[float], int, int]:
        return self.means[:, 0].tolist(), int(self.tokens[0]), int(self.matched[0])


@dataclass(frozen=True, eq=False)
class Matches:
    """`values` has a row for each of the `entries`, and then perhaps one for each when negated."""

    entries: "pd.Index[str]"
    values: Floats
    rows: NDArray[np.integer[Any]]
    """Of `values`: one for each match, in the order of reading."""
    counts: Indices
    """Each text's number of matches."""
    tokens: Indices
    """Each text's number of tokens."""
    places: Indices
    """If they were asked for: how many tokens of its text come before each match."""
    of_all_tokens: bool = False
    """Whether a token without a match counts as 0, as it does in a dictionary of categories."""

    def shares(self, column: int) -> tuple[Indices, Indices, Floats]:
        """For each match with a value: its text, its row, and its weight in the text's score."""
        texts, rows = np.repeat(np.arange(len(self.counts)), self.counts), self.rows
        sizes = self.tokens if self.of_all_tokens else self.counts
        if (lacking := np.isnan(self.values[:, column])).any():
            texts, rows = texts[valued := ~lacking[rows]], rows[valued]
            sizes = np.bincount(texts, minlength=len(sizes))
        return texts, rows.astype(np.int64), 1 / sizes[texts]

    def scores(self, column: int) -> Floats:
        texts, rows, shares = self.shares(column)
        sums = np.bincount(texts, shares * self.values[rows, column], len(self.counts))
        sizes = self.tokens if self.of_all_tokens else np.bincount(texts, minlength=len(sums))
        return np.where(sizes > 0, sums, np.nan)

    def tally(self, column: int, groups: Indices, weights: Floats) -> pd.DataFrame:
        """A row per group and word: its `value`, `count` and `weight`, the sum of its shares.

        Each text is in one of the `groups`, numbered from 0, and has one of the `weights`.
        """
        texts, rows, shares = self.shares(column)
        cells = groups[texts] * len(self.values) + rows
        uses = np.bincount(cells)
        used = np.flatnonzero(uses)
        group, row = np.divmod(used, len(self.values))
        negated, entry = np.divmod(row, len(self.entries))
        words = {
            "group": group,
            "word": composed(pa.array(self.entries[entry], pa.large_string())).to_pandas(),
            "negated": negated == 1,
            "value": self.values[row, column],
            "count": uses[used],
            "weight": np.bincount(cells, shares * weights[texts])[used],
        }
        return pd.DataFrame(words)
