"""Which capitalised words of the German frequency list are common nouns.

The dictionary also gives a capital to names, English words and words that are nouns only now and
then (das Ja, die Eigene), and the frequency list ignores case. But a common noun is inflected in
real text, ends compounds, gives adjectives or has a noun's suffix, and those others seldom do.
"""

import re
from collections import Counter, defaultdict
from functools import cache

from affectcore._runtime.progress import task
from affectcore.words.cache import cached
from affectcore.words.dictionary import Dictionary, dictionary_of, lemmas_of
from affectcore.words.tokens import frequency_list

_SHORTEST_PART = 3
# How many compounds a noun must end. The shortest ones also end some words by chance.
_COMPOUNDS, _SHORT_COMPOUNDS = 2, 8
# Beside a word's own frequency, how frequent its inflections must be to count.
_INFLECTED_SHARE = 0.004
# A token is English if it is so many times as frequent there.
_ENGLISH_RATIO = 4
_SUFFIX = re.compile("..(ung|heit|keit|schaft|kunft|ismus|tät|[st]ion|tum|nis|tik|[^ph]hie|gie)$")
# As in geduldig and respektvoll. Names take -isch.
_DERIVED = ("ig", "lich", "haft", "voll", "los", "slos", "nlos", "frei", "artig")
# The parts of which the names of places are made.
_PLACE = re.compile("^(Nord|Süd|Ost|West|Ober|Nieder)|.(land|burg|berg|bach|furt|dorf|heim|feld)$")


def _frequency(word: str, code: str = "de") -> float:
    return frequency_list(code).get(word.casefold(), 0)


def _is_english(word: str) -> bool:
    return _frequency(word, "en") > _ENGLISH_RATIO * _frequency(word)


def _inflections(dictionary: Dictionary) -> dict[str, float]:
    """For each noun in use, the frequency of the forms that no name or other word could have."""
    frequencies: dict[str, float] = defaultdict(float)
    for forms, lemmas in dictionary.pages():
        for form, lemma in zip(forms, lemmas, strict=True):
            if lemma.istitle() and (frequency := _frequency(form)):
                is_own = form.rstrip("s'’") != lemma.rstrip("s") and form.lower() not in dictionary
                frequencies[lemma] += frequency * (is_own and not _is_english(form))
    return frequencies


def _heads(noun: str, nouns: dict[str, float], dictionary: Dictionary) -> list[str]:
    """The nouns that can be the last part of a compound."""
    if _PLACE.search(noun) or noun.lower() in dictionary:
        return []
    return [
        head
        for cut in range(_SHORTEST_PART, len(noun) - _SHORTEST_PART + 1)
        if (head := noun[cut:].capitalize()) in nouns
        and (noun[:cut] in nouns or noun[: cut - 1] in nouns or noun[:cut].lower() in dictionary)
    ]


def _is_adjective_form(noun: str, dictionary: Dictionary) -> bool:
    stem = re.sub("e[mnrs]?$", "", noun.lower())
    return stem != noun.lower() and f"{stem}em" in dictionary and f"{stem}es" in dictionary


def _found() -> bytes:
    dictionary = dictionary_of("de")
    assert dictionary is not None
    with task("Preparing the list of nouns"):
        nouns = _inflections(dictionary)
        heads = {noun: _heads(noun, nouns, dictionary) for noun in nouns}
    compounds = Counter(head for some in heads.values() for head in some)

    def ends_compounds(noun: str) -> bool:
        return compounds[noun] >= (_COMPOUNDS if len(noun) > _SHORTEST_PART else _SHORT_COMPOUNDS)

    def is_common(noun: str) -> bool:
        if _is_adjective_form(noun, dictionary):
            return ends_compounds(noun)
        if nouns[noun] > _INFLECTED_SHARE * _frequency(noun):
            return len(noun) > 2 or not _is_english(noun)
        stems = (noun.lower(), noun.lower().removesuffix("e"))
        return not _is_english(noun) and (
            ends_compounds(noun)
            or any(ends_compounds(head) for head in heads[noun] if len(head) > _SHORTEST_PART)
            or any(stem + ending in dictionary for stem in stems for ending in _DERIVED)
            or bool(_SUFFIX.search(noun))
        )

    return "\n".join(filter(is_common, nouns)).encode()


@cache
def _common_nouns() -> frozenset[str]:
    return frozenset(str(cached("nouns-de", _found), "utf-8").split())


def without_doubtful_nouns(words: list[str]) -> list[str]:
    """The words in lower case, and those with a capital that are clearly common nouns.

    Examples
    --------
    >>> without_doubtful_nouns(["Hunde", "München", "Fun", "Eigene", "laufen", "SPD", "Milch"])
    ['Hunde', 'laufen', 'Milch']
    """
    nouns = _common_nouns()
    pairs = zip(words, lemmas_of(words, "de"), strict=True)
    return [word for word, lemma in pairs if word.islower() or lemma in nouns]
