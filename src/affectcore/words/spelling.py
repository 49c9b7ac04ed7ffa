"""The forms of a spelling: folded for comparison, and split from its sense or footnote mark."""

import re
from collections.abc import Iterable
from unicodedata import normalize

import numpy as np

from affectcore import _core
from affectcore._runtime.arrays import Indices
from affectcore._runtime.errors import InputError

#: The languages in which I is the capital of ı, and İ that of i.
TURKIC = ("tr", "az")
_SENSE = re.compile(r"(.*\w)\s*\(([^()]*\w[^()]*)\)\s*", re.DOTALL)
_MARKS = "*†‡"


def word_list(words: Iterable[str]) -> list[str]:
    """The words as a list of plain strings."""
    if isinstance(words, str | bytes):
        raise InputError(f"Give a list of words, such as [{words!r}], not one string.")
    listed: list[str] = words.tolist() if hasattr(words, "tolist") else list(words)
    if set(map(type, listed)) <= {str}:
        return listed
    for position, word in enumerate(listed):
        if not isinstance(word, str):
            raise InputError(f"Words must be strings, but item {position} is {word!r}.")
    return list(map(str, listed))


def lower(word: str, language: str | None = None) -> str:
    """Lower case. Not casefold, which would confuse words such as Maße and Masse."""
    return (word.replace("I", "ı").replace("İ", "i") if language in TURKIC else word).lower()


def plain(word: str) -> str:
    """One form of each accent and of the apostrophe, and `_` for a space. Case is kept."""
    return normalize("NFC", word).replace(" ", "_").replace("’", "'")


def fold(word: str) -> str:
    """What all spellings that may match each other have in common."""
    return plain(word.lower())


def split_sense(spelling: str) -> tuple[str, str | None]:
    """The word without a footnote mark, and its sense: `toast (speech)` is toast, and speech."""
    if ")" in spelling and (found := _SENSE.fullmatch(spelling)):
        return found[1], found[2].strip()
    unmarked = spelling.rstrip(_MARKS)
    return unmarked if unmarked[-1:].isalpha() else spelling, None


class FoldedIndex:
    """Finds the entries that fold like other words, without a Python step for each word."""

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
