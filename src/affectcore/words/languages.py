"""Language codes, and how the language of some words is told."""

import re
from collections.abc import Sequence

import numpy as np

from affectcore._runtime.errors import InputError
from affectcore.words.dictionary import are_known, has_dictionary
from affectcore.words.spelling import split_sense
from affectcore.words.tokens import frequency_list

_SAME_LIST = {"no": "nb", "bs": "sh", "hr": "sh", "sr": "sh", "tl": "fil"}
# Those that wordfreq has.
_NAMES = {
    "ar": "Arabic", "bg": "Bulgarian", "bn": "Bengali", "ca": "Catalan", "cs": "Czech",
    "da": "Danish", "de": "German", "el": "Greek", "en": "English", "es": "Spanish",
    "fa": "Persian", "fi": "Finnish", "fil": "Filipino", "fr": "French", "he": "Hebrew",
    "hi": "Hindi", "hu": "Hungarian", "id": "Indonesian", "is": "Icelandic", "it": "Italian",
    "ja": "Japanese", "ko": "Korean", "lt": "Lithuanian", "lv": "Latvian", "mk": "Macedonian",
    "ms": "Malay", "nb": "Norwegian", "nl": "Dutch", "pl": "Polish", "pt": "Portuguese",
    "ro": "Romanian", "ru": "Russian", "sh": "Serbo-Croatian", "sk": "Slovak", "sl": "Slovenian",
    "sv": "Swedish", "ta": "Tamil", "tr": "Turkish", "uk": "Ukrainian", "ur": "Urdu",
    "vi": "Vietnamese", "zh": "Chinese",
}  # fmt: skip
_SAMPLE = 400
# The shares of a sample that a language must know: to be sure at once, and to be possible.
_NEARLY_ALL, _MOST = 0.85, 0.6


def language_code(language: str) -> str:
    """A user's code without its region: "en" for "en-GB"."""
    code = re.split("[-_]", str(language).strip().lower())[0]
    if not re.fullmatch("[a-z]{2,3}", code):
        raise InputError(f"{language!r} is not a language code, such as en, es, nl or de.")
    return code


def language_name(code: str | None) -> str:
    """In English, for a sentence."""
    return _NAMES.get(code or "", f"“{code}”")


def same_language(first: str | None, second: str | None) -> bool:
    """An unknown language may be any."""
    if first is None or second is None:
        return True
    return _SAME_LIST.get(first, first) == _SAME_LIST.get(second, second)


def has_frequencies(language: str | None) -> bool:
    # wordfreq itself would answer for Welsh or Swahili with the English list.
    return _SAME_LIST.get(language or "", language) in _NAMES


def frequency_code(language: str | None) -> str:
    """The code of wordfreq's list for `language`: "sh" for "hr"."""
    if language is None:
        raise InputError(
            "The language cannot be told from these words. Name it with language= (--language)."
        )
    if not has_frequencies(code := re.split("[-_]", language.strip().lower())[0]):
        raise InputError(
            f"There are no word frequencies for the language {language!r}. "
            f"Use one of these codes: {', '.join(_NAMES)}."
        )
    return _SAME_LIST.get(code, code)


def _common(language: str) -> dict[str, float]:
    if not has_frequencies(language):
        return {}
    return frequency_list(frequency_code(language), "small")


def _knows(language: str, sample: list[str], share: float) -> bool:
    """Whether that share is common or in the dictionary, which is slow to open and asked last."""
    common = _common(language)
    others = [word for word in sample if word.casefold() not in common]
    allowed = (1 - share) * len(sample)
    return len(others) <= allowed or are_known(others, language).count(False) <= allowed


def tell_language(words: Sequence[str], likely: str | None = None) -> str | None:
    """The language that these words are in, or None if that is not plain.

    A `likely` language stands unless the words fit another clearly better.
    """
    bases = (split_sense(word)[0] for word in words[:: max(len(words) // _SAMPLE, 1)])
    tokens = [token for base in bases for token in re.split(r"[\s_,.]+", base)]
    sample = [token for token in tokens if any(map(str.isalpha, token))][: 5 * _SAMPLE]
    if not sample:
        return likely

    def commonness(code: str) -> float:
        """The mean Zipf frequency above 2, which is what an unlisted word gets."""
        common = _common(code)
        return float(np.mean(np.log10([common.get(w.casefold(), 1e-7) for w in sample])) + 7)

    if _knows("en", sample, _NEARLY_ALL):
        best = "en"
    elif likely and _knows(likely, sample, _NEARLY_ALL):
        return likely
    else:
        best = max(_NAMES, key=commonness)
        if not _knows(best, sample, _MOST):
            return likely
    if likely is None or same_language(best, likely):
        return likely or best
    if has_frequencies(likely):
        return likely if commonness(likely) > 0.85 * commonness(best) else best
    # Nothing is known of it, or only a dictionary, so only English overrules it.
    is_plain = best == "en" and not (has_dictionary(likely) and _knows(likely, sample, _NEARLY_ALL))
    return best if is_plain else likely
