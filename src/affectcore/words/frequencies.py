"""Lists of a language's frequent words, and the filters that choose among words."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import compress, count, islice
from statistics import mode

import numpy as np

from affectcore._runtime.arrays import Mask
from affectcore._runtime.errors import InputError, notify, whole_number
from affectcore.words.cache import cached
from affectcore.words.dictionary import (
    are_known,
    are_lemmas,
    has_dictionary,
    known_parts,
    parts_of_speech,
)
from affectcore.words.german import without_doubtful_nouns
from affectcore.words.items import Items
from affectcore.words.kinds import Kind, scripts_of
from affectcore.words.languages import frequency_code
from affectcore.words.tokens import real_words
from affectcore.words.written import as_written

Parts = str | Sequence[str] | None

_TOKENS_AT_ONCE = 32_000
# So many of the commonest words tell the language's script.
_TELL_SCRIPT = 200
# An abbreviation has no vowel or several capitals; a possessive or an elision has an apostrophe.
_NO_PLAIN_WORD = re.compile(r"'|^[a-zA-Z]{1,2}$|^[b-df-hj-np-tv-xz]+$|.[A-Z]")


@cache
def _part_of_list(code: str, number: int) -> list[str]:
    def make() -> bytes:
        tokens = islice(real_words(code), number * _TOKENS_AT_ONCE, (number + 1) * _TOKENS_AT_ONCE)
        return "\n".join(as_written(list(tokens), code)).encode()

    words = str(cached(f"frequent-{code}-{number}", make), "utf-8").split()
    # The lists stray into other scripts, as English does with μm.
    commonest = (_part_of_list(code, 0) if number else words)[:_TELL_SCRIPT]
    return list(compress(words, scripts_of(words) == mode(scripts_of(commonest))))


def _parts_of_list(code: str) -> Iterator[list[str]]:
    return iter((_part_of_list(code, number) for number in count()).__next__, [])


def _wanted_parts(pos: Parts, language: str | None) -> set[str]:
    wanted = {
        str(part).strip().lower()
        for part in (pos.split(",") if isinstance(pos, str) else pos or ())
    }
    if unknown := wanted.difference(known := known_parts(language)):
        choice = f"Choose among: {', '.join(known)}." if known else "Leave out pos= (--pos)."
        raise InputError(
            f"The part of speech {min(unknown)!r} is not known for the language {language!r}. "
            f"{choice}"
        )
    return wanted


def filtered(
    words: list[str],
    language: str | None,
    *,
    lemmas: bool = False,
    pos: Parts = None,
    names: bool = True,
) -> list[str]:
    """Those `words` that pass the filters of `frequent_words`, in their order."""
    parts = _wanted_parts(pos, language)
    if (lemmas or not names) and not has_dictionary(language):
        raise InputError(
            f"Lemmas and names cannot be told, as there is no dictionary for the language "
            f"{language!r}. Leave out those filters, or name another with language= (--language)."
        )
    items = Items.of(words, language)
    if parts or not names:
        items = items[items.kinds != Kind.NAME]
    if lemmas:
        items = items[are_lemmas(items.bases, language)]
    if parts:
        items = items[np.array([p in parts for p in parts_of_speech(items.bases, language)], bool)]
    return items.spellings


def frequent_words(
    language: str | None,
    count: int,
    *,
    lemmas: bool = False,
    pos: Parts = None,
    names: bool = True,
) -> list[str]:
    """The most frequent words as they are written, without numbers, symbols or other scripts.

    Parameters
    ----------
    language : str
        The code of a language that wordfreq has.
    count : int
        How many words to give, counted after filtering.
    lemmas : bool
        Leave out inflected forms.
    pos : str or list of str, optional
        Keep only these parts of speech: noun, verb, adjective or adverb.
    names : bool
        False leaves out the names of people, places and brands.

    Returns
    -------
    list of str
        The most frequent first.

    Examples
    --------
    >>> frequent_words("en", 7)
    ['the', 'to', 'and', 'of', 'a', 'in', 'I']
    >>> frequent_words("en", 3, pos="noun", lemmas=True)
    ['time', 'people', 'way']
    """
    count = whole_number("The number of words", count)
    code = frequency_code(language)
    words: dict[str, None] = {}
    for part in _parts_of_list(code):
        # A short list needs only the top of the first part.
        for start in range(0, len(part), step := max(count, 2000)):
            chosen = filtered(part[start : start + step], code, lemmas=lemmas, pos=pos, names=names)
            if code == "de" and (pos or not names):
                chosen = without_doubtful_nouns(chosen)
            words.update(dict.fromkeys(chosen))
            if len(words) >= count:
                return list(islice(words, count))
    notify(f"The word list for {language!r} has only {len(words):,} of the {count:,} words.")
    return list(words)


def are_rateable(words: list[str], language: str | None) -> Mask:
    """Whether each is a dictionary's content word, uninflected and no name or abbreviation."""
    items = Items.of(words, language)
    is_plain = np.array([not _NO_PLAIN_WORD.search(word) for word in items.bases], bool)
    is_plain &= items.kinds == Kind.WORD
    if language == "en":  # Its dictionary also holds foreign words and fragments.
        is_plain &= np.array(
            [part is not None for part in parts_of_speech(items.bases, "en")], bool
        )
    elif has_dictionary(language):
        is_plain &= np.array(are_known(items.bases, language), bool)
    is_plain &= are_lemmas(items.bases, language)
    return is_plain


def rateable_words(language: str | None, count: int) -> list[str]:
    """Those among the `count` most frequent words that raters can be asked to rate.

    Examples
    --------
    >>> rateable_words("en", 60)
    ['one', 'like', 'time']
    """
    words, code = frequent_words(language, count), frequency_code(language)
    words = list(compress(words, are_rateable(words, code)))
    if code == "en":  # Norms are collected for "rigorous", and not for "rigorously".
        parts = zip(words, parts_of_speech(words, code), strict=True)
        return [word for word, part in parts if part != "adverb" or not word.endswith("ly")]
    return without_doubtful_nouns(words) if code == "de" else words
