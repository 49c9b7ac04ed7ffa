"""Which entry of a vocabulary stands for an asked word."""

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


def match(words: list[str], entries: dict[str, int]) -> tuple[list[int], list[str]]:
    """The row of each word that no entry spells exactly, or -1, and the way in which it matched.

    Where several entries differ only by case, the lower-case one wins, and then the earliest.
    """
    composed: dict[str, int] = {}
    folded: dict[str, tuple[str, int]] = {}
    for entry, row in entries.items():
        composed.setdefault(normalize("NFC", entry), row)
        key = fold(entry)
        if key not in folded or (entry.islower() and not folded[key][0].islower()):
            folded[key] = entry, row

    def best(word: str) -> tuple[int, str]:
        if word in composed:
            return composed[word], "exact"
        if (joined := word.replace(" ", "_")) in composed:
            return composed[joined], "phrase"
        if (key := fold(word)) not in folded:
            return -1, "subword"
        entry, row = folded[key]
        return row, "case" if entry.count(" ") == word.count(" ") else "phrase"

    found = [best(normalize("NFC", word)) for word in words]
    return [row for row, _ in found], [way for _, way in found]
