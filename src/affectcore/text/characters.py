"""What each character is to the tokeniser, from Python's own Unicode tables."""

from functools import cache
from unicodedata import category, combining, normalize

from affectcore._core.text import MOST_FOLDED_BYTES, Alphabet, Kind

_APOSTROPHES = "'’‘ʼ`´＇"
_HYPHENS = "-‐‑_"
_STOPS = ".,;:!?()…—–¡¿。、，；：！？،؛؟।"
_ZERO_WIDTH_SPACE = "\u200b"
_VARIATION_SELECTORS = range(0xFE00, 0xFE10)


def _is_word_character(character: str) -> bool:
    kind = category(character)
    return (kind[0] in "LM" or kind == "Nd") and character not in _APOSTROPHES


def _fold(character: str) -> str:
    """The same for every case and normal form of a letter."""
    folded = normalize("NFKD", normalize("NFKD", character).casefold())
    folded = "".join(filter(_is_word_character, folded))
    return folded if 0 < len(folded.encode()) <= MOST_FOLDED_BYTES else character


def describe(code: int) -> tuple[Kind, str, int]:
    """A character's kind, what it adds to a token, and its combining class."""
    character = chr(code)
    if character in _APOSTROPHES:
        return Kind.apostrophe, "'", 0
    if category(character) == "So":
        return Kind.symbol, character, 0
    if character.isspace() or character == _ZERO_WIDTH_SPACE:
        return Kind.space, "", 0
    if category(character) == "Cf" or code in _VARIATION_SELECTORS:
        return Kind.invisible, "", 0
    if _is_word_character(character):
        folded = _fold(character)
        kind = Kind.mark if category(folded[0])[0] == "M" else Kind.letter
        return kind, folded, combining(folded[0])
    if character in _HYPHENS:
        return Kind.hyphen, "", 0
    return Kind.stop if character in _STOPS else Kind.other, "", 0


@cache
def alphabet() -> Alphabet:
    return Alphabet(describe)
