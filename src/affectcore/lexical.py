"""Frequent words, and the lexical variables that estimates should not be contaminated by."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from affectcore.arrays import Floats, Indices
from affectcore.errors import InputError, notify

LOG_FREQUENCY, LENGTH, NEIGHBOURHOOD = "log frequency", "length", "neighbourhood size"

#: Neighbours are counted among this many frequent words, about the English Lexicon Project's size.
LEXICON_SIZE = 40_000

_SAME_LIST = {"no": "nb", "bs": "sh", "hr": "sh", "sr": "sh", "tl": "fil"}
_SYLLABIC = {"ja", "ko", "zh"}
_JOINERS = "'-·\u200c\u200d"
_BETWEEN_WORDS = re.compile(r"[\s_/'-]+")
# A lone letter is a word ("a", "y") if it is one token in a thousand; the rest are initials.
_LONE_LETTER_FREQUENCY = 1e-3
_BATCH = 100_000
# Of a rating set's words, most are common in its own language and few in any other.
_SAMPLE, _PLAIN_SHARE = 500, 0.3


def base_language(language: str) -> str:
    """The code without its region: "en" for "en-GB"."""
    return re.split("[-_]", language.strip().lower())[0]


def language_code(language: str) -> str:
    """The code of wordfreq's list for `language`: "pt" for "pt-BR"."""
    import wordfreq

    code = base_language(language)
    code = _SAME_LIST.get(code, code)
    # wordfreq itself would answer for Welsh or Swahili with the English list.
    if code not in (known := wordfreq.available_languages()):
        raise InputError(
            f"There are no word frequencies for the language {language!r}. "
            f"Use one of these codes: {', '.join(sorted(known))}."
        )
    return code


def _frequencies(code: str) -> dict[str, float]:
    """Each case-folded token's share of running text, most frequent first."""
    import wordfreq

    return wordfreq.get_frequency_dict(code, "best")


def _is_spelled(token: str) -> bool:
    return token.isalpha() or (
        token[0].isalpha()
        and all(unicodedata.category(char)[0] in "LM" or char in _JOINERS for char in token)
    )


def _real_words(code: str) -> Iterator[str]:
    for token, frequency in _frequencies(code).items():
        stray = len(token) == 1 and code not in _SYLLABIC and frequency < _LONE_LETTER_FREQUENCY
        if not stray and _is_spelled(token):
            yield token


def frequent_words(language: str, count: int) -> list[str]:
    """The `count` most frequent words in lower case, without numbers, symbols or stray letters."""
    if count < 1:
        raise InputError(f"The number of words must be at least 1, not {count}.")
    words = list(islice(_real_words(language_code(language)), count))
    if len(words) < count:
        notify(f"The word list for {language!r} has only {len(words):,} of the {count:,} words.")
    # Case folding took the final form from Greek sigmas.
    return [word[:-1] + "ς" if word.endswith("σ") else word for word in words]


def rarest_log_frequency(language: str) -> float:
    """The log frequency that `lexical_covariates` gives to a word that is not in the list."""
    return float(_zipf([""], language_code(language))[0])


def guess_language(words: Sequence[str]) -> str | None:
    """The language whose common words these plainly are, if any. English is tried first."""
    import wordfreq

    sample = [word.lower() for word in words[:: max(len(words) // _SAMPLE, 1)]]

    def share(code: str) -> float:
        common = wordfreq.get_frequency_dict(code, "small")
        return sum(word in common for word in sample) / len(sample)

    if (english := share("en")) > _PLAIN_SHARE:
        return "en"
    best = max(sorted(wordfreq.available_languages("small")), key=share)
    return best if share(best) > max(_PLAIN_SHARE, 2 * english) else None


def _zipf(spellings: Sequence[str], code: str) -> Floats:
    """log10 of occurrences per billion words. An unlisted word ties with the rarest listed one."""
    listed = _frequencies(code)
    rarest = next(reversed(listed.values()))

    def of_phrase(phrase: str) -> float:
        # wordfreq's own rule, without its tokenisers, which are extras for some languages.
        parts = [part for part in _BETWEEN_WORDS.split(phrase) if part]
        return 1 / sum(1 / listed.get(part, rarest) for part in parts) if parts else rarest

    frequencies = [listed.get(spelling) or of_phrase(spelling) for spelling in spellings]
    zipf: Floats = np.log10(np.maximum(frequencies, rarest)) + 9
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
    words = list(islice(_real_words(code), LEXICON_SIZE))
    return frozenset(words), pd.Series(_blanked(words)[1]).value_counts(sort=False)


def _neighbourhood_sizes(spellings: Sequence[str], code: str) -> Floats:
    """Coltheart's N: the reference words that differ by the substitution of one letter."""
    lexicon, fitting = _lexicon(code)
    owners, patterns = _blanked(spellings)
    matches = np.bincount(owners, fitting.reindex(patterns, fill_value=0), len(spellings))
    itself = [len(spelling) if spelling in lexicon else 0 for spelling in spellings]
    return np.asarray(matches - itself, dtype=np.float64)


def lexical_covariates(words: Iterable[str], language: str = "en") -> pd.DataFrame:
    """Log frequency (Zipf), length and orthographic neighbourhood size, a row for each word.

    No value is missing, and none depends on the word's case or on the other words asked for.
    """
    from wordfreq.preprocess import preprocess_text

    code = language_code(language)
    asked = list(words)
    values = np.empty((len(asked), 3))
    for start in range(0, len(asked), _BATCH):
        batch = [unicodedata.normalize("NFC", word) for word in asked[start : start + _BATCH]]
        folded = [preprocess_text(word, code) for word in batch]  # type: ignore[arg-type]
        spellings = [word.replace("’", "'") for word in folded]
        values[start : start + _BATCH] = np.column_stack(
            [_zipf(spellings, code), list(map(len, batch)), _neighbourhood_sizes(spellings, code)]
        )
    return pd.DataFrame(
        values, index=pd.Index(asked, name="word"), columns=[LOG_FREQUENCY, LENGTH, NEIGHBOURHOOD]
    )
