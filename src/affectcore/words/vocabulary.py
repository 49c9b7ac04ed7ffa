"""All that is known of a language's spellings, as one table of hashes for whole batches."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import compress, islice

import numpy as np
from numpy.typing import NDArray

from affectcore._runtime.arrays import Indices
from affectcore._runtime.progress import task
from affectcore.words.cache import cached
from affectcore.words.dictionary import Dictionary, closed_classes, dictionary_of, function_words
from affectcore.words.languages import frequency_code, has_frequencies
from affectcore.words.letters import BATCH, Hashes, Letters, places_within
from affectcore.words.tokens import frequency_list

Roles = NDArray[np.uint8]

#: What a spelling can be, as bits: a function word, a name, an entry of the dictionary in lower
#: case or with a capital, a frequent word that it lacks, or a part of a word.
FUNCTION, NAME, ENTRY, CAPITALISED, FREQUENT, STEM, ENDING, PREFIX = (1 << bit for bit in range(8))
#: The languages in which a capital marks any noun.
CAPITAL_NOUNS = ("de", "lb")

_ROLES = np.uint64(255)
_FREE = ~_ROLES
# Shorter words are found inside any string of letters.
_SHORTEST_PART, _LONGEST_AFFIX, _LONGEST_WORD = 4, 7, 64
# The share of a sample of the dictionary that must show an affix of 1, 2, and 3 or more letters.
_AFFIX_SHARES, _SAMPLE = np.array([1, 0.02, 0.002, 0.0002]), 50_000
# From this Zipf frequency up, a token is slang rather than a slip. The lower one is for long
# tokens outside English, where the dictionaries have more gaps.
_SLANG, _ATTESTED = 3.3, 2.0
# Of the English names, so many are taken to be names everywhere. Only the best known may also be
# among a language's commonest words: Paris is in French, but Polish nadal is an adverb.
_INTERNATIONAL_NAMES, _BEST_KNOWN_NAMES, _COMMONEST = 8000, 1000, 1000
# A real inflection is at most this many times as frequent as its lemma.
_MOST_ABOVE_LEMMA = 20
_LINKING_S = ("da", "de", "is", "lb", "nb", "nl", "nn", "no", "sv")


class Vocabulary:
    """An ordered hash table with linear probing. An entry's low byte holds its roles."""

    def __init__(self, slots: Hashes) -> None:
        self.slots = slots
        self._shift = np.uint64(65 - len(slots).bit_length())

    @classmethod
    def of(cls, entries: Iterable[Hashes]) -> "Vocabulary":
        every = np.sort(np.concatenate([np.zeros(1, np.uint64), *entries]))
        firsts = np.flatnonzero(np.append(True, (every[1:] ^ every[:-1]) > _ROLES))
        merged = np.bitwise_or.reduceat(every, firsts)
        bits = max((len(merged) * 4 // 3).bit_length(), 8)
        ranks = np.arange(len(merged))
        homes = (merged >> np.uint64(64 - bits)).astype(np.int64)
        places = np.maximum.accumulate(homes - ranks) + ranks
        slots = np.full(max(places[-1] + 2, 1 << bits), _FREE)
        slots[places] = merged
        return cls(slots)

    def _find(self, hashes: Hashes) -> Roles:
        keys = hashes & _FREE
        places = (keys >> self._shift).view(np.int64)
        found = self.slots.take(places)
        behind = np.flatnonzero(found < keys)
        step = 0
        while len(behind):
            step += 1
            found[behind] = later = self.slots.take(places.take(behind) + step)
            behind = behind[later < keys.take(behind)]
        found ^= keys
        return found.astype(np.uint8) * (found <= _ROLES)

    def roles(self, letters: Letters, starts: Indices, ends: Indices) -> Roles:
        """Those of each stretch, whatever its case; 0 if it is unknown."""
        return self._find(letters.hashes(starts, ends))

    def derived(self, letters: Letters, starts: Indices, ends: Indices) -> Roles:
        """ENTRY for a word with an affix or a compound of two, and NAME for an inflected name."""
        last = np.where(ends - starts > _LONGEST_WORD, starts, ends)
        cuts, owners = places_within(starts + 2, last)
        heads = self.roles(letters, starts.take(owners), cuts)
        hits = np.flatnonzero(heads)
        cuts, owners, heads = cuts.take(hits), owners.take(hits), heads.take(hits)
        tails = self.roles(letters, cuts, ends.take(owners))
        before, after = cuts - starts.take(owners), ends.take(owners) - cuts
        is_long, is_ending = before >= _SHORTEST_PART, tails & ENDING > 0
        is_word = heads & (ENTRY | NAME) == ENTRY
        is_base = is_long & (is_word | ((heads & STEM > 0) & (after > 1)))
        is_first = (is_long & (heads & ENTRY > 0)) | (heads & PREFIX > 0)
        is_last = (tails & (ENTRY | NAME) == ENTRY) & (after >= _SHORTEST_PART)
        is_formed = (is_base & is_ending) | (is_last & is_first)
        roles = np.zeros(len(starts), np.uint8)
        roles[owners[is_long & is_ending & (heads & (NAME | CAPITALISED) > 0)]] = NAME
        roles[owners[is_formed]] = ENTRY
        return roles


def _entries(words: list[str], role: int, language: str, dropped: int = 0) -> Hashes:
    batches = (Letters(words[at : at + BATCH], language) for at in range(0, len(words) + 1, BATCH))
    hashes = np.concatenate([part.hashes(part.starts, part.ends - dropped) for part in batches])
    return hashes & _FREE | np.uint64(role)


def _of_dictionary(dictionary: Dictionary, language: str) -> Iterator[Hashes]:
    for forms, lemmas in dictionary.pages():
        # The dictionary has some names in lower case too, but then their lemma has its capital.
        is_plain = [language in CAPITAL_NOUNS or not lemma[:1].isupper() for lemma in lemmas]
        roles = np.where(is_plain, ENTRY, CAPITALISED).astype(np.uint64)
        yield _entries(forms, 0, language) | roles
        if len(forms[0]) > _SHORTEST_PART:
            own = [
                form for form in compress(forms, map(str.__eq__, forms, lemmas)) if form.islower()
            ]
            yield _entries(own, STEM, language, dropped=1)
        if language in _LINKING_S and len(forms[0]) >= _SHORTEST_PART:
            linked = [f"{form}s" for form in compress(forms, map(str.__eq__, forms, lemmas))]
            yield _entries(linked, PREFIX, language)


def _affixes(known: Vocabulary, forms: list[str], language: str) -> Iterator[Hashes]:
    """What often stands before or after a word of the dictionary to make another."""
    letters = Letters(forms, language)
    cuts, owners = places_within(letters.starts + 1, letters.ends)
    head, tail = (letters.starts[owners], cuts), (cuts, letters.ends[owners])
    for role, word, affix, shortest in ((ENDING, head, tail, 1), (PREFIX, tail, head, 2)):
        sizes = affix[1] - affix[0]
        fits = (
            (word[1] - word[0] > _SHORTEST_PART) & (sizes >= shortest) & (sizes <= _LONGEST_AFFIX)
        )
        fits &= known.roles(letters, *word) & ENTRY > 0
        found, first, counts = np.unique(
            letters.hashes(*affix)[fits], return_index=True, return_counts=True
        )
        needed = len(forms) * _AFFIX_SHARES[np.minimum(sizes[fits][first], 3)]
        yield found[counts >= needed] & _FREE | np.uint64(role)


def _frequent(language: str) -> list[str]:
    from wordfreq import get_frequency_list

    if not has_frequencies(language):
        return []
    bands = get_frequency_list(frequency_code(language))  # One for each hundredth of a Zipf unit.
    slang, attested = (round(900 - 100 * zipf) for zipf in (_SLANG, _ATTESTED))
    tokens = [token for band in bands[:slang] for token in band if len(token) > 1]
    if language == "en":
        foreign = {word.rstrip("*") for words in closed_classes().values() for word in words}
        return [token for token in tokens if token not in foreign]
    return tokens + [token for band in bands[slang:attested] for token in band if len(token) > 3]


def _frequencies(language: str) -> dict[str, float]:
    return frequency_list(frequency_code(language)) if has_frequencies(language) else {}


def _mistaken_for_names(dictionary: Dictionary, language: str) -> Iterator[str]:
    """Common words that the dictionary has only as some rare name's inflection."""
    frequencies = _frequencies(language)
    for token, frequency in islice(frequencies.items(), _COMMONEST):
        lemma = dictionary.get(token.capitalize()) or token
        if frequency > _MOST_ABOVE_LEMMA * frequencies.get(lemma.casefold(), 0):
            yield token


def _english() -> Iterator[Hashes]:
    from affectcore.words import wordnet

    words, is_name = wordnet.column("word"), wordnet.column("is_name")
    yield _entries(words.filter(~is_name.to_numpy(False)).to_pylist(), ENTRY, "en")
    yield _entries(words.filter(is_name).to_pylist(), CAPITALISED, "en")
    words, is_name = wordnet.spellings().columns
    yield _entries(words.to_pylist(), 0, "en") | np.where(is_name, NAME, ENTRY).astype(np.uint64)


def _international_names(dictionary: Dictionary, language: str) -> list[str]:
    """The names known from English that are no ordinary word here."""
    from affectcore.words.wordnet import capitalised

    names = [name for name, is_name in capitalised().items() if is_name and len(name) > 3]
    del names[_INTERNATIONAL_NAMES:]
    if language not in CAPITAL_NOUNS:
        commonest = set(islice(_frequencies(language), _COMMONEST))
        lesser = (name for name in names[_BEST_KNOWN_NAMES:] if name.lower() not in commonest)
        names = [*names[:_BEST_KNOWN_NAMES], *lesser]
        return [name for name in names if not dictionary.get(name.lower(), "A").islower()]  # type: ignore[union-attr]
    # A noun has other forms than its genitive in -s.
    nouns = {
        lemma
        for forms, lemmas in dictionary.pages()
        for form, lemma in zip(forms, lemmas, strict=True)
        if form.rstrip("s'’") != lemma.rstrip("s")
    }
    return [
        name
        for name in names
        if name.lower() not in dictionary and dictionary.get(name, name) not in nouns
    ]


def _built(language: str) -> Vocabulary:
    entries = [_entries(list(function_words(language)), FUNCTION, language)]
    if (dictionary := dictionary_of(language)) is None:
        return Vocabulary.of(entries)
    with task("Preparing the word list"):
        entries += _of_dictionary(dictionary, language)
        entries.append(_entries(_frequent(language), FREQUENT, language))
        if language == "en":
            entries += _english()
        else:
            entries.append(_entries(_international_names(dictionary, language), NAME, language))
            entries.append(_entries([*_mistaken_for_names(dictionary, language)], ENTRY, language))
        step = max(sum(map(len, entries)) // (3 * _SAMPLE), 1)
        sample = [form for forms, _ in dictionary.pages() for form in forms[::step]]
        return Vocabulary.of([*entries, *_affixes(Vocabulary.of(entries), sample, language)])


@cache
def vocabulary_of(language: str | None) -> Vocabulary:
    if language is None:
        return Vocabulary.of([])
    content = cached(f"vocabulary-{language}", lambda: _built(language).slots.tobytes())
    return Vocabulary(np.frombuffer(content, np.uint64))
