"""A language's frequent words, from wordfreq."""

import unicodedata
from collections.abc import Iterator
from itertools import islice

from affectcore._runtime.errors import notify, whole_number
from affectcore.words.languages import frequency_code

_SYLLABIC = {"ja", "ko", "zh"}
_JOINERS = "'-·\u200c\u200d"
# A lone letter is a word ("a", "y") if it is one token in a thousand; the rest are initials.
_LONE_LETTER_FREQUENCY = 1e-3


def frequency_list(code: str) -> dict[str, float]:
    """Each case-folded token's share of running text, most frequent first."""
    import wordfreq

    return wordfreq.get_frequency_dict(code, "best")


def _is_spelled(token: str) -> bool:
    return token.isalpha() or (
        token[0].isalpha()
        and all(unicodedata.category(char)[0] in "LM" or char in _JOINERS for char in token)
    )


def real_words(code: str) -> Iterator[str]:
    for token, frequency in frequency_list(code).items():
        stray = len(token) == 1 and code not in _SYLLABIC and frequency < _LONE_LETTER_FREQUENCY
        if not stray and _is_spelled(token):
            yield token


def with_final_sigma(word: str) -> str:
    """Case folding takes the final form from a Greek sigma; this gives it back."""
    return word[:-1] + "ς" if word.endswith("σ") else word


def frequent_words(language: str | None, count: int) -> list[str]:
    """The `count` most frequent words in lower case, without numbers, symbols or stray letters."""
    count = whole_number("The number of words", count)
    words = list(islice(real_words(frequency_code(language)), count))
    if len(words) < count:
        notify(f"The word list for {language!r} has only {len(words):,} of the {count:,} words.")
    return list(map(with_final_sigma, words))
