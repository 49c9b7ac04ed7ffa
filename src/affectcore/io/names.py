"""What a column's name says about it, and which column holds the words."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, count

from affectcore._runtime.errors import InputError, examples
from affectcore.io.numbers import is_number

_WORD = frozenset(
    "word words wort wörter woord woorden palabra palabras mot mots parola parole palavra "  # noqa: SIM905
    "palavras słowo slowo slovo ord sana kelime слово λέξη 词 词语 詞 単語 단어".split()
)
_LIKE_WORD = frozenset(
    "term terms token tokens lemma stimulus stimuli spelling cue target item items concept "  # noqa: SIM905
    "phrase entry expression description".split()
)
RATERS = frozenset({"participant", "subject", "subj", "rater", "worker", "respondent"})
_NAME_PART = re.compile(r"[A-Z]+(?![^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z]+|\d+|%")


def name_parts(name: str) -> list[str]:
    """`V.Mean.Sum`, `ValenceSD` or `n_raters` as lower-case parts."""
    return [part.lower() for part in _NAME_PART.findall(name)]


@lru_cache(1 << 10)
def plain(name: str) -> str:
    """A name without the differences of case and spacing that nobody means."""
    return " ".join(name.casefold().split())


def matching_name(wanted: str, known: Sequence[str]) -> str | None:
    """`wanted` as it is spelled among `known`: exactly, or else regardless of case and spacing."""
    alike = [wanted] if wanted in known else [n for n in known if plain(n) == plain(wanted)]
    return alike[0] if len(alike) == 1 else None


def find_name(wanted: str, known: Sequence[str], source: str) -> int:
    """The position of the `matching_name`, which must exist."""
    if (name := matching_name(wanted, known)) is None:
        listed = examples(filter(None, known), 20)
        raise InputError(f"{source} has no column {wanted!r}. Its columns are {listed}.")
    return known.index(name)


def find_column(wanted: str | int, known: Sequence[str], source: str) -> int:
    """As `find_name`, but a column may also be given by its number, from 1."""
    name = str(wanted)
    if name not in known and name.isdecimal() and 0 < int(name) <= len(known):
        return int(name) - 1
    return find_name(name, known, source)


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with a number after each that repeats an earlier one."""
    taken: dict[str, None] = {}
    for name in names:
        choices = chain([name], (f"{name}_{copy}" for copy in count(2)))
        taken[next(choice for choice in choices if choice not in taken)] = None
    return list(taken)


def is_called_word(name: str) -> bool:
    return plain(name) in _WORD


def is_list_heading(name: str) -> bool:
    """In a plain list, "target" or "item" is likelier to be the first word than a heading."""
    return plain(name) in _WORD | {"lemma", "stimuli", "terms", "tokens", "items", "x"}


def names_words(name: str) -> bool:
    """Whether this is a usual heading for a column of words."""
    return is_called_word(name) or plain(name) in _LIKE_WORD


def word_columns(names: Sequence[str], samples: Sequence[Sequence[str]]) -> list[int]:
    """The position of the words, and of any rivals, from each column's name and first cells."""
    filled = [[cell for cell in sample if cell] for sample in samples]
    texts = [p for p, cells in enumerate(filled) if 2 * sum(map(is_number, cells)) < len(cells)]
    called_word = [p for p, name in enumerate(names) if is_called_word(name)]
    if called_word and (not texts or set(called_word) & set(texts)):
        return [p for p in called_word if p in texts] or called_word[:1]

    def is_code(position: int) -> bool:  # Such as w001.
        cells = filled[position]
        return 2 * sum(any(map(str.isdigit, cell)) for cell in cells) > len(cells)

    def is_category(position: int) -> bool:
        return 2 * len(set(filled[position])) < max(len(set(filled[p])) for p in texts)

    def unlikeliness(position: int) -> tuple[bool, ...]:
        parts = name_parts(names[position])
        return (
            is_code(position),
            not RATERS.isdisjoint(parts),
            _WORD.isdisjoint(parts) or not {"type", "class", "category"}.isdisjoint(parts),
            plain(names[position]) not in _LIKE_WORD - {"description"},
            is_category(position),
        )

    ranked = sorted(texts, key=unlikeliness)
    return ranked[:1] + [p for p in ranked[1:] if not is_code(p) and not is_category(p)]
