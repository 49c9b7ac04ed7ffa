"""A batch of words as arrays, from which any stretch of letters is hashed in constant time."""

import unicodedata
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from affectcore._runtime.arrays import Indices
from affectcore.words.spelling import TURKIC

Hashes = NDArray[np.uint64]

#: The classes of characters, as bits. A joiner may stand inside a word or a number.
LETTER, CAPITAL, MARK, DIGIT, SPACE, JOINER, OTHER = (1 << bit for bit in range(7))
_JOINERS = "-‐‑–'’ʼʻ.,:/·&+−%°"
_SAME = {"’": "'", "ʼ": "'", "‐": "-", "‑": "-", "ς": "σ", "_": " "}
#: So many words' arrays fit the processor's cache.
BATCH = 16_384
_BASE = 0x9E3779B97F4A7C15

# Filled in as code points are met, since describing them all would take a second.
_CHARACTERS = np.zeros(0x110000, np.uint32)


def _description(character: str) -> int:
    category = unicodedata.category(character)
    if character in _JOINERS or category == "Sc":
        kind = JOINER
    elif character.isspace() or character == "_":
        kind = SPACE
    elif category[0] == "L":
        kind = LETTER | (CAPITAL if category in ("Lu", "Lt") else 0)
    else:
        kind = {"M": MARK, "N": DIGIT}.get(category[0], MARK if category == "Cf" else OTHER)
    return (ord(_SAME.get(character, character.lower()[0])) + 1) << 8 | kind


def described(codes: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Each code point's class in the low byte, and a number for its lower case above that."""
    known = _CHARACTERS.take(codes)
    if known.all():
        return known
    for code in np.unique(codes[known == 0]).tolist():
        _CHARACTERS[code] = _description(chr(code))
    return _CHARACTERS.take(codes)


@lru_cache(maxsize=8)
def _powers(bits: int) -> tuple[Hashes, Hashes]:
    """The base's powers and their inverses, modulo 2^64."""
    bases = np.array([[_BASE], [pow(_BASE, -1, 1 << 64)]], np.uint64)
    powers, inverses = np.cumprod(np.broadcast_to(bases, (2, 1 << bits)), axis=1)
    return powers, inverses


def _laid_out(words: list[str], language: str | None) -> tuple[NDArray[np.uint32], Indices]:
    text = "\n".join([*words, ""])
    if language in TURKIC:
        text = text.replace("I", "ı")
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    ends = np.flatnonzero(codes == ord("\n"))
    if len(ends) != len(words):
        ends = np.cumsum([len(word) + 1 for word in words]) - 1
    return codes, ends


class Letters:
    """The words end to end, each from `starts` to `ends` and followed by one classless place."""

    def __init__(self, words: list[str], language: str | None = None) -> None:
        codes, ends = _laid_out(words, language)
        characters = described(codes)
        if np.bitwise_or.reduce(characters) & MARK:
            # An accent that stands apart is joined to its letter, in those words alone.
            words = list(words)
            for row in np.unique(ends.searchsorted(np.flatnonzero(characters & MARK))).tolist():
                words[row] = unicodedata.normalize("NFC", words[row])
            codes, ends = _laid_out(words, language)
            characters = described(codes)
        self.codes, self.ends = codes, ends
        self.starts: Indices = np.append(0, self.ends + 1)[:-1]
        self.classes = characters.astype(np.uint8)
        self.classes[self.ends] = 0
        powers, self._inverses = _powers(max(len(codes).bit_length(), 12))
        self._sums = np.zeros(len(codes) + 1, np.uint64)
        np.multiply(characters >> 8, powers[: len(codes)], out=self._sums[1:])
        np.cumsum(self._sums, out=self._sums)

    def hashes(self, starts: Indices, ends: Indices) -> Hashes:
        """A polynomial hash of each stretch, in lower case. Its high bits are well mixed."""
        value = (self._sums.take(ends) - self._sums.take(starts)) * self._inverses.take(starts)
        mixed: Hashes = (value ^ (value >> np.uint64(29))) * np.uint64(_BASE)
        return mixed


def places_within(starts: Indices, ends: Indices) -> tuple[Indices, Indices]:
    """Every place from each start up to its end, and the stretch that it belongs to."""
    counts = np.maximum(ends - starts, 0)
    owners = np.repeat(np.arange(len(starts)), counts)
    return np.arange(len(owners)) + (starts - np.cumsum(counts) + counts)[owners], owners
