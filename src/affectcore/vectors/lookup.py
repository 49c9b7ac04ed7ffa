"""Which entry of a vocabulary stands for an asked word."""

from collections.abc import Iterable
from unicodedata import normalize

import numpy as np

from affectcore import _core
from affectcore.arrays import Indices


def fold(word: str) -> str:
    """What all spellings that may match each other have in common."""
    # Not casefold, which would confuse words such as Maße and Masse.
    return normalize("NFC", word.lower()).replace(" ", "_")


class FoldedIndex:
    """Finds the entries that differ from other words at most by case, accent form and `_`."""

    def __init__(self, words: list[str]) -> None:
        hashes = _core.vectors.folded_hashes(words, fold)
        self._order = np.argsort(hashes)
        self._hashes = hashes[self._order]
        # Most words of a large file are ruled out by one look at this table.
        self._present = np.zeros(1 << (16 * len(words)).bit_length(), dtype=bool)
        self._present[hashes.view(np.int64) & (len(self._present) - 1)] = True

    def _spans(self, words: list[str]) -> tuple[Indices, Indices, Indices]:
        hashes = _core.vectors.folded_hashes(words, fold)
        likely = np.flatnonzero(self._present[hashes.view(np.int64) & (len(self._present) - 1)])
        first = np.searchsorted(self._hashes, hashes[likely], side="left")
        return likely, first, np.searchsorted(self._hashes, hashes[likely], side="right") - first

    def among(self, words: list[str]) -> Indices:
        """The positions of those `words` that resemble an entry."""
        likely, _, counts = self._spans(words)
        return likely[counts > 0]

    def entries_like(self, words: list[str]) -> Indices:
        """The positions of the entries that resemble any of `words`, in rising order."""
        _, first, counts = self._spans(words)
        offsets = np.repeat(first - (np.cumsum(counts) - counts), counts)
        return np.unique(self._order[offsets + np.arange(len(offsets))])


def match(words: list[str], entries: Iterable[tuple[str, int]]) -> tuple[list[int], list[str]]:
    """The row of each word among (entry, row) pairs, or -1, and the way in which it matched.

    Where several entries differ only by case, the lower-case one wins, and then the earliest.
    """
    exact: dict[str, int] = {}
    for entry, row in entries:
        exact.setdefault(entry, row)
    rows = [exact.get(word, -1) for word in words]
    ways = ["exact"] * len(words)
    if -1 not in rows:
        return rows, ways

    composed: dict[str, int] = {}
    folded: dict[str, tuple[str, int]] = {}
    for entry, row in exact.items():
        composed.setdefault(normalize("NFC", entry), row)
        key = fold(entry)
        if key not in folded or (entry.islower() and not folded[key][0].islower()):
            folded[key] = entry, row
    for position in [position for position, row in enumerate(rows) if row < 0]:
        word = normalize("NFC", words[position])
        if word in composed:
            rows[position] = composed[word]
        elif (joined := word.replace(" ", "_")) in composed:
            rows[position], ways[position] = composed[joined], "phrase"
        elif (key := fold(word)) in folded:
            entry, rows[position] = folded[key]
            ways[position] = "case" if entry.count(" ") == word.count(" ") else "phrase"
    return rows, ways
