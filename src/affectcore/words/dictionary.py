"""What a language's dictionary says of a word: whether it is one, and its lemma."""

from collections.abc import Iterable


def has_dictionary(language: str | None) -> bool:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return language in SUPPORTED_LANGUAGES


def are_known(words: Iterable[str], language: str | None) -> list[bool]:
    """Whether each word is in the dictionary, in some inflection."""
    from simplemma import is_known

    code = language if has_dictionary(language) else None
    return [bool(code and word and is_known(word, code)) for word in words]


def lemmas_of(words: Iterable[str], language: str | None) -> list[str]:
    """Each word's lemma. Without a dictionary for the language, a word is its own."""
    from simplemma import lemmatize

    code = language if has_dictionary(language) else None
    return [lemmatize(word, code) if code and word else word for word in words]
