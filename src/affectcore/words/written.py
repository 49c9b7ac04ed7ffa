"""From the case-folded tokens of a frequency list back to words as they are written."""

import json
import re
from collections import Counter
from functools import cache
from itertools import islice, product

from affectcore.words.cache import cached
from affectcore.words.dictionary import Dictionary, dictionary_of, function_words, lemmas_of
from affectcore.words.kinds import Kind, kinds_of
from affectcore.words.spelling import TURKIC
from affectcore.words.tokens import frequency_list

# A German token is given as a noun, and as another word, if that lemma's unmistakable forms are
# this frequent beside it. A noun has few such forms, and a verb many.
_NOUN_EVIDENCE, _OTHER_EVIDENCE = 0.004, 0.1
_EVIDENCE_TOKENS = 100_000
# Common in both cases, but one of the two has no unmistakable forms to speak for it.
_BOTH_CASES = ("danke", "junge", "kosten", "mal", "morgen", "paar", "recht", "weg")
_MOST_SHARP_S = 3
# The stems that end in ß today. The dictionary also has the older Fluß and daß, and slips such as
# meßen and außehen.
_SHARP_S = re.compile(
    "(ei|eu|äu|ie|strau|gr[oöuü]|[bk]l[oö]|st[oö]|[fb][uü]|sü|(m|sp|s|fr|str)[aä]|verga|gefä|^a)ß"
    "|auß(?=e[nr])|(so|^mu)ß(?=e)|müß(?=ig)"
)


@cache
def _usual_capitals() -> dict[str, str]:
    from affectcore.words.wordnet import capitalised

    return {word.lower(): word for word in capitalised()}


def _english(token: str) -> str:
    head, apostrophe, tail = token.partition("'")
    if head == "i":
        return "I" + token[1:]
    if token in function_words("en") or head in function_words("en"):
        return token
    return _usual_capitals().get(head, head) + apostrophe + tail


def _as_name(token: str, dictionary: Dictionary, language: str) -> str:
    if (lemma := dictionary.get(token)) and lemma.lower() == token != lemma:  # As in США.
        return lemma
    if "'" in token and len(token.partition("'")[0]) <= 2:  # As in d'Artagnan.
        head, _, tail = token.partition("'")
        return f"{head}'{tail.capitalize()}"
    if language in TURKIC and token[0] == "i":
        return "İ" + token[1:]
    return _usual_capitals().get(token, token.capitalize())


def _german_spellings(token: str, dictionary: Dictionary) -> list[str]:
    """The dictionary's spellings of a token in one case: with ß where it belongs, or with ss."""
    first, *rest = token.split("ss", _MOST_SHARP_S)
    joints = product(["ss", "ß"], repeat=len(rest))
    forms = [first + "".join(map(str.__add__, chosen, rest)) for chosen in joints]
    known = [form for form in forms if form in dictionary]
    sharp = [f for f in known if 0 < f.count("ß") == len(_SHARP_S.findall(f.lower()))][:1]
    if not sharp:
        return known[:1]
    # Masse is a word beside Maße, but Grösse is only Größe as the Swiss write it.
    is_other = dictionary.get(token) == token and dictionary[sharp[0]] not in (sharp[0], token)
    return [token, *sharp] if is_other and token[0].isupper() else sharp


def _readings(token: str, dictionary: Dictionary) -> tuple[list[str], list[str]]:
    """A German token's spellings as a noun, and as any other word."""
    if "ss" in token:
        nouns, others = (_german_spellings(t, dictionary) for t in (token.capitalize(), token))
    else:
        nouns, others = ([t] if t in dictionary else [] for t in (token.capitalize(), token))
    return (
        [noun for noun in nouns if dictionary[noun][0].isupper()],
        [other for other in others if dictionary[other][0].islower()],
    )


def _frequency(word: str) -> int:
    return round(frequency_list("de").get(word.casefold(), 0) * 1e9)


def _counted_evidence() -> bytes:
    evidence: Counter[str] = Counter()
    dictionary = dictionary_of("de")
    assert dictionary is not None
    for token in islice(frequency_list("de"), _EVIDENCE_TOKENS):
        nouns, others = _readings(token, dictionary)
        if bool(nouns) != bool(others):
            evidence[dictionary[(nouns or others)[0]]] += _frequency(token)
    return json.dumps(evidence).encode()


@cache
def _evidence() -> Counter[str]:
    """For each German lemma, the frequency of the forms that can be nothing else."""
    return Counter(json.loads(bytes(cached("evidence-de", _counted_evidence))))


def _in_both_cases(token: str, noun: str, other: str, dictionary: Dictionary) -> tuple[bool, bool]:
    """Whether a token that the dictionary has as a noun and as another word is common as each."""
    noun_lemma, lemma = dictionary[noun], dictionary[other]
    frequency, of_noun, of_other = _frequency(token), _evidence()[noun_lemma], _evidence()[lemma]
    is_verb = lemma + "d" in dictionary
    if is_verb and noun == noun_lemma and other != lemma and lemma.startswith(other):
        # As in Frage and Land: the verb form is a first person or, far rarer, an imperative.
        return True, token.endswith("e") and of_other > frequency / 50
    if is_verb and noun != noun_lemma and _frequency(noun_lemma) > of_other / 3:  # As in Stunden.
        of_noun += _frequency(noun_lemma)
    is_adjective = dictionary.get(lemma + "em") == lemma and other != lemma
    is_noun = of_noun >= _NOUN_EVIDENCE * frequency or (is_adjective and noun == noun_lemma)
    is_other = is_adjective or of_other >= _OTHER_EVIDENCE * frequency
    if is_noun or is_other:
        return is_noun, is_other
    is_noun = (of_noun, other != lemma) > (of_other, False)
    return is_noun, not is_noun


def _german(token: str, dictionary: Dictionary) -> list[str]:
    nouns, others = _readings(token, dictionary)
    if token in function_words("de"):
        return others[:1] or [token]
    if nouns and not others and token.upper() in dictionary:
        is_inflected = _evidence()[dictionary[nouns[0]]] > _frequency(token)
        return nouns if is_inflected and len(token) > 2 else [token.upper()]
    if not (nouns and others) or token in _BOTH_CASES:
        return others + nouns
    is_noun, is_other = _in_both_cases(token, nouns[0], others[0], dictionary)
    return others * is_other + nouns * is_noun


def _german_compound(token: str, dictionary: Dictionary) -> str:
    """A word that the dictionary lacks is a noun if its last part is."""
    if token.upper() in dictionary:
        return token.upper()
    for start in range(3, len(token) - 3):
        if spellings := _readings(token[start:], dictionary)[0]:
            is_noun = token[start:] not in dictionary or dictionary[spellings[0]] == spellings[0]
            return (token[:start] + spellings[0].lower()).capitalize() if is_noun else token
        if token[start:] in dictionary:
            break
    return token


def _spellings(tokens: list[str], language: str | None) -> list[list[str]]:
    if language == "en":
        return [[_english(token)] for token in tokens]
    # Case folding takes the final form from a Greek sigma.
    words = [token[:-1] + "ς" if token.endswith("σ") else token for token in tokens]
    if language is None or (dictionary := dictionary_of(language)) is None:
        return [[word] for word in words]

    def written(word: str, is_name: bool) -> list[str]:
        if language == "de" and (spellings := _german(word, dictionary)):
            return spellings
        if is_name:
            return [_as_name(word, dictionary, language)]
        return [_german_compound(word, dictionary) if language == "de" else word]

    return list(map(written, words, kinds_of(words, language) == Kind.NAME))


def as_written(tokens: list[str], language: str | None) -> list[str]:
    """The words behind wordfreq's tokens, in order. German *essen* is both essen and Essen."""
    return [word for spellings in _spellings(tokens, language) for word in spellings]


def usual_spellings(tokens: list[str], language: str | None) -> list[str]:
    """One spelling for each token in lower case: the nearest, and a lemma before an inflection."""

    def usual(token: str, spellings: list[str]) -> str:
        if len(spellings) == 1:
            return spellings[0]
        lemmas = dict(zip(spellings, lemmas_of(spellings, language), strict=True))
        return max(spellings, key=lambda word: (word.lower() == token, lemmas[word] == word))

    return list(map(usual, tokens, _spellings(tokens, language)))
