"""The lexical variables that estimates should not be contaminated by."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from affectcore._runtime.arrays import Floats, Indices
from affectcore.words.items import Items
from affectcore.words.languages import frequency_code, has_frequencies
from affectcore.words.tokens import as_tokens, frequencies_of, frequency_list, real_words

LOG_FREQUENCY, LENGTH, NEIGHBOURHOOD = "log frequency", "length", "neighbourhood size"

#: Neighbours are counted among this many frequent words, about the English Lexicon Project's size.
LEXICON_SIZE = 40_000

_BATCH = 100_000


def rarest_log_frequency(language: str) -> float:
    """The log frequency that `lexical_covariates` gives to a word that is not in the list."""
    return float(np.log10(_rarest(frequency_code(language))) + 9)


def _rarest(code: str) -> float:
    return next(reversed(frequency_list(code).values()))


def _zipf(spellings: Sequence[str], code: str) -> Floats:
    """log10 of occurrences per billion words. An unlisted word ties with the rarest listed one."""
    zipf: Floats = np.log10(np.maximum(frequencies_of(spellings, code), _rarest(code))) + 9
    return zipf


def _blanked(words: Sequence[str]) -> tuple[Indices, NDArray[np.uint64]]:
    """For every letter, its word's position and a 64-bit hash of that word with it blanked out."""
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    letters = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), np.uint32)
    owners = np.repeat(np.arange(len(words)), lengths)
    ends = np.cumsum(lengths)
    places = np.arange(len(letters)) - (ends - lengths)[owners]
    terms = pd.util.hash_array((places << 32) + letters)
    blanks = pd.util.hash_array((places << 32) + 0xFFFFFFFF)
    running = np.concatenate([np.zeros(1, np.uint64), np.cumsum(terms)])
    return owners, (running[ends] - running[ends - lengths])[owners] - terms + blanks


@cache
def _lexicon(code: str) -> tuple[frozenset[str], "pd.Series[int]"]:
    """The reference words, and how many of them fit each pattern with one blank."""
    words = list(islice(real_words(code), LEXICON_SIZE))
    return frozenset(words), pd.Series(_blanked(words)[1]).value_counts(sort=False)


def _neighbourhood_sizes(spellings: Sequence[str], code: str) -> Floats:
    """Coltheart's N: the reference words that differ by the substitution of one letter."""
    lexicon, fitting = _lexicon(code)
    owners, patterns = _blanked(spellings)
    matches = np.bincount(owners, fitting.reindex(patterns, fill_value=0), len(spellings))
    itself = [len(spelling) if spelling in lexicon else 0 for spelling in spellings]
    return np.asarray(matches - itself, dtype=np.float64)


def _composed(items: Items) -> list[str]:
    return [unicodedata.normalize("NFC", word) for word in items.bases]


def log_frequency(words: Iterable[str], language: str | None) -> Floats:
    """The first column of `lexical_covariates`, alone."""
    code = frequency_code(language)
    return _zipf(as_tokens(Items.of(words).bases, code), code)


def lexical_covariates(words: Iterable[str], language: str | None = "en") -> pd.DataFrame:
    """Log frequency, length and orthographic neighbourhood size.

    Parameters
    ----------
    words : iterable of str
        A sense, such as `toast (speech)`, has the values of its word.
    language : str
        The code of a language that wordfreq has.

    Returns
    -------
    DataFrame
        A row for each word. Frequency is on the Zipf scale, and the neighbourhood size is
        Coltheart's N. No value is missing, and none depends on the word's case or on the other
        words asked for.

    Examples
    --------
    >>> lexical_covariates(["glum", "toast (speech)"]).round(2).to_numpy().tolist()
    [[2.52, 4.0, 7.0], [3.96, 5.0, 3.0]]
    """
    code = frequency_code(language)
    items = Items.of(words)
    values = np.empty((len(items), 3))
    for start in range(0, len(items), _BATCH):
        batch = _composed(items[start : start + _BATCH])
        spellings = as_tokens(batch, code)
        values[start : start + _BATCH] = np.column_stack(
            [_zipf(spellings, code), list(map(len, batch)), _neighbourhood_sizes(spellings, code)]
        )
    return pd.DataFrame(values, items.index, [LOG_FREQUENCY, LENGTH, NEIGHBOURHOOD])


def available_covariates(words: Iterable[str], language: str | None) -> pd.DataFrame:
    """`lexical_covariates`, or length alone if the language is unknown or has no frequencies."""
    if has_frequencies(language):
        return lexical_covariates(words, language)
    items = Items.of(words)
    return pd.DataFrame({LENGTH: list(map(len, _composed(items)))}, items.index, dtype=float)
