"""Definitions and translations of words: WordNet's, or those in a user's table or dictionary."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias
from unicodedata import normalize

import pandas as pd

from affectcore._runtime.errors import InputError
from affectcore._runtime.outputs import PathLike
from affectcore.io import read_table
from affectcore.io.names import is_called_word
from affectcore.io.numbers import is_number
from affectcore.words import wordnet
from affectcore.words.dictd import translations
from affectcore.words.dictionary import lemmas_of
from affectcore.words.kinds import Kind, kinds_of
from affectcore.words.spelling import split_sense

GlossesLike: TypeAlias = "PathLike | pd.DataFrame | pd.Series[Any] | Mapping[str, Any]"

Pairs = Iterable[tuple[object, object]]

_HEADINGS = ("gloss", "defin", "transl", "meaning")


def definitions(words: list[str]) -> list[str | None]:
    """WordNet's short glosses of each English word's three most frequent senses.

    Parameters
    ----------
    words : list of str
        In any case. An inflection gets its lemma's glosses, and a sense its word's.

    Returns
    -------
    list of str or None
        The glosses joined by "; ". None for a word that WordNet lacks, and for a function word,
        since WordNet knows *he* only as helium.

    Examples
    --------
    >>> definitions(["kittens", "qgqtjlz"])
    ['young domestic cat; have kittens', None]
    """
    bases = [split_sense(word)[0].lower() for word in words]
    rows = wordnet.rows_of(bases).fill_null(wordnet.rows_of(lemmas_of(bases, "en")))
    glosses = wordnet.column("definition").take(rows).to_pylist()
    is_closed = kinds_of(bases, "en") == Kind.FUNCTION_WORD
    return [None if closed else gloss for gloss, closed in zip(glosses, is_closed, strict=True)]


def _text(cell: object) -> str:
    if isinstance(cell, list | tuple):
        return "; ".join(filter(None, map(_text, cell)))
    return " ".join(cell.split()) if isinstance(cell, str) else ""


def _from_columns(names: list[str], columns: list[list[Any]], source: str) -> Pairs:
    """The words come first unless the headings say otherwise: translations look like words too."""
    sizes = [
        sum(len(text) for text in map(_text, column[:1000]) if not is_number(text))
        for column in columns
    ]
    texts = [position for position, size in enumerate(sizes) if size]
    if len(texts) < 2:
        raise InputError(
            f"{source} has no definitions or translations. It needs a column of words and a "
            "column of text."
        )
    is_gloss = [name.lower().startswith(_HEADINGS) for name in names]
    first = min(texts, key=lambda at: (names[at].lower() != "word", is_gloss[at]))
    texts.remove(first)
    second = max(texts, key=lambda at: (is_gloss[at], names[at].lower() == "english", sizes[at]))
    # A list without a header has lost its first line to the names.
    is_headed = any(is_gloss) or is_called_word(names[first]) or len(columns) > 2
    lost = [] if is_headed or names[first].istitle() else [(names[first], names[second])]
    return [*lost, *zip(columns[first], columns[second], strict=True)]


def _from_table(path: PathLike) -> Pairs:
    table = read_table(path)
    columns = [table.words(position).to_pylist() for position in range(len(table.names))]
    return _from_columns(table.names, columns, table.source)


def _from_frame(frame: pd.DataFrame) -> Pairs:
    columns = [frame.index.tolist(), *(column.tolist() for _, column in frame.items())]
    return _from_columns(["Index", *map(str, frame.columns)], columns, "The table of glosses")


def _pairs(source: GlossesLike) -> Pairs:
    if isinstance(source, pd.DataFrame):
        return _from_frame(source)
    if isinstance(source, pd.Series | Mapping):
        return source.items()
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"Glosses must be a file, a DataFrame, a Series or a dict, not {type(source).__name__}."
        )
    path = Path(source).expanduser()
    is_dictd = path.name.endswith((".index", ".dict", ".dict.dz"))
    return translations(path) if is_dictd else _from_table(path)


def read_glosses(source: GlossesLike) -> dict[str, str]:
    """Each word's definition or translation.

    Parameters
    ----------
    source : path, DataFrame, Series or dict
        A table with a column of words and one of text, or the `.index` file of a dictd
        dictionary, such as FreeDict's.

    Returns
    -------
    dict
        From each word to its glosses, joined by "; " where it has several.

    Examples
    --------
    >>> read_glosses({"hond": ["dog", "hound"], "kat": "cat", "de": None})
    {'hond': 'dog; hound', 'kat': 'cat'}
    """
    glosses: dict[str, dict[str, None]] = {}
    for word, cell in _pairs(source):
        if isinstance(word, str) and word.strip() and (gloss := _text(cell)):
            glosses.setdefault(normalize("NFC", word.strip()), {})[gloss] = None
    if not glosses:
        name = source if isinstance(source, str | os.PathLike) else "The table of glosses"
        raise InputError(f"{name} holds no word with a definition or translation.")
    return {word: "; ".join(parts) for word, parts in glosses.items()}
