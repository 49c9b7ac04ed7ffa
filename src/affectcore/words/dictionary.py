"""What a language's dictionary says of a word: whether it is one, its lemma, its part of speech."""

import io
import re
import tomllib
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import normalize

import numpy as np

from affectcore._runtime.arrays import Floats, Mask
from affectcore._runtime.progress import task
from affectcore.words.cache import cached
from affectcore.words.spelling import lower

if TYPE_CHECKING:
    from simplemma import Lemmatizer

# Where simplemma's code is not wordfreq's, or a user's.
_CODES = {"no": "nb", "fil": "tl", **dict.fromkeys(("sh", "bs", "hr", "sr"), "hbs")}
# A lemma is a verb if, with one of these endings in place of the pattern, it is a form of itself.
_VERBS = {
    "de": ("e?n$", ["st", "est", "te", "ete"]),
    "es": ("[aeií]r(se)?$", ["amos", "emos", "imos", "ando", "iendo"]),
    "fr": ("(er|o?ir|re)$", ["ez", "issez", "sez", "aient"]),
    "it": ("[aeir]re$", ["avano", "evano", "ivano", "cevano"]),
    "nl": ("(?<=[ae]n)$", ["d", "de"]),
    "pl": ("[eś]?ć$", ["ły", "ały", "sły", "dły"]),
    "pt": ("[aeio]r$", ["amos", "emos", "imos", "omos"]),
}
# The parts of speech that an English ending leaves possible, and an inflection's share of a lemma.
_INFLECTS = {"s$": (1, 1, 0, 0), "(ed|ing)$": (0, 1, 0, 0), "(er|st)$": (0, 0, 1, 1)}
_INFLECTION_SHARE = 0.2
# WordNet has these as adjectives.
_NUMERALS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety "
    "hundred thousand million billion"
)


@cache
def _languages() -> list[str]:
    """simplemma's, from the cache, as importing it takes longer than looking a word up."""

    def listed() -> bytes:
        from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

        return " ".join(SUPPORTED_LANGUAGES).encode()

    return str(cached("languages", listed), "ascii").split()


def has_dictionary(language: str | None) -> bool:
    return _CODES.get(language or "", language) in _languages()


def _packed(code: str) -> bytes:
    from simplemma.strategies import DefaultDictionaryFactory

    with task("Preparing the dictionary"):
        lemmas = DefaultDictionaryFactory(cache_max_size=0).get_dictionary(code)
        if code == "en":
            from affectcore.words.wordnet import mended

            lemmas = mended({form: lemmas.get(form, form) for form in lemmas})
        pages = defaultdict(list)
        for form in lemmas:
            pages[form[:1], len(form)].append(form)
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for forms in pages.values():
                text = "\0".join([*forms, *map(lemmas.__getitem__, forms)])
                archive.writestr(_page_of(forms[0]), text)
    return packed.getvalue()


def _page_of(form: str) -> str:
    return f"{ord(form[:1] or ' ')}-{len(form)}"


class Dictionary(Mapping[str, str]):
    """From a form, in its exact case, to its lemma.

    simplemma takes seconds to open a dictionary. This copy has a page for each first letter and
    length, and opens only the pages that are asked for.
    """

    def __init__(self, code: str) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(cached(f"lemmas-{code}", lambda: _packed(code))))
        self._names = set(self._archive.namelist())
        self._open: dict[tuple[str, int], dict[str, str]] = {}

    def _page(self, name: str) -> tuple[list[str], list[str]]:
        cells = self._archive.read(name).decode().split("\0") if name in self._names else []
        return cells[: len(cells) // 2], cells[len(cells) // 2 :]

    def pages(self) -> Iterator[tuple[list[str], list[str]]]:
        """All forms and their lemmas, a part at a time."""
        return map(self._page, self._archive.namelist())

    def get(self, form: str, default: str | None = None) -> str | None:  # type: ignore[override]
        if (page := self._open.get(key := (form[:1], len(form)))) is None:
            page = self._open[key] = dict(zip(*self._page(_page_of(form)), strict=True))
        return page.get(form, default)

    def __getitem__(self, form: str) -> str:
        if (lemma := self.get(form)) is None:
            raise KeyError(form)
        return lemma

    def __iter__(self) -> Iterator[str]:
        return (form for forms, _ in self.pages() for form in forms)

    def __len__(self) -> int:
        return sum(len(forms) for forms, _ in self.pages())


_opened = cache(Dictionary)


def dictionary_of(language: str | None) -> Dictionary | None:
    code = _CODES.get(language or "", language)
    return _opened(code) if code and has_dictionary(code) else None


class _Dictionaries:
    """simplemma's `DictionaryFactory`."""

    def get_dictionary(self, lang: str) -> Dictionary:
        return _opened(lang)


@cache
def _lemmatizer() -> "Lemmatizer":
    from simplemma import Lemmatizer
    from simplemma.strategies import DefaultStrategy

    return Lemmatizer(lemmatization_strategy=DefaultStrategy(dictionary_factory=_Dictionaries()))


def are_known(words: Iterable[str], language: str | None) -> list[bool]:
    """Whether each word is in the dictionary, in some inflection."""
    from simplemma.strategies import DictionaryLookupStrategy

    if language is None or not has_dictionary(language):
        return [False for _ in words]
    code, find = _CODES.get(language, language), DictionaryLookupStrategy(_Dictionaries()).get_lemma
    return [find(normalize("NFC", word), code) is not None for word in words]


def lemmas_of(words: Iterable[str], language: str | None) -> list[str]:
    """Each word's lemma. Without a dictionary for the language, a word is its own."""
    if language is None or not has_dictionary(language):
        return list(words)
    code, lemmatize = _CODES.get(language, language), _lemmatizer().lemmatize
    return [word and lemmatize(word, code) for word in words]


def _forms(lemmas: set[str], language: str | None) -> Iterator[tuple[str, str]]:
    dictionary = dictionary_of(language) if lemmas else None
    for page in () if dictionary is None else dictionary.pages():
        if not lemmas.isdisjoint(page[1]):
            yield from (pair for pair in zip(*page, strict=True) if pair[1] in lemmas)


@cache
def closed_classes() -> dict[str, list[str]]:
    """Each language's function words. One that ends in a star stands for all of its forms."""
    text = (Path(__file__).with_name("data") / "function-words.toml").read_text("utf-8")
    lists = tomllib.loads(normalize("NFC", text))
    return {_CODES.get(code, code): words.split() for code, words in lists.items()}


@cache
def function_words(language: str | None) -> frozenset[str]:
    """In lower case. For a language without a list, its dictionary's words of up to two letters."""
    listed = closed_classes().get(_CODES.get(language or "", language or ""))
    if listed is None:
        dictionary = dictionary_of(language)
        return frozenset(w for w in dictionary or () if len(w) <= 2 and w.islower())
    inflected = {word[:-1] for word in listed if word.endswith("*")}
    forms = (form for form, _ in _forms(inflected, language) if form == form.lower())
    return frozenset([*(word.rstrip("*") for word in listed), *forms])


def forms_of(lemmas: Iterable[str], language: str | None) -> dict[str, str]:
    """From each inflected form, in the dictionary's case, to its lemma as it was given.

    Function words are left out, so *was* does not lead to *be*.
    """
    given = {lemma: lemma for lemma in lemmas}
    lowered = {lower(lemma, language): lemma for lemma in given}
    spellings = {word.capitalize(): lemma for word, lemma in lowered.items()} | lowered | given
    closed = function_words(language)
    return {
        form: spellings[lemma]
        for form, lemma in _forms(set(spellings), language)
        if form != lemma and form != spellings[lemma] and form.lower() not in closed
    }


def _english_weights(words: list[str]) -> tuple[Floats, Floats]:
    """How often each word is each part of speech: in its own right, and as an inflection."""
    from affectcore.words.wordnet import weights

    plain = [word.lower() for word in words]
    lemmas = [lemma.lower() for lemma in lemmas_of(plain, "en")]
    shares = np.zeros((len(words), 4))
    for row, (word, lemma) in enumerate(zip(plain, lemmas, strict=True)):
        if word != lemma:
            regular = (parts for ending, parts in _INFLECTS.items() if re.search(ending, word))
            shares[row] = next(regular, 1)
    return weights(plain), _INFLECTION_SHARE * shares * weights(lemmas)


def are_lemmas(words: list[str], language: str | None) -> Mask:
    """Whether each word is uninflected. *Interesting* is, being more often adjective than verb."""
    lemmas = lemmas_of(words, language)
    is_own = np.array([a.lower() == b.lower() for a, b in zip(words, lemmas, strict=True)], bool)
    if language == "en":
        own, inflected = _english_weights(words)
        is_own |= own.max(axis=1) > inflected.max(axis=1)
    return is_own


def known_parts(language: str | None) -> tuple[str, ...]:
    """The open classes that `parts_of_speech` can tell in a language."""
    if language == "en":
        return "noun", "verb", "adjective", "adverb"
    if language == "de":
        return "noun", "verb", "adjective"
    return ("verb",) if language in _VERBS else ()


def _part_by_forms(lemma: str, language: str) -> str | None:
    dictionary = _opened(language)
    if lemma[:1].isupper():
        return "noun" if language == "de" and lemma in dictionary else None
    pattern, endings = _VERBS[language]
    if found := re.search(pattern, lemma):
        stem = lemma[: found.start()]
        if any(dictionary.get(stem + ending) == lemma for ending in endings):
            return "verb"
    is_adjective = language == "de" and dictionary.get(lemma.removesuffix("e") + "em") == lemma
    return "adjective" if is_adjective else None


def parts_of_speech(words: list[str], language: str | None) -> list[str | None]:
    """Each word's commonest part of speech, or None where that is not known.

    English has "noun", "verb", "adjective", "adverb", "numeral" and "name", mostly from WordNet's
    tag counts. A few other languages have `known_parts`, told by a word's inflections. All have
    "function word".

    Examples
    --------
    >>> parts_of_speech(["dogs", "went", "glum", "the", "qgqtjlz"], "en")
    ['noun', 'verb', 'adjective', 'function word', None]
    """
    parts: list[str | None] = [None] * len(words)
    if language == "en":
        from affectcore.words.wordnet import PARTS, capitalised

        names = {word.lower() for word, is_name in capitalised().items() if is_name}
        weights = np.add(*_english_weights(words))
        best = np.where(weights.any(axis=1), np.take(PARTS, weights.argmax(axis=1)), "").tolist()
        closed = dict.fromkeys(names, "name") | dict.fromkeys(_NUMERALS.split(), "numeral")
        parts = [closed.get(w.lower(), p or None) for w, p in zip(words, best, strict=True)]
    elif language in _VERBS:
        parts = [_part_by_forms(lemma, language) for lemma in lemmas_of(words, language)]
    listed = function_words(language)
    return [
        "function word" if lower(word, language).replace("’", "'") in listed else part
        for word, part in zip(words, parts, strict=True)
    ]
