"""What wordfreq knows of each language: its code, its frequent words, and how to tell it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice

from affectcore.errors import InputError, notify, whole_number

_SAME_LIST = {"no": "nb", "bs": "sh", "hr": "sh", "sr": "sh", "tl": "fil"}
_SYLLABIC = {"ja", "ko", "zh"}
_JOINERS = "'-·\u200c\u200d"
# A lone letter is a word ("a", "y") if it is one token in a thousand; the rest are initials.
_LONE_LETTER_FREQUENCY = 1e-3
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


def frequent_words(language: str, count: int) -> list[str]:
    """The `count` most frequent words in lower case, without numbers, symbols or stray letters."""
    count = whole_number("The number of words", count)
    words = list(islice(real_words(language_code(language)), count))
    if len(words) < count:
        notify(f"The word list for {language!r} has only {len(words):,} of the {count:,} words.")
    return list(map(with_final_sigma, words))


def _guess_language(words: Sequence[str]) -> str | None:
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


def told_language(rated: Sequence[str], expected: str) -> str:
    """The language of the `rated` words, with a notice if it is plainly not the `expected` one."""
    language = _guess_language(rated)
    if language is None or language == base_language(expected):
        return expected
    notify(f"The rated words were taken to be in {language!r}; --language overrides that.")
    return language
