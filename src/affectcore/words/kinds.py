"""What kind of item a spelling is: an ordinary word, a name, a number and so on."""

import unicodedata
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from affectcore.words.dictionary import are_known, has_dictionary, lemmas_of

_FUNCTION_WORDS = "a an the of to in and or but he she it they we you i his her its is are was be"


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


def _kind(word: str, language: str | None) -> Kind:
    if not any(map(str.isalpha, word)):
        return Kind.NUMBER if any(map(str.isdigit, word)) else Kind.SYMBOL
    if " " in word or "_" in word:
        return Kind.PHRASE
    if language == "en" and word.lower() in _FUNCTION_WORDS.split():
        return Kind.FUNCTION_WORD
    if not has_dictionary(language):
        return Kind.WORD
    if not are_known([word], language)[0]:
        return Kind.MADE_UP_WORD
    is_name = language != "de" and lemmas_of([word], language)[0].istitle()
    return Kind.NAME if is_name else Kind.WORD


def kinds_of(words: list[str], language: str | None) -> NDArray[np.int8]:
    """Each word's `Kind`, which does not depend on the other words."""
    return np.array([_kind(word, language) for word in words], dtype=np.int8)


def scripts_of(words: list[str]) -> NDArray[np.object_]:
    """The script of each word's first letter, such as "LATIN"; "" if it has no letter."""
    letters = (next(filter(str.isalpha, word), "") for word in words)
    names = [letter and unicodedata.name(letter, "").partition(" ")[0] for letter in letters]
    return np.array(names, dtype=object)
