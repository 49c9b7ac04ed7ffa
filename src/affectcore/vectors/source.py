"""What every kind of vectors offers to the rest of the package."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from affectcore import _core
from affectcore._runtime.arrays import Float32s, Mask

if TYPE_CHECKING:
    from affectcore.vectors.memory import Vectors


@dataclass(frozen=True, eq=False)
class Embedding:
    """The vectors of some asked words, in the order asked."""

    matrix: Float32s
    """A row per word; zeros where it has no vector."""
    found: Mask
    matches: dict[str, int]
    """How many words matched in each way that occurred: exact, case, phrase, subword, encoded."""
    missing: list[str]

    @classmethod
    def of(cls, words: list[str], matrix: Float32s, ways: Iterable[str]) -> "Embedding":
        """Rows that are zero or not finite count as missing, whatever way they were matched."""
        found = usable_rows(matrix)
        absent = np.flatnonzero(~found)
        matrix[absent] = 0
        matches = Counter(compress(ways, found.tolist()))
        return cls(matrix, found, dict(matches.most_common()), [words[at] for at in absent])


class VectorSource(ABC):
    """Anything that gives words their vectors."""

    name: str
    """For people to read; it holds no folders."""
    location: str | None
    """What `as_source` can open again later, if anything."""
    revision: str | None = None
    """The commit, for vectors from the Hugging Face Hub."""
    tolerance: float = 2e-3
    """How far a vector may move, as a share of its length, in a copy or on another processor."""

    @abstractmethod
    def embed(self, words: Iterable[str]) -> Embedding:
        """The vector of each word. Gives no notice about the missing ones.

        Parameters
        ----------
        words : iterable of str
            Words or phrases, which may repeat.

        Returns
        -------
        Embedding
            A row for each word, and which of them were found.

        Examples
        --------
        >>> from affectcore import Vectors
        >>> Vectors(["joy"], [[1, 2]]).embed(["JOY", "grief"]).matrix.tolist()
        [[1.0, 2.0], [0.0, 0.0]]
        """

    @abstractmethod
    def batches(self) -> Iterator["Vectors"]:
        """The whole vocabulary, a part at a time, each word once."""


def usable_rows(matrix: Float32s) -> Mask:
    """Which rows are finite and not zero."""
    return np.equal(_core.vectors.row_states(matrix), _core.vectors.USABLE)
