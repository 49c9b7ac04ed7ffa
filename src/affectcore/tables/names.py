"""What a column's name says about it, and which column holds the words."""

import re
from collections.abc import Sequence

from affectcore.tables.numbers import is_number

_WORD = frozenset(
    "word words wort wörter woord woorden palabra palabras mot mots parola parole palavra "  # noqa: SIM905
    "palavras słowo slowo slovo ord sana kelime слово λέξη 词 词语 詞 単語 단어".split()
)
_LIKE_WORD = frozenset(
    "term terms token tokens lemma stimulus stimuli spelling cue target item items concept "  # noqa: SIM905
    "phrase entry expression description".split()
)
_NAME_PART = re.compile(r"[A-Z]+(?![^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z]+|\d+|%")


def name_parts(name: str) -> list[str]:
    """`V.Mean.Sum`, `ValenceSD` or `n_raters` as lower-case parts."""
    return [part.lower() for part in _NAME_PART.findall(name)]


def plain(name: str) -> str:
    """A name without the differences of case and spacing that nobody means."""
    return " ".join(name.casefold().split())


def names_words(name: str) -> bool:
    """Whether this is a usual heading for a column of words."""
    return plain(name) in _WORD or plain(name) in _LIKE_WORD


def word_column(names: Sequence[str], samples: Sequence[Sequence[str]]) -> int | None:
    """The position of the words, from each column's name and first cells."""
    filled = [[cell for cell in sample if cell] for sample in samples]
    texts = [p for p, cells in enumerate(filled) if 2 * sum(map(is_number, cells)) < len(cells)]
    called_word = [p for p, name in enumerate(names) if plain(name) in _WORD]
    if called_word:
        return next((p for p in called_word if p in texts), called_word[0])

    def unlikeliness(position: int) -> tuple[bool, ...]:
        cells, parts = filled[position], name_parts(names[position])
        return (
            2 * sum(any(map(str.isdigit, cell)) for cell in cells) > len(cells),  # Such as w001.
            _WORD.isdisjoint(parts) or not {"type", "class", "category"}.isdisjoint(parts),
            plain(names[position]) not in _LIKE_WORD - {"description"},
            2 * len(set(cells)) < max(len(set(filled[other])) for other in texts),
        )

    return min(texts, key=unlikeliness, default=None)
