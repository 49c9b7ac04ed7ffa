"""Word vectors held in memory."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import compress, repeat
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from affectcore import _core
from affectcore._runtime.arrays import Float32s
from affectcore._runtime.errors import InputError, examples, notify
from affectcore._runtime.outputs import PathLike
from affectcore.vectors.lookup import match
from affectcore.vectors.source import Embedding, VectorSource, usable_rows
from affectcore.vectors.subwords import Subwords
from affectcore.vectors.writing import write_word2vec
from affectcore.words.spelling import FoldedIndex, word_list

# Small enough that the allocator reuses a batch's memory instead of asking for fresh pages.
BATCH_VALUES = 4 << 20


class Vectors(VectorSource):
    """A vocabulary and its matrix: `words[i]` has the vector `matrix[i]`.

    Parameters
    ----------
    words : iterable of str
        The vocabulary. Of a repeated word, the first row is kept.
    matrix : array-like of shape (words, dimensions)
        It is held as float32 in C order, and is not copied if it is given so.
    name : str, default "vectors"
        What summaries and reports call these vectors.

    Examples
    --------
    >>> vectors = Vectors(["joy", "ice_cream"], [[1, 0], [0, 1]])
    >>> vectors["Joy"].tolist()
    [1.0, 0.0]
    >>> vectors.embed(["ice cream", "grief"]).missing
    ['grief']
    """

    words: list[str]
    matrix: Float32s
    subwords: Subwords | None = None
    """A fastText model's n-grams, which give vectors to words outside the vocabulary."""

    def __init__(self, words: Iterable[str], matrix: ArrayLike, *, name: str = "vectors") -> None:
        listed = word_list(words)
        values = _as_matrix(matrix, len(listed))
        if len(set(listed)) < len(listed):
            fresh = _core.vectors.WordSet().add(listed)
            repeated = [listed[at] for at in np.flatnonzero(~fresh)]
            notify(
                f"Left out {len(repeated):,} duplicate word(s), keeping each one's first vector: "
                f"{examples(repeated)}."
            )
            listed, values = list(dict.fromkeys(listed)), values[fresh]
        broken = np.flatnonzero(_core.vectors.row_states(values) == _core.vectors.NOT_FINITE)
        if len(broken):
            raise InputError(
                f"{len(broken):,} vector(s) hold NaN or infinity: "
                f"{examples(listed[at] for at in broken)}. Leave those words out."
            )
        self.words, self.matrix, self.name, self.location = listed, values, name, None

    @classmethod
    def unchecked(
        cls, words: list[str], matrix: Float32s, name: str, location: str | None = None
    ) -> "Vectors":
        """For words known to be distinct, and a matrix known to be finite float32 in C order."""
        vectors = cls.__new__(cls)
        vectors.words, vectors.matrix = words, matrix
        vectors.name, vectors.location = name, location
        return vectors

    @property
    def dimension(self) -> int:
        return int(self.matrix.shape[1])

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and (word in self._rows or bool(self.embed([word]).found[0]))

    def __getitem__(self, word: str) -> Float32s:
        """The vector that `embed` gives the word."""
        if isinstance(word, str) and (row := self._rows.get(word)) is not None:
            return np.array(self.matrix[row])
        if (embedding := self.embed([word])).missing:
            raise KeyError(word)
        return np.asarray(embedding.matrix[0])

    def __repr__(self) -> str:
        return f"<Vectors {self.name!r}: {len(self):,} words, {self.dimension} dimensions>"

    def __getstate__(self) -> dict[str, Any]:
        # The index's hashes differ between platforms.
        return {key: value for key, value in vars(self).items() if key not in ("_index", "_rows")}

    @cached_property
    def _index(self) -> FoldedIndex:
        return FoldedIndex(self.words)

    @cached_property
    def _rows(self) -> dict[str, int]:
        """The words that have a vector, by their exact spelling."""
        rows = zip(self.words, range(len(self)), strict=True)
        return dict(compress(rows, usable_rows(self.matrix).tolist()))

    def embed(self, words: Iterable[str]) -> Embedding:
        asked = word_list(words)
        rows = np.fromiter(map(self._rows.get, asked, repeat(-1)), np.int64, len(asked))
        ways = ["exact"] * len(asked)
        if others := np.flatnonzero(rows < 0).tolist():
            spellings = [asked[at] for at in others]
            alike = (self.words[row] for row in self._index.entries_like(spellings).tolist())
            usable = {word: self._rows[word] for word in alike if word in self._rows}
            rows[others], other_ways = match(spellings, usable)
            for at, way in zip(others, other_ways, strict=True):
                ways[at] = way
        unknown = np.flatnonzero(rows < 0)
        shape = len(asked), self.dimension
        matrix = self.matrix.take(rows, axis=0) if len(self) else np.empty(shape, np.float32)
        matrix[unknown] = (
            self.subwords.compose([asked[at] for at in unknown]) if self.subwords else 0
        )
        return Embedding.of(asked, matrix, ways)

    def batches(self) -> Iterator["Vectors"]:
        step = max(BATCH_VALUES // self.dimension, 1)
        for start in range(0, len(self), step):
            part = slice(start, start + step)
            yield Vectors.unchecked(self.words[part], self.matrix[part], self.name)

    def save(self, path: PathLike, *, binary: bool | None = None) -> None:
        """Write a word2vec file: text if it is named .txt or .vec, else binary.

        Parameters
        ----------
        path : str or path
            A further .gz, .bz2 or .xz compresses the file.
        binary : bool, optional
            Overrides what the name implies.

        Examples
        --------
        >>> import pathlib, tempfile
        >>> file = pathlib.Path(tempfile.mkdtemp(), "vectors.txt")
        >>> Vectors(["joy"], [[0.5, 0.25]]).save(file)
        >>> file.read_text().splitlines()
        ['1 2', 'joy 0.5 0.25']
        """
        write_word2vec(self.words, self.matrix, path, binary)


def _as_matrix(matrix: ArrayLike, rows: int) -> Float32s:
    try:
        with np.errstate(over="ignore"):
            values = np.ascontiguousarray(matrix, dtype=np.float32)
    except (TypeError, ValueError) as error:
        raise InputError(f"The vectors must be a matrix of numbers: {error}") from error
    if values.ndim != 2 or len(values) != rows or values.shape[1] == 0:
        raise InputError(
            f"{rows:,} words need a matrix of {rows:,} rows and at least one column, "
            f"but its shape is {values.shape}."
        )
    return values
