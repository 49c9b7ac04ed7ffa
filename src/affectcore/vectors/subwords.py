"""fastText's character n-grams, which give a vector to any word."""

from dataclasses import dataclass
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from affectcore import _core
from affectcore._runtime.arrays import Float32s
from affectcore._runtime.resources import new_run


def spellings(words: list[str]) -> list[bytes]:
    """The bytes from which each word's n-grams are cut."""
    return [normalize("NFC", word).encode(errors="surrogatepass") for word in words]


@dataclass(frozen=True, eq=False)
class Subwords:
    """All of a model's n-gram vectors, or those that some words need."""

    scheme: tuple[int, int, int, bool]
    """The arguments of `NgramScheme`."""
    table: Float32s
    row_of_bucket: NDArray[np.int32]

    def average(self, words: list[bytes], matrix: Float32s, *, own_rows: bool) -> None:
        """Make each row the mean of its word's n-grams and, with `own_rows`, of itself."""
        scheme = _core.vectors.NgramScheme(*self.scheme)
        scheme.average(words, self.table, self.row_of_bucket, own_rows, matrix, new_run())

    def compose(self, words: list[str]) -> Float32s:
        """Vectors for words outside the vocabulary; zeros for a word without n-grams."""
        matrix = np.empty((len(words), self.table.shape[1]), dtype=np.float32)
        self.average(spellings(words), matrix, own_rows=False)
        matrix[[not word.strip() for word in words]] = 0
        return matrix
