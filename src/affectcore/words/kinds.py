"""What kind of item a spelling is: an ordinary word, a name, a number and so on."""

import unicodedata
from enum import IntEnum
from functools import cache

import numpy as np
from numpy.typing import NDArray

from affectcore._runtime.arrays import Indices, Mask
from affectcore.words.dictionary import has_dictionary
from affectcore.words.letters import (
    BATCH,
    CAPITAL,
    DIGIT,
    LETTER,
    MARK,
    OTHER,
    SPACE,
    Letters,
    described,
    places_within,
)
from affectcore.words.vocabulary import (
    CAPITAL_NOUNS,
    CAPITALISED,
    ENTRY,
    FREQUENT,
    FUNCTION,
    NAME,
    vocabulary_of,
)

Kinds = NDArray[np.int8]

_UNKNOWN = -1
# As in 2nd, 1990s and 2ème.
_LONGEST_UNIT = 3
# As in london's, we'll and l'homme.
_LONGEST_CLITIC = 2
_ONE_SCRIPT = dict.fromkeys(("HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "IDEOGRAPHIC"), "CJK")


class Kind(IntEnum):
    WORD = 0
    FUNCTION_WORD = 1
    NAME = 2
    PHRASE = 3
    MADE_UP_WORD = 4
    NUMBER = 5
    SYMBOL = 6

    @property
    def label(self) -> str:
        """As tables and messages name it."""
        return self.name.lower().replace("made_up", "made-up").replace("_", " ")


@cache
def _kind_by_roles() -> Kinds:
    roles = np.arange(256)
    first_that_holds = {
        FUNCTION: Kind.FUNCTION_WORD,
        NAME: Kind.NAME,
        ENTRY: Kind.WORD,
        CAPITALISED: Kind.NAME,
        FREQUENT: Kind.WORD,
    }
    holds = [roles & role > 0 for role in first_that_holds]
    return np.select(holds, list(first_that_holds.values()), _UNKNOWN).astype(np.int8)


def _listed(letters: Letters, starts: Indices, ends: Indices, language: str | None) -> Kinds:
    kinds = _kind_by_roles().take(vocabulary_of(language).roles(letters, starts, ends))
    if has_dictionary(language):  # Dictionaries list the alphabet.
        kinds[(ends - starts == 1) & (kinds != Kind.FUNCTION_WORD)] = Kind.MADE_UP_WORD
    return kinds


def _unlisted(letters: Letters, starts: Indices, ends: Indices, language: str | None) -> Kinds:
    """For runs of letters that no list has."""
    if not has_dictionary(language):
        return np.full(len(starts), Kind.WORD, np.int8)
    first, second = (letters.classes.take(starts + step) & CAPITAL > 0 for step in (0, 1))
    is_title = first & ~second
    kinds = np.where(is_title, Kind.NAME, Kind.MADE_UP_WORD).astype(np.int8)
    rows = np.flatnonzero(~is_title | (language in CAPITAL_NOUNS))
    roles = vocabulary_of(language).derived(letters, starts[rows], ends[rows])
    kinds[rows[roles > 0]] = _kind_by_roles().take(roles[roles > 0])
    return kinds


def _mixed(
    letters: Letters, rows: Indices, classes: NDArray[np.uint8], language: str | None
) -> Kinds:
    """For words with digits or punctuation, by their runs of letters."""
    places, owners = places_within(letters.starts[rows], letters.ends[rows] + 1)
    edges = np.flatnonzero(
        np.diff(letters.classes.take(places) & (LETTER | MARK) > 0, prepend=False)
    )
    starts, ends, owners = places[edges[::2]], places[edges[1::2]], owners[edges[::2]]
    runs = _listed(letters, starts, ends, language)
    new = np.flatnonzero(runs == _UNKNOWN)
    runs[new] = _unlisted(letters, starts[new], ends[new], language)

    def has(is_so: Mask) -> Mask:
        return np.bincount(owners[is_so], minlength=len(rows)) > 0

    size = np.bincount(owners, ends - starts, len(rows))
    is_long = ends - starts > _LONGEST_CLITIC
    begins_with_digit = letters.classes.take(letters.starts[rows]) & LETTER == 0
    has_digit, has_other = classes & DIGIT > 0, classes & OTHER > 0
    first_that_holds = [
        (has_digit & ~has_other & begins_with_digit & (size <= _LONGEST_UNIT), Kind.NUMBER),
        ((size == 1) & ~has_digit, Kind.SYMBOL),
        (has(is_long & (runs == Kind.MADE_UP_WORD)), Kind.MADE_UP_WORD),
        (has(is_long & (runs == Kind.WORD)), Kind.WORD),
        (has(is_long & (runs == Kind.NAME)), Kind.NAME),
        (has_other, Kind.SYMBOL),
        (~has_digit & has(runs == Kind.FUNCTION_WORD), Kind.FUNCTION_WORD),
    ]
    otherwise = Kind.MADE_UP_WORD if has_dictionary(language) else Kind.WORD
    conditions, kinds = zip(*first_that_holds, strict=True)
    return np.asarray(np.select(conditions, kinds, otherwise), np.int8)


def _kinds(words: list[str], language: str | None) -> Kinds:
    letters = Letters(words, language)
    starts, ends = letters.starts, letters.ends
    classes = np.bitwise_or.reduceat(letters.classes, starts)
    kinds = np.full(len(words), Kind.SYMBOL, np.int8)
    kinds[classes & (DIGIT | OTHER) == DIGIT] = Kind.NUMBER
    is_padded = (letters.classes.take(starts) | letters.classes.take(ends - 1)) & SPACE > 0
    is_phrase = (classes & (LETTER | SPACE) == LETTER | SPACE) & ~is_padded
    kinds[is_phrase] = Kind.PHRASE

    rows = np.flatnonzero((classes & LETTER > 0) & ~is_phrase)
    kinds[rows] = listed = _listed(letters, starts[rows], ends[rows], language)
    is_spelled = classes[rows] | LETTER | CAPITAL | MARK == LETTER | CAPITAL | MARK
    new = rows[is_spelled & (listed == _UNKNOWN)]
    kinds[new] = _unlisted(letters, starts[new], ends[new], language)
    # The lists have 2nd as a word, so what begins with a digit is always looked into.
    is_numeral = letters.classes.take(starts[rows]) == DIGIT
    mixed = rows[is_numeral | (~is_spelled & (listed == _UNKNOWN))]
    kinds[mixed] = _mixed(letters, mixed, classes[mixed], language)
    return kinds


def kinds_of(words: list[str], language: str | None) -> Kinds:
    """Each word's `Kind`, which does not depend on the other words.

    Names and made-up words are told only in a language that has a dictionary.

    Examples
    --------
    >>> [Kind(kind).label for kind in kinds_of(["dog", "her", "london's", "kj", "2nd"], "en")]
    ['word', 'function word', 'name', 'made-up word', 'number']
    """
    parts = [_kinds(words[at : at + BATCH], language) for at in range(0, len(words), BATCH)]
    return np.concatenate([np.zeros(0, np.int8), *parts])


@cache
def _script(character: str) -> str:
    if not character.isalpha():
        return ""
    # Full-width, half-width and mathematical letters are named by their style.
    name = unicodedata.name(unicodedata.normalize("NFKC", character)[0], "").partition(" ")[0]
    return _ONE_SCRIPT.get(name, name)


def _first_letters(words: list[str]) -> NDArray[np.uint32]:
    codes = np.array(words, "U1").view(np.uint32)
    rows = np.flatnonzero(described(codes) & LETTER == 0)
    letters = Letters([words[row] for row in rows.tolist()])
    # The last place is classless, and stands for "no letter".
    places = np.append(np.flatnonzero(letters.classes & LETTER), letters.ends[-1:])
    codes[rows] = letters.codes[
        np.minimum(places[places.searchsorted(letters.starts)], letters.ends)
    ]
    return codes


def scripts_of(words: list[str]) -> NDArray[np.object_]:
    """The script of each word's first letter, such as "LATIN"; "" if it has no letter.

    Chinese characters and the two Japanese syllabaries are one script, "CJK".
    """
    codes = _first_letters(words)
    present = np.flatnonzero(np.bincount(codes))
    names = np.empty(codes.max(initial=0) + 1, dtype=object)
    names[present] = [_script(chr(code)) for code in present.tolist()]
    return names.take(codes)
