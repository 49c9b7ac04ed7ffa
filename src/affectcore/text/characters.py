"""What each character and HTML entity is to the tokeniser, from Python's own tables."""

from functools import cache, partial
from html import unescape
from html.entities import html5
from unicodedata import category, combining, normalize

from affectcore._core.text import MOST_FOLDED_BYTES, Alphabet, Kind

_APOSTROPHES = "'’‘ʼ`´＇"
_HYPHENS = "-‐‑_"
_STOPS = ".,;:!?()|•…—–―¡¿。、，；：！？،؛؟।\u2029"
_ZERO_WIDTH_SPACE = "\u200b"
_VARIATION_SELECTORS = range(0xFE00, 0xFE10)
_WINDOWS_CODES = range(0x80, 0xA0)  # Browsers read &#146; as Windows-1252's apostrophe.


def _is_word_character(character: str) -> bool:
    kind = category(character)
    return (kind[0] in "LM" or kind == "Nd") and character not in _APOSTROPHES


def _fold(character: str, turkic: bool) -> str:
    """The same for every case and normal form of a letter."""
    if character in "ßẞ":
        return "ß"
    if turkic and character == "I":
        return "ı"
    folded = normalize("NFKD", normalize("NFKD", character).casefold())
    folded = "".join(filter(_is_word_character, folded))
    return folded if 0 < len(folded.encode()) <= MOST_FOLDED_BYTES else character


def describe(code: int, turkic: bool = False) -> tuple[Kind, str, int, bool]:
    """A character's kind, what it adds to a token, its combining class, and if it is a capital."""
    character = chr(code)
    if character in _APOSTROPHES:
        return Kind.apostrophe, "'", 0, False
    if category(character) == "So":
        return Kind.symbol, character, 0, False
    if _is_word_character(character) and code not in _VARIATION_SELECTORS:
        folded = _fold(character, turkic)
        kind = Kind.mark if category(folded[0])[0] == "M" else Kind.letter
        return kind, folded, combining(folded[0]), character.isupper()
    if character in _STOPS:
        kind = Kind.stop
    elif character.isspace() or character == _ZERO_WIDTH_SPACE:
        kind = Kind.space
    elif category(character) == "Cf" or code in _VARIATION_SELECTORS:
        kind = Kind.invisible
    else:
        kind = Kind.hyphen if character in _HYPHENS else Kind.other
    return kind, "", 0, False


@cache
def alphabet(turkic: bool = False) -> Alphabet:
    entities = {name.removesuffix(";"): text for name, text in html5.items()}
    entities |= {f"#{code}": unescape(f"&#{code};") for code in _WINDOWS_CODES}
    return Alphabet(partial(describe, turkic=turkic), entities)
